// Whole models in the runtime graph: views, indices, constants, and the plan of their memory.
#include "support/arrays.hpp"
#include "support/allocations.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

using sinter::dtype;
using sinter::graph;

namespace {

using doubles = std::vector<double>;

struct with_arrays {
  graph g;
  graph::value x = g.input("x");
  graph::value y = g.input("y");
  graph::value i = g.input("i", dtype::int32);
  sinter::array<double, 2> m{{1, 2, 3}, {4, 5, 6}};
};

} // namespace

TEST_CASE_METHOD(with_arrays, "reshape and transpose see the elements in row-major order",
                 "[exec]") {
  const auto f =
      sinter::compile({x}, {reshape(x, {-1, 2}), transpose(x), reshape(transpose(x) + 1, {6})});
  const auto results = f(m);
  CHECK((results[0].shape() == sinter::shape(3, 2) && results[1].shape() == sinter::shape(3, 2)));
  CHECK(test::doubles_in(results[1]) == doubles{1, 4, 2, 5, 3, 6});
  CHECK(test::doubles_in(results[2]) == doubles{2, 5, 3, 6, 4, 7});
  CHECK(test::doubles_in(f(m.view().transposed())[0]) == doubles{1, 4, 2, 5, 3, 6});
  CHECK(test::refuses("shape (5,) cannot be reshaped to (-1, 2)", [&] { (void)f(doubles(5)); }));

  sinter::array<double, 2> square{{1, 2}, {3, 4}};
  sinter::compile({x}, {transpose(x)}).into(square)(square);
  CHECK(square == sinter::array<double, 2>{{1, 3}, {2, 4}});
}

TEST_CASE_METHOD(with_arrays, "gather and scatter_add are NumPy's take and add.at", "[exec]") {
  const auto f = sinter::compile({x, i}, {x * 2, gather(x, i, 1), scatter_add(x, i, 10, -1)});
  auto results = f(m, std::vector{2, -1, 0});
  CHECK(test::doubles_in(results[1]) == doubles{3, 3, 1, 6, 6, 4});
  CHECK(test::doubles_in(results[2]) == doubles{11, 2, 23, 14, 5, 26});
  CHECK(f(m, sinter::array<int, 2>({4, 5}))[1].shape() == sinter::shape(2, 4, 5));
  CHECK(f(m, 1)[1].shape() == sinter::shape(2));

  const auto before = results;
  CHECK(test::refuses("index 3 is outside axis 1 of an array of shape (2, 3)", [&] {
    f.into(results[0], results[1], results[2])(sinter::array<double, 2>({2, 3}),
                                               std::vector{0, 3, 0});
  }));
  CHECK(std::ranges::equal(results, before, test::same_bits));
  CHECK(test::refuses("needs integers", [&] { (void)gather(x, y); }));

  const auto counts =
      sinter::compile({i}, {scatter_add(zeros_like(i), i, 1)})(std::vector{2, 2, 0});
  CHECK(std::ranges::equal(counts[0].as<std::int32_t>(), std::vector{1, 0, 2}));
}

TEST_CASE_METHOD(with_arrays,
                 "views and indices have gradients, and constants are part of a function",
                 "[exec]") {
  const auto rows = g.constant("rows", sinter::any_array(sinter::array<int, 2>{{1, 1}, {0, 2}}));
  const auto cost =
      sum(sin(scatter_add(x, rows, y * gather(exp(x), rows))) * transpose(reshape(x, {2, 3})));
  const std::vector at{test::random_array({3, 2}, 1), test::random_array(2, 2)};
  CHECK(test::gradient_error({x, y}, cost, at) < 1e-8);
  CHECK(test::gradient_error({x, y}, sum(square(grad(cost, x))), at) < 1e-7);
  CHECK(g.inputs().size() == 3);
}

TEST_CASE_METHOD(with_arrays, "a long pipeline needs no memory, and dead buffers are reused",
                 "[exec]") {
  const double one = 1;
  const sinter::view<const double> huge(&one, 10'000'000, {0});
  graph::value chain = x;
  graph::value scaled = x;
  for (int stage = 1; stage <= 50; ++stage) {
    chain = sin(chain) * stage + x;
    scaled = cosh(scaled) / sum(cosh(scaled));
  }
  const sinter::call_plan fused = sinter::compile({x}, {chain}).plan(huge);
  CHECK((fused.passes == 1 && fused.peak_bytes < 1'000'000));

  // Each cosh is stored over the one before it, and all of them in the result.
  const sinter::call_plan in_place = sinter::compile({x}, {scaled}).plan(huge);
  CHECK((in_place.passes == 51 && in_place.peak_bytes < 1'000'000));
  CHECK(sinter::compile({x}, {sum(scaled * x)}).plan(huge).peak_bytes / 80'000'000 == 1);
  // The passes that a softmax makes only out of range need no memory either.
  CHECK(sinter::compile({x}, {exp(x) / sum(exp(x))}).plan(huge).peak_bytes < 1'000'000);
}

TEST_CASE_METHOD(with_arrays, "an input is overwritten only if it is an output", "[exec]") {
  const auto softmax = sinter::compile({x}, {exp(x) / sum(exp(x), 1, sinter::keepdims), sum(x)});
  sinter::any_array xs = test::random_array({50, 300}, 1);
  const sinter::any_array before = xs;
  const auto wanted = softmax(xs);
  CHECK(test::same_bits(xs, before));

  float total = 0;
  softmax.into(xs, total)(xs);
  CHECK((test::same_bits(xs, wanted[0]) && total == static_cast<float>(wanted[1].item<double>())));
  const auto again = [&] { softmax.into(xs, total)(xs); };
  CHECK(test::allocations_in(again, again) == 0);
  CHECK(test::refuses("output 2 has shape (3,), and its result has shape ()",
                      [&] { softmax.into(xs, doubles(3))(before); }));
}

TEST_CASE_METHOD(with_arrays, "an effect runs once for each element, whatever passes need it",
                 "[exec]") {
  std::size_t seen = 0;
  const auto noted =
      sinter::effect("noted", [&](std::span<const double> from, std::span<double> to) {
        seen += from.size();
        std::ranges::copy(from, to.begin());
      })(x);
  const auto results = sinter::compile({x, y}, {noted * y / sum(noted), y * 2})(
      doubles{1, 3}, sinter::array<double, 2>{{4}, {8}});
  CHECK(test::doubles_in(results[0]) == doubles{1, 3, 2, 6});
  CHECK(seen == 2);
}

TEST_CASE_METHOD(with_arrays, "optimizers that run samples take graphs with axes", "[exec]") {
  const auto formula = log(1 + sum(exp(x) - 1, 1));
  const sinter::pipeline choice = sinter::checking(sinter::fastest(sinter::stable, sinter::fast));
  CHECK(optimize(formula, choice).is(log1p(sum(expm1(x), 1))));
}

TEST_CASE_METHOD(with_arrays, "a text that misuses the ops for shapes is refused", "[exec]") {
  const auto refuses = [&](const char* cause, const char* text) {
    return test::refuses(
        cause, [&] { (void)sinter::compile({x, y}, {sinter::parse(g, text)})(m, doubles(4)); });
  };
  CHECK(refuses("is a shape, and has no value", "broadcast_shapes(x, y) + 1"));
  CHECK(refuses("(2, 3) cannot be broadcast to (4,)", "sum(broadcast_to(x, y))"));
  CHECK(refuses("(4,) cannot be broadcast to (2, 3)", "sum_to(x, y)"));
  CHECK(refuses("cannot be reshaped", "transpose_to(x, y)"));
  CHECK(refuses("where it needs", "gather_to(x, int64(y), x)"));
  CHECK(refuses("must be a whole number", "sum(x, y)"));
  CHECK(refuses("use_blas", "matmul(x, y)"));
}
