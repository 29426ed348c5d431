#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <regex>
#include <span>
#include <string>
#include <vector>

using sinter::matcher;
using test::refuses;

namespace {

using value = sinter::graph::value;
using values = std::vector<value>;

bool are(const values& got, const values& wanted) {
  return std::ranges::equal(got, wanted, &value::is);
}

values found_by(const matcher& wanted, const values& outputs) {
  values all;
  for (const sinter::match_result& each : find_all(outputs, wanted)) {
    all.push_back(each.value);
  }
  return all;
}

auto splitter(const char* name) {
  return sinter::routine(name, [](std::span<const double>, std::span<const double>,
                                  std::span<double>, std::span<double>) {});
}

struct with_inputs {
  sinter::graph g;
  value x = g.input("x");
  value y = g.input("y");
  value w = g.parameter("w");
};

} // namespace

TEST_CASE_METHOD(with_inputs, "dependencies, inputs, consumers and chains", "[graph]") {
  const value top = exp(w) - log(exp(y) + 1);
  CHECK(are(sinter::dependencies({top}, {"exp", "log"}), {exp(w), exp(y), log(exp(y) + 1)}));
  CHECK(sinter::dependencies({top, top}).size() == 8);
  CHECK(are(sinter::inputs_of({top}), {y, w}));
  CHECK(are(consumers(y, {top, y * y, x}), {exp(y), y * y}));
  CHECK(is_chain(top.operands()[1], {"log", "add", "exp", "input"}));
  CHECK(is_chain(top, {"sub", "exp", "parameter"}));
  CHECK(!is_chain(top, {"sub", "log"}));
  CHECK(!is_chain(x, {"input", "input"}));

  const auto [low, high] = splitter("split")(x, y);
  CHECK(are(sinter::dependencies({high}), {x, y, high}));
  CHECK(are(consumers(y, {low + high}), (low + high).operands()));
}

TEST_CASE_METHOD(with_inputs, "replacing is simultaneous and typed, and keeps the old", "[graph]") {
  const value old = sin(x) - x / y;
  CHECK(are(sinter::replace({old}, {{x, y}, {y, x}}), {sin(y) - y / x}));
  CHECK(are(sinter::replace({old, x}, {{x, x + 1}}), {sin(x + 1) - (x + 1) / y, x + 1}));
  CHECK(are(sinter::replace({old}, {{sin(x), x}, {x, g.convert(2)}}), {x - 2 / y}));
  CHECK(test::text(old) == "sin(x) - x / y");

  CHECK(refuses("the replacement for x is float32, not float64",
                [&] { (void)sinter::replace({old}, {{x, sinter::cast<float>(y)}}); }));
  CHECK(refuses("x has two different", [&] { (void)sinter::replace({old}, {{x, y}, {x, w}}); }));
  CHECK(refuses("two different graphs",
                [&] { (void)sinter::replace({old}, {{x, sinter::graph().input("x")}}); }));

  const auto scale =
      sinter::routine("scale", [](std::span<const double>, double, std::span<double>) {});
  CHECK(refuses("operand 2 of scale is a number",
                [&] { (void)sinter::replace({scale(x, w)}, {{w, y}}); }));
}

TEST_CASE_METHOD(with_inputs, "a slope is taken before its variable is replaced", "[graph]") {
  const value slope = sinter::replace({diff(x * x * y, x)}, {{x, y + 1}})[0];
  CHECK(sinter::compile({y}, {slope})(2)[0].item<double>() == 12);
}

TEST_CASE_METHOD(with_inputs, "replacing an op replaces all its outputs", "[graph]") {
  const auto [low, high] = splitter("split")(x, y);
  const auto [left, right] = splitter("divide")(y, y);
  CHECK(are(sinter::replace_ops({low - high}, {{high, left}}), {left - right}));
  CHECK(are(sinter::replace({low - high}, {{high, left}}), {low - left}));
  const sinter::replacements unequal{{low, sin(x)}};
  CHECK(refuses("split has 2 outputs, and sin has 1",
                [&] { (void)sinter::replace_ops({x}, unequal); }));
}

TEST_CASE_METHOD(with_inputs, "values are equal under substitutions", "[graph]") {
  CHECK(equal_under(exp(x) + y, y + exp(x), {}));
  CHECK(!equal_under(exp(x) + 1, exp(y) + 1, {}));
  CHECK(equal_under(exp(x) + 1, exp(y) + 1, {{y, x}}));
  CHECK(!equal_under(x + 0.0, y + -0.0, {{y, x}}));
  const auto [low, high] = splitter("split")(x, y);
  CHECK(!equal_under(low, high, {}));
}

TEST_CASE_METHOD(with_inputs, "a matcher goes by op, name, identity or predicate", "[graph]") {
  const value sum = (x + y).named("sum");
  value inner;
  {
    const auto layer = g.scope("λ1");
    inner = logaddexp(sum, w);
  }
  CHECK(are(found_by("add", {inner}), {sum}));
  CHECK(are(found_by("logaddexp", {inner}), {inner}));
  CHECK(found_by("log", {inner}).empty());
  CHECK(found_by(matcher().op({"add", "parameter"}), {inner}).size() == 2);
  CHECK(are(found_by(matcher().named("?1/*exp"), {inner}), {inner}));
  CHECK(are(found_by(matcher().named("*u*"), {inner}), {sum}));
  CHECK(found_by(matcher().named("su"), {inner}).empty());
  CHECK(are(found_by(y, {inner}), {y}));
  CHECK(are(found_by(matcher().where([](const value& v) { return !v.is_array(); }), {inner}), {w}));
  CHECK(found_by({}, {inner}).size() == 5);
}

TEST_CASE_METHOD(with_inputs, "a matcher nests, captures and backtracks", "[graph]") {
  const matcher any;
  const matcher factor =
      matcher("add").operands({matcher("mul").operands({any.as("common"), any.as("left")}),
                               matcher("mul").operands({any.as("common"), w})});
  for (const auto& [common, left] : {std::pair(x, y), std::pair(y, x), std::pair(sin(x), y)}) {
    const auto found = match(common * left + w * common, factor);
    REQUIRE(found);
    CHECK((test::present(found)["common"].is(common) && test::present(found)["left"].is(left)));
    CHECK(refuses("nothing as right", [&] { (void)test::present(found)["right"]; }));
  }
  CHECK(!match(x * x + w * y, factor));
  CHECK(!match(x - y, matcher("sub").operands({y, x})));
  CHECK(!match(x - y, any.operands({any})));
}

TEST_CASE_METHOD(with_inputs, "a matcher sees ordering inputs, consumers and outputs", "[graph]") {
  const matcher any;
  const value ordered = after(x, sin(y), cos(y));
  CHECK(match(ordered, any.operands({x}).ordering_inputs({"cos", "sin"})));
  CHECK(!match(ordered, any.ordering_inputs({"cos"})));
  CHECK(!match(ordered, any.ordering_inputs({"cos", "cos"})));

  const values outputs{ordered, y * y};
  CHECK(match(y, any.consumers({any, "sin", any}), outputs));
  CHECK(!match(y, any.consumers({any, any}), outputs));
  CHECK(test::present(match(y, any.consumers({any.as("rest"), "mul", "cos"}), outputs))["rest"].is(
      sin(y)));
  CHECK(are(found_by(any.some_consumer("cos"), outputs), {y}));
  CHECK(refuses("give match() the outputs", [&] { (void)match(y, any.some_consumer(any)); }));

  const auto [low, high] = splitter("split")(x, y);
  const matcher of_high = matcher("exp").operands({matcher("split").output(1).operands({x, y})});
  CHECK(are(found_by(of_high, {exp(low), exp(high)}), {exp(high)}));
}

TEST_CASE_METHOD(with_inputs, "a regular expression matches a whole name or op", "[graph]") {
  const value first = log(x).named("layer1/out");
  const value second = log1p(first).named("layer23/out");
  const value last = (second + w).named("layer./out");
  CHECK(are(found_by(matcher().named(std::regex("layer[0-9]+/out")), {last}), {first, second}));
  CHECK(
      are(found_by(matcher().named(std::regex("LAYER1/.*", std::regex::icase)), {last}), {first}));
  CHECK(found_by(matcher().named(std::regex("layer1|out")), {last}).empty());
  // A string still has only the wildcards.
  CHECK(are(found_by(matcher().named("layer./*"), {last}), {last}));

  CHECK(are(found_by(matcher().op(std::regex("log.*")), {last}), {first, second}));
  CHECK(are(dependencies(last, std::regex("log|add")), {first, last}));
  CHECK(sinter::dependencies({}, std::regex(".*")).empty());
}

TEST_CASE_METHOD(with_inputs, "a regular expression refuses a name that could overflow the stack",
                 "[graph]") {
  const matcher letters = matcher().named(std::regex("(n|m)*"));
  CHECK(match(exp(x).named(std::string(1024, 'n')), letters).has_value());
  const value huge = log(x).named(std::string(1'000'000, 'n'));
  CHECK(refuses("names of up to 1024 bytes", [&] { (void)match(huge, letters); }));
  CHECK(match(huge, matcher().named("n*")).has_value());
}

TEST_CASE_METHOD(with_inputs, "many wildcards among consumers do not take factorial time",
                 "[graph]") {
  values outputs;
  std::vector<matcher> wanted(39);
  for (int i = 0; i < 40; ++i) {
    outputs.push_back(x + i);
  }
  wanted.emplace_back("mul");
  CHECK(!match(x, matcher().consumers(wanted), outputs));
}
