// Tables: indexing, searching and interpolation, and the gradients in their entries.
#include "vectors/support.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace {

using sinter::table;
using sinter::var;
using test::inf;
using doubles = std::vector<double>;
using value = sinter::graph::value;

constexpr auto linear = [](var x, table knots, table values) { return interp(x, knots, values); };
constexpr auto cubic = [](var x, table knots, table values) {
  return interp_cubic(x, knots, values);
};

constexpr auto with_slopes = [](var x, table knots, table values) {
  const var y = interp(x, knots, values);
  return sinter::outputs(y, diff(y, x), grad(sum(y * y), values));
};

} // namespace

TEST_CASE("a table is indexed from either end, and never outside", "[vectors]") {
  constexpr auto look = [](var i, table t) {
    return sinter::outputs(t[i], t[t.size() - 1], grad(sum(t[i] * i), t));
  };
  const doubles entries{10, 20, 30};
  const test::results got = test::of_both(look, std::vector{2, -3, 2, 1}, entries);
  CHECK(test::holds(got[0], {4}, {30, 10, 30, 20}));
  CHECK(test::holds(got[1], {}, {30}));
  CHECK(test::holds(got[2], {3}, {-3, 1, 4}));

  doubles out(2, 7);
  doubles slopes(3, 7);
  double last = 7;
  for (const int index : {3, -4, INT32_MAX, INT32_MIN}) {
    const std::vector at{0, index};
    CHECK(test::refuses("is outside axis 0 of an array of shape (3,)",
                        [&] { sinter::fuse(look).into(out, last, slopes)(at, entries); }));
    CHECK(test::refuses("is outside", [&] { test::of_graph(look, at, entries); }));
  }
  CHECK((out == doubles(2, 7) && slopes == doubles(3, 7) && last == 7));
  CHECK(test::refuses("is outside", [&] { (void)sinter::fuse(look)(std::vector{0}, doubles{}); }));
}

TEST_CASE("searchsorted is NumPy's, at ties, infinities and NaN", "[vectors]") {
  constexpr auto both_sides = [](var x, table t) {
    return sinter::outputs(searchsorted(t, x), sinter::searchsorted<sinter::side::right>(t, x));
  };
  const test::results got = test::of_both(
      both_sides, doubles{-inf, -0.0, 0.5, 1, 9, inf, test::nan}, doubles{0, 1, 1, inf, test::nan});
  CHECK(test::holds(got[0], {7}, {0, 0, 1, 1, 3, 3, 4}));
  CHECK(test::holds(got[1], {7}, {0, 1, 1, 3, 3, 4, 5}));

  for (std::size_t size = 0; size < 20; ++size) {
    doubles entries = test::uniform<double>(size, 0, 8, 1);
    doubles xs = test::uniform<double>(77, -1, 9, 2);
    for (doubles* all : {&entries, &xs}) {
      std::ranges::transform(*all, all->begin(), [](double x) { return std::round(x); });
    }
    std::ranges::sort(entries);
    const auto [left, right] = sinter::fuse(both_sides)(xs, entries);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      REQUIRE(left[i] == std::ranges::lower_bound(entries, xs[i]) - entries.begin());
      REQUIRE(right[i] == std::ranges::upper_bound(entries, xs[i]) - entries.begin());
    }
  }
  const std::vector<std::int64_t> large{(1LL << 60) + 1, (1LL << 60) + 2};
  CHECK(test::holds(test::of_graph(both_sides, large, large)[0], {2}, {0, 1}));
}

TEST_CASE("interp is NumPy's, on and beyond the knots", "[vectors]") {
  const test::results got = test::of_both(with_slopes, doubles{-inf, -1, 0, 0.5, 1, 2, 3, 9, inf},
                                          doubles{0, 1, 3}, doubles{2, 4, 0});
  CHECK(test::holds(got[0], {9}, {2, 2, 2, 3, 4, 2, 0, 0, 0}));
  CHECK(test::holds(got[1], {9}, {0, 0, 2, 2, -2, -2, 0, 0, 0}));
  CHECK(test::holds(got[2], {3}, {15, 13, 2}));

  const auto at = [](const doubles& xs, const auto& knots, const auto& values) {
    return test::of_graph(linear, xs, knots, values)[0];
  };
  CHECK(test::holds(at({test::nan, 5}, doubles{0, 1}, doubles{2, 4}), {2}, {test::nan, 4}));
  CHECK(test::holds(at({-1, 0, 1}, doubles{0}, doubles{7}), {3}, {7, 7, 7}));
  CHECK(test::holds(at({-1, 0, 0.5, 1}, doubles{0, 0, 1, 1}, doubles{1, 2, 3, 4}), {4},
                    {1, 2, 2.5, 4}));
  CHECK(test::holds(
      at({0, 0.5, 1, 1.5, 2, 2.5, 3.5}, doubles{0, 1, 2, 3, 4}, doubles{1, inf, inf, 1, -inf}), {7},
      {1, inf, inf, inf, inf, inf, -inf}));
  CHECK(test::holds(
      at({150}, std::vector<std::uint8_t>{100, 200}, std::vector<std::uint8_t>{250, 50}), {1},
      {150}));
  CHECK(test::holds(test::of_graph([](var x, table t) { return interp(x, t, t, -1, -2); },
                                   doubles{-5, 0, 1, 5}, doubles{0, 1})[0],
                    {4}, {-1, 0, 1, -2}));
  const std::vector floats{0.0F, 1.0F};
  CHECK(test::of_graph(linear, floats, floats, floats)[0].type() == sinter::dtype::float32);
}

TEST_CASE("knots that are out of order, or not as many as their values, are refused", "[vectors]") {
  const auto refuses = [](const char* cause, const doubles& knots, const doubles& values) {
    return test::refuses(cause,
                         [&] { (void)sinter::fuse(with_slopes)(doubles{1}, knots, values); }) &&
           test::refuses(cause, [&] { test::of_graph(cubic, doubles{1}, knots, values); });
  };
  CHECK(refuses("must ascend, and entries 1 and 2 do not", {0, 2, 1}, {1, 2, 3}));
  CHECK(refuses("must ascend", {0, test::nan, 1}, {1, 2, 3}));
  CHECK(refuses("the knots have shape (3,), and their values (2,)", {0, 1, 2}, {1, 2}));
  CHECK(refuses("the knots have shape (3,), and their values (1,)", {0, 1, 2}, {1}));
  CHECK(refuses("one length that is not 0", {}, {}));
}

TEST_CASE("interp_cubic is the natural spline", "[vectors]") {
  // The second derivatives at these knots are 0, -4, 4 and 0.
  const test::results got =
      test::of_both(cubic, doubles{-inf, 0, 0.5, 1, 1.5, 2.5, 3, 4, test::nan}, doubles{0, 1, 2, 3},
                    doubles{0, 1, 0, 1});
  CHECK(test::holds(got[0], {9}, {0, 0, 0.75, 1, 0.5, 0.25, 1, 1, test::nan}, 1e-15));
  CHECK(test::holds(test::of_graph(cubic, doubles{0, 2}, doubles{1}, doubles{5})[0], {2}, {5, 5}));
  CHECK(test::holds(test::of_graph(cubic, doubles{0.5}, doubles{0, 2}, doubles{1, 5})[0], {1}, {2},
                    1e-15));

  // On uneven knots, the second derivative is continuous, and 0 at the ends.
  const doubles knots{-1, -0.9, 0.5, 0.75, 4};
  const auto curvature = [](var x, table at, table values) {
    return diff(diff(interp_cubic(x, at, values), x), x);
  };
  const doubles xs{-1, -0.9 - 1e-12, -0.9, 0.5 - 1e-12, 0.5, 0.75 - 1e-12, 0.75, 4 - 1e-12};
  const doubles c =
      test::doubles_in(test::of_graph(curvature, xs, knots, doubles{3, 1, 4, 1, 5})[0]);
  CHECK(std::abs(c[1]) > 1);
  for (const double gap : {c[0], c[1] - c[2], c[3] - c[4], c[5] - c[6], c[7]}) {
    CHECK(std::abs(gap) < 1e-8);
  }
}

TEST_CASE("gradients reach x, the knots and the values, to second order", "[vectors]") {
  sinter::graph g;
  const std::vector in{g.input("x"), g.input("knots"), g.input("values")};
  const test::results at{sinter::any_array(doubles{-2, 0.1, 0.7, 1.9, 2.2, 5}),
                         sinter::any_array(doubles{0, 0.5, 2, 3}), test::random_array({4}, 1)};
  for (const value& y :
       {interp(in[0], in[1], exp(in[2])), interp_cubic(in[0], in[1], exp(in[2]))}) {
    const value cost = sum(sin(y));
    CHECK(test::gradient_error(in, cost, at) < 1e-8);
    CHECK(test::gradient_error(in, sum(square(grad(cost, in[2]))), at) < 1e-8);
  }
}

TEST_CASE("an entry that no element reads adds nothing to a gradient", "[vectors]") {
  const test::results got =
      test::of_both([](var i, table t) { return grad(sum(table(sqrt(t))[i]), t); },
                    std::vector{1, 1}, doubles{-1, 4, 0});
  CHECK(test::holds(got[0], {3}, {0, 0.5, 0}));
}

TEST_CASE("the gradient in a table has the same bits on any number of threads", "[vectors]") {
  const doubles xs = test::uniform<double>(300'000, -1, 4);
  const doubles knots{0, 1, 3};
  const auto alone = sinter::fuse(with_slopes)(xs, knots, knots);
  for (const std::size_t threads : {2U, 5U}) {
    test::parts_run = 0;
    CHECK((sinter::fuse(with_slopes).on(test::pretended(threads))(xs, knots, knots) == alone));
    CHECK(test::parts_run > 1);
  }
}

TEST_CASE("vectors are gathered from shared vertices, and their gradients add up", "[vectors]") {
  constexpr auto edges = [](sinter::vec<2> vertex, var from, var to) {
    const sinter::vec<2> edge = gather(vertex, to) - gather(vertex, from);
    return sinter::outputs(edge, grad(sum(dot(edge, edge)), vertex));
  };
  const sinter::array<double, 2> vertices{{0, 0}, {3, 4}, {3, 0}};
  const test::results got = test::of_both(edges, vertices, std::vector{0, 1}, std::vector{1, -1});
  CHECK(test::holds(got[0], {2, 2}, {3, 4, 0, -4}));
  CHECK(test::holds(got[1], {3, 2}, {-6, -8, 6, 16, 0, -8}));
}
