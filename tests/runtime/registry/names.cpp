// A name that matches no op, rule or pass is an error that offers the nearest.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>
#include <sinter/scoped_allocation.hpp>
#include <sinter/sinter.hpp>

#include <optional>
#include <span>
#include <vector>

namespace {

using sinter::matcher;
using test::refuses;
using value = sinter::graph::value;

struct halved_op {
  static constexpr sinter::op_traits traits{.name = "halved"};
  static constexpr auto lower(auto x) { return x / (ones_like(x) + ones_like(x)); }
};

struct formula {
  sinter::graph g;
  value x = g.input("x");
  value y = tanh(exp(x) * x);
  sinter::rule_group idle =
      sinter::rule("idle", [](const value&) -> std::optional<value> { return std::nullopt; });
};

TEST_CASE_METHOD(formula, "a misspelt op is refused at once, with the nearest", "[graph]") {
  CHECK(refuses("named 'tahn'; did you mean 'tanh'?", [&] { (void)idle.on("exp", "tahn"); }));
  CHECK(refuses("did you mean 'mul'?", [] { (void)matcher("multiply"); }));
  CHECK(refuses("did you mean 'sum_to'?", [] { (void)matcher().op({"exp", "sum"}); }));
  CHECK(refuses("did you mean 'exp'?", [&] { (void)dependencies(y, {"Exp"}); }));
  CHECK(refuses("did you mean 'exp'?", [] { (void)sinter::dependencies({}, {"Exp"}); }));
  CHECK(refuses("did you mean 'parameter'?", [&] { (void)is_chain(y, {"log", "paramter"}); }));
  CHECK(refuses("did you mean 'halved'?", [] { (void)matcher("havled"); }));
}

TEST_CASE_METHOD(formula, "any other unknown op is refused where it is used", "[graph]") {
  const matcher inner = matcher("log").operands({"frobnicate"});
  const sinter::rule_group kept = idle.on("frobnicate");
  CHECK(refuses("named 'frobnicate'; the nearest is", [&] { (void)match(y, inner); }));
  CHECK(refuses("named 'frobnicate'", [&] { (void)find_all(y, inner); }));
  CHECK(refuses("named 'frobnicate'", [&] { (void)optimize(y, kept); }));
  CHECK(refuses("named 'frobnicate'", [&] { (void)optimize(y, repeated(kept)); }));
  CHECK(refuses("named 'frobnicate'", [&] { (void)optimize(y, sinter::stable.with(kept)); }));
  CHECK(refuses("named ''", [&] { (void)dependencies(y, {""}); }));

  // A routine may be made later, and need not be in the graph.
  const auto routine =
      sinter::routine("frobnicate", [](std::span<const double>, std::span<double>) {});
  CHECK(find_all(y, inner).empty());
  CHECK(find_all(log(routine(y)), inner).size() == 1);
  CHECK(optimize(y, kept).is(y));
  CHECK(dependencies(y, {"halved", "all_reduce", "call", "float32", "constant"}).empty());
  CHECK(dependencies(sinter::apply_op<halved_op>(y), {"halved"}).size() == 1);
}

TEST_CASE_METHOD(formula, "a report knows the rules that it was not told of", "[graph]") {
  sinter::report record;
  CHECK(record["softplus"].fired == 0);
  const auto same = sinter::pass("same", [](const std::vector<value>& all) { return all; });
  (void)optimize(y, sequence(sinter::strict, idle.on("log"), same.from({})), record);
  CHECK(record["idle"].fired + record["same"].tries + record["muladd"].tries == 0);
  CHECK(refuses("named 'muladdd'; did you mean 'muladd'?", [&] { (void)record["muladdd"]; }));
  CHECK(refuses("did you mean 'idle'?", [&] { (void)(sinter::report() + record)["idel"]; }));

  using namespace sinter::patterns;
  sinter::report typed;
  (void)optimize(exp(sinter::symbol<"x", double>),
                 sinter::strict.with(sinter::rule<"swap">(sin(a), cos(a))), typed);
  CHECK(typed["swap"].fired + typed["softplus"].fired == 0);
  CHECK(refuses("did you mean 'swap'?", [&] { (void)typed["sawp"]; }));
}

TEST_CASE_METHOD(formula, "so are the names of tags, captures and arguments", "[graph]") {
  CHECK(refuses("did you mean 'fma'?", [] { (void)sinter::stable.without("FMA"); }));
  CHECK(refuses("did you mean 'softplus'?", [] { (void)sinter::stable.only("soft_plus"); }));
  CHECK(
      refuses("did you mean 'root'?", [&] { (void)find_all(y, matcher().as("root"))[0]["rot"]; }));
  CHECK(
      refuses("did you mean 'x'?", [&] { (void)sinter::compile({x}, {y})(sinter::arg("X") = 1); }));
  CHECK(test::mentions(test::message_of<sinter::rewrite_error>([&] {
                         (void)optimize(y, sinter::scoped_allocation({.ops = {"tahn"}}));
                       }),
                       "did you mean 'tanh'?"));
}

} // namespace
