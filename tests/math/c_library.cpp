// What stands in for the C library's functions where those are wrong.
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"

#include <sinter/math/rare_complex.hpp>

#include <cmath>
#include <complex>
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

  for (int exponent = 0; exponent < 1023; ++exponent) {
    for (const double fraction : {1.0, -1.2345678912345678, 1.5707963267948966}) {
      const double x = std::ldexp(fraction, exponent);
      CAPTURE(x);
      REQUIRE(error(x, 0, test::libm::sin(static_cast<long double>(x))) <= 1);
      REQUIRE(error(x, 1, test::libm::cos(static_cast<long double>(x))) <= 1);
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

TEST_CASE("complex functions of huge and tiny parts need no help from the C library", "[math]") {
  using own = c_library::rare_complex<false>;
  const auto is_near = [](std::complex<double> got, std::complex<long double> wanted) {
    return test::ulps(got.real(), wanted.real()) <= 2 && test::ulps(got.imag(), wanted.imag()) <= 2;
  };
  constexpr double most = std::numeric_limits<double>::max();
  for (const double x : {-most, -710.0, 0.0, 0x1p-1074, 709.5, 1454.0, most}) {
    for (const double y : {-most, -0.0, 0x1p-1074, 0.75, 1e22}) {
      const std::complex z(x, y);
      const std::complex<long double> wide = z;
      const double size = std::abs(x) + std::abs(y);
      CAPTURE(x, y);
      CHECK(is_near(own::exp(z), test::libm::exp(wide)));
      CHECK(is_near(own::sinh(z), test::libm::sinh(wide)));
      CHECK(is_near(own::cosh(z), test::libm::cosh(wide)));
      CHECK(is_near(own::tanh(z), test::libm::tanh(wide)));
      CHECK(is_near(own::atanh(z), test::libm::atanh(wide)));
      CHECK(is_near(own::log(z), test::libm::log(wide)));
      CHECK((size == 0 || is_near(own::sqrt(z), test::libm::sqrt(wide))));
      CHECK((size < most || is_near(own::asin(z), test::libm::asin(wide))));
      CHECK((size < most || is_near(own::acos(z), test::libm::acos(wide))));
    }
  }
}
