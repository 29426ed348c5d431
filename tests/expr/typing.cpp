// Plain numbers among typed values, and kernels that mix widths.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

using namespace sinter::literals;
using sinter::array;
using sinter::dtype;

namespace {

template <class T>
constexpr auto of = sinter::symbol<"v", T>;

constexpr dtype type_of(auto e) { return decltype(e)::info.type; }

constexpr auto sum = sinter::fuse([](auto x, auto y) { return x + y; });

} // namespace

TEST_CASE("a plain number adopts a type of its own kind or a higher one", "[expr]") {
  constexpr std::complex<double> i{0, 1};
  STATIC_REQUIRE(type_of(of<std::uint8_t> + 1) == dtype::uint8);
  STATIC_REQUIRE(type_of(of<std::int16_t> * sizeof(int)) == dtype::int16);
  STATIC_REQUIRE(type_of(of<std::int16_t> * (2_c + 3_c)) == dtype::int16);
  STATIC_REQUIRE(type_of(of<std::int8_t> + 1.0) == dtype::float64);
  STATIC_REQUIRE(type_of(of<bool> + 1) == dtype::int64);
  STATIC_REQUIRE(type_of(of<sinter::float16> * 0.5) == dtype::float16);
  STATIC_REQUIRE(type_of(of<float> * i) == dtype::complex64);
  STATIC_REQUIRE(type_of(of<int> * i) == dtype::complex128);
  STATIC_REQUIRE(type_of(of<int> / 2) == dtype::float64);
  STATIC_REQUIRE(type_of(exp(of<std::int16_t>)) == dtype::float32);
  STATIC_REQUIRE(type_of(of<std::uint8_t> + where(of<float> > 0, 1, 2)) == dtype::uint8);
  STATIC_REQUIRE(type_of(abs(of<std::complex<float>>)) == dtype::float32);
}

TEST_CASE("plain numbers alone are real arithmetic", "[expr]") {
  using test::becomes;
  using test::symbols::x;
  STATIC_REQUIRE(becomes(x * (1_c / 2_c), x * 0.5_c, sinter::strict));
  STATIC_REQUIRE(becomes(x * pow(3_c, -2_c), x * 0.1111111111111111_c, sinter::stable));
  STATIC_REQUIRE(becomes(x * (10000000000_c * 10000000000_c), x * 1e20_c, sinter::strict));

  STATIC_REQUIRE(becomes(x * (10000000000000000_c * 1000_c), x * 1e19_c, sinter::strict));

  constexpr auto cubed = sinter::fuse([](auto v, auto n) { return v * (n * n * n - n) * (1 - n); });
  CHECK(cubed(array{1.0}, std::size_t{1} << 30)[0] == (0x1p90 - 0x1p30) * (1 - 0x1p30));
  CHECK(cubed(array{1.0}, std::ptrdiff_t{1} << 30)[0] == (0x1p90 - 0x1p30) * (1 - 0x1p30));
}

TEST_CASE("a 64-bit plain integer keeps every bit", "[expr]") {
  constexpr auto mix = sinter::fuse([](auto v, auto seed) {
    const auto scrambled = (v ^ seed) * 0xbf58476d1ce4e5b9 + 0x94d049bb133111eb_c;
    return scrambled ^ (scrambled >> 31) ^ (seed >> 1);
  });
  constexpr std::uint64_t seed = 0xfedcba9876543211;
  constexpr std::uint64_t scrambled = (7 ^ seed) * 0xbf58476d1ce4e5b9 + 0x94d049bb133111eb;
  CHECK(mix(array<std::uint64_t>{7}, seed)[0] == (scrambled ^ (scrambled >> 31) ^ (seed >> 1)));

  constexpr auto f = sinter::fuse([](auto v, auto n) {
    return sinter::outputs(v ^ where(v > 0, 0x9e3779b97f4a7c15, 0), v & (n - 1),
                           v + where(v > 0, n, 0), v * -(n % -3));
  });
  constexpr std::uint64_t n = std::uint64_t{1} << 60;
  CHECK(f(array{n + 7}, n) == std::tuple(array{(n + 7) ^ 0x9e3779b97f4a7c15},
                                         array<std::uint64_t>{7}, array{2 * n + 7},
                                         array{2 * (n + 7)}));
}

TEST_CASE("a plain integer that differs from element to element wraps", "[expr]") {
  constexpr auto f = sinter::fuse([](auto v) { return v + -(where(v > 0, 1, 2) * 3); });
  CHECK(f(array<std::uint8_t>{10, 0}) == array<std::uint8_t>{7, 250});

  constexpr auto g = sinter::fuse([](auto v, auto n) { return where(v > 0, 1, -1) * n + 2; });
  CHECK(g(array{1.0, 0.0}, (1ULL << 60) + 1) ==
        array<std::int64_t>{(1LL << 60) + 3, 1 - (1LL << 60)});
}

TEST_CASE("a plain integer that does not fit is refused before anything is written", "[expr]") {
  const auto message = [](const auto& action) {
    return test::message_of<sinter::argument_error>(action);
  };
  array<std::uint8_t> bytes{1, 2};
  CHECK(message([&] { sum.into(bytes)(bytes, 256); }) == "sinter: 256 does not fit in uint8");
  CHECK(message([&] { sum.into(bytes)(bytes, -1); }) == "sinter: -1 does not fit in uint8");
  CHECK(bytes == array<std::uint8_t>{1, 2});
  sum.into(bytes)(bytes, 255);
  CHECK(bytes == array<std::uint8_t>{0, 1});

  constexpr auto next = sinter::fuse([](auto v, auto n) { return v + (n + 1); });
  CHECK(message([&] {
          (void)next(array<std::uint64_t>{0}, ~std::uint64_t{0} - 1);
        }).starts_with("sinter: 18446744073709551614 is out of range for exact arithmetic"));

  sinter::graph g;
  CHECK(message([&] {
          (void)(g.input("v", dtype::int8) + 128);
        }).ends_with(": 128 does not fit in int8"));
}

TEST_CASE("comparing with a plain integer is exact, even if it does not fit", "[expr]") {
  constexpr auto f = sinter::fuse(
      [](auto v, auto k) { return sinter::outputs(v < 300, v == -1, v >= 255, v < k, v == k); });
  const array no{false};
  const array yes{true};
  CHECK(f(array<std::uint8_t>{255}, 511) == std::tuple(yes, no, yes, yes, no));
  CHECK(f(array<std::uint64_t>{~std::uint64_t{0}}, -1) == std::tuple(no, no, yes, no, no));
  CHECK(test::text(of<std::uint8_t> < 128_c) == "v < 128");
}

TEST_CASE("a plain real adopts a float that only a cast makes", "[expr]") {
  constexpr auto f =
      sinter::fuse([](auto v, auto scale) { return sinter::cast<float>(v) * scale; });
  STATIC_REQUIRE(std::same_as<decltype(f(array<std::uint8_t>{}, 0.5)), array<float>>);
  STATIC_REQUIRE(std::same_as<decltype(f(array<double>{}, 0.5)), array<float>>);
}

TEST_CASE("integers of any spelling are arguments and outputs", "[expr]") {
  std::vector<long long> wide{5, -6};
  sum.into(wide)(wide, 1U);
  CHECK(wide == std::vector<long long>{6, -5});
  CHECK(sum(std::int8_t{127}, std::int8_t{1}) == -128);
  STATIC_REQUIRE(std::same_as<decltype(sum(1, 2U)), std::int64_t>);
}

TEST_CASE("float16 is computed in float, and rounded on store", "[expr]") {
  using sinter::float16;
  constexpr auto f = sinter::fuse([](auto v) { return sinter::outputs(v * v / v, v * v); });
  const auto [back, square] = f(array{float16(300.25)});
  CHECK(back[0] == 300.25);
  CHECK(square[0] == test::inf);
  CHECK(sum(float16(2048), float16(1)) == 2048);
  CHECK(sinter::fuse([](auto v) { return sinter::cast<float16>(v + 1) - v; })(float16(2048)) == 0);

#if defined(__FLT16_MAX__) && defined(__x86_64__)
  std::vector<sinter::detail::builtin_half> builtin(3, 2);
  sum.into(builtin)(builtin, 0.5);
  CHECK(static_cast<float>(builtin[2]) == 2.5F);
#endif
}

TEST_CASE("a double comparison selects int32 in every lane", "[expr]") {
  const auto ds = test::uniform<double>(35, 0, 1);
  std::vector<std::int32_t> ks(35);
  for (std::size_t i = 0; i < ks.size(); ++i) {
    ks[i] = 2147483647 - static_cast<std::int32_t>(i);
  }
  const array<std::int32_t> got =
      sinter::fuse([](auto d, auto k) { return where(d < 0.5, 1, k); })(ds, ks);
  for (std::size_t i = 0; i < ks.size(); ++i) {
    REQUIRE(got[i] == (ds[i] < 0.5 ? 1 : ks[i]));
  }
}

TEST_CASE("remainders are floored, and dividing by zero raises no signal", "[expr]") {
  constexpr auto f = sinter::fuse(
      [](auto a, auto b) { return sinter::outputs(a % b, where(b != 0, floor_div(a, b), 0)); });
  CHECK(f(array{-7, 7, 1}, array{3, -3, 0}) == std::tuple(array{2, -2, 0}, array{-3, -3, 0}));
  CHECK(std::get<0>(f(array{-7.0, 7.0}, array{3.0, -3.0})) == array{2.0, -2.0});
}

TEST_CASE("the rules of real numbers leave integers alone", "[expr]") {
  constexpr auto formula = [](auto a, auto b) {
    return sinter::outputs(abs(-a), -128 * a, 1 & a, 1 | a, a | ~a, pow(a, 7), pow(a, -1),
                           pow(a, 0), a * b + a, (a + b) - b, where(a, b, 1) * 1);
  };
  const array<std::int8_t> as{-128, -1, 0, 1, 2, 127};
  const array<std::int8_t> bs{-128, 5, 3, 127, -2, 127};
  const auto got = sinter::fuse(formula, sinter::fast)(as, bs);
  CHECK(got == sinter::fuse(formula, sinter::strict.without<"exact">())(as, bs));
  CHECK(std::get<6>(got) == array<std::int8_t>{0, -1, 0, 1, 0, 0});
}

TEST_CASE("slopes pass through integers, but not into them", "[expr]") {
  constexpr auto f = sinter::fuse([](auto v, auto n) {
    return sinter::outputs(diff(v * (n * n), n), diff(n * n, n),
                           diff(sinter::cast<int>(sqrt(v)) * v, v), diff(floor(sqrt(v)), v));
  });
  CHECK(f(6.25, 3) == std::tuple(37.5, 6.0, 2.0, 0.0));
  CHECK(f(0.0, 3) == std::tuple(0.0, 6.0, 0.0, 0.0));

  constexpr auto g = sinter::fuse([](auto k) { return diff(pow(k, 7), k); });
  CHECK(g(array<std::uint8_t>{2}) == array{448.0});
}
