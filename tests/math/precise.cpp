#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/math/precise.hpp>

#include <cmath>
#include <cstddef>

namespace precise = sinter::detail::precise;
using sinter::detail::wide;

TEST_CASE("the folder's elementary functions are within 1 ULP", "[math]") {
  const auto xs = test::assorted<double>(400);
  const auto ys = test::shuffled(xs, 2);
  const auto error = [](wide got, long double exact) {
    return test::ulps(got.rounded(sinter::dtype::float64), exact);
  };
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double x = xs[i];
    const long double exact = x;
    CAPTURE(x, ys[i]);
    REQUIRE(error(precise::exp(x), std::exp(exact)) <= 1);
    REQUIRE(error(precise::expm1(x), std::expm1(exact)) <= 1);
    REQUIRE(error(precise::log(x), std::log(exact)) <= 1);
    REQUIRE(error(precise::log1p(x), std::log1p(exact)) <= 1);
    REQUIRE(error(precise::tanh(x), std::tanh(exact)) <= 1);
    REQUIRE(error(precise::erf(x), std::erf(exact)) <= 1);
    REQUIRE(error(precise::erfc(x), std::erfc(exact)) <= 1);
    REQUIRE(error(precise::pow(x, ys[i]), std::pow(exact, ys[i])) <= 1);
    if (precise::is_reducible(x)) {
      REQUIRE(error(precise::sin(x), std::sin(exact)) <= 1);
      REQUIRE(error(precise::cos(x), std::cos(exact)) <= 1);
    }
  }
}

TEST_CASE("the folder's pow has C's special values", "[math]") {
  for (const double x : test::special_values<double>()) {
    for (const double y : test::special_values<double>()) {
      CAPTURE(x, y);
      const long double exact = std::pow(static_cast<long double>(x), y);
      REQUIRE(test::ulps(precise::pow(x, y).rounded(sinter::dtype::float64), exact) <= 1);
    }
  }
}
