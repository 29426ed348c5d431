// What stands in for the C library's functions where those are wrong.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/math/c_library.hpp>

#include <cmath>
#include <limits>

namespace c_library = sinter::detail::c_library;

TEST_CASE("large angles are reduced exactly", "[math]") {
  const auto error = [](double x, unsigned quarter_turns, long double wanted) {
    return test::ulps(static_cast<double>(c_library::shifted_sin(x, quarter_turns)), wanted);
  };
  CHECK(error(1e22, 0, -0.8522008497671888017727L) <= 1);
  CHECK(error(-1e22, 1, 0.5232147853951389454976L) <= 1);
  CHECK(error(std::numeric_limits<double>::max(), 0, 0.004961954789184061790503L) <= 1);
  // No double is nearer to a multiple of pi/2.
  CHECK(error(std::ldexp(6381956970095103.0, 797), 1, -4.687165924254627611123e-19L) <= 1);

  for (int exponent = 0; c_library::is_accurate && exponent < 1023; ++exponent) {
    for (const double fraction : {1.0, -1.2345678912345678, 1.5707963267948966}) {
      const double x = std::ldexp(fraction, exponent);
      CAPTURE(x);
      REQUIRE(error(x, 0, std::sin(static_cast<long double>(x))) <= 1);
      REQUIRE(error(x, 1, std::cos(static_cast<long double>(x))) <= 1);
    }
  }
}

TEST_CASE("the scalar fma rounds once", "[math]") {
  const volatile double x = 1 + 0x1p-30;
  CHECK(c_library::fma(x, x, -1.0) == 0x1p-29 + 0x1p-60);
  // The product is half-way between two doubles, so the smallest addend decides.
  CHECK(c_library::fma(1 + 0x1p-26, 1 + 0x1p-27, 0x1p-1000) == 1 + 0x1p-26 + 0x1p-27 + 0x1p-52);
  CHECK(c_library::fma(1 + 0x1p-12F, 1 + 0x1p-12F, 0x1p-100F) == 1 + 0x1p-11F + 0x1p-23F);
  CHECK(std::signbit(c_library::fma(-0.0, 1.0, -0.0)));
}
