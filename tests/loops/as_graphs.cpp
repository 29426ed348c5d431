// Loops are graphs like any other: rules rewrite their steps, the planner hoists and merges, and
// they print, parse, save and load.
#include "loops/support.hpp"
#include "runtime/files/saved_graph.hpp"
#include "support/paths.hpp"

#include <sinter/codegen/loop_nest.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace {

using value = sinter::graph::value;

/// How often an op is computed inside a loop, or outside all.
std::ptrdiff_t uses_of(std::string_view op, bool is_inside, const std::vector<value>& outputs) {
  using namespace sinter::detail;
  const runtime::node_list roots =
      runtime::access::nodes_in(*runtime::access::arena_of(outputs), outputs);
  const tape<> graph(roots);
  const loop_nest nest(graph.steps.data(), static_cast<step_index>(graph.steps.size()),
                       graph.roots);
  return std::ranges::count_if(nest.steps, [&](const step& each) {
    return runtime::op_name(each.node) == op && (each.scope != no_step) == is_inside;
  });
}

} // namespace

TEST_CASE("rules rewrite a step, invariants leave it, and derivatives share its loop", "[loops]") {
  sinter::graph g;
  const value x = g.input("x");
  const value p = g.parameter("p");
  const auto [y, unused] =
      sinter::iterate(1000, sinter::outputs(x, x), [=](auto /*i*/, auto s, auto t) {
        return sinter::outputs(log(1 + s * sin(x * p)), tanh(t));
      });
  const std::vector all = optimize(std::vector{y, diff(y, x), diff(y, p)}, sinter::stable);
  CHECK(uses_of("loop", false, all) == 1);
  CHECK(uses_of("log1p", true, all) == 1);
  CHECK(uses_of("sin", true, all) + uses_of("cos", true, all) + uses_of("tanh", true, all) == 0);
  CHECK(uses_of("sin", false, all) == 1);
  CHECK(uses_of("tanh", true, {unused}) == 1);
}

TEST_CASE("loops, roots and scans read back from text and from files", "[loops]") {
  sinter::graph g;
  const value x = g.input("x");
  const value k = g.input("k", sinter::dtype::int32);
  const value n = g.parameter("n");
  const value walk =
      sinter::iterate(n, x, [=](auto i, auto s) { return s + x * random_normal(1, k, i); });
  const value halved =
      sinter::iterate_while(n, x, [](auto s) { return s > 1; }, [](auto s) { return s / 2; });
  const value found = sinter::root([=](auto s) { return s * exp(s) - x; }, 0, 9);
  const value cost = sum(cumprod(found + halved) * walk);
  const std::vector written{cost, grad(cost, x), diff(found, x)};
  const auto run = [](const std::vector<value>& inputs, const std::vector<value>& outputs) {
    return sinter::compile(inputs, outputs, sinter::strict)(std::vector{0.5, 3.0},
                                                            std::vector{4, 5}, 3);
  };
  for (const std::vector<value>& all : {written, optimize(written, sinter::stable)}) {
    for (const value& each : all) {
      CHECK(sinter::parse(g, sinter::to_text(each)).is(each));
    }
    CHECK(test::mentions(sinter::to_dot(all), "loop_state"));
    CHECK(test::mentions(sinter::to_cpp(g.inputs(), all), "loop_result"));
    const sinter::loaded_graph loaded = test::round_trip(all);
    test::check_same_bits(run(loaded.inputs, loaded.outputs), run(g.inputs(), all));
  }
  CHECK(sinter::parse(g, "cumsum(x) + cumprod(x, axis=0)").is(cumsum(x) + cumprod(x, 0)));
  CHECK(sinter::parse(g, "np.cumsum(x)").is(cumsum(reshape(x, {-1}))));
  CHECK(sinter::parse(g, "random_normal(1, k) + random_uniform(1, k, 2, 3)")
            .is(random_normal(1, k) + random_uniform(1, k, 2, 3)));
}

// It holds these, each with its derivative in x, first as written and then under `stable`: x^3 by
// iterate; x halved while it is above 1; the root of s^2 - x; sum(cumprod(x)); x^2 times
// random_uniform(0, 0, 0); and the first of eight states that are all multiplied by their mean.
TEST_CASE("saved loops keep their meaning", "[loops]") {
  const auto [g, inputs, outputs] = sinter::load(test::data_folder() + "/version1_loops.sinter");
  constexpr double drawn = (0xe169c58d6627e + 0.5) * 0x1p-52;
  const std::vector<double> wanted[] = {
      {1, 64},     {3, 48}, {1, 1}, {1, 0.25},           {1, 2},
      {0.5, 0.25}, {5},     {5, 1}, {drawn, 16 * drawn}, {2 * drawn, 8 * drawn},
      {1, 256},    {4, 256}};
  const test::results got = sinter::compile(inputs, outputs)(std::vector{1.0, 4.0});
  REQUIRE(got.size() == 2 * std::size(wanted));
  CHECK(test::mentions(sinter::to_text(outputs), "rewound("));
  for (std::size_t k = 0; k < got.size(); ++k) {
    CAPTURE(k);
    CHECK(test::holds(got[k], got[k].shape(), wanted[k % std::size(wanted)], 1e-15));
  }
}

TEST_CASE("a text whose parts of a loop do not fit is refused", "[loops]") {
  const auto runs = [&](const std::string& text) {
    sinter::graph g;
    const value x = g.input("x", sinter::dtype::float64);
    (void)g.parameter("n");
    const value made = sinter::parse(
        g,
        "s = loop_state(1, float64(0)); t = loop_state(101, float64(0)); c = carry(s, x, s + 1); " +
            text);
    return sinter::compile(g.inputs(), {made, diff(made, x)})(std::vector{1.0}, 2);
  };
  CHECK(test::holds(runs("loop_result(loop(step_count(n), true, c), s)")[0], {1}, {3}));
  for (const char* text : {"s",
                           "c",
                           "c + 1",
                           "loop(2, true, c)",
                           "loop_result(c, s)",
                           "loop_result(loop(2, true, x), s)",
                           "loop_result(loop(2, true, c), x)",
                           "loop_result(loop(2, true, c), t)",
                           "loop_result(loop(n, true, c), s)",
                           "loop_result(loop(1e30, true, c), s)",
                           "loop_result(loop(2, x > 0, c), s)",
                           "loop_result(loop(2, true, carry(s, s, s)), s)",
                           "loop_result(loop(2, true, carry(s, x, t)), s)",
                           "loop_result(loop(2, true, carry(x, x, x)), s)",
                           "loop_state(x, 0)",
                           "loop_state(99, 0)",
                           "scan_result_to(scan_to(x, 0, c), x, t)",
                           "scan_result_to(scan_to(x, 0, carry(s, 0, t)), x, s)",
                           "scan_result_to(x, x, s)",
                           "scan_to(x, 0, c)",
                           "scan_link_to(x, x, x)",
                           "scan_adjoint(x, x)",
                           "loop_result(loop(2, true, rewound(s, x, s + 1)), s)",
                           "held(x)",
                           "linked(x, x, x)",
                           "loop_result(loop(2, true, c), s) + scan_adjoint(x, x)"}) {
    INFO(text);
    CHECK(!test::message_of<sinter::argument_error>([&] { runs(text); }).empty());
  }
}
