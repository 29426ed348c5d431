// expect: an op has 1 to 32 operands, and 1 to 32 results
#include <sinter/sinter.hpp>

struct own_op {
  static constexpr sinter::op_traits traits{.name = "own", .results = 33};
  static std::array<double, 33> eval(double x);
};

double run(double x) {
  return sinter::fuse([](auto y) { return sinter::apply_op<own_op>(y).template get<0>(); })(x);
}
