// `iterate` and `iterate_while`, and their derivatives.
#include "loops/support.hpp"

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <tuple>
#include <vector>

namespace {

using sinter::iterate;
using sinter::iterate_while;
using sinter::outputs;

/// x^n, with its first two derivatives.
constexpr auto nth_power = [](auto x, auto n) {
  const auto y = iterate(n, 1, [=](auto /*i*/, auto so_far) { return so_far * x; });
  return outputs(y, diff(y, x), diff(diff(y, x), x));
};

/// Newton's square root and its number of steps. A negative number never converges.
constexpr auto newton_root = [](auto a, auto limit) {
  const auto [y, steps] = iterate_while(
      limit, outputs(a + 1, 0), [=](auto x, auto /*n*/) { return abs(x * x - a) > 1e-15 * a; },
      [=](auto x, auto n) { return outputs(x - (x * x - a) / diff(x * x - a, x), n + 1); });
  return outputs(y, diff(y, a), steps);
};

constexpr auto fourth =
    sinter::fuse([](auto x) { return iterate(3, x, [=](auto /*i*/, auto s) { return s * x; }); });

} // namespace

TEST_CASE("a loop runs its count of steps, none and one too", "[loops]") {
  const std::vector<double> xs = test::uniform<double>(75, -2, 2);
  for (const int n : {0, 1, 2, 9}) {
    CAPTURE(n);
    const test::results got = test::everywhere(nth_power, xs, n);
    CHECK(test::follows(got[0], xs, [&](double x) { return std::pow(x, n); }));
    CHECK(test::follows(got[1], xs, [&](double x) { return n * std::pow(x, n - 1); }));
    CHECK(test::follows(got[2], xs, [&](double x) { return n * (n - 1) * std::pow(x, n - 2); }));
  }
  CHECK(sinter::fuse(nth_power)(2.0, 3) == std::tuple(8.0, 12.0, 12.0));
  CHECK(test::holds(test::on_graph(nth_power, sinter::strict, 2.0, 3)[2], {}, {12}));
}

TEST_CASE("a count that is negative, fractional or absurd is refused before any write", "[loops]") {
  const std::vector<double> xs{1, 2};
  std::vector<double> a{7, 7};
  std::vector<double> b = a;
  std::vector<double> c = a;
  for (const double n : {-1.0, 0.5, 1e9 + 1, 1e300, test::inf, test::nan}) {
    const char* const cause = "a whole number from 0 to 1,000,000,000";
    CHECK(test::refuses(cause, [&] { sinter::fuse(nth_power).into(a, b, c)(xs, n); }));
    CHECK(test::refuses(cause, [&] { test::on_graph(nth_power, sinter::stable, xs, n); }));
  }
  CHECK((a == std::vector<double>{7, 7} && b == a && c == a));

  sinter::graph g;
  const auto x = g.input("x");
  const auto twice = [](auto /*i*/, auto s) { return s + s; };
  CHECK(test::refuses("count of -3",
                      [&] { (void)sinter::compile({x}, {iterate(-3, x, twice)})(xs); }));
  CHECK(test::refuses("use iterate_while", [&] { (void)iterate(x, x, twice); }));
}

TEST_CASE("states may change places, and take the dtype that their step gives them", "[loops]") {
  constexpr auto mixed = [](auto x, auto k) {
    const auto [a, b, wraps, flag] =
        iterate(5, outputs(0, x, k, false), [](auto i, auto p, auto q, auto n, auto seen) {
          return outputs(q, p + i, n * 3, !seen);
        });
    return outputs(a, b, wraps, flag);
  };
  const test::results got =
      test::everywhere(mixed, std::vector{0.5F, -1.0F}, std::vector<std::int8_t>{1, -2});
  CHECK((got[0].type() == sinter::dtype::float32 && test::holds(got[0], {2}, {4.5, 3})));
  CHECK((got[1].type() == sinter::dtype::float32 && test::holds(got[1], {2}, {6, 6})));
  CHECK((got[2].type() == sinter::dtype::int8 && test::holds(got[2], {2}, {-13, 26})));
  CHECK(test::holds(got[3], {2}, {1, 1}));
}

TEST_CASE("an element that does not converge is NaN, and changes no other", "[loops]") {
  std::vector<double> as = test::uniform<double>(70, 0.01, 1e6);
  const test::results alone = test::everywhere(newton_root, as, 60);
  CHECK(test::follows(alone[0], as, [](double a) { return std::sqrt(a); }));
  CHECK(test::follows(alone[1], as, [](double a) { return 0.5 / std::sqrt(a); }, 1e-12));

  as[3] = as[69] = -2;
  const test::results mixed = test::everywhere(newton_root, as, 60);
  for (std::size_t i = 0; i < as.size(); ++i) {
    for (std::size_t k = 0; k < 2; ++k) {
      CHECK(test::same(mixed[k].as<double>()[i], as[i] < 0 ? test::nan : alone[k].as<double>()[i]));
    }
    CHECK(mixed[2].as<std::int64_t>()[i] == (as[i] < 0 ? 60 : alone[2].as<std::int64_t>()[i]));
  }

  // It has converged if the condition fails after the last step that it is allowed.
  const auto needed = static_cast<int>(alone[2].as<std::int64_t>()[0]);
  const std::vector first{as[0]};
  CHECK(!std::isnan(test::everywhere(newton_root, first, needed)[0].as<double>()[0]));
  CHECK(std::isnan(test::everywhere(newton_root, first, needed - 1)[0].as<double>()[0]));
}

TEST_CASE("loops nest, and an inner one may use the states of an outer one", "[loops]") {
  constexpr auto nested = [](sinter::var x, sinter::var n) {
    const sinter::var y = iterate(n, 0, [=](auto i, auto outer) {
      outer += iterate(2, x, [=](auto j, auto inner) { return inner * x + outer * (i + j); });
      return outer;
    });
    return outputs(y, diff(y, x));
  };
  const std::vector<double> xs{-1, 0, 0.5, 2};
  const test::results got = test::everywhere(nested, xs, 2);
  // The steps give x^3, and then x^3 + (x^2 + x^3) x + 2 x^3.
  CHECK(test::follows(got[0], xs, [](double x) { return x * x * x * (4 + x); }));
  CHECK(test::follows(got[1], xs, [](double x) { return x * x * (12 + 4 * x); }));
}

TEST_CASE("a fused function with a loop may be the step of another loop", "[loops]") {
  constexpr auto twice = [](auto x) {
    const auto y = iterate(2, x, [](auto /*i*/, auto s) { return fourth(s); });
    return outputs(y, diff(y, x));
  };
  const std::vector<double> xs{-1.5, 0, 1, 2};
  const test::results got = test::everywhere(twice, xs);
  CHECK(test::follows(got[0], xs, [](double x) { return std::pow(x, 16); }));
  CHECK(test::follows(got[1], xs, [](double x) { return 16 * std::pow(x, 15); }));
}

TEST_CASE("a state that is held at 0 has no derivative there, though its root is steep",
          "[loops]") {
  constexpr auto absorbed = [](auto v, auto kick) {
    const auto y =
        iterate(3, v, [=](auto /*i*/, auto s) { return max(s + kick * sqrt(s), 0) + 0 * s; });
    const auto z = iterate(2, 0.0, [=](auto /*i*/, auto s) { return sqrt(s) + kick * kick; });
    return outputs(diff(y, kick), diff(z, kick));
  };
  const test::results got = test::on_graph(absorbed, sinter::stable, std::vector{1.0}, -2.0);
  CHECK(test::holds(got[0], {1}, {0}));
  CHECK(test::holds(got[1], {1}, {-5}));
}

TEST_CASE("grad passes through a loop and the array ops on both sides of it", "[loops]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto w = g.input("w");
  const auto centre = mean(x * w, 0);
  const auto y = iterate(4, x, [=](auto i, auto s) { return sin(s * w + centre) + i * x; });
  const auto cost =
      sum(square(sum(iterate(2, y, [=](auto /*i*/, auto s) { return s * mean(y); }), 1)));
  const test::results at{test::random_array({3, 4}, 1), test::random_array({4}, 2)};
  CHECK(test::gradient_error({x, w}, cost, at) < 1e-7);
  CHECK(test::gradient_error({x, w}, sum(square(grad(cost, w))), at) < 1e-6);
}

TEST_CASE("a derivative passes through complex states only if they are holomorphic", "[loops]") {
  using complex = std::complex<double>;
  const auto cubed = [](auto z) {
    return diff(iterate(2, z, [=](auto /*i*/, auto s) { return s * z; }), z);
  };
  CHECK(test::on_graph(cubed, sinter::stable, std::vector{complex(1, 2)})[0].as<complex>()[0] ==
        complex(-9, 12));
  const auto mirrored = [](auto z) {
    return diff(iterate(2, z, [=](auto /*i*/, auto s) { return conj(s) * z; }), z);
  };
  CHECK(test::mentions(test::message_of<std::exception>([&] {
                         test::on_graph(mirrored, sinter::stable, std::vector{complex(1, 2)});
                       }),
                       "holomorphic"));
}

TEST_CASE("a state cannot enter an array op or an effect, or leave its loop", "[loops]") {
  sinter::graph g;
  const auto x = g.input("x");
  CHECK(test::refuses("cannot enter a reduction", [&] {
    (void)iterate(2, x, [](auto /*i*/, auto s) { return s - mean(s); });
  }));
  sinter::graph::value inside;
  (void)iterate(2, x, [&](auto /*i*/, auto s) { return inside = s * s; });
  CHECK(test::refuses("from inside a loop", [&] { (void)sinter::compile({x}, {inside}); }));
  const auto note = sinter::effect("note", [](std::span<const double> /*values*/) {});
  CHECK(test::refuses("cannot take the state", [&] {
    (void)iterate(2, x, [&](auto /*i*/, auto s) { return after(s, note(s)); });
  }));
}
