#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <cmath>
#include <tuple>

using namespace sinter::literals;
using namespace test;
using namespace test::symbols;

namespace {

/// f(a, b), its two partial derivatives, and the second one in a.
template <class F>
constexpr auto with_slopes(F /*f*/) {
  return sinter::fuse([](auto a, auto b) {
    const auto value = F{}(a, b);
    return sinter::outputs(value, diff(value, a), diff(value, b), diff(diff(value, a), a));
  });
}

auto slopes(auto f, double a, double b = 0) {
  struct {
    double value, da, db, daa;
  } result{};
  std::tie(result.value, result.da, result.db, result.daa) = with_slopes(f)(a, b);
  return result;
}

void check_against_differences(auto f) {
  constexpr double h = 1e-6;
  for (const double a : {0.3, 1.7}) {
    const double b = 0.8;
    CAPTURE(a);
    const auto at = slopes(f, a, b);
    CHECK(std::abs(at.da - (slopes(f, a + h, b).value - slopes(f, a - h, b).value) / (2 * h)) <
          1e-7);
    CHECK(std::abs(at.db - (slopes(f, a, b + h).value - slopes(f, a, b - h).value) / (2 * h)) <
          1e-7);
    CHECK(std::abs(at.daa - (slopes(f, a + h, b).da - slopes(f, a - h, b).da) / (2 * h)) < 1e-7);
  }
}

template <int Steps>
constexpr auto averaged(auto v) {
  if constexpr (Steps == 0) {
    return v;
  } else {
    return averaged<Steps - 1>(0.5_c * (v + v));
  }
}

} // namespace

TEST_CASE("every op's slopes agree with differences", "[diff]") {
  check_against_differences([](auto a, auto b) { return (a + b) * (a - b) / -sqrt(a * a * b); });
  check_against_differences(
      [](auto a, auto b) { return exp(a) * expm1(a * b) + log(a) * log1p(a / b); });
  check_against_differences(
      [](auto a, auto b) { return pow(a, b) + pow(a, a) + pow(a, 3) + pow(2, a); });
  check_against_differences(
      [](auto a, auto b) { return sin(a * b) * cos(a) + erf(a) * erfc(a - b); });
  check_against_differences(
      [](auto a, auto b) { return tanh(a * b) + sigmoid(a) * softplus(a - b); });
  check_against_differences([](auto a, auto b) {
    return abs(a - b) * a + min(a * a, b) * max(a, b) + where(a > b, a * a, a * b) + (a > 1) * a;
  });
}

TEST_CASE("a derivative is a type, simplified like any other", "[diff]") {
  STATIC_REQUIRE(becomes(diff(x * y, x), y, sinter::strict));
  STATIC_REQUIRE(becomes(diff(diff(sin(x), x), x), -sin(x), sinter::strict));
  STATIC_REQUIRE(becomes(diff(log(1_c + exp(x)), x), sigmoid(x), sinter::stable));
  STATIC_REQUIRE(becomes(z + diff(exp(y), x), z + 0_c, sinter::strict));
  STATIC_REQUIRE(becomes(z + diff(where(x > 0_c, y, z), x), z + 0_c, sinter::strict));
}

TEST_CASE("an optimized formula can be differentiated again", "[diff]") {
  STATIC_REQUIRE(becomes(diff(sinter::optimize(x * y + z, sinter::stable), x), y, sinter::stable));
  STATIC_REQUIRE(becomes(diff(sinter::optimize(x * y - z, sinter::stable), y), x, sinter::stable));
  STATIC_REQUIRE(becomes(diff(sinter::optimize(z - x * y, sinter::stable), x), -y, sinter::stable));
}

TEST_CASE("a branch that is not taken adds exactly 0, even if it is NaN", "[diff]") {
  constexpr auto root = [](auto a, auto) { return where(a > 0, sqrt(a), 0); };
  CHECK(slopes(root, -4).da == 0);
  CHECK(slopes(root, -4).daa == 0);
  CHECK(slopes(root, 4).da == 0.25);
  CHECK(slopes(root, 4).daa == -0.03125);

  constexpr auto clipped = [](auto a, auto) {
    return log(max(a, 0) + 1) + sqrt(min(max(a, 0), 1));
  };
  CHECK(slopes(clipped, -2).da == 0);
  CHECK(slopes(clipped, -2).daa == 0);

  constexpr auto nested = [](auto a, auto b) {
    const auto shared = log(a);
    return where(a > 0, where(b > 0, shared * sqrt(b), shared), a) + where(a > 1, shared, 0);
  };
  CHECK(slopes(nested, -1, -1).da == 1);
  CHECK(slopes(nested, 0, 4).da == 1);
  CHECK(slopes(nested, 2, -1).da == 1);
  CHECK(slopes(nested, 2, -1).db == 0);
  CHECK(slopes(nested, 2, 4).daa == -0.75);
}

TEST_CASE("slopes at ties and at zero", "[diff]") {
  const auto tie = slopes([](auto a, auto b) { return min(a, b); }, 1, 1);
  CHECK(tie.da == 0.5);
  CHECK(tie.db == 0.5);

  constexpr auto magnitude = [](auto a, auto) { return abs(a); };
  CHECK(slopes(magnitude, 0).da == 0);
  CHECK(std::isnan(slopes(magnitude, test::nan).da));

  const auto square = slopes([](auto a, auto) { return pow(a, 2.0); }, 0);
  CHECK(square.da == 0);
  CHECK(square.daa == 2);

  constexpr auto power = [](auto a, auto b) { return pow(a, b); };
  CHECK(slopes(power, 0, 0).da == 0);
  CHECK(slopes(power, 0, 1).da == 1);
  CHECK(slopes(power, 0, 2).db == 0);
  CHECK(slopes(power, 0, 2).daa == 2);
}

TEST_CASE("a limit that clip takes hides the slope of what is under it", "[diff]") {
  constexpr auto clipped = [](auto a, auto b) { return log(max(a, 0) + 1) + sqrt(clip(a, b, 1)); };
  CHECK(slopes(clipped, -2, 0).da == 0);
  CHECK(slopes(clipped, -2, 0.25).db == 1);
  CHECK(slopes(clipped, 1, 0).da == 1);
}

TEST_CASE("slopes are as good as values", "[diff]") {
  const auto near_zero = slopes([](auto a, auto) { return log(1 - exp(a)); }, -1e-20);
  CHECK(ulps(near_zero.value, -46.051701859880914L) <= 1);
  CHECK(ulps(near_zero.da, -1e20L) <= 1);

  constexpr auto logistic = [](auto a, auto) { return 1 / (1 + exp(-a)); };
  CHECK(slopes(logistic, -800).da == 0);
  CHECK(ulps(slopes(logistic, 40).da, 4.248354255291589e-18L) <= 8);
  CHECK(ulps(slopes([](auto a, auto) { return tanh(a); }, 30).da, 3.502604305078608e-26L) <= 8);
  CHECK(ulps(slopes([](auto a, auto b) { return a / b; }, 1e200, 1e200).db, -1e-200L) <= 8);
}

TEST_CASE("sharing costs linear time", "[diff]") {
  constexpr auto f = sinter::fuse([](auto a) {
    const auto value = averaged<60>(a);
    return sinter::outputs(value, diff(value, a));
  });
  CHECK(f(1.0) == std::tuple(1.0, 1.0));
}
