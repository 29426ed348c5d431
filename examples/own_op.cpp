// An op of one's own, written once, at work in a fused loop and in a runtime graph.
#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <cmath>
#include <iostream>

namespace {

struct gamma_op {
  static constexpr sinter::op_traits traits{
      .name = "gamma", .arity = 1, .typing = sinter::typing::to_float};
  static double eval(double x) { return std::tgamma(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return sinter::slopes(g * result * digamma(x));
  }
};

constexpr auto factorial = [](auto n) { return sinter::apply_op<gamma_op>(n + 1); };

} // namespace

int main() {
  const auto [values, slopes] = sinter::fuse([](auto n) {
    return sinter::outputs(factorial(n), diff(factorial(n), n));
  })(sinter::array{0.5, 5.0});
  std::cout << "5! = " << values[1] << ", with slope " << slopes[1] << '\n';

  sinter::graph g;
  const auto n = g.input("n", sinter::dtype::float64);
  std::cout << "in a runtime graph:\n"
            << sinter::optimize(diff(factorial(n), n), sinter::stable) << '\n';
}
