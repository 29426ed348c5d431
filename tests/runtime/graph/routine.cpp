// Routines, effects, and fused functions in a runtime graph.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

using namespace sinter::literals;
using sinter::optimize;
using test::refuses;

namespace {

using value = sinter::graph::value;
using doubles = std::span<const double>;

constexpr auto logistic = sinter::fuse([](auto v, auto w) {
  const auto loss = log(1 + exp(v * w));
  return sinter::outputs(loss, diff(loss, w));
});

} // namespace

TEST_CASE("a routine has several outputs, and equal calls merge", "[graph]") {
  sinter::graph g;
  const value x = g.input("x", sinter::dtype::float32);
  const auto split =
      sinter::routine("split", [](doubles, int, std::span<double>, std::span<int>) {});
  const auto [part, count] = split(x, 3);
  CHECK((part.type() == sinter::dtype::float64 && count.type() == sinter::dtype::int32));
  CHECK((count.op() == "split" && count.output_index() == 1 && count.outputs()[0].is(part)));
  CHECK(count.operands()[0].is(sinter::cast<double>(x)));
  CHECK(count.operands()[1].number() == 3);
  CHECK(split(x, 3).get<1>().is(count));
  CHECK(optimize(split(x * 1, 3).get<0>(), sinter::stable).is(part));

  CHECK(refuses("operand 2 of split is int32, and was given weak_real",
                [&] { (void)split(x, 0.5); }));
  CHECK(refuses("is a number, and was given an array", [&] { (void)split(x, x > 0); }));
  const value first = part;
  CHECK(
      refuses("split has no derivative", [&] { (void)optimize(diff(first, x), sinter::stable); }));
}

TEST_CASE("an effect never merges, and no rule drops it", "[graph]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto noise = sinter::effect("noise", [](doubles, std::span<double>) {});
  const auto count = [](const value& root) {
    return sinter::dependencies({root}, {"noise"}).size();
  };
  CHECK(count(optimize(noise(x * 1) - noise(x), sinter::fast)) == 2);
  CHECK(count(optimize(0 * noise(g.convert(1.0)) + where(true, x, noise(x)), sinter::fast)) == 2);
  const value once = noise(x * 1);
  CHECK(count(optimize(once * once + once, sinter::fast)) == 1);
  CHECK(count(optimize(once - once, sinter::fast)) == 1);

  int calls = 0;
  const auto tick = sinter::effect("tick", [&](doubles, std::span<double>) { ++calls; });
  CHECK(sinter::compile({x}, {zeros_like(tick(x)) + second(tick(x), x)})(4)[0].item<double>() == 4);
  CHECK(calls == 2);
  constexpr auto first = sinter::fuse([](auto kept, auto /*unused*/) { return kept; });
  CHECK(count(optimize(first(x, noise(x)), sinter::stable)) == 1);
}

TEST_CASE("a slope passes through after, and not to what it waits for", "[graph]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto note = sinter::effect("note", [](doubles) {});
  CHECK(optimize(diff(after(sin(x), note(x), exp(x)), x), sinter::stable).is(cos(x)));
}

TEST_CASE("a fused function on values is one node, until an optimizer flattens it", "[graph]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto [loss, slope] = logistic(x, x + 1);
  CHECK(sinter::dependencies({loss}).size() == 4);
  CHECK(loss.outputs()[1].is(slope));
  CHECK(logistic(x, x + 1).get<0>().is(loss));
  CHECK(optimize(slope, sinter::stable).is(x * sigmoid(x * (x + 1))));

  constexpr auto v = sinter::symbol<"x", double>;
  CHECK(optimize(g.convert(logistic(v, v + 1).get<1>()), sinter::stable)
            .is(x * sigmoid(x * (x + 1))));
}

TEST_CASE("a fused function is a routine that runs its own loop, and has slopes", "[graph]") {
  sinter::graph g;
  const value x = g.input("x");
  const value w = g.parameter("w");
  const auto [loss, slope] = sinter::routine<doubles, double>("logistic", logistic)(x * 1, 2 * w);
  CHECK(optimize(loss, sinter::fast).op() == "logistic");

  const std::vector<double> xs = test::assorted<double>(700);
  const auto got = sinter::compile({x, w}, {loss, slope})(xs, 0.25);
  const auto [losses, slopes] = logistic(xs, 0.5);
  CHECK(test::first_difference(got[0].as<double>(), losses) == -1);
  CHECK(test::first_difference(got[1].as<double>(), slopes) == -1);
  const auto curvature = sinter::compile({x, w}, {diff(loss, w), diff(slope, w)})(3, 0);
  CHECK((curvature[0].item<double>() == 3 && curvature[1].item<double>() == 4.5));
}
