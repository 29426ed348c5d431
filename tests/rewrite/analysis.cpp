// What a user's rule can ask about a value's form, its range and its uses, in both engines.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace {

using namespace sinter::literals;
using sinter::satisfies;
using sinter::subexpression;
using sinter::patterns::a;
using sinter::patterns::b;

/// Whether the guard lets a rule replace the sine in a formula of x and y.
bool lets_through(auto guard, auto formula) {
  constexpr auto walk = sinter::fixed_point(sinter::rule<"to_cos">(sin(a), cos(a)).when(guard));
  const bool on_types = !test::stays(formula(test::symbols::x, test::symbols::y), walk);
  sinter::graph g;
  const auto x = g.input("x");
  const auto written = formula(x, g.input("y"));
  CHECK(on_types == !optimize(written, walk).is(written));
  return on_types;
}

TEST_CASE("a guard can ask for the sign and the range of a value", "[rewrite]") {
  CHECK(lets_through(is_nonnegative(a), [](auto x, auto y) { return sin(x * x + abs(y)); }));
  CHECK_FALSE(lets_through(is_nonnegative(a), [](auto x, auto y) { return sin(x * y); }));
  CHECK(lets_through(is_positive(a), [](auto x, auto) { return sin(1_c + exp(x)); }));
  // An exponential may underflow.
  CHECK_FALSE(lets_through(is_positive(a), [](auto x, auto) { return sin(exp(x)); }));
  const auto small = is_within(a, -1_c, 2_c);
  CHECK(lets_through(small, [](auto x, auto y) { return sin(tanh(x) + sigmoid(y)); }));
  CHECK_FALSE(lets_through(small, [](auto x, auto y) { return sin(tanh(x) - sigmoid(y)); }));
}

TEST_CASE("a guard can ask what a value reaches", "[rewrite]") {
  using namespace sinter;
  CHECK(lets_through(reaches_output, [](auto x, auto y) { return where(y > 0_c, -sin(x), y); }));
  CHECK_FALSE(lets_through(reaches_output, [](auto x, auto y) { return sin(x) * y; }));
  CHECK(lets_through(reaches_discontinuity, [](auto x, auto y) { return floor(sin(x) * y); }));
  CHECK_FALSE(
      lets_through(reaches_discontinuity, [](auto x, auto y) { return sin(x) * floor(y); }));
  CHECK(lets_through(reaches_edge, [](auto x, auto y) { return sqrt(y - sin(x)); }));
  CHECK_FALSE(lets_through(reaches_edge, [](auto x, auto) { return sqrt(2_c - sin(x)); }));
  CHECK(lets_through(reaches_cancellation, [](auto x, auto y) { return exp(sin(x)) - y; }));
  CHECK_FALSE(
      lets_through(reaches_cancellation, [](auto x, auto y) { return exp(sin(x)) + y * y; }));
}

TEST_CASE("one use of a shared value is enough to reach a discontinuity", "[rewrite]") {
  CHECK_FALSE(lets_through(!sinter::reaches_discontinuity,
                           [](auto x, auto y) { return where(sin(x) < y, sin(x) * y, y); }));
}

constexpr bool is_scaled_up(subexpression x) {
  return x.op() == "mul" && x.arity() == 2 && x.operand(0).op() == "constant" &&
         x.operand(0).value() > 2 && x.operand(1).op() == "input" && x.operand(1).arity() == 0;
}

constexpr bool is_self_product(const subexpression& x) {
  return x.arity() == 2 && x.operand(0).is(x.operand(1));
}

constexpr bool is_bounded_below_only(subexpression x) {
  return x.lower_bound() >= 1 && x.upper_bound() == std::numeric_limits<double>::infinity();
}

TEST_CASE("a guard can be any predicate on the form of a match", "[rewrite]") {
  constexpr auto scaled = satisfies<is_scaled_up>(a);
  CHECK(lets_through(scaled, [](auto x, auto) { return sin(x * 3_c); }));
  CHECK_FALSE(lets_through(scaled, [](auto x, auto) { return sin(x * 2_c); }));
  CHECK_FALSE(lets_through(scaled, [](auto x, auto y) { return sin(x * y); }));
  CHECK(lets_through(!scaled && is_real(a), [](auto x, auto) { return sin(x); }));
  CHECK(lets_through(satisfies<is_self_product>(a), [](auto x, auto) { return sin(x * x); }));
  CHECK_FALSE(
      lets_through(satisfies<is_self_product>(a), [](auto x, auto y) { return sin(x * y); }));
  constexpr auto large = satisfies<is_bounded_below_only>(a);
  CHECK(lets_through(large, [](auto x, auto) { return sin(2_c + exp(x)); }));
  CHECK_FALSE(lets_through(large, [](auto x, auto) { return sin(2_c + sigmoid(x)); }));
}

constexpr auto is_array_and_parameter = [](subexpression x, subexpression w) {
  return x.is_array() && x.type() == sinter::dtype::float32 && !w.is_array();
};
constexpr auto keep_array =
    sinter::rule<"keep_array">(a + b, a).when(satisfies<is_array_and_parameter>(a, b));
constexpr auto total = [](auto x, auto y) { return x + y; };

TEST_CASE("a predicate on several variables sees commutative operands in each order", "[rewrite]") {
  const std::vector<float> xs{1};
  constexpr auto fused = sinter::fuse(total, sinter::strict.with(keep_array));
  CHECK(fused(xs, 2.0F)[0] == 1);
  CHECK(fused(2.0F, xs)[0] == 1);
  CHECK(fused(xs, xs)[0] == 2);

  sinter::graph g;
  const auto w = g.parameter("w", sinter::dtype::float32);
  const auto x = g.input("x", sinter::dtype::float32);
  const auto y = g.input("y") + g.parameter("v");
  CHECK(optimize(w + x, keep_array).is(x));
  CHECK(optimize(y, keep_array).is(y));
}

constexpr bool is_narrowed_parameter(subexpression w) {
  return w.op() == "float32" && w.operand(0).op() == "parameter";
}

TEST_CASE("a predicate sees a conversion as an op", "[rewrite]") {
  constexpr auto drop = sinter::rule<"drop">(a + b, a).when(satisfies<is_narrowed_parameter>(b));
  CHECK(sinter::fuse(total, sinter::strict.with(drop))(std::vector<float>{1}, 2.0)[0] == 1);
}

constexpr auto is_large = [](auto k) { return k > 8; };

template <auto Predicate>
concept is_predicate = requires { satisfies<Predicate>(a); };
static_assert(is_predicate<is_large> && is_predicate<is_scaled_up> &&
              !is_predicate<is_array_and_parameter>);

TEST_CASE("a predicate that can take doubles is asked only about constants", "[rewrite]") {
  constexpr auto drop = sinter::rule<"drop">(a + b, a).when(satisfies<is_large>(b));
  sinter::graph g;
  const auto x = g.input("x");
  CHECK(optimize(x + 9, drop).is(x));
  CHECK(optimize(x + exp(x), drop).is(x + exp(x)));
}

template <std::size_t Arity>
constexpr bool ends_in_exp(subexpression x) {
  return x.arity() == Arity && x.operand(Arity - 1).op() == "exp";
}

constexpr auto sum_of_four =
    sinter::fuse([](auto p, auto q, auto r, auto s) { return p + q + r + s; });

TEST_CASE("a predicate sees the arguments of a call as its operands", "[rewrite]") {
  CHECK(lets_through(satisfies<ends_in_exp<4>>(a),
                     [](auto x, auto y) { return sin(sum_of_four(x, y, x, exp(y))); }));

  sinter::graph g;
  const auto x = g.input("x");
  const auto pair = sinter::routine(
      "pair", [](std::span<const double>, std::span<const double>, std::span<double>) {});
  constexpr auto to_cos = sinter::rule<"to_cos">(sin(a), cos(a));
  CHECK(optimize(sin(pair(x, exp(x))), to_cos.when(satisfies<ends_in_exp<2>>(a))).op() == "cos");
  CHECK(optimize(sin(after(exp(x), x, -x)), to_cos.when(satisfies<ends_in_exp<1>>(a))).op() ==
        "cos");
}

constexpr bool is_careless(subexpression x) { return x.operand(0).value() > 0; }

TEST_CASE("a predicate that throws makes its rule fail", "[rewrite]") {
  const sinter::pipeline walk =
      sinter::rule<"careless">(sin(a), cos(a)).when(satisfies<is_careless>(a));
  sinter::graph g;
  const auto x = g.input("x");
  const auto message = [&](const sinter::graph::value& formula) {
    return test::message_of<sinter::rewrite_error>([&] { (void)optimize(formula, walk); });
  };
  CHECK(test::mentions(message(sin(x)), "careless failed: sinter: operand(i) needs"));
  CHECK(test::mentions(message(sin(-x)), "value() needs a constant"));
  CHECK(optimize(sin(x), walk.on_failure(sinter::failure::ignore)).is(sin(x)));
}

} // namespace
