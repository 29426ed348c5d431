// What a fused function takes for a vec or a mat, what it gives back, and xsimd's batches.
#include "vectors/support.hpp"

#include <xsimd/xsimd.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

namespace {

using sinter::mat;
using sinter::var;
using sinter::vec;
using rows = sinter::array<double, 2>;
using pair = std::array<double, 2>;

constexpr auto turned = [](mat<2, 2> m, vec<2> x) { return sinter::outputs(m * x, dot(x, x)); };
constexpr auto turn = sinter::fuse(turned);
constexpr std::array<pair, 2> quarter{{{0, -1}, {1, 0}}};

template <class Batch>
auto lanes_of(const Batch& x) {
  std::vector<typename Batch::value_type> all(Batch::size);
  x.store_unaligned(all.data());
  return all;
}

} // namespace

TEST_CASE("a vec takes any array that ends in its extent", "[vectors]") {
  const rows wanted{{-2, 1}, {-4, 3}, {-6, 5}};
  const rows columns{{1, 3, 5}, {2, 4, 6}};
  const double built_in[3][2]{{1, 2}, {3, 4}, {5, 6}};
  CHECK(std::get<0>(turn(quarter, std::vector<pair>{{1, 2}, {3, 4}, {5, 6}})) == wanted);
  CHECK(std::get<0>(turn(quarter, built_in)) == wanted);
  CHECK(std::get<0>(turn(quarter, columns.view().transposed())) == wanted);
  CHECK(std::get<0>(turn(quarter, std::vector<pair>{})).shape() == sinter::shape(0, 2));

  std::vector<pair> points{{1, 2}, {3, 4}, {5, 6}};
  std::vector<double> squares(3);
  turn.into(points, squares)(quarter, points);
  CHECK(points == std::vector<pair>{{-2, 1}, {-4, 3}, {-6, 5}});
  CHECK(squares == std::vector<double>{5, 25, 61});
}

TEST_CASE("a single vec or mat is a parameter, and single results are std::arrays", "[vectors]") {
  auto [y, square] = turn(quarter, pair{1, 2});
  STATIC_REQUIRE(std::is_same_v<decltype(y), pair>);
  CHECK(y == pair{-2, 1});
  CHECK(square == 5);
  turn.into(y, square)(quarter, y);
  CHECK(y == pair{-1, -2});
  CHECK(test::mentions(turn.explain(quarter, rows({3, 2})),
                       "# x3: float64 parameter\n# x4: float64 array"));
  using in_floats = decltype(turn(quarter, sinter::array<float, 2>()));
  STATIC_REQUIRE(std::is_same_v<std::tuple_element_t<0, in_floats>, sinter::array<float, 2>>);
}

TEST_CASE("a long call on vectors has the same bits on threads, and in place", "[vectors]") {
  const sinter::any_array given = test::random_array({70'001, 2}, 1);
  const auto [wanted, squares] = turn(quarter, given.view<double, 2>());
  for (std::size_t i = 0; i < 70'001; i += 1000) {
    CHECK(wanted(i, 1) == given.as<double>()[2 * i]);
  }
  sinter::any_array moved = given;
  sinter::array<double> more(70'001);
  turn.on(test::pretended(3)).into(moved.view<double, 2>(), more)(quarter, moved.view<double, 2>());
  CHECK(test::same_bits(moved, sinter::any_array(wanted)));
  CHECK(more == squares);
}

TEST_CASE("wrong extents are refused in both engines, before anything is written", "[vectors]") {
  rows out({3, 2}, 7);
  rows wide({3, 3});
  std::vector<double> squares(3);
  CHECK(test::refuses("argument 2 has shape (3, 3), and must end in the extents (2,)",
                      [&] { turn.into(out, squares)(quarter, wide); }));
  CHECK(test::refuses("output 1 has shape (3, 3), and must end in the extents (2,)",
                      [&] { turn.into(wide, squares)(quarter, out); }));
  CHECK(test::refuses("output 1 has shape (3, 2), and its result has shape (4, 2)",
                      [&] { turn.into(out, squares)(quarter, rows({4, 2})); }));
  CHECK(test::refuses("output 1 and output 2 overlap",
                      [&] { turn.into(out, out(sinter::slice(), 1))(quarter, rows({3, 2})); }));
  pair one{};
  CHECK(test::refuses("output 1 and output 2 overlap",
                      [&] { turn.into(one, one[1])(quarter, pair{}); }));
  CHECK(out == rows({3, 2}, 7));
  CHECK(test::refuses(
      "shape (2,) needs those extents on the last axes of its array, which has shape (3, 3)",
      [&] { test::of_graph(turned, quarter, wide); }));
  CHECK(test::refuses("shape (2,) has no axis -2", [&] { test::of_graph(turned, one, out); }));
}

TEST_CASE("a fused function on vectors nests", "[vectors]") {
  const test::results got = test::of_both(
      [](vec<2> x) {
        const auto [y, square] = turn(mat<2, 2>{0, -1, 1, 0}, x + 1);
        return jacobian(y * square, x);
      },
      rows{{0, 1}});
  CHECK(test::holds(got[0], {1, 2, 2}, {-4, -13, 7, 4}));
}

TEMPLATE_TEST_CASE("a fused function takes and gives batches, with the bits of arrays", "[vectors]",
                   float, double) {
  using batch = xsimd::batch<TestType>;
  constexpr auto f = sinter::fuse([](auto x, auto w) {
    auto loss = log(1 + exp(-w * x));
    return sinter::outputs(loss, diff(loss, w), x > 0);
  });
  const std::vector<TestType> xs = test::shuffled(test::assorted<TestType>(batch::size), 1);
  const auto [losses, slopes, signs] = f(xs, 0.5);
  for (std::size_t i = 0; i < xs.size(); i += batch::size) {
    const auto [loss, slope, sign] = f(batch::load_unaligned(&xs[i]), 0.5);
    const auto ones = lanes_of(
        sinter::fuse([](var c, var x) { return where(c, 1, x); })(sign, batch(TestType{0})));
    for (std::size_t k = 0; k < batch::size; ++k) {
      CHECK(test::same(lanes_of(loss)[k], losses[i + k]));
      CHECK(test::same(lanes_of(slope)[k], slopes[i + k]));
      CHECK((ones[k] == 1) == signs[i + k]);
    }
  }
}

TEST_CASE("batches may be integers, pass through another width, or make up a vec", "[vectors]") {
  using doubles = xsimd::batch<double>;
  constexpr auto rounded =
      sinter::fuse([](auto x) { return sinter::cast<double>(sinter::cast<float>(x)); });
  CHECK(lanes_of(rounded(doubles(0.1))) == std::vector<double>(doubles::size, 0.1F));
  constexpr auto whole =
      sinter::fuse([](auto x, auto n) { return sinter::cast<std::int64_t>(x) * n; });
  CHECK(lanes_of(whole(doubles(2.5), xsimd::batch<std::int64_t>(3))) ==
        std::vector<std::int64_t>(doubles::size, 6));
  const auto [y, square] = turn(quarter, std::array{doubles(1.0), doubles(2.0)});
  CHECK(lanes_of(y[0]) == std::vector<double>(doubles::size, -2));
  CHECK(lanes_of(square) == std::vector<double>(doubles::size, 5));
}

TEMPLATE_TEST_CASE("interleaved components are read and written in any number and layout",
                   "[vectors]", float, double) {
  using sinter::slice;
  for (const std::size_t columns : {2U, 3U, 4U, 7U, 9U}) {
    sinter::graph g;
    std::vector<sinter::graph::value> moved(columns);
    for (std::size_t k = 0; k < columns; ++k) {
      moved[k] = g.input('x' + std::to_string(k), sinter::dtype_of<TestType>) + static_cast<int>(k);
    }
    const auto add = sinter::compile(g.inputs(), moved);
    // Each plane has a row to spare, and each row a column.
    for (const std::size_t rows : {1U, 3U, 65U, 700U}) {
      sinter::array<TestType, 3> from({70, rows + 1, columns + 1});
      std::iota(from.begin(), from.end(), TestType{0});
      sinter::array<TestType, 3> to = from;
      std::vector<sinter::any_argument> inputs;
      std::vector<sinter::any_argument> outputs;
      for (std::size_t k = 0; k < columns; ++k) {
        inputs.emplace_back(from(slice(), slice(0, -1), k));
        outputs.emplace_back(to(slice(), slice(0, -1), columns - 1 - k));
      }
      add.into(outputs)(inputs);
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < to.size(); ++i) {
        const std::size_t k = i % (columns + 1);
        const bool is_spare = k == columns || i / (columns + 1) % (rows + 1) == rows;
        const std::size_t wanted = is_spare ? i : i - k + 2 * (columns - 1 - k);
        wrong += to[i] == static_cast<TestType>(wanted) ? 0U : 1U;
      }
      REQUIRE(wrong == 0);
    }
  }
}
