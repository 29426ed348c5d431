// expect: must return as many values as the `results` in its traits
#include <sinter/sinter.hpp>

struct own_op {
  static constexpr sinter::op_traits traits{.name = "own", .results = 2};
  static std::array<double, 2> eval(double x);
  static constexpr auto pullback(auto g, auto /*results*/, auto /*x*/) { return g; }
};

double run(double x) {
  return sinter::fuse(
      [](auto y) { return diff(sinter::apply_op<own_op>(y).template get<0>(), y); })(x);
}
