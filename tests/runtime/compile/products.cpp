// Matrix products, against plain loops.
#include "support/arrays.hpp"

#include <sinter/blas.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

using sinter::dtype;
using sinter::shape;

TEST_CASE("stacks of matrices multiply, whatever their strides", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto product = sinter::compile({x, y}, {matmul(x, y)});
  std::mt19937 engine(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t depth = engine() % 6;
    std::vector<double> memory[3];
    const auto a = test::scattered(memory[0], {1 + engine() % 2, engine() % 5, depth}, engine);
    const auto b = test::scattered(memory[1], {1 + engine() % 2, depth, 1 + engine() % 4}, engine);
    const auto c = test::scattered(
        memory[2], {std::max(a.extent(0), b.extent(0)), a.extent(1), b.extent(2)}, engine);
    product.into(c)(a, b);
    test::for_indices(c.shape(), [&](auto n, auto i, auto j) {
      double wanted = 0;
      for (std::size_t k = 0; k < depth; ++k) {
        wanted += a(n % a.extent(0), i, k) * b(n % b.extent(0), k, j);
      }
      REQUIRE(std::abs(c(n, i, j) - wanted) < 1e-13);
    });
  }
  CHECK(test::refuses("shapes (2, 3) and (2,) have no matrix product", [&] {
    (void)product(sinter::array<double, 2>({2, 3}), std::vector<double>(2));
  }));
}

TEST_CASE("products of vectors, matrices and stacks have first and second derivatives", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto cost = sum(sin(matmul(x, y)));
  const auto steepness = sum(square(grad(cost, x))) + sum(square(grad(cost, y)));
  const std::vector<std::pair<shape, shape>> cases{
      {3, 3},         {3, {3, 2}},   {{2, 3}, 3}, {{2, 3}, {3, 4}}, {{2, 1, 2, 3}, {3, 3, 2}},
      {3, {2, 3, 2}}, {{2, 2, 3}, 3}};
  for (const auto& [left, right] : cases) {
    const std::vector at{test::random_array(left, 1), test::random_array(right, 2)};
    CHECK(test::gradient_error({x, y}, cost, at) < 1e-8);
    CHECK(test::gradient_error({x, y}, steepness, at) < 1e-7);
  }
}

TEST_CASE("floats and complex numbers multiply, and integers are refused", "[exec]") {
  const auto squared = [](const auto& vector) {
    const sinter::any_array elements(vector);
    const auto x = sinter::graph().input("x", elements.type());
    return sinter::compile({x}, {matmul(x, x)})(elements)[0];
  };
  CHECK(squared(std::vector{3.0F, 4.0F}).item<float>() == 25);
  CHECK(squared(std::vector{std::complex(1.0F, 2.0F)}).item<std::complex<float>>() ==
        std::complex(-3.0F, 4.0F));
  CHECK(squared(std::vector{std::complex(1.0, 2.0)}).item<std::complex<double>>() ==
        std::complex(-3.0, 4.0));
  CHECK(test::refuses("no matrices of int32", [&] { squared(std::vector{3, 4}); }));
}

TEST_CASE("a row that is masked out adds 0 to the gradient of a product", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto w = g.input("w");
  const auto y = g.input("y");
  const auto kept = g.input("kept");
  const auto gradient = grad(sum(where(kept > 0, square(matmul(x, w) - y), 0)), w);
  const std::vector elements{1.0, 2.0, test::nan, 4.0};
  const sinter::view<const double, 2> rows(elements.data(), shape(2, 2));
  for (const sinter::pipeline& optimizer :
       {sinter::pipeline(sinter::strict), sinter::pipeline(sinter::stable)}) {
    const auto f = sinter::compile(g.inputs(), {gradient}, optimizer);
    const auto with = [&](double second) {
      return test::doubles_in(
          f(rows, std::vector{1.0, 1.0}, std::vector{4.0, 1.0}, std::vector{1.0, second})[0]);
    };
    CHECK(with(0) == std::vector{-2.0, -4.0});
    CHECK(std::isnan(with(1)[0]));
  }
}
