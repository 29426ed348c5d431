// Transposes, slices, concatenation, take_along_axis, the positions of extremes, and the variance.
#include "vectors/support.hpp"

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace {

using sinter::slice;
using rows = sinter::array<double, 2>;
using doubles = std::vector<double>;
using value = sinter::graph::value;

} // namespace

TEST_CASE("the array ops are NumPy's, in both engines", "[vectors]") {
  const test::results got = test::of_both(
      [](auto x, auto i) {
        const auto joined = concatenate(x, sliced(-x, slice(slice::none, slice::none, -2), 1), -1);
        return sinter::outputs(transpose(reshape(x, {1, -1, 3}), {2, 0, 1}), joined,
                               take_along_axis(x, i), argmax(x), argmin(x, 0), variance(x, 1),
                               grad(sum(square(sliced(joined, slice(1), 1))), x));
      },
      rows{{1, 5, 3}, {4, 2, 6}}, sinter::array<int, 2>{{2}, {-3}});
  CHECK(test::holds(got[0], {3, 1, 2}, {1, 4, 5, 2, 3, 6}));
  CHECK(test::holds(got[1], {2, 5}, {1, 5, 3, -3, -1, 4, 2, 6, -6, -4}));
  CHECK(test::holds(got[2], {2, 1}, {3, 4}));
  CHECK(test::holds(got[3], {}, {5}));
  CHECK(test::holds(got[4], {3}, {0, 1, 0}));
  CHECK(test::holds(got[5], {2}, {8.0 / 3, 8.0 / 3}, 1e-15));
  CHECK(test::holds(got[6], {2, 3}, {2, 10, 12, 8, 4, 24}));
}

TEST_CASE("transposes and slices of any strides agree with views", "[vectors]") {
  std::mt19937 engine(1);
  const auto below = [&](int count) {
    return static_cast<int>(engine() % static_cast<unsigned>(count));
  };
  for (int round = 0; round < 60; ++round) {
    doubles memory;
    const auto array = test::scattered(memory, {below(4) + 1, below(5), below(6) + 1}, engine);
    const slice part(below(11) - 5, below(11) - 5, round % 2 == 0 ? below(3) + 1 : -1 - below(3));
    const auto wanted = array.transposed(1, 2, 0)(slice(), part);
    const test::results got = test::of_graph(
        [&](const value& x) {
          const value taken = sliced(transpose(x, {1, -1, 0}), part, 1);
          const value later = sliced(transpose(x * 1.5, {1, -1, 0}), part, 1);
          return std::vector{
              taken, later - 1.5 * taken,
              sinter::concatenate({sliced(x, slice(0, 2), 2), sliced(x + 0.0, slice(2, 3), 2),
                                   sliced(x, slice(3), 2)},
                                  2)};
        },
        array);
    REQUIRE(test::same_bits(got[0], sinter::any_array(wanted)));
    REQUIRE(test::holds(got[1], wanted.shape(), doubles(wanted.size()), 1e-15));
    REQUIRE(test::same_bits(got[2], sinter::any_array(array)));
  }
}

TEST_CASE("an output may be the array that is sliced or concatenated", "[vectors]") {
  sinter::graph g;
  const value x = g.input("x");
  const value scaled = x / sum(x, 1, sinter::keepdims);
  const auto rolled = sinter::compile(
      {x}, {concatenate(sliced(scaled, slice(1)) * 2, sliced(scaled, slice(0, 1)))});
  for (const std::size_t count : {3U, 20'000U}) {
    sinter::any_array all = test::random_array({count, 4}, 1);
    const sinter::any_array wanted = rolled(all)[0];
    CHECK(wanted.as<double>()[4 * count - 1] * 2 < 1);
    rolled.into(all)(all);
    CHECK(test::same_bits(all, wanted));
  }
}

TEST_CASE("the operands of a concatenation are computed right into it", "[vectors]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto f = sinter::compile({x}, sinter::vec<3>{x + 1, x * x, exp(x)});
  const sinter::call_plan plan = f.plan(doubles(100'000));
  CHECK(plan.passes == 1);
  CHECK(plan.peak_bytes < 100'000);
}

TEST_CASE("argmax and argmin give the first of a tie, or the first NaN", "[vectors]") {
  const rows x{{2, 7, 7},
               {test::nan, 9, test::nan},
               {-test::inf, -test::inf, -test::inf},
               {0, -1, test::nan}};
  const test::results got = test::of_graph(
      [](const value& a) {
        return sinter::outputs(argmax(a, -1), argmin(a, 1, sinter::keepdims), argmin(a),
                               argmax(a > 3, 0));
      },
      x);
  CHECK(test::holds(got[0], {4}, {1, 0, 0, 2}));
  CHECK(test::holds(got[1], {4, 1}, {0, 0, 0, 2}));
  CHECK(test::holds(got[2], {}, {3}));
  CHECK(test::holds(got[3], {3}, {0, 0, 0}));
  CHECK(got[0].type() == sinter::dtype::int64);
  CHECK(test::refuses("empty axis",
                      [] { test::of_graph([](const value& a) { return argmax(a); }, doubles{}); }));
}

TEST_CASE("a variance loses no digits to a large mean", "[vectors]") {
  const auto both = [](const value& x) {
    return sinter::outputs(variance(x), variance(x, 0, sinter::ddof(1)));
  };
  const test::results got = test::of_graph(both, doubles{1e12 + 4, 1e12 + 7, 1e12 + 13, 1e12 + 16});
  CHECK(test::holds(got[0], {}, {22.5}));
  CHECK(test::holds(got[1], {}, {30}, 1e-15));
  CHECK(test::holds(test::of_graph(both, doubles{3})[0], {}, {0}));
  CHECK(test::holds(test::of_graph(both, doubles{3})[1], {}, {test::nan}));
  CHECK(test::holds(test::of_graph(both, doubles{})[0], {}, {test::nan}));
  CHECK(test::holds(test::of_graph(both, std::vector<std::int8_t>{-128, 126})[0], {}, {127 * 127}));
  CHECK(test::holds(
      test::of_graph(both, std::vector{std::complex(0.0, 1.0), std::complex(0.0, -1.0)})[0], {},
      {1}));
}

TEST_CASE("the array ops have first and second derivatives", "[vectors]") {
  sinter::graph g;
  const std::vector in{g.input("x"), g.input("y")};
  const value& x = in[0];
  const value& y = in[1];
  const test::results at{test::random_array({2, 3}, 1), test::random_array({1, 3}, 2)};
  for (const value& e :
       {transpose(reshape(x * y, {2, 1, 3}), {2, 0, 1}), sliced(x * y, slice(2, 0, -1), 1),
        sinter::concatenate({exp(x), y, x}),
        take_along_axis(x * y, argmax(x, 0, sinter::keepdims), 0),
        take_along_axis(y, argmin(x, 1, sinter::keepdims)), variance(x * y, 1),
        variance(x, sinter::ddof(1)), value(sinter::vec<3>(x) * sinter::vec<3>(y)[1])}) {
    const value cost = sum(sin(e));
    CHECK(test::gradient_error(in, cost, at) < 1e-8);
    CHECK(test::gradient_error(in, sum(square(grad(cost, x))), at) < 1e-8);
  }
}

TEST_CASE("an element that is left out adds nothing to a gradient", "[vectors]") {
  const test::results got = test::of_both(
      [](auto x) {
        const auto joined = concatenate(sqrt(x), x);
        return sinter::outputs(grad(sum(sliced(sqrt(x), slice(2))), x),
                               grad(sum(where(joined > 1, joined, 0)), x));
      },
      doubles{-1, 0, 4});
  CHECK(test::holds(got[0], {3}, {0, 0, 0.25}));
  CHECK(test::holds(got[1], {3}, {0, 0, 1.25}));
}

TEST_CASE("wrong axes and shapes are refused", "[vectors]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto refuses = [&](const char* cause, const value& y) {
    return test::refuses(cause, [&] { (void)sinter::compile({x}, {y})(rows({2, 3})); });
  };
  const value zeros = sinter::cast<int>(x);
  CHECK(refuses("the axes (0, 0) are not those of an array of shape (2, 3), each once",
                transpose(x, {0, 0})));
  CHECK(refuses("the axes (0,) are not those", transpose(x, {0})));
  CHECK(refuses("has no axis 2", transpose(x, {0, 2})));
  CHECK(refuses("has no axis -3", sliced(x, slice(), -3)));
  CHECK(refuses("a step of 0", sliced(x, slice(0, 1, 0))));
  CHECK(refuses("shapes (2, 3) and (3, 2) cannot be concatenated along axis 0",
                concatenate(x, transpose(x))));
  CHECK(refuses("cannot be concatenated", concatenate(x, sum(x, 0))));
  CHECK(refuses("needs as many axes in the indices", take_along_axis(x, sum(zeros, 0))));
  CHECK(refuses("index 3 is outside axis 1", take_along_axis(x, zeros + 3)));
  CHECK(refuses("a table to search needs one axis", searchsorted(x, x)));
  CHECK(refuses("an extent of -2 is negative", reshape(x, {-2, -3})));
  // A text may give an op any shape.
  CHECK(refuses("must say which part", sinter::parse(g, "part_to(x, x, x)")));
  CHECK(refuses(
      "where it needs",
      sinter::parse(g, "part_to(x, x, shape_leading(x, sum(x, 0) + shape_keeping(x, 0)))")));
  CHECK(refuses("where it needs", sinter::parse(g, "concatenate_to(x, x, x)")));
  CHECK(refuses("where it needs", sinter::parse(g, "spline_solve_to(x, x, x)")));
  CHECK(refuses("is no part of", sinter::parse(g, "placed_to(x, sum(x, 0), shape_leading(x, x))")));
}
