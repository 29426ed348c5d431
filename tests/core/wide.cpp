#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"

#include <sinter/core/wide.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>

using sinter::dtype;
using sinter::detail::wide;

TEMPLATE_TEST_CASE("one wide operation, rounded, gives the hardware's bits", "[core]", float,
                   double) {
  const auto xs = test::assorted<TestType>(2000);
  const auto ys = test::shuffled(xs, 2);
  const auto round = [](wide value) {
    return static_cast<TestType>(value.rounded(sinter::dtype_of<TestType>));
  };
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const TestType x = xs[i];
    const TestType y = ys[i];
    const wide a = x;
    const wide b = y;
    CAPTURE(x, y);
    REQUIRE(test::same(round(a + b), x + y));
    REQUIRE(test::same(round(a - b), x - y));
    REQUIRE(test::same(round(a * b), x * y));
    REQUIRE(test::same(round(a / b), x / y));
    REQUIRE(test::same(round(sqrt(a)), test::libm::sqrt(x)));
    REQUIRE(std::is_lt(a <=> b) == (x < y));
    REQUIRE((a == b) == (x == y));
    REQUIRE(a.is_integer() == (std::isfinite(x) && std::floor(x) == x));
  }
}

TEST_CASE("a wide number rounds to float as the hardware does", "[core]") {
  for (const double x : test::assorted<double>(2000)) {
    REQUIRE(test::same(wide(x).rounded(dtype::float32), static_cast<float>(x)));
  }
  STATIC_REQUIRE(wide(0x1.000001p0).rounded(dtype::float32) == 1);
  STATIC_REQUIRE(wide(0x1.000003p0).rounded(dtype::float32) == 0x1.000004p0);
  STATIC_REQUIRE(wide(0x1p-150).rounded(dtype::float32) == 0);
  STATIC_REQUIRE(wide(0x1.8p-150).rounded(dtype::float32) == 0x1p-149);
  STATIC_REQUIRE(wide(0x1.ffffffp127).rounded(dtype::float32) == test::inf);
}

TEST_CASE("a wide number of any size has a low word", "[core]") {
  const wide digits((sinter::detail::uint128{1} << 127) + 5, 0);
  CHECK(digits.low_word() == 5);
  CHECK((-digits.scaled(3)).low_word() == -std::uint64_t{40});
  CHECK(digits.scaled(63).low_word() == std::uint64_t{1} << 63);
  STATIC_REQUIRE(wide(1e300).low_word() == 0);
  STATIC_REQUIRE(wide::infinity().low_word() == 0);
  STATIC_REQUIRE(wide::nan().low_word() == 0);
}
