// `scan`, `cumsum` and `cumprod`, on any axis and strides, and their derivatives.
#include "loops/support.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace {

using sinter::outputs;

/// An exponential mean of x, and the greatest of them so far.
constexpr auto smoothing(const auto& x, const auto& start, const auto& weight, int axis) {
  return sinter::scan(
      x, outputs(start, 0),
      [=](auto level, auto peak, auto next) {
        const auto moved = level + weight * (next - level);
        return outputs(moved, max(peak, moved));
      },
      axis);
}

} // namespace

TEST_CASE("cumsum and cumprod are NumPy's, with zeros, signs and integers", "[loops]") {
  constexpr auto running = [](auto x) {
    return outputs(cumsum(x), cumprod(x), grad(sum(cumprod(x)), x));
  };
  const test::results got = test::everywhere(running, std::vector{-0.0, 2.0, 0.0, 3.0});
  CHECK(test::holds(got[0], {4}, {-0.0, 2, 2, 5}));
  CHECK(std::signbit(got[0].as<double>()[0]));
  CHECK(test::holds(got[1], {4}, {0, 0, 0, 0}));
  CHECK(test::holds(got[2], {4}, {3, 0, 0, 0}));
  CHECK(test::holds(test::everywhere(running, std::vector<double>{})[2], {0}, {}));
  CHECK(test::holds(test::everywhere(running, std::vector{5.0})[2], {1}, {1}));

  constexpr auto counted = [](auto k) { return outputs(cumsum(k), cumprod(k), cumsum(k > 0)); };
  const test::results wide = test::everywhere(counted, std::vector<std::int8_t>{100, 100, -3});
  CHECK((wide[0].type() == sinter::dtype::int64 && test::holds(wide[0], {3}, {100, 200, 197})));
  CHECK(test::holds(wide[1], {3}, {100, 10'000, -30'000}));
  CHECK(test::holds(wide[2], {3}, {1, 2, 2}));
  CHECK(test::on_graph(running, sinter::stable, std::vector{1.0F})[0].type() ==
        sinter::dtype::float32);
}

TEST_CASE("a scan has the bits of a plain loop on each axis, for any strides", "[loops][threads]") {
  constexpr auto along_rows =
      sinter::fuse([](auto x, auto w) { return smoothing(x, 1.0, w, -1); }, sinter::strict);
  std::mt19937 engine(1);
  std::vector<double> memory;
  for (const sinter::shape& extents : {sinter::shape(1, 1, 1300), sinter::shape(2, 3, 17),
                                       sinter::shape(9, 37, 40), sinter::shape(3, 0, 2)}) {
    const sinter::view<double, 3> x = test::scattered(memory, extents, engine);
    for (const int axis : {0, 1, 2}) {
      const auto formula = [&](auto given, auto w) { return smoothing(given, 1.0, w, axis); };
      const test::results got = test::on_graph(formula, sinter::strict, x, 0.3);
      sinter::array<double, 3> levels(extents);
      sinter::array<double, 3> peaks(extents);
      test::for_indices(extents, [&](std::size_t i, std::size_t j, std::size_t k) {
        std::size_t before[] = {i, j, k};
        const bool is_first = before[axis]-- == 0;
        const double level = is_first ? 1 : levels(before[0], before[1], before[2]);
        const volatile double change = 0.3 * (x(i, j, k) - level);
        levels(i, j, k) = level + change;
        peaks(i, j, k) =
            std::max(is_first ? 0 : peaks(before[0], before[1], before[2]), levels(i, j, k));
      });
      test::check_same_bits(got, {sinter::any_array(levels), sinter::any_array(peaks)});
      if (axis == 2) {
        test::check_same_bits(test::as_results(along_rows(x, 0.3)), got);
      }
    }
  }
  const sinter::any_array large = test::random_array({300, 700}, 2);
  const sinter::view<const double, 2> rows(large.as<double>().data(), large.shape());
  test::parts_run = 0;
  test::check_same_bits(test::as_results(along_rows.on(test::pretended(3))(rows, 0.3)),
                        test::as_results(along_rows(rows, 0.3)));
  test::check_same_bits(test::as_results(along_rows.on(sinter::threads(2))(rows, 0.3)),
                        test::as_results(along_rows(rows, 0.3)));
  CHECK(test::parts_run == 3);
}

TEST_CASE("each series has a start of its own, with or without the axis", "[loops]") {
  sinter::any_array x(sinter::dtype::float64, {2, 2});
  std::ranges::copy(std::vector{1.0, 2.0, 3.0, 4.0}, x.as<double>().begin());
  const auto added = [](auto so_far, auto next) { return so_far + next; };
  const auto from = [&](auto given, auto start) {
    return outputs(scan(given, start, added), scan(given, start, added, 0),
                   scan(given, sinter::reshape(start, {2, 1}), added));
  };
  const test::results got = test::on_graph(from, sinter::stable, x, std::vector{10.0, 20.0});
  CHECK(test::holds(got[0], {2, 2}, {11, 13, 23, 27}));
  CHECK(test::holds(got[1], {2, 2}, {11, 22, 14, 26}));
  CHECK(test::holds(got[2], {2, 2}, {11, 13, 23, 27}));

  CHECK(test::refuses("several values for each series", [&] {
    test::on_graph([&](auto given) { return scan(given, given, added); }, sinter::stable, x);
  }));
  CHECK(test::refuses("has no axis 2", [&] {
    test::on_graph([](auto given) { return cumsum(given, 2); }, sinter::stable, x);
  }));
}

TEST_CASE("a scan may write over its own argument", "[loops]") {
  std::vector<double> x(1500, 1);
  sinter::fuse([](auto given) { return cumsum(given); }).into(x)(x);
  CHECK((x[0] == 1 && x[512] == 513 && x[1499] == 1500));
}

TEST_CASE("the gradient of a scan reaches its elements, its start and its parameters", "[loops]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto start = g.input("start");
  const auto w = g.input("w");
  for (const int axis : {0, -1}) {
    const auto [p, q] = scan(
        outputs(x, y), outputs(start, mean(x)),
        [=](auto a, auto b, auto u, auto v) {
          return outputs(sin(a * w + b) + u,
                         sinter::iterate(2, b, [=](auto /*i*/, auto s) { return cos(s * v) * a; }));
        },
        axis);
    const auto cost = sum(p * q) + sum(square(cumsum(q, 0)));
    const test::results at{test::random_array({4, 4}, 1), test::random_array({4}, 2),
                           test::random_array({4}, 3), test::random_array({4, 1}, 4)};
    CHECK(test::gradient_error({x, y, start, w}, cost, at) < 1e-7);
    CHECK(test::gradient_error({x, y, start, w}, sum(square(grad(cost, w))), at) < 1e-6);
  }
}

TEST_CASE("diff in a parameter goes along a scan, and diff in its elements is refused", "[loops]") {
  constexpr auto compound = [](auto x, auto r) {
    const auto y = scan(x, r, [=](auto so_far, auto next) { return so_far * r + next; });
    return outputs(diff(y, r), diff(diff(y, r), r), grad(sum(y), r));
  };
  // The states are r^2 + 1, r^3 + r + 2, and r^4 + r^2 + 2 r + 3.
  const test::results got = test::everywhere(compound, std::vector{1.0, 2.0, 3.0}, 2.0);
  CHECK(test::holds(got[0], {3}, {4, 13, 38}));
  CHECK(test::holds(got[1], {3}, {2, 12, 50}));
  CHECK(test::holds(got[2], {}, {55}));
  CHECK(test::refuses("use grad", [] {
    test::on_graph([](auto x) { return diff(cumsum(x), x); }, sinter::stable, std::vector{1.0});
  }));
}
