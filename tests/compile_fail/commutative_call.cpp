// expect: only an op of two or three operands and one result can be
#include <sinter/sinter.hpp>

struct own_op {
  static constexpr sinter::op_traits traits{.name = "own", .arity = 4, .commutative = true};
  static double eval(double a, double b, double c, double d);
};

double run(double x) {
  return sinter::fuse([](auto y) { return sinter::apply_op<own_op>(y, y, y, y); })(x);
}
