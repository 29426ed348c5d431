// What a user's rule can ask about a value's range and its uses, in both engines.
#include "support/catch.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

namespace {

using namespace sinter::literals;
using sinter::patterns::a;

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

} // namespace
