// Fused functions inside formulas.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <cmath>
#include <complex>
#include <cstdint>
#include <tuple>
#include <vector>

using namespace sinter::literals;
using namespace test;
using namespace test::symbols;

namespace {

constexpr auto loss = [](auto a) { return log(1 + a); };
constexpr auto stable_loss = sinter::fuse(loss);
constexpr auto strict_loss = sinter::fuse(loss, sinter::strict);
constexpr auto partial =
    sinter::fuse([](auto a, auto b) { return sinter::outputs(a * b, diff(a * b, a)); });
constexpr auto newton =
    sinter::fuse([](auto root, auto square) { return 0.5 * (root * root + square) / root; });

template <int Steps>
constexpr auto refined(auto root, auto square) {
  if constexpr (Steps == 0) {
    return root;
  } else {
    return refined<Steps - 1>(newton(root, square), square);
  }
}

} // namespace

TEST_CASE("a nested function is flattened, and the outer optimizer governs", "[nest]") {
  STATIC_REQUIRE(becomes(stable_loss(exp(x)), softplus(x), sinter::stable));
  STATIC_REQUIRE(becomes(stable_loss(exp(x)), log(1_c + exp(x)), sinter::strict));
  STATIC_REQUIRE(becomes(stable_loss(single), log1p(single), sinter::stable));
}

TEST_CASE("an inner strict stays strict", "[nest]") {
  constexpr auto f = sinter::fuse(
      [](auto a) {
        return sinter::outputs(strict_loss(a), stable_loss(a), diff(strict_loss(a), a));
      },
      sinter::fast);
  CHECK(f(1e-20) == std::tuple(0.0, 1e-20, 1.0));
}

TEST_CASE("an inner diff is with respect to the inner argument", "[nest]") {
  constexpr auto f = sinter::fuse([](auto a, auto b) {
    const auto [square, by_first] = partial(a, a);
    const auto [product, swapped] = partial(b, a + 1);
    return sinter::outputs(by_first, diff(square, a), product, swapped);
  });
  CHECK(f(3.0, 5.0) == std::tuple(3.0, 6.0, 20.0, 4.0));
}

TEST_CASE("nesting keeps literals from multiplying", "[nest]") {
  constexpr auto f = sinter::fuse([](auto a) { return refined<16>(a + 1, a); });
  CHECK(ulps(f(std::vector{2.0})[0], std::sqrt(2.0L)) <= 2);
}

TEST_CASE("a nested function is typed anew for each call, and merges with its caller", "[nest]") {
  constexpr auto f = sinter::fuse([](auto byte, auto w) {
    const auto [wrapped, by_byte] = partial(byte, 200);
    const auto [product, by_w] = partial(w, std::complex(0.0, 1.0));
    return sinter::outputs(wrapped, by_byte, product, by_w, diff(product * w, w));
  });
  using complex = std::complex<float>;
  CHECK(f(std::uint8_t{2}, complex(1, 2)) ==
        std::tuple(std::uint8_t{144}, 200.0, complex(-2, 1), complex(0, 1), complex(-4, 2)));
  STATIC_REQUIRE(becomes(partial(x, y).get<0>() / (y * x), x * y / (x * y), sinter::strict));
}
