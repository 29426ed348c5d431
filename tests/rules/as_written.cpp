// Formulas that are right as written, and that a rule which ignores their other steps would spoil.
#include "support/both_engines.hpp"

#include <cmath>
#include <cstddef>
#include <numbers>

namespace {

using test::are_within;
using test::doubles;
using test::in_both_engines;

TEST_CASE("a sum whose first terms cancel exactly keeps its small last term", "[rules]") {
  CHECK(in_both_engines([](auto p, auto x) { return log(1 - p + p * exp(x)); }, doubles{1, 0},
                        doubles{-40, 40}) == doubles{-40, 0});
  CHECK(in_both_engines([](auto p, auto x) { return p * exp(x) / (1 - p + p * exp(x)); },
                        doubles{1, 0}, doubles{-35, -35}) == doubles{1, 0});
  CHECK(in_both_engines([](auto x, auto y) { return sqrt(y * y + (x - 1)); }, doubles{1},
                        doubles{1e-9}) == doubles{1e-9});
}

TEST_CASE("an operand that is inside a domain as written stays there", "[rules]") {
  const doubles ties = test::uniform<double>(200, -3, 3);
  CHECK(in_both_engines([](auto a, auto b) { return sqrt(a * a - 2 * a * b + b * b); }, ties,
                        ties) == doubles(ties.size(), 0));
  CHECK(in_both_engines([](auto v) { return acos((1 - 5 * v * v) / (v * v - 1)); },
                        doubles{1e-16}) == doubles{std::numbers::pi});
}

TEST_CASE("a folded constant has the bits that the kernel gives", "[rules]") {
  using namespace sinter::literals;
  CHECK(in_both_engines([](auto x) { return sqrt(cos(x) - cos(0.5_c)); }, doubles{0.5}) ==
        doubles{0});
  CHECK(in_both_engines([](auto x, auto k) { return diff(sqrt(k * (cos(x) - cos(0.5_c))), k); },
                        doubles{0.5}, doubles{2}) == doubles{0});
  for (const double at : test::uniform<double>(40, 0, 3)) {
    const auto formula = [at](auto x) {
      return sqrt(cos(x) - cos(x.owner().constant(at, x.type())));
    };
    CHECK(test::in_a_graph(formula, doubles{at}) == doubles{0});
    const auto pole = [at](auto x) { return 1 / (log(x) - log(x.owner().constant(at, x.type()))); };
    CHECK(test::in_a_graph(pole, doubles{at}) == doubles{test::inf});
  }
}

TEST_CASE("the deviation of a constant row is NaN only where it is as written", "[rules]") {
  const auto deviation = [](auto x) { return sqrt(mean(x * x, 1) - pow(mean(x, 1), 2)); };
  const doubles levels = test::uniform<double>(300, -10, 10);
  sinter::array<double, 2> rows({levels.size(), 7});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows.data()[i] = levels[i / 7];
  }
  const auto written = sinter::fuse(deviation, sinter::strict)(rows);
  const doubles got = in_both_engines(deviation, rows);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    CHECK((!std::isnan(got[i]) || std::isnan(written.data()[i])));
  }
}

TEST_CASE("a zero keeps its sign, and hides an overflow", "[rules]") {
  CHECK(in_both_engines([](auto w, auto a, auto b) { return w * exp(a) / exp(b); }, doubles{0},
                        doubles{400}, doubles{-400}) == doubles{0});
  CHECK(in_both_engines([](auto x) { return exp(-1 / (1 - exp(x))); }, doubles{0, -0.0}) ==
        doubles{0, 0});
}

constexpr auto loss = sinter::fuse([](auto x) { return 1 - exp(x); });

TEST_CASE("a function that is nested in a formula keeps the promise too", "[rules]") {
  CHECK(in_both_engines([](auto x) { return exp(-1 / loss(x)); }, doubles{0}) == doubles{0});
}

TEST_CASE("a rewritten formula keeps the derivatives that it had", "[rules]") {
  const auto in_weight = [](auto w, auto a, auto b) {
    return diff(log(w * exp(a) + (1 - w) * exp(b)), w);
  };
  CHECK(are_within(4, in_both_engines(in_weight, doubles{0}, doubles{-40}, doubles{-41}),
                   {1.718281828459045}));
  const auto curvature = [](auto y, auto x, auto n) { return diff(diff(y / pow(x, n), x), x); };
  CHECK(are_within(8, in_both_engines(curvature, doubles{1}, doubles{100}, doubles{60}),
                   {3.66e-121}));
}

} // namespace
