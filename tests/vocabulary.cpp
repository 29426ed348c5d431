// What a new user writes first, and what is spelled alike in both engines.
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace sinter::literals;

namespace {

std::string printed(const auto& x) {
  std::ostringstream out;
  out << x;
  return out.str();
}

constexpr auto value_and_slope = [](auto x) {
  return sinter::outputs(log(1 + x), diff(x * x, x), 7);
};

TEST_CASE("a runtime graph takes one value, a list, or a formula's outputs", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto w = g.parameter("w");
  CHECK(sinter::compile(x, 2 * x)(4)[0].item<double>() == 8);
  const auto all = sinter::compile(x, value_and_slope(x))(1e-20);
  CHECK(printed(all[0]) + printed(all[1]) + printed(all[2]) == "1e-202e-207");
  const auto slopes = sinter::compile({x, w}, diff(x * w, {x, w}))(2, 3);
  CHECK((slopes[0].item<double>() == 3 && slopes[1].item<double>() == 2));
  CHECK(inputs_of(x * w).size() == 2);
}

TEST_CASE("both engines explain a formula alike", "[graph]") {
  constexpr auto formula = [](auto x) { return log(1 + exp(x)); };
  const std::string text = "out0 = softplus(x0)\n# rules: log_one_plus, softplus\n";
  CHECK(sinter::fuse(formula).explain(std::vector{1.0}) ==
        "# x0: float64 array\n# for each element\n" + text);
  CHECK(explain(formula(sinter::graph().input("x0"))) == "# x0: float64 array\n" + text);
}

TEST_CASE("a pipeline takes the spellings of a compile-time optimizer", "[graph]") {
  const sinter::pipeline stable = sinter::stable;
  CHECK(printed(stable.without<"fma", "powers">()) == printed(stable.without("fma", "powers")));
  CHECK(printed(stable.only<"fma">()) == printed(sinter::stable.only<"fma">()));
  CHECK(printed(stable.from<1>()) == printed(stable.from({1})));
  CHECK(printed(equilibrium(stable).limit<3>()) == printed(equilibrium(stable).limit(3)));

  constexpr auto sine_is_dear = [](std::string_view op, sinter::dtype) {
    return op == "sin" ? 9.0 : 1.0;
  };
  using sinter::patterns::a;
  const auto swap = sinter::rule_group(sinter::rule<"swap">(sin(a), cos(a))).tagged<"mine">();
  const auto x = sinter::graph().input("x");
  CHECK(optimize(sin(x), cheapest(stable, sinter::pipeline(swap).only("mine")).by<sine_is_dear>())
            .is(cos(x)));
}

TEST_CASE("a user's rule for a pair finds it anywhere, in both engines", "[rewrite]") {
  using sinter::patterns::a;
  constexpr auto angle = sinter::rule<"angle">(sin(a) * cos(a), 0.5_c * sin(2_c * a));
  constexpr auto step = sinter::rule<"step">(lgamma(a + 1_c) - lgamma(a), log(abs(a)));
  constexpr auto mine = sinter::fast.with(angle.anywhere(), step.anywhere());
  constexpr auto x = sinter::symbol<"x", double>;
  constexpr auto v = sinter::symbol<"v", double>;
  constexpr auto formula = sinter::outputs(cos(x) * v * sin(x), v - lgamma(x) + lgamma(x + 1_c));
  constexpr auto wanted = sinter::outputs(0.5_c * sin(2_c * x) * v, v + log(abs(x)));
  CHECK(printed(optimize(formula, mine)) == printed(wanted));
  CHECK(printed(optimize(formula, sinter::fast.with(angle, step))) ==
        printed(optimize(formula, sinter::fast)));

  sinter::graph g;
  const sinter::pipeline at_run_time =
      sinter::pipeline(sinter::fast).with(angle.anywhere(), step.anywhere());
  CHECK(printed(optimize(g.convert(formula), at_run_time)) == printed(g.convert(wanted)));

  // The default keeps the written sum at hand, so its form is longer.
  static constexpr auto careful = sinter::stable.with(step.anywhere());
  CHECK(sinter::fuse([](auto y, auto w) { return w - lgamma(y) + lgamma(y + 1); },
                     careful)(1e17, 0.0) == std::log(1e17));
}

TEST_CASE("stable leaves a potential of whole powers rational", "[rules]") {
  sinter::graph g;
  const auto r = g.input("r");
  const auto potential = sinter::parse(g, "s6 = (sigma / r)^6; 4 * eps * (s6 * s6 - s6)");
  const auto both = sinter::optimize({potential, diff(potential, r)}, sinter::stable);
  CHECK(sinter::dependencies(both, {"log", "exp", "expm1", "pow"}).empty());
}

struct wave_op {
  static constexpr sinter::op_traits traits{.name = "wave"};
  static double eval(double x) { return std::sin(x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto x) { return g * cos(x); }
};

TEST_CASE("an op of one operand may return its slope as it is", "[ops]") {
  constexpr auto slope = [](auto x) { return diff(3 * sinter::apply_op<wave_op>(x), x); };
  CHECK(sinter::fuse(slope)(0.0) == 3);
  const auto x = sinter::graph().input("x");
  CHECK(sinter::compile(x, slope(x))(0)[0].item<double>() == 3);
}

TEST_CASE("a member of many structs is an array", "[array]") {
  struct position {
    bool is_long;
    double price;
    float value;
  };
  std::vector<position> book{{true, 2, 0}, {false, 3, 0}};
  constexpr auto worth =
      sinter::fuse([](auto is_long, auto price) { return where(is_long, price, -price); });
  worth.into(sinter::view_of(book, &position::value))(
      sinter::view_of(book, &position::is_long),
      sinter::view_of(std::as_const(book), &position::price));
  CHECK((book[0].value == 2 && book[1].value == -3 && book[1].price == 3));
  CHECK(sinter::view_of(std::vector<position>{}, &position::price).size() == 0);
}

TEST_CASE("arrays and dtypes print", "[array]") {
  const sinter::array<std::uint8_t, 2> bytes{{1, 2}, {65, 4}};
  CHECK(printed(bytes) == "[[1, 2], [65, 4]]");
  CHECK(printed(bytes.view().transposed()) == "[[1, 65], [2, 4]]");
  CHECK(printed(sinter::any_array(sinter::array{sinter::float16(0.5)})) == "[0.5]");
  CHECK(printed(sinter::any_array(sinter::dtype::complex64, {1, 0})) == "[[]]");
  CHECK(printed(sinter::dtype::float32) == "float32");
}

} // namespace
