// Log-densities in their textbook forms, and their gradients, against MPFR at extreme parameters.
#include "math/special_reference.hpp"
#include "special/support.hpp"
#include "support/catch.hpp"

#include <sinter/runtime.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace {

using test::reference::real;
using value = sinter::graph::value;
using point = std::array<double, 5>;

constexpr double pi = std::numbers::pi;

/// One generic lambda is both the formula and its reference. The parameters come first, and then
/// the data.
struct density {
  std::string name;
  std::size_t parameters;
  value (*formula)(value, value, value, value, value);
  real (*exact)(real, real, real, real, real);
  std::vector<point> points;
  /// At these, the density hardly depends on one parameter, and the terms of that derivative
  /// cancel.
  std::vector<point> flat_points;

  density(const char* given, std::size_t count, auto f, std::vector<point> at,
          std::vector<point> flat = {})
      : name(given), parameters(count), formula(f), exact(f), points(std::move(at)),
        flat_points(std::move(flat)) {}
};

// NOLINTBEGIN(performance-unnecessary-value-param): formulas are written so
const std::vector<density>& densities() {
  static const std::vector<density> all{
      // clang-format off
      {"negative binomial", 2, [](auto r, auto m, auto y, auto, auto) {
         return lgamma(y + r) - lgamma(r) - lgamma(y + 1) + r * log(r / (r + m)) + y * log(m / (r + m)); },
       {{1e4, 5, 7}, {1e-8, 5, 7}, {2.5, 1e12, 3e12}, {1e9, 1e8, 3}}, {{1e15, 5, 7}, {1e8, 5, 0}, {2, 1e-10, 1}}},
      {"beta-binomial", 2, [](auto a, auto b, auto k, auto n, auto) {
         return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + lbeta(k + a, n - k + b) - lbeta(a, b); },
       {{1e14, 3e14, 4, 10}, {1e-9, 2e-9, 4, 10}, {2, 1e13, 4, 10}, {2, 3, 4, 1e13}}},
      {"beta-binomial by lgamma", 2, [](auto a, auto b, auto k, auto n, auto) {
         return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + lgamma(k + a) + lgamma(n - k + b) - lgamma(n + a + b) +
                lgamma(a + b) - lgamma(a) - lgamma(b); },
       {{1e14, 3e14, 4, 10}, {1e-9, 2e-9, 4, 10}, {2, 1e13, 4, 10}, {2, 3, 4, 1e13}}},
      {"Student's t", 3, [](auto v, auto m, auto s, auto x, auto) {
         const auto z = (x - m) / s;
         return lgamma((v + 1) / 2) - lgamma(v / 2) - 0.5 * log(v * pi) - log(s) - (v + 1) / 2 * log(1 + z * z / v); },
       {{1e4, 1, 2, 4}, {1e12, 1, 2, 1e6}, {3, 1, 2, 1e100}, {3, 1, 1e-9, 1 + 1e-12}}, {{1e15, 1, 2, 4}, {1e-8, 1, 2, 4}}},
      {"von Mises", 2, [](auto m, auto k, auto x, auto, auto) { return k * cos(x - m) - log(2 * pi * i0(k)); },
       {{0.5, 1e-9, 2}, {0.5, 700, 0.6}, {0.5, 1e4, 0.503}, {0.5, 1e8, 2}}},
      {"truncated normal", 2, [](auto m, auto s, auto x, auto low, auto high) {
         const auto z = (x - m) / s;
         return -z * z / 2 - log(s * std::sqrt(2 * pi)) - log(ndtr((high - m) / s) - ndtr((low - m) / s)); },
       {{0, 1, 40.1, 40, 41}, {3, 0.5, -97.1, -98, -97}, {0, 2, 9.5, 9, 1e3}, {0.2, 1, 0.5, -1, 2}}},
      {"interval-censored normal", 2, [](auto m, auto s, auto low, auto high, auto) {
         return log(ndtr((high - m) / s) - ndtr((low - m) / s)); },
       {{0, 3, 1, 1 + 1e-12}, {1, 3, 130, 130 + 1e-9}, {1, 1e-3, -5, -4}, {0, 1, -9, 8}}},
      {"probit", 1, [](auto t, auto y, auto, auto, auto) { return y * log(ndtr(t)) + (1 - y) * log(1 - ndtr(t)); },
       {{-45, 1}, {45, 0}, {9, 1}, {-9, 0}}},
      {"logistic regression", 1, [](auto t, auto y, auto, auto, auto) {
         const auto p = 1 / (1 + exp(-t));
         return y * log(p) + (1 - y) * log(1 - p); },
       {{-800, 1}, {800, 0}, {40, 1}, {-40, 0}}},
      {"binomial", 1, [](auto p, auto k, auto n, auto, auto) {
         return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(p) + (n - k) * log(1 - p); },
       {{1e-14, 3, 1e15}, {1 - 1e-13, 1e14 - 2, 1e14}, {1e-200, 1, 5}}},
      {"Poisson", 1, [](auto m, auto k, auto, auto, auto) { return xlogy(k, m) - m - lgamma(k + 1); },
       {{1e-300, 2}, {1e15, 3}, {2, 1e15}, {1e3, 1010}}},
      {"beta", 2, [](auto a, auto b, auto x, auto, auto) {
         return lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * log(x) + (b - 1) * log(1 - x); },
       {{2.5, 1e18, 1e-18}, {1e13, 0.5, 1 - 1e-13}, {1e-12, 1e-10, 0.3}}},
      {"gamma", 2, [](auto a, auto b, auto x, auto, auto) { return log(pow(b, a) / tgamma(a)) + (a - 1) * log(x) - b * x; },
       {{500, 3, 100}, {1e-12, 3, 2}, {2, 1e-200, 1e200}}},
      {"right-censored gamma", 2, [](auto a, auto b, auto x, auto, auto) { return log(1 - gammainc(a, b * x)); },
       {{2.5, 2, 500}, {1e-3, 1, 0.5}, {40, 2, 1}, {1e4, 1, 1.05e4}}},
      {"generalized Pareto", 2, [](auto c, auto s, auto x, auto, auto) {
         return -log(s) - log(1 + c * x / s) - log(1 + c * x / s) / c; },
       {{1e-14, 2, 3}, {-1e-9, 2, 3}, {0.5, 2, 1e100}}},
      {"zero-truncated Poisson", 1, [](auto m, auto k, auto, auto, auto) { return k * log(m) - log(exp(m) - 1) - lgamma(k + 1); },
       {{1e-14, 2}, {2000, 1500}}}
      // clang-format on
  };
  return all;
}
// NOLINTEND(performance-unnecessary-value-param)

/// The value, and then the derivative in each parameter.
std::vector<long double> exact_gradient(const density& f, const point& at) {
  const test::reference::working_precision raised(2400);
  const auto moved = [&](std::size_t slot, const real& to) {
    const auto operand = [&](std::size_t i) { return i == slot ? to : real(at.at(i)); };
    return f.exact(operand(0), operand(1), operand(2), operand(3), operand(4));
  };
  std::vector<long double> all{moved(0, at[0]).value()};
  for (std::size_t slot = 0; slot < f.parameters; ++slot) {
    all.push_back(
        test::reference::slope_of([&](const real& x) { return moved(slot, x); }, at.at(slot))
            .value());
  }
  return all;
}

TEST_CASE("textbook log-densities and their gradients have 10 digits at extreme parameters",
          "[special]") {
  for (const density& f : densities()) {
    sinter::graph g;
    const std::vector<value> x{g.input("a"), g.input("b"), g.input("c"), g.input("d"),
                               g.input("e")};
    std::vector<value> results{f.formula(x[0], x[1], x[2], x[3], x[4])};
    for (std::size_t slot = 0; slot < f.parameters; ++slot) {
      results.push_back(diff(results[0], x[slot]));
    }
    const auto compiled = sinter::compile(x, results);
    const auto check = [&](const point& at, int flat_slopes) {
      const auto results_there = compiled(at[0], at[1], at[2], at[3], at[4]);
      const std::vector<long double> wanted = exact_gradient(f, at);
      for (std::size_t k = 0; k < wanted.size(); ++k) {
        const auto got = results_there[k].item<double>();
        INFO(f.name << " at " << at[0] << ", " << at[1] << ", " << at[2] << ": result " << k
                    << " is " << got << ", for " << wanted[k]);
        if (k != 0 && test::relative_error(got, wanted[k]) >= 1e-10 && flat_slopes-- > 0) {
          // The derivative in the logarithm of that parameter has an absolute bound.
          CHECK(std::abs((got - wanted[k]) * at.at(k - 1)) < 1e-14L);
        } else {
          CHECK(test::relative_error(got, wanted[k]) < 1e-10);
        }
      }
    };
    for (const point& at : f.points) {
      check(at, 0);
    }
    for (const point& at : f.flat_points) {
      check(at, 1);
    }
  }
}

} // namespace
