// Factors and offsets that move out of a sum or a mean, and the second pass that `stable` makes if
// that cancels or leaves the range.
#include "rules/evaluation.hpp"
#include "support/both_engines.hpp"

#include <cmath>
#include <string>
#include <vector>

namespace {

using test::doubles;
using test::mode;
using test::value;

struct total {
  double result;
  bool is_moved;
};

/// That of a text in an array x, and the parameters c and p.
total total_of(const std::string& text, mode chosen, const doubles& elements, double c, double p) {
  sinter::graph g;
  const std::vector<value> inputs{g.input("x"), g.parameter("c"), g.parameter("p")};
  sinter::report record;
  const auto f = sinter::compile(inputs, {sinter::parse(g, text)}, optimizer_of(chosen), record);
  return {f(elements, c, p)[0].item<double>(), record["move_out_of_total"].fired != 0};
}

TEST_CASE("what is the same in all terms moves out of a total", "[rules]") {
  const doubles elements{1, -2, 3, 0.5};
  for (const char* text : {"sum(c - x * x / p)", "sum(x * x / p - c)", "mean(c + abs(x) / p)",
                           "sum(-(3 * (c + exp(x) / p)))", "2 * sum(x * x / p * c)"}) {
    const double written = total_of(text, mode::strict, elements, 9, 0.7).result;
    for (const mode chosen : {mode::stable, mode::fast}) {
      const total moved = total_of(text, chosen, elements, 9, 0.7);
      INFO(text << " under " << name_of(chosen));
      CHECK(moved.is_moved);
      CHECK(test::steps_between(moved.result, written) <= 4);
    }
  }
}

TEST_CASE("stable moves nothing that saves little, or whose error could grow", "[rules]") {
  for (const char* text : {"sum(p * (x * x))", "sum(x / p)", "sum(x * x / p) - c",
                           "exp(sum(x * x / p))", "floor(sum(x * x / p))"}) {
    INFO(text);
    CHECK(!total_of(text, mode::stable, {1, 2}, 1, 1).is_moved);
  }
  CHECK(!total_of("sum(x - c)", mode::fast, {1, 2}, 1, 1).is_moved);
}

TEST_CASE("a moved total that cancels or leaves the range is added up as written", "[rules]") {
  const std::string text = "sum(c - abs(x) / p)";
  const auto check = [&](const doubles& elements, double c, double p) {
    const double got = total_of(text, mode::stable, elements, c, p).result;
    const double written = total_of(text, mode::strict, elements, c, p).result;
    INFO(got << " for " << written);
    CHECK(test::same(got, written));
  };
  check(doubles(1000, 0.4), 0.1, 4);
  check({1e308, 1e308, 1e308}, 1, 0x1p100);
  check({}, test::inf, 0);
  check({0, 1}, 1, 0);
  check({1, 2}, 1, test::inf);
  check({1, test::inf}, test::inf, 1);
  check({0, 0}, -0.0, 3);
  check({5e-324, 0}, 0, 5e-324);
}

TEST_CASE("a moved total has the same bits in both engines", "[rules]") {
  const auto formula = [](auto x) { return sum(1 - x * x / 49); };
  CHECK(test::in_both_engines(formula, doubles(300, 7)) == doubles{0});
  CHECK(test::in_both_engines(formula, doubles(300, 14)) == doubles{-900});
}

} // namespace
