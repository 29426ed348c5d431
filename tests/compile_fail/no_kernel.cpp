// expect: no `eval` that takes operands of these types
// mention: for_doubles
#include <sinter/sinter.hpp>

struct for_doubles {
  static constexpr sinter::op_traits traits{.name = "mine", .typing = sinter::typing::same_type};
  static double eval(double x);
};

auto run(const sinter::array<std::complex<double>>& zs) {
  return sinter::fuse([](auto z) { return sinter::apply_op<for_doubles>(z); })(zs);
}
