#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <cmath>
#include <numbers>
#include <string>

using namespace sinter::literals;

namespace {

constexpr auto value(auto constant) { return decltype(constant)::info.value(); }

} // namespace

TEST_CASE("a _c constant has the value of the plain literal", "[expr]") {
  STATIC_REQUIRE(value(0_c) == 0);
  STATIC_REQUIRE(value(0.1_c) == 0.1);
  STATIC_REQUIRE(value(.5_c) == .5);
  STATIC_REQUIRE(value(5._c) == 5.);
  STATIC_REQUIRE(value(1e23_c) == 1e23);
  STATIC_REQUIRE(value(77.6E-3_c) == 77.6E-3);
  STATIC_REQUIRE(value(1'000'000_c) == 1'000'000);
  STATIC_REQUIRE(value(0xfe_c) == 0xfe);
  STATIC_REQUIRE(value(0x1.8p-3_c) == 0x1.8p-3);
  STATIC_REQUIRE(value(0b101_c) == 0b101);
  STATIC_REQUIRE(value(017_c) == 017);
  STATIC_REQUIRE(value(017.5_c) == 017.5);
  STATIC_REQUIRE(value(4.9406564584124654e-324_c) == 4.9406564584124654e-324);
  STATIC_REQUIRE(value(1.7976931348623157e308_c) == 1.7976931348623157e308);
  STATIC_REQUIRE(value(9007199254740993.0_c) == 9007199254740993.0);
  STATIC_REQUIRE(value(3.14159265358979323846264338327950288419716939937510_c) == std::numbers::pi);
  STATIC_REQUIRE(value(-2_c) == -2);
  STATIC_REQUIRE(value(sinter::pi) == std::numbers::pi);
}

TEST_CASE("any double's shortest text reads back as that double", "[expr]") {
  using namespace sinter::detail;
  for (const double x : test::assorted<double>(2000)) {
    if (std::isfinite(x)) {
      const std::string text = number_text(constant_bits(std::abs(x)), sinter::dtype::float64);
      const literal read = read_literal(text);
      CAPTURE(text);
      REQUIRE(exact_value(read.bits, read.type).rounded(sinter::dtype::float64) == std::abs(x));
    }
  }
}
