// Each way to make an optimizer, with the same value on a type and on a runtime graph.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

using namespace sinter::literals;
using namespace sinter::patterns;
using namespace test;
using namespace test::symbols;
using sinter::bottom_up;
using sinter::outputs;
using sinter::rule;
using sinter::stop_reason;
using sinter::top_down;

namespace {

std::vector<std::string> sorted(std::vector<std::string> names) {
  std::ranges::sort(names);
  return names;
}

/// Both engines turn one formula into the other, and report alike.
template <class Before, class After, class Optimizer>
sinter::report rewrites(Before before, After after, Optimizer optimizer) {
  sinter::report typed;
  STATIC_REQUIRE(identical(decltype(sinter::optimize(before, optimizer, typed)){}, After{}));
  (void)sinter::optimize(before, optimizer, typed);

  sinter::graph g;
  sinter::report dynamic;
  const auto got = sinter::optimize(g.convert(before), optimizer, dynamic);
  CHECK(text(got) == text(g.convert(after)));
  CHECK(sorted(dynamic.fired()) == sorted(typed.fired()));
  CHECK(sorted(dynamic.unsettled) == sorted(typed.unsettled));
  CHECK(dynamic.stopped == typed.stopped);
  CHECK(dynamic.nodes_before == typed.nodes_before);
  CHECK(dynamic.nodes_after == typed.nodes_after);
  return typed;
}

using names = std::vector<std::string>;

constexpr auto sin_to_cos = rule<"sin_to_cos">(sin(a), cos(a));
constexpr auto cos_to_tan = rule<"cos_to_tan">(cos(a), tan(a)).tagged<"late">();
constexpr auto tan_to_sin = rule<"tan_to_sin">(tan(a), sin(a)).tagged<"late">();
constexpr auto twice = rule<"twice">(exp(exp(a)), log(a));

constexpr double dear_cosine(std::string_view op, sinter::dtype /*type*/) {
  return op == "cos" ? 100 : 1;
}

} // namespace

TEST_CASE("a rule substitutes one op for another, or removes one", "[rewrite]") {
  rewrites(sin(x + sin(y)), cos(x + cos(y)), bottom_up(sin_to_cos));
  rewrites(exp(identity_of(identity_of(x))), exp(x), top_down(rule<"drop">(identity_of(a), a)));
}

TEST_CASE("walks differ in their direction, and in whether they see new nodes", "[rewrite]") {
  rewrites(exp(exp(exp(x))), exp(log(x)), bottom_up(twice));
  rewrites(exp(exp(exp(x))), log(exp(x)), top_down(twice));
  rewrites(sin(x), cos(x), bottom_up(sin_to_cos, cos_to_tan));
  rewrites(sin(sin(x)), cos(cos(x)), top_down(sin_to_cos, cos_to_tan));
  rewrites(sin(x), tan(x), sinter::fixed_point(sin_to_cos, cos_to_tan));
}

TEST_CASE("a walk ends even if a replacement holds what it replaces", "[rewrite]") {
  constexpr auto wrap = rule<"wrap">(a, -(-a));
  rewrites(exp(x), -(-exp(-(-x))), top_down(wrap));
  rewrites(exp(x), -(-exp(-(-x))), bottom_up(wrap));
  rewrites(sin(x) - cos(x), cos(x) - sin(x), top_down(sin_to_cos, rule<"back">(cos(a), sin(a))));
}

TEST_CASE("a group applies its first match, or repeats", "[rewrite]") {
  constexpr auto first = sinter::first_of(sin_to_cos, rule<"never">(sin(a), a), cos_to_tan);
  CHECK(rewrites(sin(x), cos(x), bottom_up(first)).fired() == names{"sin_to_cos"});

  constexpr auto again = sinter::repeated(cos_to_tan, sin_to_cos);
  rewrites(sin(x) * exp(exp(y)), tan(x) * log(y), bottom_up(again, twice));
  rewrites(sin(sin(x)), tan(tan(x)), top_down(again));
  rewrites(sin(x), cos(x), bottom_up(again).without<"late">());
}

TEST_CASE("a group does not forget a rule that matches anything", "[rewrite]") {
  constexpr auto any = rule<"any">(a, 1_c).when(!sinter::is_constant(a) && sinter::is_parameter(a));
  rewrites(x * sin(2_c), x * 1_c, bottom_up(sinter::first_of(twice, any)));
  rewrites(x * sin(2_c), x * 1_c, bottom_up(sinter::repeated(twice, any)));
}

TEST_CASE("a walk keeps to some ops, or to some outputs", "[rewrite]") {
  rewrites(x * sqrt(4_c) + (1_c + 2_c) * y, x * sqrt(4_c) + 3_c * y,
           bottom_up(sinter::fold_constants).on(a + b));
  rewrites(outputs(sin(x), sin(x), sin(y)), outputs(cos(x), sin(x), cos(y)),
           bottom_up(sin_to_cos).from<2, 0>());
}

TEST_CASE("a single-use rule leaves a shared operand alone", "[rewrite]") {
  constexpr auto once = top_down(twice.single_use());
  rewrites(exp(exp(x)) + y, log(x) + y, once);
  rewrites(exp(exp(x)) + exp(x), exp(exp(x)) + exp(x), once);
  rewrites(outputs(exp(exp(x)), exp(x)), outputs(exp(exp(x)), exp(x)), once);
  rewrites(exp(exp(x)) + exp(x), log(x) + exp(x), top_down(twice));
}

TEST_CASE("a rule looks through the identities that it is given", "[rewrite]") {
  constexpr auto seeing = rule<"seeing">(log(1_c + exp(a)), softplus(a)).through(identity_of(a));
  constexpr auto inner = identity_of(exp(identity_of(x))) + 1_c;
  constexpr auto veiled = log(identity_of(identity_of(inner)));
  rewrites(veiled, softplus(identity_of(x)), bottom_up(seeing));
  rewrites(log(stop_gradient(inner)), log(stop_gradient(inner)), bottom_up(seeing));
  rewrites(veiled, softplus(identity_of(x)), top_down(seeing.single_use()));
  rewrites(veiled - identity_of(inner), veiled - identity_of(inner), top_down(seeing.single_use()));
}

TEST_CASE("a sequence runs in order, and a rule in it is a walk", "[rewrite]") {
  rewrites(sin(x), tan(x), sinter::sequence(sin_to_cos, bottom_up(cos_to_tan)));
  rewrites(sin(x), cos(x), sinter::sequence(cos_to_tan, sin_to_cos));
  rewrites(exp(exp(1_c + x)), log1p(x), sinter::sequence(twice.single_use(), sinter::stable));
}

TEST_CASE("an equilibrium runs its global, final and clean-up passes until it settles",
          "[rewrite]") {
  constexpr auto base = sinter::equilibrium(cos_to_tan, sin_to_cos);
  CHECK(rewrites(sin(x), tan(x), base).stopped == stop_reason::finished);

  constexpr auto tan_to_exp = rule<"tan_to_exp">(tan(a), exp(a) * 1_c);
  rewrites(sin(sin(x)), log(x),
           sinter::equilibrium(cos_to_tan, sin_to_cos, twice)
               .finally(tan_to_exp)
               .cleaning(sinter::strict));
  // The clean-up comes between the steps, and so the second never sees a cosine.
  rewrites(sin(x), log(x),
           sinter::equilibrium(sin_to_cos, cos_to_tan).cleaning(rule<"clean">(cos(a), log(a))));
}

TEST_CASE("an equilibrium stops at limits that a growing rule cannot outrun", "[rewrite][limits]") {
  const auto cycling =
      rewrites(sin(x), tan(x),
               sinter::equilibrium(bottom_up(sin_to_cos, cos_to_tan, tan_to_sin)).limit<5>());
  CHECK(cycling.stopped == stop_reason::round_limit);
  CHECK(cycling.unsettled == names{"cos_to_tan"});

  constexpr auto grow = sinter::equilibrium(rule<"grow">(sin(a), sin(sin(a)))).limit<1000, 1>();
  constexpr auto four = [](auto v) { return sin(sin(sin(sin(v)))); };
  const auto growing = rewrites(sin(x), four(four(four(four(x)))), grow);
  CHECK(text(growing) ==
        "stopped at the limit of growth: grow\nnodes: 1 before, 16 after\n  grow\n");
}

TEST_CASE("the cheapest alternative wins, and alone is reported", "[rewrite]") {
  constexpr auto choice = sinter::cheapest(sin_to_cos, twice);
  CHECK(rewrites(sin(exp(exp(x))), sin(log(x)), choice).fired() == names{"twice"});
  rewrites(sin(x), cos(x), choice);
  rewrites(sin(x), sin(x), choice.by<dear_cosine>());
}

TEST_CASE("lowering rewrites only the ops outside the set", "[rewrite]") {
  constexpr auto target = sinter::lower_to(min(a, b), max(a, b), a + b, -a, softplus(a))
                              .with(rule<"subtract">(a - b, a + -b), rule<"unused">(a + b, a));
  rewrites(softplus(clip(x, y, z) - y), softplus(min(max(x, y), z) + -y), target);

  sinter::graph g;
  const auto message =
      message_of<sinter::rewrite_error>([&] { (void)sinter::optimize(g.convert(tan(x)), target); });
  CHECK(message.find("cannot express tan") != std::string::npos);
}

TEST_CASE("rules are included or excluded by name or tag, anywhere in an optimizer", "[rewrite]") {
  constexpr auto formula = log(1_c + x) + (exp(y) - 1_c) * 1_c;
  rewrites(formula, log1p(x) + (exp(y) - 1_c), sinter::stable.only<"log_one_plus", "exact">());
  rewrites(diff(x * y, x), 1_c * y, sinter::stable.only<"stabilizing">());
  rewrites(sin(x), cos(x), sinter::equilibrium(sin_to_cos).finally(cos_to_tan).without<"late">());
  rewrites(sin(x), tan(x), sinter::equilibrium(cos_to_tan).with(sinter::first_of(sin_to_cos)));
}

TEST_CASE("fuse takes any optimizer, and still differentiates", "[rewrite]") {
  constexpr auto slope =
      sinter::fuse([](auto v) { return diff(v * sin(v), v); }, bottom_up(sin_to_cos));
  CHECK(slope(0.0) == 1);
  // The slope comes before lowering, whose parts have none.
  constexpr auto tail = [](auto v) { return diff(erfc(v), v); };
  CHECK(sinter::fuse(tail, bottom_up(twice))(0.0) == -2 * std::numbers::inv_sqrtpi);
  sinter::graph g;
  const auto v = g.input("v");
  CHECK(sinter::compile({v}, {tail(v)}, twice)(0)[0].item<double>() ==
        -2 * std::numbers::inv_sqrtpi);
}
