// Formulas on `var`, and values of a graph as the scalars of templates.
#include "vectors/support.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace {

using sinter::var;
using value = sinter::graph::value;

/// As it was written for doubles.
template <class T>
constexpr T series(T x, int terms) {
  using std::exp;
  using std::fabs;
  using std::sqrt;
  std::array<std::array<T, 1>, 2> state{};
  state[0][0] = T(1) / sqrt(T(4));
  for (int k = 1; k <= terms; ++k) {
    const auto before = state;
    state[1][0] += before[0][0];
    state[0][0] *= x / T(k);
  }
  x -= 0.25;
  x /= 2;
  return state[1][0] + exp(-fabs(x));
}

template <class F, class... Arguments>
using roots_of = typename sinter::detail::traced<F, Arguments...>::roots;

struct twice_op {
  static constexpr sinter::op_traits traits{.name = "twice_and_half", .results = 2};
  static auto eval(const auto& x) { return std::pair(x + x, x * 0.5F); }
};

} // namespace

TEST_CASE("a formula on var has the type of the same one on auto", "[vectors]") {
  constexpr auto by_type = [](auto x, auto w) {
    auto loss = log(1 + exp(-w * x)) * 1.5 + sinter::pi;
    return sinter::outputs(loss, diff(loss, w), sum(x, 0));
  };
  constexpr auto recorded = [](var x, const var& w) {
    var loss = 1;
    loss += exp(-w * x);
    loss = log(loss);
    loss *= 1.5;
    loss += sinter::pi;
    return sinter::outputs(loss, diff(loss, w), sum(x, 0));
  };
  using array = sinter::detail::argument<0, sinter::dtype::float32, true>;
  using number = sinter::detail::argument<1, sinter::dtype::weak_real, false>;
  STATIC_REQUIRE(std::is_same_v<roots_of<decltype(by_type), array, number>,
                                roots_of<decltype(recorded), array, number>>);
}

TEST_CASE("a template with assignments and loops runs unchanged in both engines", "[vectors]") {
  const std::vector xs{-2.0, 0.0, 0.25, 1.5};
  const test::results got = test::of_both([](var x) { return series(x, 6); }, xs);
  std::vector<double> wanted = xs;
  for (double& x : wanted) {
    x = series(x, 6);
  }
  CHECK(test::holds(got[0], {4}, wanted, 1e-15));
  CHECK(test::holds(test::of_graph([](const value& x) { return series(x, 6); }, xs)[0], {4}, wanted,
                    1e-15));

  constexpr auto f = sinter::fuse([](var x) { return series(x, 3); });
  STATIC_REQUIRE(std::is_same_v<decltype(f(std::vector<float>())), sinter::array<float>>);
  CHECK(test::ulps(f(0.25), series(0.25L, 3)) <= 2);
}

TEST_CASE("a long loop of shared steps is recorded once", "[vectors]") {
  // As a tree it has 2^200 leaves, and as a draft it would carry as many literals.
  constexpr auto f = [](var x) {
    for (int i = 0; i < 200; ++i) {
      x = 0.5 * (x + x);
    }
    return x;
  };
  using roots = roots_of<decltype(f), sinter::detail::argument<0, sinter::dtype::float64, true>>;
  STATIC_REQUIRE(sinter::detail::mp_front<roots>::info.height == 400);
}

TEST_CASE("fused functions of either kind nest in either kind", "[vectors]") {
  static constexpr auto slope = sinter::fuse([](var x) { return diff(x * x * x, x); });
  static constexpr auto square_slope = sinter::fuse([](var x) { return diff(x * x, x); });
  static constexpr auto lossy = sinter::fuse([](auto x) { return log(1 + x); }, sinter::strict);
  const std::vector xs{1e-20, 2.0};
  const test::results got = test::of_both(
      [](var x) {
        return sinter::outputs(slope(x + 1), square_slope(x + 1), lossy(x), log(1 + x));
      },
      xs);
  CHECK(test::holds(got[0], {2}, {3, 27}));
  CHECK(test::holds(got[1], {2}, {2, 6}));
  CHECK(got[2].as<double>()[0] == 0);
  CHECK(got[3].as<double>()[0] == 1e-20);
  CHECK(test::holds(test::of_both([](auto x) { return slope(2 * x); }, std::vector{1.0})[0], {1},
                    {12}));
}

TEST_CASE("a var takes ops of the user's, and constants that do not fold", "[vectors]") {
  const test::results got = test::of_both(
      [](var x) {
        const var turn = std::complex(0.0, 1.0);
        const auto [twice, half] = sinter::apply_op<twice_op>(x);
        return sinter::outputs(imag(turn * twice) + half, x + lgamma(var(3)));
      },
      std::vector{2.0});
  CHECK(test::holds(got[0], {1}, {5}));
  CHECK(test::holds(got[1], {1}, {2 + std::log(2.0)}, 1e-15));
}

TEST_CASE("outputs nest, and derivatives take several variables", "[vectors]") {
  const test::results got = test::of_both(
      [](auto x, auto y) {
        return sinter::outputs(sinter::outputs(x, sinter::outputs(y)), diff(x * x * y, x, y),
                               grad(sum(x * y), sinter::outputs(x, y)));
      },
      std::vector{3.0}, std::vector{5.0});
  const double wanted[] = {3, 5, 30, 9, 5, 3};
  REQUIRE(got.size() == 6);
  for (std::size_t i = 0; i < 6; ++i) {
    CHECK(test::holds(got[i], {1}, {wanted[i]}));
  }
}

TEST_CASE("a constant value belongs to no graph, and joins any", "[vectors]") {
  const value third = value(1) / value(3);
  CHECK(third.number() == 1.0 / 3);
  CHECK(value().number() == 0);
  CHECK(sinter::to_text(third * 3) == "1.0");
  for (const sinter::dtype type : {sinter::dtype::float32, sinter::dtype::float64}) {
    sinter::graph g;
    const value x = g.input("x", type);
    CHECK((third * x).is(1.0 / 3 * x));
    CHECK(g.convert(2).is(value(2)));
    CHECK((x + lgamma(third)).is(x + lgamma(g.convert(1.0 / 3))));
    CHECK(sinter::compile({x}, {third})(1.0)[0].type() == type);
    CHECK(test::holds(sinter::compile({x}, {value(0), x})(2.0)[1], {}, {2}));
  }
  STATIC_REQUIRE(sinter::detail::compile_time_expression<decltype(sinter::min(1, 2))>);
}

TEST_CASE("a var tells when its graph is gone, or is another", "[vectors]") {
  const var left = sinter::graph().input("x");
  sinter::graph g;
  sinter::graph other;
  const var x = g.input("x");
  CHECK(test::refuses("has been destroyed", [&] { (void)(left + 1); }));
  CHECK(test::refuses("has been destroyed", [&] { (void)(x + left); }));
  CHECK(test::refuses("has been destroyed", [&] { (void)value(left); }));
  CHECK(test::refuses("two different graphs", [&] { (void)(x + var(other.input("y"))); }));
  CHECK(test::refuses("needs x to be an input", [&] { (void)diff(x, x + 1); }));
}
