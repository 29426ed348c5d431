// Ops of more than three operands or of several results: their values and their derivatives.
#include "ops/calls.hpp"

#include "support/both_engines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

using namespace sinter::literals;
using namespace test::calls;
using test::doubles;
using test::in_both_engines;

namespace {

/// It has as many operands and results as an op can, and returns its operands in reverse.
struct reverse_op {
  static constexpr sinter::op_traits traits{.name = "reverse", .arity = 32, .results = 32};
  static constexpr sinter::dtype dtypes[] = {sinter::dtype::float64};
  static auto eval(auto... xs) {
    std::array all{xs...};
    std::ranges::reverse(all);
    return all;
  }
};

/// On packs of integers or of complex numbers.
struct sum_and_product_op {
  static constexpr sinter::op_traits traits{
      .name = "sum_and_product", .arity = 2, .typing = sinter::typing::same_type, .results = 2};
  static constexpr sinter::dtype dtypes[] = {sinter::dtype::int16, sinter::dtype::complex128};
  static auto eval(auto x, auto y) { return std::pair(x + y, x * y); }
  static constexpr auto pullback(auto g, auto /*results*/, auto x, auto y) {
    return slopes(slopes(g, g), slopes(g * y, g * x));
  }
};

/// Its results are conditions.
struct order_op {
  static constexpr sinter::op_traits traits{
      .name = "order", .arity = 2, .typing = sinter::typing::predicate, .results = 2};
  static auto eval(auto x, auto y) { return std::array{x < y, y < x}; }
};

} // namespace

TEST_CASE("an op of five operands takes arrays, parameters and literals", "[ops]") {
  constexpr auto formula = [](auto x, auto y) { return dot(x, y, x, 2, 0.5); };
  for (const std::size_t length : {1U, 7U, 16U, 37U, 1031U}) {
    doubles xs(length);
    doubles wanted(length);
    for (std::size_t i = 0; i < length; ++i) {
      xs[i] = static_cast<double>(i);
      wanted[i] = xs[i] * xs[i] + 2 * xs[i] + 0.5;
    }
    CHECK(in_both_engines(formula, xs, xs) == wanted);
  }

  constexpr auto before = [](auto x, auto p) {
    const auto [root, product, same] = three(p, 3);
    const auto [sine, cosine] = sine_and_cosine(p - 4);
    return dot(x, product, root, cosine, dot(p, p, 1, 2, 3));
  };
  const doubles xs{0, 1, 2};
  CHECK(std::ranges::equal(sinter::fuse(before)(xs, 4.0), doubles{23, 35, 47}));
  sinter::graph g;
  const auto x = g.input("x");
  const auto p = g.parameter("p");
  CHECK(std::ranges::equal(sinter::compile({x, p}, {before(x, p)})(xs, 4.0)[0].as<double>(),
                           doubles{23, 35, 47}));
}

TEST_CASE("equal calls merge, and an eval runs once for all its results", "[ops]") {
  constexpr auto formula = [](auto x) {
    const auto [sine, unused] = sine_and_cosine(x + 1);
    const auto [other, cosine] = sine_and_cosine(1 + x);
    return sine - cosine + diff(cosine, x);
  };
  const doubles xs(1024, -1.0);
  evaluations = 0;
  CHECK(test::in_a_graph(formula, xs) == doubles(1024, -1.0));
  CHECK(std::exchange(evaluations, 0) == 1024);
  CHECK(std::ranges::equal(sinter::fuse(formula)(xs), doubles(1024, -1.0)));
  CHECK(evaluations >= 1024);
  CHECK(evaluations < 1200); // The first and the last pack may overlap others.
}

TEST_CASE("an expensive call is skipped while no element takes its branch", "[ops]") {
  constexpr auto formula = [](auto x) {
    const auto [sine, cosine] = sine_and_cosine(x * 2);
    return where(x < 0, sine * cosine, x);
  };
  evaluations = 0;
  CHECK(in_both_engines(formula, doubles(100, 3.0)) == doubles(100, 3.0));
  CHECK(evaluations == 0);
  CHECK(in_both_engines(formula, doubles{1, -1, 0}) == doubles{1, std::sin(-2) * std::cos(-2), 0});
}

TEST_CASE("the operands of a call are converted as its typing says", "[ops]") {
  const std::vector<float> singles{1.5F, 2.5F, 3.5F};
  const std::vector<std::int16_t> which{0, 1, 2};
  constexpr auto formula = [](auto x, auto k) {
    const auto [picked, negative] = pick(x, 10, k, k);
    return picked - negative;
  };
  static_assert(
      std::same_as<decltype(sinter::fuse(formula)(singles, which)), sinter::array<float>>);
  CHECK(in_both_engines(formula, singles, which) == doubles{3, 20, 4});
}

TEST_CASE("results may be integers, conditions or complex numbers", "[ops]") {
  constexpr auto difference = [](auto x, auto y) {
    const auto [total, product] = sinter::apply_op<sum_and_product_op>(x, y);
    return product - total;
  };
  const std::vector<std::int16_t> small{3, 300};
  CHECK(in_both_engines(difference, small, small) == doubles{3, 90000 - 65536 - 600});
  constexpr auto in_parts = [](auto x, auto y) {
    const auto z = make_complex(x, y);
    return diff(imag(sinter::apply_op<sum_and_product_op>(z, z).template get<1>()), x);
  };
  CHECK(in_both_engines(in_parts, doubles{1, 0}, doubles{3, 0}) == doubles{6, 0});
  constexpr auto sign = [](auto x, auto y) {
    const auto [below, above] = sinter::apply_op<order_op>(x, y);
    return where(below, -x, where(above, x, 0));
  };
  CHECK(in_both_engines(sign, doubles{1, 2, 3}, doubles{2, 2, 2}) == doubles{-1, 0, 3});
}

TEST_CASE("an op may have 32 operands and 32 results", "[ops]") {
  constexpr auto formula = [](auto x, auto y) {
    const auto all = [&]<std::size_t... I>(std::index_sequence<I...>) {
      return sinter::apply_op<reverse_op>(((void)I, x)..., y);
    }(std::make_index_sequence<31>{});
    return all.template get<0>() - all.template get<31>();
  };
  CHECK(in_both_engines(formula, doubles{1, 2}, doubles{10, 30}) == doubles{9, 28});
}

TEST_CASE("derivatives of any order pass through a call", "[ops]") {
  const doubles xs{0, 2, 3};
  const doubles ys{0, 2, -1};
  // An operand that is passed several times: x^2 + xy + y.
  CHECK(in_both_engines([](auto x, auto y) { return diff(dot(x, x, x, y, y), x); }, xs, ys) ==
        doubles{0, 6, 5});
  // x^3 - xy^2, by a lowered op.
  constexpr auto mixed = [](auto x, auto y) {
    const auto [real, imaginary] = turn(x, y, x, y);
    return diff(diff(real * x, x), y) + diff(imaginary, y);
  };
  CHECK(in_both_engines(mixed, xs, ys) == doubles{0, 0, 8});
  constexpr auto second = [](auto x) {
    const auto [sine, cosine] = sine_and_cosine(x);
    return diff(diff(sine, x), x);
  };
  CHECK(in_both_engines(second, xs) == doubles{0, -std::sin(2), -std::sin(3)});
}

TEST_CASE("a result that is unused, masked or multiplied by 0 adds 0 to a derivative", "[ops]") {
  const doubles xs{0, 4};
  const doubles ys{0, 3};
  constexpr auto masked = [](auto x, auto y) {
    const auto [root, product, same] = three(x, y);
    return diff(where(x > 0, root, 0) + product + same, x);
  };
  CHECK(in_both_engines(masked, xs, ys) == doubles{0, 3.25});
  constexpr auto flat = [](auto x, auto y) { return diff(sqrt(y * dot(1, 0, x, 3, 0)), x); };
  CHECK(in_both_engines(flat, doubles{1, 4}, ys) == doubles{0, 0.75});
  constexpr auto inside = [](auto x, auto y) { return diff(sqrt(dot(0, 0, 1, x * y, 0)), x); };
  CHECK(in_both_engines(inside, doubles{1, 3}, ys) == doubles{0, 0.5});

  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  CHECK(test::refuses("three has a missing_slope for operand 2; write its derivative",
                      [&] { (void)sinter::compile({x, y}, {diff(three(x, y).get<2>(), y)}); }));
  CHECK(test::refuses("pick has no derivative", [&] {
    (void)sinter::compile({x, y}, {diff(pick(y, y, x, 2).get<0>(), x)});
  }));
}

TEST_CASE("a call works before and after a reduction, and in a gradient", "[ops]") {
  constexpr auto formula = [](auto x, auto y) {
    const auto [root, product, same] = three(x, y);
    const auto cost = sum(dot(root, sum(product), x, 0, same));
    return grad(cost, x) + cost;
  };
  // The sum of the roots is 3, and that of the products 14.
  CHECK(in_both_engines(formula, doubles{1, 4}, doubles{2, 3}) == doubles{60, 59.5});
}

TEST_CASE("the operands of a call broadcast", "[ops]") {
  constexpr auto formula = [](auto column, auto row) {
    const auto [root, product, same] = three(column, row);
    return dot(root, same, product, 1, 0);
  };
  sinter::array<double, 2> column({2, 1});
  column(0, 0) = 1;
  column(1, 0) = 4;
  CHECK(in_both_engines(formula, column, doubles{1, 2, 3}) == doubles{2, 4, 6, 6, 12, 18});
}

TEST_CASE("lower_to keeps or lowers all the results of an op", "[ops]") {
  using sinter::patterns::a;
  constexpr auto x = sinter::symbol<"x", double>;
  constexpr auto second = turn(x, x, x, x).get<1>();
  constexpr auto kept = sinter::optimize(second, sinter::lower_to(turn(a, a, a, a).get<0>()));
  STATIC_REQUIRE(std::same_as<decltype(kept), decltype(second)>);
  sinter::graph g;
  CHECK(optimize(g.convert(second), sinter::lower_to(a + a, a * a)).is(g.convert(x * x + x * x)));
}

TEST_CASE("rules match and make calls, but not those of a nested strict function", "[ops]") {
  namespace p = sinter::patterns;
  static constexpr auto rules =
      sinter::stable.with(sinter::rule<"short_dot">(dot(p::a, p::b, p::c, 0_c, p::d), p::a + p::d),
                          sinter::rule<"cosine">(cos(p::a), three(p::a, p::a).get<1>()));
  static constexpr auto inner = [](auto x) {
    return dot(x, x, x, 0, 1) + three(x, x).template get<0>();
  };
  constexpr auto formula = [](auto x) {
    return sinter::outputs(sinter::fuse(inner)(x), sinter::fuse(inner, sinter::strict)(x), cos(x));
  };
  const doubles xs{4};
  const auto [ruled, kept, made] = sinter::fuse(formula, rules)(xs);
  CHECK(doubles{ruled[0], kept[0], made[0]} == doubles{7, 19, 16});

  sinter::graph g;
  const auto x = g.input("x");
  const auto [first, second, third] = formula(x);
  const auto all = sinter::compile({x}, {first, second, third}, rules)(xs);
  CHECK(doubles{all[0].item<double>(), all[1].item<double>(), all[2].item<double>()} ==
        doubles{7, 19, 16});
}

TEST_CASE("a call on constants folds, and explain shows one op", "[ops]") {
  constexpr auto formula = [](auto x, auto p) {
    const auto [sine, cosine] = sine_and_cosine(x);
    return dot(sine, cosine, x, p * p, dot(1, 2, 3, 4, 5));
  };
  const std::string text = sinter::fuse(formula).explain(doubles{1}, 2.0);
  CAPTURE(text);
  CHECK(test::mentions(text, "# once\nt1 = x1 * x1\n# for each element\nt0 = sincos(x0)\n"
                             "out0 = dot(t0[0], t0[1], x0, t1, 19)\n"));
}
