// expect: has no derivative
// mention: bessel_j0
#include <sinter/sinter.hpp>

struct mine {
  static constexpr sinter::op_traits traits{.name = "bessel_j0"};
  static double eval(double x);
};

double run(double x) {
  return sinter::fuse([](auto y) { return diff(y * sinter::apply_op<mine>(y), y); })(x);
}
