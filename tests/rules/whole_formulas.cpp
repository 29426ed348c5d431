// The promise of `stable` on whole formulas, against MPFR: values and derivatives, in float and in
// double. SINTER_TEST_EFFORT multiplies the points and the random formulas.
#include "rules/judge.hpp"
#include "rules/random_formulas.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace {

using sinter::dtype;
using test::mode;
using test::value;

constexpr std::array simple_numbers{0.0L, 0.0L, 0.0L, 1.0L, 1.0L,  -1.0L,
                                    2.0L, 0.5L, 3.0L, 4.0L, -2.0L, 0.25L};

std::size_t position_of(const value& input) {
  return sinter::detail::runtime::access::node_of(input)->payload;
}

/// Each input is a simple number, that of an earlier input, or else keeps its random value.
void simplify(test::point& at, const std::vector<value>& inputs, unsigned percent_kept,
              std::mt19937& engine) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (engine() % 100 >= percent_kept) {
      at[position_of(inputs[i])] = i != 0 && engine() % 4 == 0
                                       ? at[position_of(inputs[engine() % i])]
                                       : simple_numbers.at(engine() % simple_numbers.size());
    }
  }
}

struct findings {
  std::size_t points = 0;
  std::vector<std::string> breaches;

  /// The subject is the formula, or a derivative of it.
  void judge(const value& subject, const value& formula, std::size_t count,
             const std::string& title, std::mt19937& engine) {
    std::vector<test::point> all = test::points_for(formula, count, engine);
    for (std::size_t i = 0; i < count; ++i) {
      simplify(all[i], sinter::inputs_of({formula}), i % 3 == 0 ? 100 : 45, engine);
    }
    if (!subject.is(formula)) {
      // There is no derivative at a pole or outside the domain. And that of `strict` is no measure
      // where a step of it underflows, overflows or nearly does.
      const test::exact_formula exact(formula);
      const test::exact_formula slope(optimize(subject, optimizer_of(mode::strict)));
      std::erase_if(all, [&](const test::point& at) {
        return !exact.is_defined(at) || !exact.stays_in_range(at, 16) ||
               !slope.stays_in_range(at, 16);
      });
    }
    points += all.size();
    add(title, test::judge(subject, mode::stable).first_breach(all));
  }

  /// The value, the derivative in each input, and one second derivative. The graph may have
  /// parameters for some names of the text.
  void judge_text(const std::string& text, dtype type, std::size_t count, std::mt19937& engine,
                  sinter::graph g = {}) {
    const value formula = sinter::parse(g, text, {.new_inputs = type});
    const std::vector<value> inputs = sinter::inputs_of({formula});
    judge(formula, formula, 2 * count, text, engine);
    for (const value& x : inputs) {
      judge(diff(formula, x), formula, count, "in " + x.name() + " of " + text, engine);
    }
    if (!inputs.empty()) {
      const value& x = inputs[engine() % inputs.size()];
      const value& y = inputs[engine() % inputs.size()];
      judge(diff(diff(formula, x), y), formula, count,
            "in " + x.name() + " and " + y.name() + " of " + text, engine);
    }
  }

  void add(const std::string& title, const std::string& breach) {
    if (!breach.empty()) {
      breaches.push_back(title + " | " + breach);
    }
  }

  /// Catch2 would break the lines.
  [[nodiscard]] std::size_t printed() const {
    for (const std::string& each : breaches) {
      std::cout << each << '\n';
    }
    std::cout << breaches.size() << " breaches at " << points << " points\n";
    return breaches.size();
  }
};

std::vector<std::string> textbook_formulas() {
  std::vector<std::string> all;
  for (const auto& row : test::rows_of("textbook.tsv")) {
    all.push_back(row[1]);
  }
  return {all.begin() + 1, all.end()};
}

std::size_t scaled(std::size_t count) { return count * static_cast<std::size_t>(test::effort()); }

TEST_CASE("stable keeps its promise on textbook formulas", "[promise]") {
  const std::vector<std::string> formulas = textbook_formulas();
  REQUIRE(formulas.size() >= 200);
  findings found;
  for (const std::string& text : formulas) {
    std::seed_seq seed(text.begin(), text.end());
    std::mt19937 engine(seed);
    for (const dtype type : {dtype::float64, dtype::float32}) {
      found.judge_text(text, type, scaled(30), engine);
    }
  }
  CHECK(found.printed() == 0);
}

TEST_CASE("stable keeps its promise on random formulas", "[promise]") {
  findings found;
  for (unsigned i = 0; i < scaled(600); ++i) {
    std::mt19937 engine(i);
    test::random_formulas::writer formulas(test::random_formulas::reals, engine);
    found.judge_text(formulas.text('R', 2 + static_cast<int>(i / 2 % 3)),
                     i % 2 == 0 ? dtype::float64 : dtype::float32, 24, engine);
  }
  CHECK(found.printed() == 0);
}

/// A graph in which all the names of a text but one are parameters.
sinter::graph with_parameters(const std::string& text, dtype type, std::mt19937& engine) {
  sinter::graph names;
  (void)sinter::parse(names, text);
  const std::vector<value> inputs = names.inputs();
  const std::size_t array = inputs.empty() ? 0 : engine() % inputs.size();
  sinter::graph g;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (i != array) {
      (void)g.parameter(inputs[i].name(), type);
    }
  }
  return g;
}

TEST_CASE("stable keeps its promise where inputs are parameters", "[promise]") {
  findings found;
  for (const std::string& text : textbook_formulas()) {
    std::seed_seq seed(text.rbegin(), text.rend());
    std::mt19937 engine(seed);
    for (const dtype type : {dtype::float64, dtype::float32}) {
      found.judge_text(text, type, scaled(20), engine, with_parameters(text, type, engine));
    }
  }
  CHECK(found.printed() == 0);
}

/// Empty unless a derivative is finite, and neither a one-sided difference quotient nor between
/// them.
std::string wrong_slope(const value& formula, const value& x, mode chosen,
                        const std::vector<test::point>& points) {
  const test::exact_formula exact(optimize(formula, optimizer_of(mode::strict)));
  const test::runnable slope(diff(formula, x), chosen);
  for (const test::point& at : points) {
    const long double got = slope(at).real();
    const auto [left, right] = exact.slopes_at(at, x);
    const long double margin = 1e-6L * (1 + std::abs(got));
    const bool is_between =
        got >= std::fmin(left, right) - margin && got <= std::fmax(left, right) + margin;
    if (std::isfinite(got) && !is_between && !std::isnan(std::fmin(left, right))) {
      return name_of(chosen) + " gives " + test::text_of(got) + " at " +
             test::text_of(at, formula) + ", not " + test::text_of(left) + " or " +
             test::text_of(right);
    }
  }
  return "";
}

TEST_CASE("a derivative at simple numbers is right or not finite", "[promise]") {
  findings found;
  for (const std::string& text : textbook_formulas()) {
    std::seed_seq seed(text.begin(), text.end());
    std::mt19937 engine(seed);
    sinter::graph g;
    const value formula = sinter::parse(g, text);
    std::vector<test::point> points(scaled(8), test::point(g.inputs().size()));
    std::ranges::for_each(points, [&](test::point& at) { simplify(at, g.inputs(), 0, engine); });
    for (const value& x : g.inputs()) {
      for (const mode chosen : {mode::strict, mode::stable}) {
        found.points += points.size();
        found.add("in " + x.name() + " of " + text, wrong_slope(formula, x, chosen, points));
      }
    }
  }
  CHECK(found.printed() == 0);
}

} // namespace
