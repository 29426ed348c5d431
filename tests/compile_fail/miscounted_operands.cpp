// expect: give an op as many operands as the arity in its traits
#include <sinter/sinter.hpp>

struct own_op {
  static constexpr sinter::op_traits traits{.name = "own", .arity = 5};
  static double eval(double a, double b, double c, double d, double e);
};

double run(double x) {
  return sinter::fuse([](auto y) { return sinter::apply_op<own_op>(y, y, y, y); })(x);
}
