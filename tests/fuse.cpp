// `fuse` as a user meets it.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <tuple>
#include <vector>

namespace {

constexpr auto greeks = [](auto s, auto k, auto t, auto r, auto v) {
  const auto cdf = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };
  const auto d1 = (log(s / k) + (r + pow(v, 2) / 2) * t) / (v * sqrt(t));
  const auto call = s * cdf(d1) - k * exp(-r * t) * cdf(d1 - v * sqrt(t));
  const auto delta = diff(call, s);
  return sinter::outputs(call, delta, diff(delta, s), diff(call, v), -diff(call, t), diff(call, r));
};

template <class T>
void check_greeks(auto optimizer, double tolerance) {
  constexpr std::array expected{5.57597664407028,   0.4590776445018668, 0.02244875015286675,
                                28.060937691083435, -8.225188056954352, 20.1658939030582};
  const auto results = sinter::fuse(greeks, optimizer)(
      std::vector<T>(37, 100), std::vector<T>(37, 105), std::vector<T>(37, T{0.5}), 0.03, 0.25);
  const auto last =
      std::apply([](const auto&... arrays) { return std::array<T, 6>{arrays[36]...}; }, results);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CAPTURE(i);
    CHECK(std::abs(last[i] - expected[i]) <= tolerance);
  }
}

constexpr auto logistic = sinter::fuse([](auto x, auto y, auto w) {
  const auto loss = log(1 + exp(-y * w * x));
  return sinter::outputs(loss, diff(loss, w));
});

constexpr auto axpy = sinter::fuse([](auto a, auto x, auto y) { return a * x + y; });

} // namespace

TEST_CASE("Black-Scholes and its five Greeks", "[fuse]") {
  check_greeks<double>(sinter::strict, 1e-12);
  check_greeks<double>(sinter::stable, 1e-12);
  check_greeks<double>(sinter::fast, 1e-12);
  check_greeks<float>(sinter::stable, 1e-4);
}

TEST_CASE("ranges give arrays, and numbers give numbers", "[fuse]") {
  const std::vector xs{2.0, 100.0, 2000.0};
  const std::array ys{1.0, 1.0, -1.0};
  auto [loss, slope] = logistic(xs, ys, 0.5);
  STATIC_REQUIRE(std::same_as<decltype(loss), sinter::array<double>>);
  CHECK(test::ulps(loss[1], std::exp(-50.0L)) <= 4);
  CHECK(loss[2] == 1000);
  CHECK(slope[2] == 2000);
  CHECK(logistic(2.0, 1.0, 0.5) == std::tuple(loss[0], slope[0]));

  logistic.into(loss, slope)(xs, ys, 0.25);
  CHECK(loss[2] == 500);
}

TEST_CASE("any contiguous range is an argument", "[fuse]") {
  const double plain[] = {1, 2};
  const sinter::array<double> expected{5, 8};
  CHECK(axpy(2, plain, std::array{3.0, 4.0}) == expected);
  CHECK(axpy(2, std::span(plain), sinter::array<double>{3, 4}) == expected);
  CHECK(axpy(2, std::vector<double>{}, 1).empty());
}

TEST_CASE("numbers beside arrays are weak", "[fuse]") {
  const std::vector<float> floats{1};
  const std::vector<double> doubles{1};
  STATIC_REQUIRE(std::same_as<decltype(axpy(0.5, floats, 2)), sinter::array<float>>);
  STATIC_REQUIRE(std::same_as<decltype(axpy(0.5F, doubles, 2)), sinter::array<double>>);
  STATIC_REQUIRE(std::same_as<decltype(axpy(0.5, floats, doubles)), sinter::array<double>>);
  STATIC_REQUIRE(std::same_as<decltype(axpy(0.5F, 1.0F, 2)), float>);
  STATIC_REQUIRE(std::same_as<decltype(axpy(0.5F, 1.0, 2)), double>);
  CHECK(axpy(1, 2, 3) == 5);

  // Among themselves they keep double's precision.
  constexpr auto decay = sinter::fuse([](auto x, auto keep) { return x * (1 - keep); });
  CHECK(decay(floats, 0.999999)[0] == static_cast<float>(1 - 0.999999));
}

TEST_CASE("an output may be an argument, a parameter or a constant", "[fuse]") {
  constexpr auto f = sinter::fuse([](auto x, auto a) {
    return sinter::outputs(x, x, a * 2, 7, where(x > 1, 1, 0), where(x > 1, 0.5, 0));
  });
  using floats = sinter::array<float>;
  using integers = sinter::array<std::int64_t>;
  const floats xs{1, 2};
  CHECK(f(xs, 1.5) ==
        std::tuple(xs, xs, floats{3, 3}, integers{7, 7}, integers{0, 1}, floats{0, 0.5}));
}

TEST_CASE("the two zeros are never merged", "[fuse]") {
  constexpr auto f =
      sinter::fuse([](auto x) { return sinter::outputs(atan2(0.0, x), atan2(-0.0, x)); });
  CHECK(f(-1.0) == std::tuple(std::numbers::pi, -std::numbers::pi));
}

TEST_CASE("into converts between float and double, and fills from numbers", "[fuse]") {
  std::array<float, 3> narrow{};
  axpy.into(narrow)(0.1, std::vector<double>(3, 1), 1e-9);
  CHECK(narrow[2] == static_cast<float>(0.1 + 1e-9));
  axpy.into(narrow)(2.0, 3.0, 4.0);
  CHECK(narrow == std::array<float, 3>{10, 10, 10});
}
