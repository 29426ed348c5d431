// Stages that run together on tiles of rows, and reductions over a short last axis.
#include "support/arrays.hpp"
#include "support/both_engines.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace {

using value = sinter::graph::value;

constexpr auto nearest = [](auto p, auto c) { return reduce_min(sum(square(p - c), -1), -1); };

/// A random formula, and its values, which are computed one op at a time.
class random_steps {
public:
  sinter::graph g;
  std::vector<value> nodes;
  std::vector<sinter::any_array> values;
  std::size_t inputs = 0;

  random_steps(const sinter::shape& extents, unsigned seed) : engine_(seed) {
    const std::size_t n = extents[0];
    const std::size_t k = extents[1];
    const std::size_t d = extents[2];
    for (const sinter::shape& each : {extents, sinter::shape(n, 1, d), sinter::shape(k, d),
                                      sinter::shape(n, 1, 1), sinter::shape(k, 1)}) {
      nodes.push_back(g.input('x' + std::to_string(inputs++)));
      values.push_back(test::random_array(each, static_cast<unsigned>(engine_())));
    }
    while (nodes.size() < inputs + 8) {
      add_step();
    }
  }

private:
  /// Mostly one of the latest.
  std::size_t pick() {
    return nodes.size() - 1 - engine_() % (engine_() % 2 == 0 ? 2 : nodes.size());
  }

  void add_step() {
    const std::size_t a = pick();
    const std::size_t b = pick();
    const auto rank = static_cast<int>(values[a].shape().rank());
    const auto kind = engine_() % (rank == 0 ? 3 : 7);
    const int axis = rank == 0 || engine_() % 2 == 0 ? -1 : static_cast<int>(engine_() % 3) % rank;
    const auto step = [&](const value& x, const value& y) -> value {
      switch (kind) {
      case 0:
        return x - y;
      case 1:
        return tanh(x) * y;
      case 2:
        return x + y * y;
      case 3:
        return sum(x, axis);
      case 4:
        return reduce_max(x, axis, sinter::keepdims);
      default:
        return sum(x, axis, sinter::keepdims);
      }
    };
    sinter::graph alone;
    const value x = alone.input("x");
    const value y = alone.input("y");
    const auto f = sinter::compile({x, y}, {step(x, kind < 3 ? y : x)}, sinter::strict);
    const sinter::any_array& second = values[kind < 3 ? b : a];
    try {
      if (f.plan(values[a], second).passes == 0 || !is_small(values[a].shape(), second.shape())) {
        return;
      }
    } catch (const sinter::argument_error&) {
      return; // The shapes do not broadcast.
    }
    values.push_back(f(values[a], second)[0]);
    nodes.push_back(step(nodes[a], nodes[b]));
  }

  [[nodiscard]] bool is_small(const sinter::shape& a, const sinter::shape& b) const {
    return sinter::detail::broadcast(a, b).size() <= 2 * values[0].size();
  }

  std::mt19937 engine_;
};

/// The first result, if the largest argument is column-major. Its sums then have another order.
sinter::any_array column_major(const sinter::compiled_function& f,
                               const std::vector<sinter::any_array>& given) {
  const sinter::any_array turned(given[0].view<double, 3>().transposed());
  std::vector<sinter::any_argument> arguments(given.begin(), given.end());
  arguments[0] = turned.view<double, 3>().transposed();
  return f(arguments)[0];
}

bool is_close(const sinter::any_array& got, const sinter::any_array& wanted) {
  return std::ranges::equal(got.as<double>(), wanted.as<double>(), [](double x, double y) {
    return std::abs(x - y) <= 1e-7 * (1 + std::abs(y));
  });
}

} // namespace

TEST_CASE("tiles change no bit, on any threads and in place", "[schedule]") {
  // In a square, the totals of columns look like those of rows.
  const sinter::shape shapes[] = {
      {700, 40, 3}, {67, 67, 4}, {1100, 9, 2}, {3, 70, 70}, {130, 130, 1}};
  std::size_t tiled = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    const random_steps steps(shapes[seed % 5], seed);
    const std::size_t last = steps.nodes.size() - 1;
    const std::size_t other = last - 1 - seed % 3;
    const std::vector wanted{steps.nodes[last], steps.nodes[other]};
    CAPTURE(seed, to_text(wanted));
    const auto f = sinter::compile(steps.g.inputs(), wanted, sinter::strict);
    std::vector<sinter::any_array> given(steps.values.begin(), steps.values.begin() + 5);
    const std::vector<sinter::any_argument> arguments(given.begin(), given.end());
    const auto is_map = f(arguments)[0].shape() != steps.values[last].shape() ||
                        f(arguments)[1].shape() != steps.values[other].shape();
    if (is_map) {
      continue; // All its results have the shape of all its inputs.
    }
    tiled += f.plan(arguments).passes > 1 ? 1U : 0U;
    for (const std::size_t threads : {1U, 3U}) {
      const auto got = f.on(test::pretended(threads))(arguments);
      REQUIRE(test::same_bits(got[0], steps.values[last]));
      REQUIRE(test::same_bits(got[1], steps.values[other]));
    }
    REQUIRE(is_close(column_major(f, given), steps.values[last]));
    const auto target =
        std::ranges::find(given, steps.values[last].shape(), &sinter::any_array::shape);
    if (target != given.end()) {
      sinter::any_array second = steps.values[other];
      f.into(*target, second)(arguments);
      REQUIRE(test::same_bits(*target, steps.values[last]));
      REQUIRE(test::same_bits(second, steps.values[other]));
    }
  }
  CHECK(tiled > 50);
}

TEST_CASE("nearest centres are those of plain loops, without an array of all pairs", "[schedule]") {
  for (const auto& [centres, width] :
       {std::array{7U, 2U}, {16U, 4U}, {301U, 3U}, {40U, 16U}, {9U, 17U}}) {
    const sinter::any_array p = test::random_array({500, 1, width}, 1);
    const sinter::any_array c = test::random_array({centres, width}, 2);
    test::doubles wanted(500, test::inf);
    test::for_indices(
        {500, centres, 1}, [&, d = width](std::size_t i, std::size_t j, std::size_t /*k*/) {
          double total = 0;
          for (std::size_t k = 0; k < d; ++k) {
            total += std::pow(p.as<double>()[i * d + k] - c.as<double>()[j * d + k], 2);
          }
          wanted[i] = std::min(wanted[i], total);
        });
    CAPTURE(centres, width);
    REQUIRE(test::are_within(
        8, test::in_both_engines(nearest, p.view<double, 3>(), c.view<double, 2>()), wanted));
  }

  sinter::graph g;
  const value p = g.input("p");
  const value c = g.input("c");
  const sinter::any_array many(sinter::dtype::float64, {20'000, 1, 4});
  const sinter::any_array some(sinter::dtype::float64, {1000, 4});
  for (const value& cost : {sum(nearest(p, c)), sum(sqrt(sum(square(p - c), -1)))}) {
    CHECK(sinter::compile({p, c}, {cost}).plan(many, some).peak_bytes < 1'000'000);
  }
}

TEST_CASE("a sum over bodies keeps its coordinates apart", "[schedule]") {
  constexpr auto pull = [](auto here, auto there) { return sum(there - here, 1); };
  sinter::array<double, 2> x({700, 3});
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = static_cast<double>(i);
  }
  test::doubles wanted;
  for (std::size_t i = 0; i < x.size(); ++i) {
    wanted.push_back(3.0 * 699 * 350 - 700.0 * static_cast<double>(i - i % 3));
  }
  CHECK(test::in_both_engines(pull, x(sinter::slice(), sinter::newaxis), x) == wanted);
}

TEST_CASE("a norm is repaired in just the rows that need it", "[schedule]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto f = sinter::compile({x}, {sqrt(sum(x * x, -1))});
  for (const std::size_t rows : {300U, 40'000U}) {
    sinter::array<double, 2> all({rows, 2});
    test::doubles wanted;
    for (std::size_t i = 0; i < rows; ++i) {
      const std::array scales{0x1p-700, 0.0, 0x1p700};
      const double scale = i % 127 < 2 || i + 1 == rows ? scales[i % 3] : 1;
      all(i, 0) = 3 * scale;
      all(i, 1) = 4 * scale;
      wanted.push_back(5 * scale);
    }
    for (const std::size_t threads : {1U, 2U}) {
      REQUIRE(test::doubles_in(f.on(test::pretended(threads))(all)[0]) == wanted);
    }
  }
}

TEST_CASE("an output of another dtype takes no temporary array", "[schedule]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto f = sinter::compile({x}, {x + 0.1});
  const sinter::array<double, 2> in({1000, 300}, 1);
  sinter::array<float, 2> out({300, 1000});
  CHECK(f.into(out.view().transposed()).plan(in).peak_bytes < 100'000);
  f.into(out.view().transposed())(in);
  CHECK(out == sinter::array<float, 2>({300, 1000}, 1.1F));
}

TEST_CASE("axes merge only for arrays of one shape in one order", "[schedule]") {
  constexpr auto minus = [](auto x, auto y) { return x - y; };
  sinter::array<double, 2> square{{1, 2}, {3, 4}};
  const auto turned = square.view().transposed();
  CHECK(test::in_both_engines(minus, square, turned) == test::doubles{0, -1, 1, 0});
  CHECK(test::in_both_engines(minus, turned, turned(sinter::slice(0, 1))) ==
        test::doubles{0, 0, 1, 1});
  const sinter::array<double, 2> column{{1}, {2}};
  CHECK(test::in_both_engines(minus, column, column.view().transposed()) ==
        test::doubles{0, -1, 1, 0});

  sinter::array<double, 2> out({2, 2});
  sinter::fuse(minus).into(out.view().transposed())(turned, 1);
  CHECK(out == sinter::array<double, 2>{{0, 1}, {2, 3}});
  sinter::fuse(minus).into(square)(turned, 1);
  CHECK(square == sinter::array<double, 2>{{0, 2}, {1, 3}});
}

TEST_CASE("a value that is repeated along a long row is right in every block", "[schedule]") {
  sinter::graph g;
  const value x = g.input("x");
  const value y = g.input("y");
  const auto f = sinter::compile({x, y}, {x - y});
  const sinter::array<double, 2> column{{1}, {2}, {3}, {4}, {5}, {6}, {7}};
  const sinter::array<double, 2> zeros({7, 50'001});
  test::doubles wanted;
  for (const double each : column) {
    wanted.insert(wanted.end(), 50'001, each);
  }
  for (const std::size_t threads : {1U, 3U}) {
    CHECK((test::doubles_in(f.on(test::pretended(threads))(column, zeros)[0]) == wanted));
  }
}

TEST_CASE("a sum with nothing to add up is a store, among any number of them", "[schedule]") {
  sinter::graph g;
  const value x = g.input("x");
  std::vector<value> outputs{x * x, sum(x * x, -1), sum(x, -1)};
  for (int i = 1; i <= 70; ++i) {
    outputs.push_back(sum(x * x + i, -1));
  }
  const sinter::array<double, 2> column({5000, 1}, 3);
  const auto got = sinter::compile({x}, outputs, sinter::strict)(column);
  for (std::size_t i = 0; i < got.size(); ++i) {
    constexpr std::array<double, 3> first_ones{9, 9, 3};
    const double wanted = i < first_ones.size() ? first_ones.at(i) : 7 + static_cast<double>(i);
    REQUIRE((test::doubles_in(got[i]) == test::doubles(5000, wanted)));
  }

  // Like any store, it can convert and scatter its elements on their way out.
  sinter::array<float, 2> out({5000, 2});
  const auto call = sinter::compile({x}, {sum(x * x + 70, -1, sinter::keepdims)})
                        .into(out(sinter::slice(), sinter::slice(1, 2)));
  CHECK(call.plan(column).passes == 1);
  call(column);
  CHECK((out(4999, 0) == 0 && out(4999, 1) == 79));
}
