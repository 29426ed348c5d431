// How `stable` does without divisions and merges constant factors: at ties, zeros and extremes.
#include "rules/evaluation.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {

using test::value;

/// x, y and z are arrays, and p is a parameter.
std::string stable_text(const std::string& text) {
  sinter::graph g;
  (void)g.parameter("p");
  return test::text_of(optimize(sinter::parse(g, text), sinter::stable));
}

/// A function of an array x and a parameter p.
template <class T>
class function_of {
public:
  explicit function_of(const std::string& text) {
    sinter::graph g;
    const value x = g.input("x", sinter::dtype_of<T>);
    const value p = g.parameter("p", sinter::dtype_of<T>);
    compiled_ = sinter::compile({x, p}, {sinter::parse(g, text)});
  }

  std::vector<T> operator()(const std::vector<T>& x, T p = 0) const {
    const sinter::any_array all = compiled_(x, p)[0];
    return {all.as<T>().begin(), all.as<T>().end()};
  }

private:
  sinter::compiled_function compiled_;
};

/// Special and simple numbers, and random ones of every magnitude.
template <class T>
std::vector<T> of_all_sizes(std::size_t count) {
  using limits = std::numeric_limits<T>;
  std::vector<T> all;
  for (const T x : {T{0}, T{1}, T{3}, T{49}, limits::denorm_min(), 3 * limits::denorm_min(),
                    limits::min(), limits::max() / 3, limits::max(), 2 - limits::epsilon(),
                    limits::infinity(), limits::quiet_NaN()}) {
    all.insert(all.end(), {x, -x});
  }
  std::mt19937 engine(static_cast<unsigned>(count));
  std::uniform_real_distribution<T> digits(-2, 2);
  std::uniform_int_distribution exponent(limits::min_exponent - limits::digits,
                                         limits::max_exponent - 2);
  while (all.size() < count) {
    const T x = digits(engine);
    all.push_back(all.size() % 2 == 0 ? x : std::ldexp(x, exponent(engine)));
  }
  return all;
}

TEST_CASE("stable keeps a division that is an output or reaches a discontinuity", "[rules]") {
  for (const char* text : {"x / p", "-(x / 3)", "floor(x / p)", "x / 3 < y", "max(x / p, y)",
                           "int32(2 + x / 3)", "x / y + z / y"}) {
    INFO(text);
    CHECK(stable_text(text).find(" / ") != std::string::npos);
  }
}

TEST_CASE("stable replaces the other divisions where that pays", "[rules]") {
  CHECK(stable_text("exp(x / 10)") == "exp(strict.mul(0.1, x))");
  CHECK(stable_text("exp(3 * (0.5 * (5 * x)))") == "exp(7.5 * x)");
  CHECK(stable_text("exp(x / 49)") == "exp(div_by_split_reciprocal(x, 49))");
  CHECK(stable_text("exp(x / p)") == "exp(div_by_split_reciprocal(x, p))");
  CHECK(stable_text("sqrt(x / p - 1)") == "sqrt(div_by_corrected_reciprocal(x, p) - 1)");
  CHECK(stable_text("acos(x / p)") == "acos(x / p)");
  CHECK(stable_text("x / z + y / z + (x - y) / z").find(" / ") == std::string::npos);
  CHECK(stable_text("1e200 * (1e200 * x)") == "1e+200 * (1e+200 * x)");
}

TEMPLATE_TEST_CASE("a corrected reciprocal gives the bits of a division", "[rules]", float,
                   double) {
  using T = TestType;
  const function_of<T> f("div_by_corrected_reciprocal(x, p)");
  const std::vector<T> dividends = of_all_sizes<T>(2000);
  for (const T divisor : of_all_sizes<T>(300)) {
    std::vector<T> wanted = dividends;
    for (T& each : wanted) {
      each /= divisor;
    }
    INFO(divisor);
    CHECK(test::first_difference(f(dividends, divisor), wanted) == -1);
  }
}

TEMPLATE_TEST_CASE("a split reciprocal is within an ULP of a division", "[rules]", float, double) {
  using T = TestType;
  const function_of<T> f("div_by_split_reciprocal(x, p)");
  const std::vector<T> dividends = of_all_sizes<T>(1000);
  for (const T divisor : of_all_sizes<T>(200)) {
    const std::vector<T> got = f(dividends, divisor);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
      const T wanted = dividends[i] / divisor;
      const bool is_next = std::isfinite(wanted) && std::nextafter(wanted, got[i]) == got[i] &&
                           std::signbit(wanted) == std::signbit(got[i]);
      wrong += test::same(got[i], wanted) || is_next ? 0U : 1U;
    }
    INFO(divisor);
    CHECK(wrong == 0);
  }
}

TEMPLATE_TEST_CASE("an exact quotient stays exact", "[rules]", float, double) {
  using T = TestType;
  const function_of<T> by_parameter("2 * (x / p)");
  for (int divisor = 3; divisor < 120; ++divisor) {
    std::vector<T> dividends;
    std::vector<T> wanted;
    for (int quotient = -500; quotient < 500; ++quotient) {
      dividends.push_back(static_cast<T>(quotient * divisor));
      wanted.push_back(static_cast<T>(2 * quotient));
    }
    const std::string number = std::to_string(divisor);
    INFO(divisor);
    CHECK(by_parameter(dividends, static_cast<T>(divisor)) == wanted);
    CHECK(function_of<T>("p * (x / " + number + ")")(dividends, 2) == wanted);
    CHECK(function_of<T>("p * (5 * x / (5 * " + number + "))")(dividends, 2) == wanted);
  }
  constexpr T root = std::numbers::sqrt2_v<T>;
  CHECK(function_of<T>("x / sqrt(2) - p")({root}, 1) == std::vector<T>{0});
  CHECK(function_of<T>("x / 10 - p")({30}, 3) == std::vector<T>{0});
}

TEST_CASE("a quotient of squares is the square of a quotient that the graph has", "[rules]") {
  const std::string text = "p^12 / x^12 - p^6 / x^6";
  const std::string optimized = stable_text(text);
  CHECK(optimized.find(" / ") == optimized.rfind(" / "));
  const std::vector<double> got = function_of<double>(text)({49, 24.5, 0, test::inf}, 49);
  CHECK(test::first_difference(got, std::vector<double>{0, 4032, test::nan, 0}) == -1);
  sinter::graph g;
  (void)g.input("x", sinter::dtype::float32);
  (void)g.parameter("p", sinter::dtype::weak_real);
  const std::string narrow = test::text_of(optimize(sinter::parse(g, text), sinter::stable));
  CHECK(narrow.find(" / ") == narrow.rfind(" / "));
  CHECK(stable_text("1 + x * x / (y * y)") == "1 + x * x / (y * y)");
}

} // namespace
