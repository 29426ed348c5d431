// expect: accurate cannot bound the error of the op
#include <sinter/accurate.hpp>

struct unknown_op {
  static constexpr sinter::op_traits traits{.name = "unknown"};
  static double eval(double x) { return x; }
};

int main() {
  (void)sinter::fuse([](auto x) { return sinter::apply_op<unknown_op>(x); }, sinter::accurate)(1.0);
}
