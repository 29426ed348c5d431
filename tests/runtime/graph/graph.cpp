#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <cstdint>
#include <string>
#include <vector>

using namespace sinter::literals;
using sinter::dtype;
using test::refuses;
using test::text;

TEST_CASE("a runtime graph is optimized, and the old values stay", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  const auto before = log(1 + exp(x)) * (3_c - 2_c);
  const auto [value, slope] =
      sinter::optimize(sinter::outputs(before, diff(before, x)), sinter::stable);
  CHECK(text(value) == "softplus(x)");
  CHECK(text(slope) == "sigmoid(x)");
  CHECK(text(sinter::optimize(before, sinter::strict)) == "log(1 + exp(x))");
}

TEST_CASE("a value outlives its graph object", "[graph]") {
  const auto make = [] {
    sinter::graph g;
    return g.parameter(std::string("rate"), dtype::float32) * 0.1;
  };
  CHECK(text(make()) == "0.1 * rate");
}

TEST_CASE("a rule that loops is named", "[graph][limits]") {
  using sinter::patterns::a;
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  const auto looping = sinter::stable.with(sinter::rule<"negate_twice">(a, -(-a)));
  const auto message =
      test::message_of<sinter::rewrite_error>([&] { (void)sinter::optimize(x, looping); });
  CHECK(message.ends_with("48 levels deep: negate_twice"));
}

TEST_CASE("misuse of a runtime graph names its cause", "[graph]") {
  sinter::graph g;
  sinter::graph other;
  const auto x = g.input("x", dtype::float64);
  const auto y = other.input("y", dtype::float64);
  CHECK(refuses("two different graphs", [&] { (void)(x + y); }));
  CHECK(refuses("pow(x, y)", [&] { (void)(x ^ 2); }));
  CHECK(refuses("take its real, imag, abs or angle", [&] { (void)floor(make_complex(x, 1)); }));
  CHECK(refuses("an input or a parameter", [&] { (void)diff(x, x + 1); }));
  CHECK(refuses("given a real number", [&] { (void)(x << 1); }));
  CHECK(refuses("already has a value named x", [&] { (void)g.parameter("x"); }));
  CHECK(refuses("already has a value named x", [&] { (x + 1).named("x"); }));
  CHECK(refuses("must not be empty", [&] { (void)g.input(""); }));
  CHECK(refuses("14 dtypes", [&] { (void)g.input("z", dtype::weak_real); }));
  sinter::graph::value moved = x;
  const sinter::graph::value kept = std::move(moved);
  CHECK(refuses("is empty", [&] { (void)(moved + kept); })); // NOLINT(*-use-after-move)
  CHECK(refuses("x is float64 in the graph, and float32",
                [&] { (void)g.convert(sinter::symbol<"x", float>); }));
  CHECK(g.inputs().size() == 1);
}

TEST_CASE("nothing recurses on a runtime graph's depth", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  auto y = x;
  for (int i = 0; i < 50'000; ++i) {
    y = y + 1;
  }
  CHECK(text(sinter::optimize(y, sinter::fast)) == "50000 + x");
  CHECK(text(sinter::optimize(diff(y, x), sinter::strict)) == "float64(1)");
  CHECK(text(y).size() > 200'000);
}

TEST_CASE("a large optimization frees its dead nodes, and keeps those that are held", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x");
  auto y = x;
  auto wanted = x;
  for (int i = 0; i < 30'000; ++i) {
    y = -(1 / (1 + exp(-y))) * -pow(x, 3) + x;
  }
  const auto& nodes = *sinter::detail::runtime::access::arena_of(x);
  const std::uint32_t before = nodes.size();
  const auto got = sinter::optimize(y.named("last"), sinter::stable);
  CHECK(nodes.size() - before < 61'000);

  std::vector<sinter::graph::value> heard;
  const auto listening =
      sinter::pipeline(sinter::stable).listen([&](const sinter::rewrite& change) {
        if (change.rule == "sigmoid") {
          heard.push_back(change.after);
        }
      });
  CHECK(sinter::optimize(y, listening).is(got));
  CHECK(heard.back().op() == "mul");

  for (int i = 0; i < 30'000; ++i) {
    wanted = sinter::apply_op<sinter::detail::muladd_op>(sigmoid(wanted), x * x * x, x);
  }
  CHECK(got.is(wanted));
  CHECK(got.name() == "last");
}

TEST_CASE("constants and compile-time expressions become values", "[graph]") {
  sinter::graph g;
  const auto y = g.parameter("y");
  const auto formula = g.convert(test::symbols::x * 0.5 + exp(test::symbols::y * 0.25));
  CHECK(formula.is(test::present(g.find("x")) * 0.5 + exp(y * 0.25)));
  CHECK(g.constant(0.1, dtype::float32).number() == 0.1F);
  CHECK((g.constant(2, dtype::int8) * 3).type() == dtype::int8);
  CHECK(!g.find("z"));

  static constexpr auto twice = [](auto v) { return 0.5_c * (v + v); };
  static constexpr auto eight = [](auto v) {
    return twice(twice(twice(twice(twice(twice(twice(twice(v))))))));
  };
  const auto shared = g.convert(eight(eight(eight(eight(eight(test::symbols::x))))));
  CHECK(sinter::dependencies({shared}).size() == 82);
}

TEST_CASE("names have scopes, and survive rewriting", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x");
  sinter::graph::value loss;
  {
    const auto outer = g.scope("net");
    const auto inner = g.scope("layer");
    loss = (2 * log(1 + x * g.parameter("w"))).named("loss");
  }
  CHECK(g.inputs()[1].name() == "net/layer/w");
  CHECK(test::present(g.find("net/layer/loss")).is(loss));
  CHECK(exp(loss).name() == "exp");

  const auto better = sinter::optimize(loss, sinter::stable);
  CHECK(better.name() == "net/layer/loss");
  CHECK(better.operands()[1].name() == "net/layer/log1p");
}

TEST_CASE("a node keeps its line through rewriting, and errors cite it", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x");
  const std::uint32_t first = __LINE__ + 1;
  const auto grown = exp(x);
  auto total = log(1 + grown);
  total *= square(x);
  const auto least = min(total, x);
  const auto at = [](std::uint32_t line) { return sinter::origin{__FILE__, line}; };
  CHECK(x.origin() == at(first - 2));
  CHECK(grown.origin() == at(first));
  CHECK(least.origin() == at(first + 3));

  const auto better = sinter::optimize(total, sinter::stable);
  CHECK(better.origin() == at(first + 2));
  CHECK(sinter::dependencies({better}, {"softplus"}).at(0).origin() == at(first + 1));

  CHECK(refuses(at(__LINE__).text() + ": not needs integers", [&] { (void)~total; }));
  const auto rough = sinter::parse(g, "1 +\n  gammainc(x, 2)");
  const auto twice = [&] { (void)sinter::optimize(diff(diff(rough, x), x), sinter::stable); };
  CHECK(refuses("formula:2:3: gammainc_slope_in_a has a missing_slope", twice));
}
