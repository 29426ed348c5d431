// expect: has a missing_slope
// mention: bessel_j
#include <sinter/sinter.hpp>

struct bessel {
  static constexpr sinter::op_traits traits{.name = "bessel_j", .arity = 2};
  static double eval(double order, double x);
  static constexpr auto pullback(auto g, auto result, auto /*order*/, auto /*x*/) {
    return slopes(sinter::missing_slope, g * result);
  }
};

double run(double x) {
  return sinter::fuse([](auto n, auto y) { return diff(sinter::apply_op<bessel>(n, y), n); })(x, x);
}
