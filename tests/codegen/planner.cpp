// The loop program: its regions and slots, and that the interpreter follows them.
#include "support/arrays.hpp"
#include "support/both_engines.hpp"

#include <sinter/runtime/interpret/loop_tape.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace {

namespace runtime = sinter::detail::runtime;

/// The ops of a block, with each region in braces.
std::string outline_of(const runtime::exec::loop_tape& loop,
                       sinter::detail::statement_block block) {
  std::string text;
  for (std::size_t i = block.first; i < block.first + block.size; ++i) {
    const sinter::detail::statement& each = loop.program.statements[i];
    if (each.is_region()) {
      text += (each.wanted ? "if{ " : "else{ ") + outline_of(loop, each.nested) + "} ";
    } else if (const auto& node = *loop.steps[each.step].node; node.arity != 0) {
      text += std::string(node.op->name) + ' ';
    }
  }
  return text;
}

runtime::exec::loop_tape loop_for(const std::string& formula) {
  static sinter::graph g;
  const std::vector y{sinter::parse(g, formula)};
  runtime::arena& nodes = *runtime::access::arena_of(y[0]);
  return {nodes, runtime::access::nodes_in(nodes, g.inputs()), runtime::access::nodes_in(nodes, y)};
}

std::string body_of(const std::string& formula) {
  const auto loop = loop_for(formula);
  return outline_of(loop, loop.program.sections[1].code);
}

} // namespace

TEST_CASE("an expensive branch is a region before its choice, and regions nest", "[kernel]") {
  CHECK(body_of("where(x < 0, -x, abs(x))") == "less neg abs where ");
  CHECK(body_of("where(x < 0, exp(x), -x)") == "less neg if{ exp } where ");
  CHECK(body_of("where(x < 0, -x, sin(where(y < 0, exp(y), y)))") ==
        "less neg else{ less if{ exp } where sin } where ");
  CHECK(body_of("where(x < 0, sin(exp(x)), exp(x))") == "less exp if{ sin } where ");
}

TEST_CASE("rare choices by one condition share the work of their branches", "[kernel]") {
  CHECK(body_of("c = x < 0; e = exp(x); atan2(where_rarely(c, e, x), where_rarely(c, -e, y))") ==
        "less if{ exp } where_rarely if{ neg } where_rarely atan2 ");
}

TEST_CASE("a slot is reused after its last use", "[kernel]") {
  const auto loop = loop_for("sin(cos(exp(x) - y) / z) - w");
  CHECK(loop.program.sections[1].slots[sinter::detail::bank_of(sinter::dtype::float64)] == 2);
}

TEST_CASE("the interpreter gives each block of a piecewise function its own branch", "[kernel]") {
  // More pieces than regions can nest.
  constexpr int pieces = 100;
  sinter::graph g;
  const auto x = g.input("x");
  sinter::graph::value y = x;
  for (int i = pieces; i-- > 0;) {
    y = floor(exp(log(where(x < i + 1, exp(x - x) * i + 0.5, y + 0.5))));
  }
  test::doubles xs;
  for (int i = 0; i < 300 * pieces + 7; ++i) {
    xs.push_back(i / 300); // NOLINT(*-integer-division): the piece's number
  }
  CHECK(test::doubles_in(sinter::compile({x}, {y}, sinter::strict)(xs)[0]) == xs);
}

TEST_CASE("a value that is only passed on can be used twice", "[kernel]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto passed = after(x * x, g.input("y"));
  const auto f =
      sinter::compile(g.inputs(), {(passed - 1) / 2, floor(passed), g.inputs()[1]}, sinter::strict);
  const auto results = f(test::doubles{3, 5}, 0);
  CHECK(test::doubles_in(results[0]) == test::doubles{4, 12});
  CHECK(test::doubles_in(results[1]) == test::doubles{9, 25});
}
