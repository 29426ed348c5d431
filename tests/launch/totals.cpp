// The short way for whole reductions, against the long way that a strided view takes.
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <tuple>
#include <vector>

namespace {

constexpr auto spread_about = [](auto x, auto mu) { return sum((x - mu) * (x - mu) + 0.25); };

constexpr auto summary = [](auto x, auto mu) {
  return sinter::outputs(mean(x * mu), reduce_max(x), sum(x) / mu);
};

} // namespace

TEMPLATE_TEST_CASE("totals of contiguous ranges have the bits of any others", "[schedule]", float,
                   double) {
  using T = TestType;
  sinter::graph g;
  const auto x = g.input("x", sinter::dtype_of<T>);
  const auto mu = g.parameter("mu", sinter::dtype_of<T>);
  const auto compiled = sinter::compile({x, mu}, {spread_about(x, mu)});

  for (const std::size_t length : {1U, 31U, 511U, 512U, 513U, 3000U, 4096U, 32'768U, 70'001U}) {
    CAPTURE(length);
    const std::vector<T> xs = test::uniform<T>(length, -5, 5);
    std::vector<T> apart(2 * length);
    long double exact = 0;
    for (std::size_t i = 0; i < length; ++i) {
      apart[2 * i] = xs[i];
      exact += (xs[i] - 0.5L) * (xs[i] - 0.5L) + 0.25L;
    }
    const sinter::view<const T, 1> strided(apart.data(), {length}, {2});

    const T total = sinter::fuse(spread_about)(xs, 0.5);
    CHECK(std::abs(total - exact) <= 4 * std::numeric_limits<T>::epsilon() * exact);
    CHECK(total == sinter::fuse(spread_about)(strided, 0.5));
    CHECK(sinter::fuse(summary)(xs, 0.5) == sinter::fuse(summary)(strided, 0.5));
    T interpreted = 0;
    compiled.into(interpreted)(xs, 0.5);
    CHECK(interpreted == total);
  }
}

TEST_CASE("totals that overlap are refused, and one may lie in its argument", "[schedule]") {
  std::vector<double> xs(1000, 2);
  double both = 7;
  double other = 7;
  CHECK_THROWS_AS(sinter::fuse(summary).into(both, other, both)(xs, 0.5), sinter::argument_error);
  CHECK(std::tie(both, other) == std::tuple(7, 7));

  sinter::fuse(summary).into(xs[0], xs[1], xs[999])(xs, 0.5);
  CHECK(std::tie(xs[0], xs[1], xs[999]) == std::tuple(1, 2, 4000));
}
