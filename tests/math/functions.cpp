// The vector math, through a kernel, against MPFR.
#include "math/catalogue.hpp"
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <limits>
#include <numbers>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace {

using test::catalogue;

template <class T>
std::vector<T> run(std::string_view name, const std::vector<T>& xs, const std::vector<T>& ys) {
  const auto results = catalogue.run<std::type_identity_t>(xs, ys, sinter::strict);
  const auto& result = results.at(catalogue.index_of(name));
  return {result.begin(), result.end()};
}

/// Next to a zero of these two, terms cancel. There an error counts in ULP of this magnitude.
long double least_magnitude(std::string_view name, long double x, long double y) {
  if (name == "logaddexp" && std::isfinite(x - y)) {
    return std::log1p(std::exp(-std::abs(x - y)));
  }
  return name == "digamma" && x < 0 ? 1 : 0;
}

template <class T>
double error_of(const test::function& f, T got, T x, T y) {
  using limits = std::numeric_limits<T>;
  const long double exact = f.exact(x, y).value();
  const auto in_ulp_of = [&](long double size) {
    return static_cast<double>(
        std::ldexp(std::abs(got - exact), limits::digits - 1 - std::ilogb(size)));
  };
  const long double least = least_magnitude(f.name, x, y);
  if (std::abs(exact) < least && least >= limits::min() && std::isfinite(got)) {
    return in_ulp_of(least);
  }
  // The greatest number may be within an ULP of a value that would round to infinity.
  if (std::abs(exact) > limits::max() && std::isfinite(got)) {
    return in_ulp_of(limits::max());
  }
  return test::ulps(got, exact);
}

/// Assorted pairs, every pair of special values, and the places where one function is at its worst.
template <class T>
struct samples {
  using limits = std::numeric_limits<T>;

  std::vector<T> xs;
  std::vector<T> ys;

  samples(std::string_view name, std::size_t count)
      : xs(test::assorted<T>(count)), ys(test::shuffled(xs, 2)) {
    for (const T x : test::special_values<T>()) {
      for (const T y : test::special_values<T>()) {
        add(x, y);
      }
    }
    if (name == "hypot") {
      add(limits::max(), limits::max() * (1.02 * std::exp2(-limits::digits / 2.0)));
    }
    const auto us = test::uniform<double>(count, -1, 1, 11);
    const auto vs = test::uniform<double>(count, -1, 1, 12);
    for (std::size_t i = 0; i < count; ++i) {
      add_common(us[i], vs[i]);
      add_particular(name, us[i], vs[i]);
    }
  }

  void add(auto x, auto y) {
    xs.push_back(static_cast<T>(x));
    ys.push_back(static_cast<T>(y));
  }

  /// u and v are uniform between -1 and 1.
  void add_common(double u, double v) {
    const double small = u * std::exp2(-limits::digits * std::abs(v));
    add(u, v);
    add(3 * u, 3 * v);
    add(small, 30 * v);
    add(std::round(3 * v) + small, 1 / small);
    add(u * limits::min(), v * limits::min());
    add(u * limits::max(), v * limits::max());
  }

  void add_particular(std::string_view name, double u, double v) {
    const double edge = std::log(limits::max()) * 1.06;
    if (name == "sin" || name == "cos" || name == "tan") {
      const double turns = std::round(std::exp2(21 * std::abs(u)));
      add(turns * test::libm::pi / 2, 0);
      add(turns * v, 0);
    } else if (name == "pow") {
      const double base = std::exp2(u);
      add(base, edge * v / std::log(base));
      add(-base, std::round(edge * v));
    } else if (name == "digamma") {
      add(1.4616321449683622 + u * std::exp2(-limits::digits * std::abs(v)), 0);
    } else if (name.find("erfc") != std::string_view::npos) {
      add(std::sqrt(edge) * u, 0);
    } else {
      add(std::copysign(edge * (1 - std::abs(u) / 10), v), 0);
      add(std::copysign(edge * std::numbers::log2e * (1 - std::abs(u) / 10), v), 0);
    }
  }
};

/// The worst error that the table in docs/math.md gives a function.
template <class T>
double published_error(std::string_view name) {
  const std::string start = std::string("| `").append(name) + "` | ";
  for (const auto& line : test::rows_of("docs/math.md", test::project_folder)) {
    if (!line.empty() && line[0].starts_with(start)) {
      return std::stod(test::split(line[0], '|').at(std::is_same_v<T, float> ? 3 : 4));
    }
  }
  return 0;
}

/// Checks the bound and the published figure, and returns the worst error.
template <class T>
double measure(const test::function& f, std::size_t count) {
  const samples<T> points(f.name, count);
  const auto got = run(f.name, points.xs, points.ys);
  double worst = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double error = error_of(f, got[i], points.xs[i], points.ys[i]);
    at = error > worst ? i : at;
    worst = std::max(worst, error);
  }
  INFO(f.name << std::hexfloat << '(' << points.xs[at] << ", " << points.ys[at] << ") gave "
              << got[at]);
  CHECK(worst <= f.bound);
  CHECK(worst < published_error<T>(f.name) + 0.005);
  return worst;
}

/// Arguments at which a function must be exact.
template <class T>
struct exact_cases {
  std::vector<T> xs;
  std::vector<T> ys;
  std::vector<T> results;

  void add(auto result, auto x, double y = 0) {
    xs.push_back(static_cast<T>(x));
    ys.push_back(static_cast<T>(y));
    results.push_back(static_cast<T>(result));
  }

  /// Checks the cases so far, and forgets them.
  void hold_for(std::string_view name) {
    INFO(name);
    CHECK(test::first_difference(run(name, xs, ys), results) == -1);
    *this = {};
  }
};

} // namespace

TEMPLATE_TEST_CASE("each function keeps its error bound and C's special values", "[math]", float,
                   double) {
  for (const test::function& f : catalogue.functions) {
    measure<TestType>(f, 200);
  }
}

TEST_CASE("the table of errors in the docs", "[.][error-table]") {
  for (const test::function& f : catalogue.functions) {
    const double single = measure<float>(f, 20'000);
    const double twice = measure<double>(f, 20'000);
    std::cout << "| `" << f.name << "` | " << std::defaultfloat << f.bound << " | " << std::fixed
              << std::setprecision(2) << single << " | " << twice << " |\n"
              << std::flush;
  }
}

TEMPLATE_TEST_CASE("a function overflows where its value does, and no sooner", "[math]", float,
                   double) {
  for (const std::string_view name : {"exp", "exp2", "expm1", "sinh", "cosh", "erfcx"}) {
    const test::function& f = catalogue.functions.at(catalogue.index_of(name));
    TestType finite = 0;
    TestType infinite = name == "erfcx" ? -2000 : 2000;
    while (std::nextafter(finite, infinite) != infinite) {
      const TestType middle = (finite + infinite) / 2;
      (std::isinf(static_cast<TestType>(f.exact(middle, 0).value())) ? infinite : finite) = middle;
    }
    const auto got = run<TestType>(name, {finite, infinite}, {0, 0});
    INFO(name);
    CHECK(error_of<TestType>(f, got[0], finite, 0) <= f.bound);
    CHECK(std::isinf(got[1]));
  }
}

TEMPLATE_TEST_CASE("a result does not depend on its neighbours", "[math]", float, double) {
  // In order, the first packs have no rare lane. Shuffled, nearly all have one.
  auto xs = test::uniform<TestType>(512, 0.01, 4);
  const auto assorted = test::assorted<TestType>(256);
  xs.insert(xs.end(), assorted.begin(), assorted.end());
  auto ys = xs;
  std::rotate(ys.begin(), ys.begin() + 1, ys.end());
  for (const test::function& f : catalogue.functions) {
    INFO(f.name);
    CHECK(test::first_difference(test::shuffled(run(f.name, xs, ys), 5),
                                 run(f.name, test::shuffled(xs, 5), test::shuffled(ys, 5))) == -1);
  }
}

TEMPLATE_TEST_CASE("odd, even and symmetric functions are exactly so", "[math]", float, double) {
  const auto negated = [](auto values) {
    std::ranges::transform(values, values.begin(), [](auto x) { return -x; });
    return values;
  };
  const auto xs = test::assorted<TestType>(300);
  const auto ys = test::shuffled(xs, 2);
  for (const char* name :
       {"sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf", "cbrt"}) {
    INFO(name);
    CHECK(test::first_difference(run(name, negated(xs), ys), negated(run(name, xs, ys))) == -1);
  }
  for (const char* name : {"cos", "cosh"}) {
    INFO(name);
    CHECK(test::first_difference(run(name, negated(xs), ys), run(name, xs, ys)) == -1);
  }
  for (const char* name : {"hypot", "logaddexp"}) {
    INFO(name);
    CHECK(test::first_difference(run(name, ys, xs), run(name, xs, ys)) == -1);
  }
}

TEMPLATE_TEST_CASE("bounded functions do not pass 1", "[math]", float, double) {
  auto xs = test::uniform<TestType>(20'000, 3, 25);
  for (const double offset : test::uniform<double>(5000, -1, 1)) {
    const double near = offset * std::sqrt(8 * std::numeric_limits<TestType>::epsilon());
    xs.push_back(static_cast<TestType>(near));
    xs.push_back(static_cast<TestType>(near + std::numbers::pi / 2));
  }
  for (const char* name : {"sin", "cos", "tanh", "erf"}) {
    INFO(name);
    CHECK(std::ranges::max(run(name, xs, xs)) == 1);
  }
}

TEMPLATE_TEST_CASE("powers and logarithms that are representable are exact", "[math]", float,
                   double) {
  using limits = std::numeric_limits<TestType>;
  exact_cases<TestType> cases;
  for (int base = -40; base <= 40; ++base) {
    long double power = 1;
    for (int n = 0; n < 64 && static_cast<TestType>(power) == power && std::abs(power) < 0x1p58L;
         ++n, power *= base) {
      cases.add(power, base, n);
    }
  }
  cases.hold_for("pow");

  for (int k = limits::min_exponent - limits::digits; k < limits::max_exponent; ++k) {
    cases.add(std::ldexp(1.0, k), k);
  }
  exact_cases<TestType> inverse{cases.results, cases.ys, cases.xs};
  cases.hold_for("exp2");
  inverse.hold_for("log2");

  for (int k = limits::min_exponent10; k <= limits::max_exponent10; ++k) {
    cases.add(k, std::pow(10.0L, k));
  }
  cases.hold_for("log10");
}

TEMPLATE_TEST_CASE("other values that people know by heart are exact", "[math]", float, double) {
  constexpr double pi = std::numbers::pi;
  exact_cases<TestType> cases;
  for (int n = -255; n <= 255; ++n) {
    cases.add(n, n * n * n);
  }
  cases.hold_for("cbrt");

  for (int m = 2; m < 40; ++m) {
    for (int n = 1; n < m; ++n) {
      cases.add(m * m + n * n, m * m - n * n, 2 * m * n);
    }
  }
  cases.hold_for("hypot");

  struct known {
    const char* name;
    double x;
    double result;
  };
  for (const known& value : std::vector<known>{{"exp", 0, 1},
                                               {"cos", 0, 1},
                                               {"cos", pi, -1},
                                               {"sin", pi / 2, 1},
                                               {"cosh", 0, 1},
                                               {"asin", 1, pi / 2},
                                               {"acos", -1, pi},
                                               {"acos", 0, pi / 2},
                                               {"atan", 1, pi / 4},
                                               {"erfc", 0, 1},
                                               {"erfcx", 0, 1},
                                               {"erf", test::inf, 1},
                                               {"tanh", test::inf, 1},
                                               {"erfc", -test::inf, 2},
                                               {"atan", test::inf, pi / 2}}) {
    cases.add(value.result, value.x);
    cases.hold_for(value.name);
  }

  cases.add(1000.6931471805599, 1000, 1000);
  cases.add(-test::inf, -test::inf, -test::inf);
  cases.hold_for("logaddexp");
}

TEMPLATE_TEST_CASE("inputs on which xsimd's own functions fail", "[math]", float, double) {
  const auto read = [](const std::string& text) {
    return static_cast<TestType>(std::strtod(text.c_str(), nullptr));
  };
  int rows = 0;
  for (const auto& cells : test::rows_of("special_values.tsv")) {
    const std::size_t index = catalogue.index_of(cells.at(0));
    if (index < catalogue.functions.size() &&
        cells.at(1) == (sizeof(TestType) == 4 ? "float32" : "float64")) {
      CAPTURE(cells);
      const TestType got = run<TestType>(cells[0], {read(cells.at(2))}, {read(cells.at(3))})[0];
      CHECK(test::ulps(got, read(cells.at(4))) <= catalogue.functions.at(index).bound);
      ++rows;
    }
  }
  CHECK(rows > 50);
}
