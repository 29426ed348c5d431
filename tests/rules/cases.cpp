// Formulas that similar libraries have got wrong, under the default optimizer. These complete those
// of optimizers.cpp, typed/differentiate.cpp and runtime/compile/cases.cpp, so that each is in both
// engines.
#include "rules/evaluation.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

namespace {

using test::mode;
using test::value;

/// It returns an expression that is made of its local variables.
constexpr auto shifted_square = [](auto x) {
  const double shift = 1.5;
  const auto moved = x + shift;
  return moved * moved;
};

TEST_CASE("a fused function keeps equal shapes apart, and logaddexp's edges", "[rules]") {
  constexpr auto f = sinter::fuse([](auto a, auto b) {
    return sinter::outputs(a * 2.0 + a * 3.0, a * 2.0 + b * 2.0, logaddexp(a, b),
                           log(exp(a) + exp(b)), shifted_square(a));
  });
  const auto [scaled, both, direct, spelled, square] =
      f(std::vector{1.0, -test::inf, 1000.0}, std::vector{10.0, -test::inf, 1000.0});
  CHECK((scaled[0] == 5 && both[0] == 22 && square[0] == 6.25));
  CHECK((direct[1] == -test::inf && direct[2] == 1000.6931471805599));
  CHECK((spelled[1] == -test::inf && spelled[2] == 1000.6931471805599));
}

TEST_CASE("a helper's value outlives its variables", "[rules]") {
  const value square = shifted_square(sinter::graph().input("x"));
  CHECK(test::runnable(square, mode::stable)({1}).real() == 6.25L);
}

TEST_CASE("a second run changes nothing around a NaN in a graph", "[rules]") {
  const value x = sinter::graph().input("x");
  for (const mode chosen : test::modes) {
    const value once = optimize(x * test::nan * 2, optimizer_of(chosen));
    CHECK(optimize(once, optimizer_of(chosen)).is(once));
  }
}

TEST_CASE("stable leaves alone what is NaN at an infinity, at 0 or below 0", "[rules]") {
  for (const auto& [text, x] : {std::pair{"0 * x", test::inf},
                                {"x - x", test::inf},
                                {"x / x", 0},
                                {"x / x", test::inf},
                                {"sqrt(x) ** 2", -1}}) {
    sinter::graph g;
    INFO(text);
    CHECK(std::isnan(test::runnable(sinter::parse(g, text), mode::stable)({x}).real()));
  }
}

TEST_CASE("a softmax keeps the digits of a subnormal share with a large weight", "[rules]") {
  sinter::graph g;
  const value share = sinter::parse(g, "w * exp(a) / (w * exp(a) + (1 - w) * exp(b))");
  const double large = -730.7538764585521;
  const long double got = test::runnable(share, mode::stable)({large, large, 3}).real();
  CHECK(std::abs(got - -2.1584722768439936e-319) <= 2 * std::numeric_limits<double>::denorm_min());
}

TEST_CASE("Black-Scholes and its Greeks, from text", "[rules]") {
  sinter::graph g;
  const value call = sinter::parse(g, "d1 = (log(S / K) + (r + v^2 / 2) * T) / (v * sqrt(T))\n"
                                      "d2 = d1 - v * sqrt(T)\n"
                                      "S * 0.5 * (1 + erf(d1 / sqrt(2))) - "
                                      "K * exp(-r * T) * 0.5 * (1 + erf(d2 / sqrt(2)))");
  const auto slope = [&](const value& of, const char* by) {
    return diff(of, sinter::parse(g, by));
  };
  const test::point at = test::point_in(g, "S=100,K=105,r=0.03,v=0.25,T=0.5");
  for (const auto& [formula, wanted] : {std::pair{call, 5.57597664407028L},
                                        {slope(call, "S"), 0.4590776445018668L},
                                        {slope(slope(call, "S"), "S"), 0.02244875015286675L},
                                        {slope(call, "v"), 28.060937691083435L},
                                        {-slope(call, "T"), -8.225188056954352L},
                                        {slope(call, "r"), 20.1658939030582L}}) {
    for (const mode chosen : test::modes) {
      CHECK(std::abs(test::runnable(formula, chosen)(at).real() / wanted - 1) < 1e-12L);
    }
  }
}

TEST_CASE("the rules for sums take a long chain in their stride", "[rules]") {
  value y = sinter::graph().input("x");
  for (int i = 0; i < 100'000; ++i) {
    y = y + 1;
  }
  CHECK(test::runnable(y, mode::stable)({2}).real() == 100'002);
  CHECK(test::runnable(y, mode::fast)({2}).real() == 100'002);
}

} // namespace
