// Differences that cancel, and removable singularities, under the default optimizer.
#include "rules/exact.hpp"
#include "special/support.hpp"
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace {

using test::evaluated_at;
using test::mode;
using test::ulps;

/// The error of a formula from text under `stable`, and as `strict` has it, in ULP.
std::pair<double, double> errors_of(const std::string& text, const std::string& place) {
  sinter::graph g;
  const test::value formula = sinter::parse(g, text);
  const test::point at = test::point_in(g, place);
  const long double exact = test::exact_formula(optimize(formula, optimizer_of(mode::strict)))(at)
                                .value_or(test::nan)
                                .real();
  const auto error = [&](mode chosen) {
    return ulps(static_cast<double>(test::runnable(formula, chosen)(at).real()), exact);
  };
  return {error(mode::stable), error(mode::strict)};
}

TEST_CASE("the difference of each function keeps its digits, and so do their compositions",
          "[special]") {
  for (const auto& [text, place] : std::vector<std::pair<std::string, std::string>>{
           // clang-format off
           {"asin(x + h) - asin(x)", "x=0.9,h=1e-9"},           {"acos(x + h) - acos(x)", "x=-0.3,h=1e-9"},
           {"asinh(x + h) - asinh(x)", "x=1e9,h=1"},            {"acosh(x + h) - acosh(x)", "x=3,h=1e-9"},
           {"atanh(x + h) - atanh(x)", "x=0.9,h=1e-9"},         {"exp2(x + h) - exp2(x)", "x=30,h=1e-9"},
           {"sigmoid(x + h) - sigmoid(x)", "x=3,h=1e-9"},       {"softplus(x + h) - softplus(x)", "x=30,h=1e-9"},
           {"erf(x + h) - erf(x)", "x=0.2,h=1e-9"},             {"erfc(x + h) - erfc(x)", "x=20,h=1e-9"},
           {"ndtr(x + h) - ndtr(x)", "x=9,h=1e-9"},             {"ndtr(x + h) - ndtr(x)", "x=9,h=0.5"},
           {"log_ndtr(x + h) - log_ndtr(x)", "x=-1e6,h=1e-9"},  {"log_ndtr(x + h) - log_ndtr(x)", "x=-1e6,h=0.1"},
           {"lgamma(x + h) - lgamma(x)", "x=1e15,h=0.5"},       {"lgamma(x + h) - lgamma(x)", "x=0.1,h=1e-9"},
           {"lgamma(x + h) - lgamma(x)", "x=1e300,h=1e-20"},    {"digamma(x + h) - digamma(x)", "x=1e15,h=7"},
           {"tgamma(x + h) - tgamma(x)", "x=20,h=1e-9"},        {"lbeta(x + h, y) - lbeta(x, y)", "x=1e12,y=3e12,h=2"},
           {"y ** (x + h) - y ** x", "x=3,y=5,h=1e-9"},         {"logaddexp(x + h, y) - logaddexp(x, y)", "x=3,y=5,h=1e-9"},
           {"atan(sqrt(x + h)) - atan(sqrt(x))", "x=3,h=1e-9"}, {"(x + h) * log(x + h) - x * log(x)", "x=3,h=1e-9"},
           {"lgamma((x + 1) / 2) - lgamma(x / 2)", "x=1e15"},   {"y + lgamma(x + h) - h - lgamma(x)", "x=1e15,y=3,h=2"},
           {"sin(log(x + h)) - sin(log(x))", "x=2,h=1e-9"},     {"1 / sqrt(4 + x) - 0.5", "x=1e-12"},
           {"0.5 - 2 / (4 + x)", "x=1e-12"},                    {"3 / (2 + exp(x)) - 1", "x=1e-12"},
           {"(3 + x) ** 3 - 27", "x=1e-12"},                    {"6 / (3 - 2 * x) - 2", "x=1e-12"} // clang-format on
       }) {
    const auto [stabilized, written] = errors_of(text, place);
    INFO(text << " at " << place);
    CHECK(stabilized <= 8);
    CHECK(written > 1000);
  }
}

TEST_CASE("the derivatives of a removable singularity keep their digits", "[special]") {
  for (const std::string text : {"sin(x) / x",
                                 "x / sin(x)",
                                 "(exp(x) - 1) / x",
                                 "x / (exp(x) - 1)",
                                 "(1 - exp(-x * y)) / x",
                                 "log(1 + x) / x",
                                 "1 / x * log(1 + x * y)",
                                 "tan(x) / x",
                                 "tanh(x) / x",
                                 "sinh(y * x) / (y * x)",
                                 "asin(x) / x",
                                 "atan(x) / x",
                                 "asinh(x) / x",
                                 "atanh(x) / x",
                                 "(1 - cos(x)) / x ** 2",
                                 "sin(y * x) / sin(x)",
                                 "(sqrt(1 + x) - 1) / x",
                                 "(log(y + x) - log(y)) / x",
                                 "y * sin(x) / (2 * x)",
                                 "log(sinh(x) / x)"}) {
    const std::string first = "diff(" + text + ", x)";
    for (const std::string x : {"1e-30", "-1e-9", "1e-3", "0.3", "-0.4"}) {
      INFO(text << " at " << x);
      CHECK(errors_of(first, "y=1.5,x=" + x).first <= 16);
      CHECK(errors_of("diff(" + first + ", x)", "y=1.5,x=" + x).first <= 64);
    }
    CHECK(errors_of(first, "y=1.5,x=-1e-9").second > 1000);
  }
  // The derivative of erf has a rounded constant, so it cannot serve as a reference.
  CHECK(ulps(evaluated_at("diff(erf(x) / x, x)", "x", {0x1p-40}),
             -0x1p-38L / 3 * test::libm::inv_sqrtpi) <= 8);
}

TEST_CASE("the value at a removable singularity stays NaN, as does a difference outside its domain",
          "[special]") {
  CHECK(std::isnan(evaluated_at("sin(x) / x", "x", {0})));
  CHECK(std::isnan(evaluated_at("log(x + 1e-9) - log(x)", "x", {-1})));
  CHECK(evaluated_at("diff(where(x == 0, 1, sin(x) / x), x)", "x", {0}) == 0);
}

TEST_CASE("likelihoods that cancel as written are right in both engines", "[special]") {
  constexpr auto formulas =
      sinter::fuse([](auto a, auto b, auto y, auto m, auto r, auto small, auto tiny) {
        return sinter::outputs(lgamma(a) + lgamma(b) - lgamma(a + b),
                               lgamma(y + r) - lgamma(r) - lgamma(y + 1) + r * log(r / (r + m)) +
                                   y * log(m / (r + m)),
                               diff(diff(diff(lgamma(b), b), b), b), xlogy(y - 7, m - 5),
                               diff(xlogy(small, m - 2), small), diff(sin(small) / small, small),
                               2 / (4 + tiny) - 0.5);
      });
  const auto [beta, counts, third, none, slope, sine, quotient] =
      formulas(1e18, 2.5, 7.0, 5.0, 1e15, 1e-9, 1e-12);
  CHECK(ulps(beta, -103.33164631425913L) <= 8);
  CHECK(test::relative_error(counts, -2.2590959740267134L) < 1e-13);
  CHECK(ulps(third, -0.2362040516417274L) <= 8);
  CHECK(none == 0);
  CHECK(ulps(slope, 1.0986122886681098L) <= 8);
  CHECK(ulps(sine, -3.3333333333333337e-10L) <= 8);
  CHECK(ulps(quotient, -1e-12L / (8 + 2e-12L)) <= 8);

  CHECK(evaluated_at("lgamma(a) + lgamma(b) - lgamma(a + b)", "ab", {1e18, 2.5}) == beta);
  CHECK(evaluated_at("lgamma(a) + lgamma(b) - lgamma(a + b)", "ab", {2.5, 1e18}) == beta);
  CHECK(evaluated_at("lgamma(y+r) - lgamma(r) - lgamma(y+1) + r*log(r/(r+m)) + y*log(m/(r+m))",
                     "ymr", {7, 5, 1e15}) == counts);
  CHECK(evaluated_at("diff(diff(diff(lgamma(x), x), x), x)", "x", {2.5}) == third);
  CHECK(evaluated_at("xlogy(x, y)", "xy", {0, 0}) == 0);
  CHECK(evaluated_at("diff(xlogy(x, y), x)", "xy", {0, 3}) == slope);
  CHECK(evaluated_at("diff(sin(x) / x, x)", "x", {1e-9}) == sine);
  CHECK(evaluated_at("2 / (4 + x) - 0.5", "x", {1e-12}) == quotient);
}

struct cube_op {
  static constexpr sinter::op_traits traits{.name = "cube", .lengthy = true};
  static constexpr auto lower(auto x) { return x * x * x; }
  static constexpr auto difference(auto d, auto x, auto y) { return d * (x * x + x * y + y * y); }
};

TEST_CASE("the difference of a user's op composes with the library's", "[special]") {
  constexpr auto formula = [](auto x, auto h) {
    return log(sinter::apply_op<cube_op>(x + h)) - log(sinter::apply_op<cube_op>(x));
  };
  const double fused = sinter::fuse(formula)(2.0, 1e-12);
  CHECK(ulps(fused, 3 * std::log1p(1e-12 / 2.0L)) <= 8);

  sinter::graph g;
  const test::value x = g.input("x");
  CHECK(test::runnable(formula(x, g.input("h")), mode::stable)({2, 1e-12}).real() == fused);
}

TEST_CASE("without the rules for differences, a formula stays as written", "[special]") {
  const std::string text = "sqrt(x + 1) - sqrt(x) + diff(sin(x) / x, x)";
  const double written = evaluated_at(text, "x", {1.5}, sinter::strict);
  CHECK(ulps(evaluated_at(text, "x", {1.5}, sinter::stable.without<"stated_form">()), written) <=
        16);
  CHECK(ulps(evaluated_at(text, "x", {1.5},
                          sinter::stable.without<"compose_differences", "cancel_zeros">()),
             written) <= 16);
}

TEST_CASE("a deep nest of differences settles", "[special]") {
  sinter::graph g;
  test::value first = g.input("x") + g.input("h");
  test::value second = sinter::parse(g, "x");
  for (int level = 0; level < 60; ++level) {
    first = 1 + sqrt(atan(log(2 + first)));
    second = 1 + sqrt(atan(log(2 + second)));
  }
  CHECK(std::abs(test::runnable(sqrt(first) - sqrt(second), mode::stable)({2, 1e-9}).real()) <
        1e-15L);
}

} // namespace
