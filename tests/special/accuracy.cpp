// The special functions against MPFR, over their whole ranges. The hidden test case
// [special-errors] prints the worst errors.
#include "math/special_reference.hpp"
#include "special/support.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace exact = test::reference;
using exact::real;
using pair = std::array<double, 2>;

/// The numbers that one sample is drawn from.
struct draw {
  /// Uniform between -1 and 1.
  double u;
  double v;
  /// Positive, with a uniform logarithm over the whole range of the type, and from 1 down to its
  /// epsilon.
  double any;
  double small;
  /// The logarithm of the greatest number.
  double edge;
};

struct special_function {
  std::string formula;
  real (*exact)(const real&, const real&);
  std::vector<pair> (*points)(const draw&);
  /// Next to a zero, an error counts in ULP of this magnitude.
  long double (*least)(long double, long double) = nullptr;
};

template <real (*Function)(const real&)>
real unary(const real& x, const real& /*y*/) {
  return Function(x);
}

std::vector<pair> on_the_line(const draw& d) {
  return {{d.u},   {9 * d.u}, {1.5 * std::sqrt(d.edge) * d.u}, {1.05 * d.edge * d.u},
          {d.any}, {-d.any}};
}

std::vector<pair> probabilities(const draw& d) {
  return {{std::abs(d.u)}, {std::min(d.any, 1 / d.any)}, {1 - d.small}, {0.5 + d.small * d.u / 2}};
}

std::vector<pair> weighted(const draw& d) {
  return {{d.u, d.any}, {d.any, 1 + d.small * d.u}, {100 * d.u, d.small * std::abs(d.v)}};
}

/// For an even order and a negative x, the terms on the two sides of 0 cancel.
long double nearest_pole(long double n, long double x) {
  if (x > 0 || std::fmod(n, 2) != 0) {
    return 0;
  }
  return n == 0 ? 1 : std::tgamma(n + 1) / std::pow(std::abs(x - std::round(x)), n + 1);
}

const std::vector<special_function>& special_functions() {
  static const std::vector<special_function> all{
      {"ndtr(x)", unary<exact::ndtr>, on_the_line},
      {"log_ndtr(x)", unary<exact::log_ndtr>, on_the_line},
      {"erfinv(x)", unary<exact::erfinv>,
       [](const draw& d) -> std::vector<pair> {
         return {{d.u}, {std::min(d.any, 1 / d.any)}, {1 - d.small}, {d.small - 1}};
       }},
      {"erfcinv(x)", unary<exact::erfcinv>,
       [](const draw& d) -> std::vector<pair> {
         return {{1 + d.u},
                 {std::min(d.any, 1 / d.any)},
                 {2 - d.small},
                 {1 + d.small * d.u},
                 {d.small}};
       }},
      {"logit(x)", unary<exact::logit>, probabilities},
      {"tgamma(x)", unary<exact::tgamma>,
       [](const draw& d) -> std::vector<pair> {
         return {{4 * d.u}, {20 * d.u}, {(16 + d.edge / 4) * d.u},
                 {d.any},   {-d.small}, {std::round(-30 * std::abs(d.v)) + d.small * d.u}};
       }},
      {"lbeta(x, y)", exact::lbeta,
       [](const draw& d) -> std::vector<pair> {
         return {{4 + 4 * d.u, 4 + 4 * d.v}, {std::exp(6 * d.u), std::exp(6 * d.v)},
                 {d.any, std::exp(8 * d.u)}, {d.any, d.any * (1 + d.u)},
                 {d.any, 1 / d.small},       {20 * d.u, 20 * d.v}};
       },
       [](long double /*a*/, long double /*b*/) { return 1.0L; }},
      {"polygamma(x, y)", exact::polygamma,
       [](const draw& d) -> std::vector<pair> {
         const double low = std::round(4 * std::abs(d.v));
         return {{low, 10 + 10 * d.u},
                 {low, d.any},
                 {low, 20 * d.u},
                 {std::round(100 * d.v * d.v), std::exp(3 + 4 * d.u)}};
       },
       nearest_pole},
      {"xlogy(x, y)", exact::xlogy, weighted},
      {"xlog1py(x, y)", exact::xlog1py, weighted},
      {"exprel(x)", unary<exact::exprel>, on_the_line},
      {"sinc(x)", unary<exact::sinc>,
       [](const draw& d) -> std::vector<pair> {
         return {
             {d.u}, {50 * d.u}, {d.any}, {std::round(30 * d.v) + d.small * d.u}, {d.u / d.small}};
       }},
      {"i0(x)", unary<exact::i0>, on_the_line},
      {"i1(x)", unary<exact::i1>, on_the_line},
      {"i0e(x)", unary<exact::i0e>, on_the_line},
      {"i1e(x)", unary<exact::i1e>, on_the_line}};
  return all;
}

struct worst_error {
  double size = 0;
  std::string where;

  void add(double error, const auto&... numbers) {
    if (error > size) {
      std::ostringstream text;
      text.precision(17);
      ((text << ' ' << numbers), ...);
      size = error;
      where = text.str();
    }
  }
};

template <class T>
std::vector<std::vector<T>> columns_for(const special_function& f, std::size_t count) {
  using limits = std::numeric_limits<T>;
  const auto numbers = test::uniform<double>(4 * count, -1, 1, 20);
  const double edge = std::log(limits::max());
  const double span = edge - std::log(limits::denorm_min());
  std::vector<std::vector<T>> columns(2);
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    const draw d{numbers[i], numbers[i + 1], std::exp(edge - span * std::abs(numbers[i + 2])),
                 std::pow(limits::epsilon(), std::abs(numbers[i + 3])), edge};
    for (const pair& each : f.points(d)) {
      columns[0].push_back(static_cast<T>(each[0]));
      columns[1].push_back(static_cast<T>(each[1]));
    }
  }
  return columns;
}

/// In ULP. Poles and other edges are left to tests/special/edges.cpp.
template <class T>
worst_error measure(const special_function& f, std::size_t count) {
  const auto columns = columns_for<T>(f, count);
  const std::vector<T> got = test::evaluated(f.formula, "xy", columns, sinter::strict);
  worst_error worst;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const T x = columns[0][i];
    const T y = columns[1][i];
    const long double wanted = f.exact(x, y).value();
    const long double least = f.least == nullptr ? 0 : f.least(x, y);
    if (std::abs(wanted) < least && std::isfinite(got[i])) {
      const int place = std::numeric_limits<T>::digits - 1 - std::ilogb(least);
      worst.add(static_cast<double>(std::ldexp(std::abs(got[i] - wanted), place)), x, y, got[i],
                wanted);
    } else if (!std::isnan(wanted) && (wanted != 0 || got[i] != 0) && std::isfinite(x + y)) {
      worst.add(test::ulps(got[i], wanted), x, y, got[i], wanted);
    }
  }
  return worst;
}

TEMPLATE_TEST_CASE("each special function is within 8 ULP", "[special]", float, double) {
  for (const special_function& f : special_functions()) {
    const worst_error worst = measure<TestType>(f, 150 * static_cast<std::size_t>(test::effort()));
    INFO(f.formula << worst.where);
    CHECK(worst.size > 0);
    CHECK(worst.size <= 8);
  }
}

/// A formula in a, b and x, and its exact value.
struct probability {
  std::string formula;
  real (*exact)(const real&, const real&, const real&);
};

/// Shapes from 1e-3 to 1e5. The points lie around the mean, in both tails, and where the method
/// changes.
std::vector<std::vector<double>> shapes_and_points(bool of_beta, std::size_t count) {
  const auto numbers = test::uniform<double>(3 * count, -1, 1, 21);
  std::vector<std::vector<double>> columns(3);
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    const auto shape = [&](double u) { return std::clamp(std::pow(10, 1 + 4.4 * u), 1e-3, 1e5); };
    const double a = shape(numbers[i]);
    const double b = shape(numbers[i + 1]);
    const double u = numbers[i + 2];
    const double spread = std::sqrt(1 / (a + 1) + (of_beta ? 1 / (b + 1) : 0));
    for (const double steps : {0.01 * u, 2 * u, 30 * u}) {
      const double odds = (a + 1) / (of_beta ? b + 1 : 1) * std::exp(steps * spread);
      columns[0].push_back(a);
      columns[1].push_back(b);
      columns[2].push_back(of_beta ? std::min(odds / (1 + odds), 1 - 0x1p-53)
                                   : std::min(odds, 1.2 * a + 600));
    }
  }
  return columns;
}

/// The relative errors of the value, and of the derivatives in a, b and x.
std::array<worst_error, 4> measure(const probability& f, std::size_t count) {
  const bool of_beta = f.formula.starts_with("beta");
  const auto columns = shapes_and_points(of_beta, count);
  std::vector<std::vector<double>> got{test::evaluated(f.formula, "abx", columns)};
  for (const std::string name : {"a", "b", "x"}) {
    got.push_back(test::evaluated("diff(" + f.formula + ", " + name + ')', "abx", columns));
  }
  std::array<worst_error, 4> worst;
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    // The density tells how many bits the smaller side needs.
    const double scale = std::abs(got[3][i]) * columns[2][i];
    if (scale < 1e-280) {
      continue;
    }
    const exact::working_precision raised(240 + std::max(0, -std::ilogb(scale)));
    const real a = columns[0][i];
    const real b = columns[1][i];
    const real x = columns[2][i];
    const real wanted[] = {
        f.exact(a, b, x), exact::slope_of([&](const real& t) { return f.exact(t, b, x); }, a),
        of_beta ? exact::slope_of([&](const real& t) { return f.exact(a, t, x); }, b) : real(),
        exact::slope_of(
            [&](const real& t) { return f.exact(a, b, x + (t - 1) * x * (of_beta ? 1 - x : 1)); },
            1) /
            (x * (of_beta ? 1 - x : 1))};
    for (std::size_t k = 0; k < worst.size(); ++k) {
      worst.at(k).add(test::relative_error(got[k][i], wanted[k].value()), a.value(), b.value(),
                      x.value(), got[k][i]);
    }
  }
  return worst;
}

const std::vector<probability>& probability_functions() {
  static const std::vector<probability> all{
      {"gammainc(a, x)",
       [](const real& a, const real& /*b*/, const real& x) { return gammainc(a, x); }},
      {"gammaincc(a, x)",
       [](const real& a, const real& /*b*/, const real& x) { return gammaincc(a, x); }},
      {"betainc(a, b, x)", exact::betainc}};
  return all;
}

TEST_CASE("the incomplete gamma and beta functions and their derivatives are within 1e-12",
          "[special]") {
  for (const probability& f : probability_functions()) {
    const auto errors = measure(f, 40 * static_cast<std::size_t>(test::effort()));
    CHECK(errors[0].size > 0);
    for (const worst_error& worst : errors) {
      INFO(f.formula << worst.where);
      CHECK(worst.size <= 1e-12);
    }
  }
}

TEST_CASE("the worst errors of the special functions", "[.][special-errors]") {
  for (const special_function& f : special_functions()) {
    for (const worst_error& worst : {measure<float>(f, 3000), measure<double>(f, 3000)}) {
      std::cout << f.formula << ": " << worst.size << " ULP at" << worst.where << '\n';
    }
  }
  for (const probability& f : probability_functions()) {
    for (const worst_error& worst : measure(f, 500)) {
      std::cout << f.formula << ": " << worst.size << " at" << worst.where << '\n';
    }
  }
}

} // namespace
