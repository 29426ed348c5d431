// expect: must return as many values as the `results` in its traits
#include <sinter/sinter.hpp>

struct own_op {
  static constexpr sinter::op_traits traits{.name = "own", .results = 2};
  static std::array<double, 3> eval(double x);
};

double run(double x) {
  return sinter::fuse([](auto y) { return sinter::apply_op<own_op>(y).template get<0>(); })(x);
}
