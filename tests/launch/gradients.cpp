// The gradient of a cost, through broadcasting and reductions, and derivatives that are built on
// it.
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <vector>

using namespace sinter::literals;
using sinter::graph;

namespace {

using values = std::vector<graph::value>;
using doubles = std::vector<double>;

/// A cost with several domains, a branch, a number and an axis in it, and all of its gradient.
constexpr auto regression = [](auto x, auto w, auto bias) {
  const auto z = sum(x * w, 1) + bias;
  const auto cost =
      mean(where(z > 0, log(1 + exp(-z)), -z)) + 0.1 * sum(w * w) + reduce_max(x * exp(w));
  return sinter::outputs(cost, grad(cost, x), grad(cost, w), grad(cost, bias));
};

/// Its shape broadcasts with (3, 4).
graph::value random_value(values& all, std::mt19937& engine) {
  const graph::value& a = all[all.size() - 1 - engine() % 3];
  const graph::value& b = all[engine() % all.size()];
  const graph::value whole = a + all[0];
  const int axis = static_cast<int>(engine() % 2);
  switch (engine() % 12) {
  case 0:
    return sum(a) * 0.1;
  case 1:
    return mean(whole, axis, sinter::keepdims);
  case 2:
    return reduce_max(whole, 0);
  case 3:
    return prod(tanh(whole), axis, sinter::keepdims);
  case 4:
    return transpose(reshape(whole, {4, -1}));
  case 5:
    return where(b > 1.01, sqrt(b - 1), a);
  case 6:
    return a + b - b;
  case 7:
  case 8:
    return sin(a * b);
  default:
    return a + 0.5 * b;
  }
}

} // namespace

TEST_CASE("both engines make the same gradient, and it is right", "[schedule]") {
  graph g;
  const auto x = g.input("x");
  const auto w = g.input("w");
  const auto bias = g.parameter("bias");
  const auto [cost, by_x, by_w, by_bias] = regression(x, w, bias);

  namespace detail = sinter::detail;
  using sinter::dtype;
  using roots = detail::traced<decltype(regression), detail::argument<0, dtype::float64, true>,
                               detail::argument<1, dtype::float64, true>,
                               detail::argument<2, dtype::float64, false>>::roots;
  using typed = detail::mp_third<detail::optimized<roots, detail::stable_optimizer>::roots>;
  CHECK(detail::runtime::access::node_of(
            optimize(values{cost, by_x, by_w, by_bias}, sinter::stable)[2])
            ->id == typed::info.id);

  const auto xs = test::random_array({9, 4}, 1, -1, 1);
  const auto ws = test::random_array(4, 2);
  const auto results = sinter::fuse(regression)(xs.view<double, 2>(), ws.view<double, 1>(), 0.25);
  const auto again = sinter::compile(g.inputs(), {cost, by_x, by_w, by_bias})(xs, ws, 0.25);
  CHECK(again[0].item<double>() == std::get<0>(results));
  CHECK(test::same_bits(again[1], sinter::any_array(std::get<1>(results))));
  CHECK(test::same_bits(again[2], sinter::any_array(std::get<2>(results))));
  CHECK(again[3].item<double>() == std::get<3>(results));

  const auto offset = g.input("offset");
  CHECK(test::gradient_error({x, w, offset}, regression(x, w, offset).get<0>(),
                             {xs, ws, test::random_array({}, 3)}) < 1e-8);
}

TEST_CASE("random costs have the gradients that differences give, and print as they read",
          "[schedule]") {
  std::mt19937 engine(3);
  const std::vector<sinter::pipeline> modes{sinter::strict, sinter::stable, sinter::fast};
  for (unsigned round = 0; round < 300; ++round) {
    graph g;
    const values inputs{g.input("x"), g.input("row"), g.input("column"), g.input("number")};
    values all = inputs;
    for (unsigned i = 0; i < 3 + round % 9; ++i) {
      all.push_back(random_value(all, engine));
    }
    const graph::value cost = sum(all.back() * all[all.size() - 2]);
    INFO(cost);
    REQUIRE(test::gradient_error(
                inputs, cost,
                {test::random_array({3, 4}, round), test::random_array(4, round + 1000),
                 test::random_array({3, 1}, round + 2000), test::random_array({}, round + 3000)},
                modes[round % 3]) < 1e-6);
    const graph::value slope = optimize(grad(cost, inputs[1]), modes[round % 3]);
    REQUIRE(sinter::parse(g, to_text(slope)).is(slope));
  }
}

TEST_CASE("ties share a slope, a lone zero has one, and a branch not taken has none",
          "[schedule]") {
  graph g;
  const auto x = g.input("x");
  const auto w = g.parameter("w");
  const auto slope = [&](const graph::value& cost, const graph::value& in, const doubles& xs) {
    return test::doubles_in(sinter::compile({x, w}, {grad(cost, in)})(xs, 0)[0]);
  };
  CHECK(slope(reduce_max(x), x, {3, 1, 3}) == doubles{0.5, 0, 0.5});
  CHECK(slope(prod(x), x, {2, 0, 3}) == doubles{0, 6, 0});
  CHECK(slope(prod(x), x, {0, 0, 3}) == doubles{0, 0, 0});
  CHECK(slope(sum(where(x > 0, sqrt(x), 0)), x, {-4, 4}) == doubles{0, 0.25});
  CHECK(slope(sum(where(x > 0, x * sqrt(w), x)), w, {-1, -2}) == doubles{0});
  CHECK(slope(sum(x), x, {5, 6}) == doubles{1, 1});
  CHECK(slope(w * w, x, {5, 6}) == doubles{0, 0});
  CHECK(sinter::compile({x, w}, {diff(sum(w * x), w)})(doubles{5, 6}, 0)[0].item<double>() == 11);

  CHECK(test::refuses("a cost that is one number", [&] { (void)grad(x * x, x); }));
  CHECK(test::refuses("not through a reduction",
                      [&] { (void)sinter::compile({x}, {diff(x - mean(x), x)}); }));
}

TEST_CASE("a branch not taken has no slope through views and indices either", "[schedule]") {
  graph g;
  const auto x = g.input("x");
  const auto at = g.input("at", sinter::dtype::int64);
  const sinter::array<double, 2> xs{{4, 16}, {-1, 0}};
  const auto slope = [&](const graph::value& y) {
    const auto cost = sum(where(y > 1, y, 0));
    return test::doubles_in(
        sinter::compile({x, at}, {grad(cost, x)})(xs, std::vector<std::int64_t>{1, 0})[0]);
  };
  for (const graph::value& y : {sum(sqrt(x), 1), reshape(sqrt(x), {4}), transpose(sqrt(x)),
                                gather(sqrt(x), at), scatter_add(zeros_like(x), at, sqrt(x))}) {
    INFO(y);
    CHECK(slope(y) == doubles{0.25, 0.125, 0, 0});
  }
}

TEST_CASE("a reduction is rewritten under its pin, as a type", "[schedule]") {
  constexpr auto x = sinter::symbol<"x", double>;
  constexpr auto y = sinter::symbol<"y", double>;
  STATIC_REQUIRE(std::is_same_v<decltype(optimize(sum(log(1_c + x * y)), sinter::stable)),
                                decltype(sum(log1p(y * x)))>);
}

TEST_CASE("Jacobians and second derivatives", "[schedule]") {
  graph g;
  const auto x = g.input("x");
  const auto w = g.input("w");
  const sinter::array<double, 2> xs{{1, 2}, {3, 4}, {5, 6}};
  const doubles ws{1, -2};

  const auto tall = sinter::compile_jacobian({x, w}, sum(x * w * w, 1), w)(xs, ws);
  CHECK(tall.shape() == sinter::shape(3, 2));
  CHECK(test::doubles_in(tall) == doubles{2, -8, 6, -16, 10, -24});
  const auto wide = sinter::compile_jacobian({x, w}, sum(x * w, 0), x)(xs, sinter::arg("w") = ws);
  CHECK(wide.shape() == sinter::shape(2, 3, 2));
  CHECK(test::doubles_in(wide) == doubles{1, 0, 1, 0, 1, 0, 0, -2, 0, -2, 0, -2});

  const auto cost = 0.5 * sum(square(sum(x * w, 1)));
  CHECK(test::doubles_in(sinter::compile_jacobian({x, w}, grad(cost, w), w)(xs, ws)) ==
        doubles{35, 44, 44, 56});
  CHECK(g.inputs().size() == 2);

  const auto curved = mean(log(sum(exp(x * w), 1)));
  CHECK(test::gradient_error({x, w}, sum(square(grad(curved, w))),
                             {test::random_array({3, 2}, 1), test::random_array(2, 2)}) < 1e-8);
}
