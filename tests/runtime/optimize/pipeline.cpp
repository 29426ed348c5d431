// What only the runtime optimizer has: functions, dynamic assembly, supervision and full reports.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using namespace sinter::literals;
using sinter::bottom_up;
using sinter::failure;
using sinter::optimize;
using sinter::pipeline;
using sinter::rule;
using sinter::patterns::a;
using sinter::patterns::b;
using test::mentions;
using test::text;

namespace {

using value = sinter::graph::value;
using values = std::vector<value>;
using names = std::vector<std::string>;

constexpr auto sin_to_cos = rule<"sin_to_cos">(sin(a), cos(a));

/// f(x) becomes formula(x).
sinter::rule_group turning(const std::string& op, value (*formula)(const value&)) {
  return rule("turn_" + op, [formula](const value& v) { return formula(v.operands()[0]); }).on(op);
}

sinter::rule_group exp_to_sin() {
  return turning("exp", [](const value& v) { return sin(v) + 1; });
}

sinter::rule_group throwing() {
  return turning("log", [](const value& /*v*/) -> value { throw std::domain_error("no logs"); });
}

std::string rewrite_message(const value& subject, const pipeline& optimizer) {
  return test::message_of<sinter::rewrite_error>([&] { (void)optimize(subject, optimizer); });
}

struct with_inputs {
  sinter::graph g;
  value x = g.input("x");
  value y = g.input("y");
};

} // namespace

TEST_CASE_METHOD(with_inputs, "a function is a rule in every walk", "[graph]") {
  const value formula = exp(exp(x));
  CHECK(optimize(formula, bottom_up(exp_to_sin(), sin_to_cos)).is(sin(sin(x) + 1) + 1));
  CHECK(optimize(formula, top_down(exp_to_sin(), sin_to_cos)).is(sin(sin(x) + 1) + 1));
  CHECK(optimize(formula, fixed_point(exp_to_sin(), sin_to_cos)).is(cos(cos(x) + 1) + 1));
  CHECK(optimize(log(exp(x)), sinter::stable.with(exp_to_sin())).is(log1p(sin(x))));

  const auto declining = rule("declining", [](const value& v) -> std::optional<value> {
    return v.op() == "tan" ? std::optional(v) : std::nullopt;
  });
  CHECK(optimize(tan(x) + y, fixed_point(declining)).is(tan(x) + y));

  const auto peel = turning("neg", [](const value& v) { return v; });
  CHECK(optimize(-(-(-sin(x))), top_down(repeated(peel, sin_to_cos))).is(cos(x)));
}

TEST_CASE_METHOD(with_inputs, "a function replaces several values at once", "[graph]") {
  const auto both = sinter::routine(
      "sincos", [](std::span<const double>, std::span<double>, std::span<double>) {});
  const auto pair_up = rule("pair_up", [&](const value& v) {
                         const value angle = v.operands()[0];
                         const auto [s, c] = both(angle);
                         return sinter::replacements{{v, s}, {cos(angle), c}};
                       }).on("sin");
  const value angle = x * 1 + y;
  const auto [s, c] = both(x + y);
  const auto times_one = rule<"times_one">(1_c * a, a);
  for (const pipeline& walk :
       {bottom_up(pair_up, times_one), top_down(pair_up, times_one),
        fixed_point(pair_up, times_one), bottom_up(repeated(pair_up, times_one))}) {
    const values got = optimize({cos(angle) - sin(angle), sin(angle) / cos(angle), cos(y)}, walk);
    CHECK((got[0].is(c - s) && got[1].is(s / c) && got[2].is(cos(y))));
  }

  const pipeline no_cosines = bottom_up(pair_up).validate(
      [](const sinter::rewrite& change) { return change.before.op() != "cos"; });
  CHECK(optimize(sin(x) - cos(x), no_cosines.on_failure(failure::ignore)).is(sin(x) - cos(x)));
}

TEST_CASE_METHOD(with_inputs, "a function is a pass", "[graph]") {
  const pipeline swap =
      sinter::pass("swap", [&](const values& all) { return replace(all, {{x, y}, {y, x}}); });
  sinter::report record;
  CHECK(optimize(sin(x) - y, sequence(swap, sin_to_cos), record).is(cos(y) - x));
  CHECK(record.fired() == names{"swap", "sin_to_cos"});
  CHECK(optimize(x - y, swap.without("swap")).is(x - y));

  const auto giving = [](const values& results) {
    return sinter::pass("bad", [results](const values& /*all*/) { return results; });
  };
  CHECK(mentions(rewrite_message(x, giving({x, y})), "bad failed: it returned 2 outputs for 1"));
  CHECK(mentions(rewrite_message(x, giving({x < y})), "is bool, not float64"));
  CHECK(optimize(x, giving({x < y}).on_failure(failure::ignore)).is(x));
}

TEST_CASE_METHOD(with_inputs, "pipelines are assembled and filtered at run time", "[graph]") {
  sinter::rule_group rules;
  rules.add(exp_to_sin().tagged("mine")).add(rule<"cos_to_tan">(cos(a), tan(a)).tagged<"mine">());
  const std::vector<pipeline> steps{rules, sin_to_cos};

  CHECK(optimize(exp(x), sequence(steps)).is(cos(x) + 1));
  CHECK(optimize(exp(x), equilibrium(steps)).is(tan(x) + 1));
  CHECK(optimize(exp(x), equilibrium(steps).limit(1)).is(cos(x) + 1));
  CHECK(optimize(log(exp(x)), equilibrium(rules).finally(sinter::stable)).is(log1p(sin(x))));
  CHECK(optimize(exp(x), equilibrium(rules).cleaning(sin_to_cos)).is(tan(x) + 1));
  CHECK(optimize(exp(x) * sin(y), sequence(steps).without("mine")).is(exp(x) * cos(y)));
  CHECK(optimize(exp(x), sequence(steps).only(names{"turn_exp"})).is(sin(x) + 1));
  CHECK(optimize(log(1 + x), sinter::stable.without("stabilizing", "fma")).is(log(1 + x)));
  CHECK(optimize({sin(x), sin(y)}, steps[1].from({1}))[0].is(sin(x)));
  CHECK(optimize(exp(x), cheapest(rules, pipeline())).is(exp(x)));
  const auto dear_exp = [](std::string_view op, sinter::dtype) { return op == "exp" ? 9.0 : 1.0; };
  CHECK(optimize(exp(x), cheapest(pipeline(), rules).by(dear_exp)).is(sin(x) + 1));

  CHECK(test::refuses("no rule, pass or tag named stabilising",
                      [] { (void)sinter::stable.without("fma", "stabilising"); }));
  CHECK(test::refuses("named diff", [] { (void)sinter::stable.only("diff"); }));
  CHECK(test::refuses("only top_down", [&] { (void)bottom_up(rules, sin_to_cos.single_use()); }));
  CHECK(test::refuses("output 2", [&] { (void)optimize(x, steps[0].from({2})); }));
  CHECK(test::refuses("one alternative", [] { (void)cheapest(std::vector<pipeline>{}); }));
}

TEST_CASE_METHOD(with_inputs, "a rule that fails leaves the graph as it was", "[graph]") {
  const auto narrowing = turning("tan", [](const value& v) { return sinter::cast<float>(v); });
  const auto ill_typed = rule<"ill_typed">(exp(a), a << 1_c);
  const auto foreign =
      turning("sqrt", [](const value& /*v*/) { return sinter::graph().input("z"); });
  const value formula = sinter::parse(g, "sin(x) +\n log(x) * tan(x) * exp(x) * sqrt(x)");

  CHECK(rewrite_message(formula, throwing()) == "sinter: formula:2:2: turn_log failed: no logs");
  CHECK(mentions(rewrite_message(formula, narrowing),
                 "turn_tan failed: the replacement for tan is float32, not float64"));
  CHECK(
      mentions(rewrite_message(formula, ill_typed), "ill_typed failed: shift_left needs integers"));
  CHECK(mentions(rewrite_message(formula, foreign), "two different graphs"));

  const sinter::rule_group all = first_of(throwing(), narrowing, ill_typed, foreign, sin_to_cos);
  for (const pipeline& walk : {bottom_up(all), top_down(all), fixed_point(all)}) {
    sinter::report record;
    CHECK(optimize(formula, walk.on_failure(failure::ignore), record)
              .is(cos(x) + log(x) * tan(x) * exp(x) * sqrt(x)));
    CHECK(record.fired() == names{"sin_to_cos"});
    CHECK(record.failures.size() == 4);
    CHECK(record["turn_log"].failures == 1);
  }
  CHECK(optimize(log(x), pipeline(throwing()).on_failure(failure::warn).on_failure(failure::raise))
            .is(log(x)));
}

TEST_CASE_METHOD(with_inputs, "a walk whose rules loop is undone, and they are named", "[graph]") {
  const auto back = turning("cos", [](const value& v) { return sin(v); });
  const value formula = exp(y) + sin(x);
  for (const pipeline& walk :
       {fixed_point(exp_to_sin(), sin_to_cos, back), bottom_up(repeated(sin_to_cos, back))}) {
    CHECK(mentions(rewrite_message(formula, walk), "48 levels deep: "));
    sinter::report record;
    CHECK(optimize(formula, walk.on_failure(failure::ignore), record).is(formula));
    CHECK(record.stopped == sinter::stop_reason::looping);
    CHECK(record.fired().empty());
    CHECK(record.unsettled.size() == 2);
  }
  const auto nesting = turning("exp", [](const value& v) { return exp(exp(v)); });
  CHECK(rewrite_message(exp(x), fixed_point(nesting)).ends_with("deep: turn_exp"));
  const auto elsewhere =
      rule("elsewhere", [&](const value&) { return sinter::replacements{{y, y + 1}}; }).on("exp");
  CHECK(rewrite_message(exp(y), fixed_point(elsewhere)).ends_with("deep: elsewhere"));
}

TEST_CASE_METHOD(with_inputs, "listeners see each rewrite that validators let through", "[graph]") {
  names seen;
  const pipeline watched =
      pipeline(sinter::stable)
          .only("log_one_plus", "softplus")
          .validate([](const sinter::rewrite& change) { return change.after.op() != "softplus"; })
          .listen([&](const sinter::rewrite& change) {
            seen.push_back(std::string(change.rule) + ": " + text(change.before) + " -> " +
                           text(change.after));
          });
  CHECK(mentions(rewrite_message(log(1 + exp(x)), watched), "softplus was vetoed"));
  seen.clear();
  CHECK(optimize(log(1 + exp(x)), watched.on_failure(failure::ignore)).is(log1p(exp(x))));
  CHECK(seen == names{"log_one_plus: log(1 + exp(x)) -> log1p(exp(x))"});
}

TEST_CASE_METHOD(with_inputs, "checking names a rule that changes the result", "[graph]") {
  const value k = g.parameter("k", sinter::dtype::uint8);
  const value formula =
      diff(log(1 + exp(x * k)) + pow(y, 3) / (1 - erf(sinter::cast<float>(x) / 4)), x);
  CHECK(optimize(formula, checking(pipeline(sinter::fast))).is(optimize(formula, sinter::fast)));

  const auto root = sinter::stable.with(rule<"root_of_square">(sqrt(a * a), a));
  const std::string message = rewrite_message(sqrt(y * y), sinter::checking(root));
  CHECK(mentions(message, "root_of_square was vetoed: it changes the result from "));
  CHECK(mentions(message, " at y = -"));
  CHECK(mentions(rewrite_message(k - 1, sinter::checking(rule<"flip">(a - b, b - a))),
                 "flip was vetoed"));
}

TEST_CASE_METHOD(with_inputs, "a report has the time of each pass", "[graph]") {
  const pipeline same = sinter::pass("same", [](const values& all) { return all; });
  const pipeline optimizer = sequence(equilibrium(exp_to_sin(), sin_to_cos), same, same);
  sinter::report once;
  (void)optimize(exp(x), optimizer, once);
  REQUIRE(once.passes.size() == 1);
  const auto& whole = once.passes[0];
  REQUIRE(whole.parts.size() == 3);
  CHECK((whole.name == "sequence" && whole.runs == 1 && whole.parts[2].name == "same"));
  CHECK((whole.parts[0].runs == 1 && whole.parts[0].parts.at(1).runs == 2));
  CHECK(once.seconds == whole.seconds);
  CHECK(mentions(text(once), " us\n  sequence: 1 run, "));
  CHECK(mentions(text(once), " us its own\n      bottom_up: 2 runs, "));

  sinter::report other;
  (void)optimize(x, same, other);
  const sinter::report all = once + other + once;
  REQUIRE(all.passes.size() == 2);
  REQUIRE(all.passes[0].parts.size() == 3);
  CHECK((all.passes[0].parts[1].runs == 2 && all.passes[0].parts[2].runs == 2));
  CHECK(all.passes[0].parts[0].parts[1].seconds == 2 * whole.parts[0].parts[1].seconds);
  CHECK(all.seconds == once.seconds + other.seconds + once.seconds);

  using pass_record = sinter::report::pass_record;
  CHECK(pass_record{"outer", 1, 5, {{"a", 1, 1, {}}, {"b", 1, 2, {}}}}.own_seconds() == 2);
  CHECK(pass_record{"rounded", 1, 0.3, {{"a", 1, 0.1, {}}, {"b", 1, 0.2, {}}}}.own_seconds() == 0);
}

TEST_CASE_METHOD(with_inputs, "an optimizer that a pass runs counts once in the total", "[graph]") {
  sinter::report record;
  const pipeline outer =
      sinter::pass("outer", [&](const values& all) { return optimize(all, sin_to_cos, record); });
  (void)optimize(sin(x), outer, record);
  REQUIRE(record.passes.size() == 2);
  CHECK((record.passes[1].name == "outer" && record.seconds == record.passes[1].seconds));
}

TEST_CASE_METHOD(with_inputs, "reports count, time, merge and print", "[graph]") {
  const pipeline optimizer = bottom_up(rule<"twice">(exp(exp(a)), a), sin_to_cos);
  sinter::report first;
  (void)optimize(exp(exp(x)) + exp(y), optimizer, first);
  CHECK((first.nodes_before == 4 && first.nodes_after == 2));
  // A rule is tried only where a node's op and those of its operands are the pattern's.
  CHECK((first["twice"].tries == 1 && first["twice"].fired == 1 && first["twice"].seconds >= 0));
  CHECK(first["sin_to_cos"].tries == 0);

  sinter::report second;
  (void)optimize(sin(exp(x)), optimizer, second);
  const sinter::report both = first + second;
  CHECK((both.nodes_before == 6 && both["twice"].tries == 1 && both["sin_to_cos"].fired == 1));
  CHECK(
      text(both).starts_with("finished\nnodes: 6 before, 4 after\n  twice: fired 1 of 1 tries, "));
}

TEST_CASE("optimizers print their structure", "[graph]") {
  constexpr auto fuse_exp =
      rule<"fuse_exp">(exp(a) * exp(a + b), exp(2_c * a + b)).tagged<"mine">();
  constexpr auto fixed = sinter::equilibrium(fuse_exp.single_use())
                             .finally(bottom_up(sinter::repeated(sin_to_cos)).on(sin(a)));
  CHECK(text(fixed) ==
        "equilibrium, up to 32 rounds and 8 times the size\n"
        "  top_down\n"
        "    fuse_exp [mine]: exp(a) * exp(a + b) -> exp(2 * a + b), for a single use\n"
        "  bottom_up on sin\n"
        "    repeated\n"
        "      sin_to_cos: sin(a) -> cos(a)\n");
  CHECK(text(sinter::fastest(exp_to_sin()).on_failure(failure::warn)) ==
        "on failure, warn\n  fastest\n    bottom_up\n      turn_exp on exp\n");
  CHECK(mentions(text(sinter::stable), "    log_one_plus [stabilizing]: log(1 + a) -> log1p(a)\n"));
}
