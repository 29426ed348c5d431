// Comparisons, logic and selection, on every pair of special values.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <tuple>
#include <vector>

namespace {

template <class T>
struct pairs {
  std::vector<T> xs;
  std::vector<T> ys;

  pairs() {
    for (const T x : test::special_values<T>()) {
      for (const T y : test::special_values<T>()) {
        xs.push_back(x);
        ys.push_back(y);
      }
    }
  }
};

} // namespace

TEMPLATE_TEST_CASE("comparisons and logic are those of C++", "[ops]", float, double) {
  constexpr auto f = sinter::fuse([](auto x, auto y) {
    const auto p = x < 1;
    const auto q = y > 0;
    return sinter::outputs(x<y, x <= y, x> y, x >= y, x == y, x != y, p && q, p || q, p ^ q, !p,
                           p == q, where(x < y, p, q));
  });
  const pairs<TestType> all;
  const auto got = f(all.xs, all.ys);
  for (std::size_t i = 0; i < all.xs.size(); ++i) {
    const TestType x = all.xs[i];
    const TestType y = all.ys[i];
    const bool p = x < 1;
    const bool q = y > 0;
    const std::tuple expected(x<y, x <= y, x> y, x >= y, x == y, x != y, p && q, p || q, p != q, !p,
                              p == q, x < y ? p : q);
    CAPTURE(x, y);
    REQUIRE(std::apply([i](const auto&... results) { return std::tuple(results[i]...); }, got) ==
            expected);
    REQUIRE(f(x, y) == expected);
  }
}

TEMPLATE_TEST_CASE("min and max propagate NaN and order the zeros, as the folder does", "[ops]",
                   float, double) {
  const pairs<TestType> all;
  const auto [low, high] = sinter::fuse(
      [](auto x, auto y) { return sinter::outputs(min(x, y), max(x, y)); })(all.xs, all.ys);
  for (std::size_t i = 0; i < all.xs.size(); ++i) {
    const TestType x = all.xs[i];
    const TestType y = all.ys[i];
    const bool x_first = x < y || (x == y && std::signbit(x));
    const bool unordered = std::isnan(x) || std::isnan(y);
    CAPTURE(x, y);
    REQUIRE(test::same(low[i], unordered ? x + y : (x_first ? x : y)));
    REQUIRE(test::same(high[i], unordered ? x + y : (x_first ? y : x)));
    REQUIRE(test::same(sinter::detail::min_op::fold(x, y).rounded(sinter::dtype::float64), low[i]));
    REQUIRE(
        test::same(sinter::detail::max_op::fold(x, y).rounded(sinter::dtype::float64), high[i]));
  }
}
