// Ops of more than three operands or of several results, as a runtime graph shows and keeps them.
#include "ops/calls.hpp"

#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/numbers.hpp"

#include <sinter/files.hpp>
#include <sinter/runtime.hpp>

#include <string>
#include <vector>

using namespace test::calls;

namespace {

struct with_calls {
  sinter::graph g;
  sinter::graph::value x = g.input("x");
  sinter::graph::value y = g.input("y");
  sinter::graph::value root = three(x, y).get<0>();
  sinter::graph::value product = three(x, y).get<1>();
  sinter::graph::value total = dot(root, product, x, 2, y);
};

constexpr bool ends_in_a_constant(sinter::subexpression call) {
  return call.op() == "dot" && call.arity() == 5 && call.operand(4).is_constant();
}

} // namespace

TEST_CASE_METHOD(with_calls, "a call is one op, with its own operands and outputs", "[graph]") {
  CHECK(total.op() == "dot");
  REQUIRE(total.operands().size() == 5);
  CHECK(total.operands()[1].is(product));
  CHECK(total.operands()[3].number() == 2);
  CHECK(product.op() == "three");
  CHECK(product.output_index() == 1);
  REQUIRE(product.outputs().size() == 3);
  CHECK(product.outputs()[0].is(root));
  CHECK(sinter::dependencies({total}).size() == 6);
  CHECK(sinter::consumers(y, {total}).size() == 3);
  CHECK(sinter::match(product, sinter::matcher("three").output(1).operands({x, y})).has_value());
  CHECK(sinter::replace({total}, {{y, x}})[0].is(
      dot(three(x, x).get<0>(), three(x, x).get<1>(), x, 2, x)));
}

TEST_CASE_METHOD(with_calls, "text and drawings show a call without its list", "[graph]") {
  CHECK(to_text(total) == "t0 = three(x, y)\ndot(t0[0], t0[1], x, float64(2), y)");
  CHECK(test::mentions(sinter::to_dot({total}), "label=\"[1]\""));
  CHECK_FALSE(test::mentions(sinter::to_dot({total}), "arguments"));

  const auto single = dot(x, y, x, 2, y);
  CHECK(sinter::parse(g, to_text(single)).is(single));
  CHECK(test::refuses("has several results", [&] { (void)sinter::parse(g, "three(x, y)"); }));
  CHECK(test::refuses("the op three cannot be written as C++",
                      [&] { (void)sinter::to_cpp({x, y}, {total}); }));
}

TEST_CASE_METHOD(with_calls, "a guard sees the operands of a call, which folds", "[graph]") {
  using sinter::patterns::a;
  constexpr auto rule = sinter::rule<"drop">(-a, a).when(sinter::satisfies<ends_in_a_constant>(a));
  CHECK(sinter::optimize(-dot(x, x, x, x, 1), rule).op() == "dot");
  CHECK(sinter::optimize(-total, rule).op() == "neg");
  CHECK(sinter::optimize(dot(g.convert(1.0), 2, 3, 4, 5), sinter::stable).number() == 19);
}

TEST_CASE_METHOD(with_calls, "a graph with calls is saved and loaded", "[graph]") {
  const test::folder place;
  const auto kept = sinter::optimize(
      sinter::fuse([](auto u) { return dot(u, u, u, u, 1); }, sinter::strict)(x), sinter::stable);
  CHECK(to_text(kept) == "strict.dot(x, x, x, x, float64(1))");
  sinter::save(place / "calls", {total, kept});
  const auto loaded = sinter::load(place / "calls", dot_op{}, three_op{});
  CHECK(sinter::to_text(loaded.outputs) == sinter::to_text({total, kept}));
  const std::vector<double> four{4};
  CHECK(sinter::compile(loaded.inputs, loaded.outputs)(four, four)[0].item<double>() == 44);
  CHECK(test::tells(test::file_error_of([&] { (void)sinter::load(place / "calls", dot_op{}); }),
                    "it uses the op three"));
}

TEST_CASE_METHOD(with_calls, "a call refuses operands that its op does not take", "[graph]") {
  const auto z = g.input("z", sinter::dtype::complex128);
  CHECK(test::refuses("dot needs a real number", [&] { (void)dot(x, x, x, x, z); }));
  const auto half = g.input("half", sinter::dtype::float16);
  CHECK(dot(half, 1, 2, 3, 4).type() == sinter::dtype::float16);
}
