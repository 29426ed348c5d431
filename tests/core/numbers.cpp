// Single numbers: float16, checked conversion and approximate equality.
#include "support/numbers.hpp"
#include "support/catch.hpp"

#include <sinter/sinter.hpp>

#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

using sinter::approx_equal;
using sinter::checked_cast;
using sinter::float16;

namespace {

std::uint16_t bits_of(float16 x) { return std::bit_cast<std::uint16_t>(x); }

/// By the standard's definition, with infinity as 2^16.
double half_value(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10);
  return exponent == 0 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, exponent - 25);
}

template <class T>
std::string refusal(auto value) {
  return test::message_of<sinter::argument_error>([&] { (void)checked_cast<T>(value); });
}

} // namespace

TEST_CASE("every float16 has its value, and each boundary between two rounds to even", "[core]") {
  std::vector<double> given;
  std::vector<std::uint16_t> nearest;
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    const double middle = (half_value(bits) + half_value(bits + 1)) / 2;
    for (const auto& [x, wanted] :
         {std::pair(half_value(bits), bits), std::pair(std::nextafter(middle, 0.0), bits),
          std::pair(middle, bits + bits % 2), std::pair(std::nextafter(middle, 1e9), bits + 1)}) {
      given.insert(given.end(), {x, -x});
      nearest.insert(nearest.end(), {static_cast<std::uint16_t>(wanted),
                                     static_cast<std::uint16_t>(wanted | 0x8000)});
    }
  }
  const auto halves = sinter::fuse([](auto x) { return sinter::cast<float16>(x); })(given);
  const auto back = sinter::fuse([](auto x) { return sinter::cast<double>(x); })(halves);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const unsigned size = nearest[i] & 0x7fffU;
    const double value = std::copysign(size == 0x7c00 ? test::inf : half_value(size), given[i]);
    if (bits_of(float16(given[i])) != nearest[i] || bits_of(halves[i]) != nearest[i] ||
        !test::same(back[i], value) || !test::same(double{halves[i]}, value)) {
      FAIL("at " << given[i]);
    }
  }
  CHECK(std::isnan(float{float16(test::nan)}));
  STATIC_REQUIRE(float16(1e300) == test::inf);
}

TEST_CASE("checked_cast keeps the value, or throws", "[core]") {
  STATIC_REQUIRE(checked_cast<std::uint8_t>(255.0) == 255);
  STATIC_REQUIRE(checked_cast<std::int64_t>(-0x1p63) == std::numeric_limits<std::int64_t>::min());
  STATIC_REQUIRE(checked_cast<float16>(2048) == 2048);
  STATIC_REQUIRE(checked_cast<bool>(1.0F));
  STATIC_REQUIRE(checked_cast<int>(std::complex(3.0, 0.0)) == 3);
  STATIC_REQUIRE(checked_cast<std::complex<float>>(std::complex(0.5, -2.0)) ==
                 std::complex(0.5F, -2.0F));
  CHECK(std::isnan(checked_cast<float>(test::nan)));

  CHECK(refusal<std::uint8_t>(256) == "sinter: 256 does not fit in uint8");
  CHECK(refusal<std::uint64_t>(-1LL) == "sinter: -1 does not fit in uint64");
  CHECK(refusal<std::int64_t>(0x1p63) == "sinter: 9223372036854775808 does not fit in int64");
  CHECK(refusal<double>((1LL << 53) + 1) == "sinter: 9007199254740993 does not fit in float64");
  CHECK(refusal<int>(2.5) == "sinter: 2.5 does not fit in int32");
  CHECK(refusal<int>(test::nan) == "sinter: nan does not fit in int32");
  CHECK(refusal<float>(0.1) == "sinter: 0.1 does not fit in float32");
  CHECK(refusal<float16>(2049) == "sinter: 2049 does not fit in float16");
  CHECK(refusal<bool>(2) == "sinter: 2 does not fit in bool");
  CHECK(refusal<double>(std::complex(1.0, 1.0)) ==
        "sinter: a number with an imaginary part does not fit in float64");
}

TEST_CASE("approx_equal is relative, and neither overflows nor wraps", "[core]") {
  constexpr double most = std::numeric_limits<double>::max();
  STATIC_REQUIRE(approx_equal(1.0, 1.0001F));
  STATIC_REQUIRE(!approx_equal(1.0, 1.001));
  STATIC_REQUIRE(approx_equal(1.0, 1.001, 1e-3));
  STATIC_REQUIRE(!approx_equal(0.0, 1e-300));
  STATIC_REQUIRE(approx_equal(test::inf, test::inf));
  STATIC_REQUIRE(!approx_equal(test::inf, 1.0));
  STATIC_REQUIRE(!approx_equal(test::inf, -test::inf));
  STATIC_REQUIRE(!approx_equal(test::nan, test::nan));
  STATIC_REQUIRE(!approx_equal(most, most / 2));
  STATIC_REQUIRE(!approx_equal(std::int8_t{127}, std::int8_t{-128}, 0.01));
  STATIC_REQUIRE(approx_equal(100000U, 100001U));
  STATIC_REQUIRE(approx_equal(std::complex(1.0, 1e-5), 1));
  STATIC_REQUIRE(!approx_equal(std::complex(1.0, 1.0), std::complex(1.0, -1.0)));
}
