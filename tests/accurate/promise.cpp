// The promise of `accurate` on textbook and random formulas, at hard inputs, against the tests' own
// evaluation in MPFR.
#include "rules/herbie.hpp"
#include "rules/judge.hpp"
#include "rules/random_formulas.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <sinter/accurate.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

using sinter::dtype;
using test::value;

/// Within 1e-12 or 2 ULP of a float, and a subnormal number within 8 of its own ULP.
bool is_within_promise(long double got, long double exact, dtype type) {
  const long double nearest = test::rounded(exact, type).real();
  if (!std::isfinite(got) || !std::isfinite(nearest)) {
    return test::same(got, nearest);
  }
  const long double allowed = type == dtype::float32
                                  ? 2 * test::spacing(exact, type)
                                  : std::max(1e-12L * std::abs(exact), 8 * test::spacing(0, type));
  return std::abs(got - exact) <= allowed;
}

struct tally {
  std::size_t points = 0;
  std::size_t recomputed = 0;
  /// Those that reached the limit, though the reference has a value.
  std::size_t unresolved = 0;
  std::size_t breaches = 0;

  void judge(const std::string& text, const value& subject, const test::runnable& run,
             const test::point& at, long double exact) {
    const sinter::accuracy_report report;
    const long double got = run(at).real();
    ++points;
    recomputed += report.recomputed == 0 ? 0U : 1U;
    if (is_within_promise(got, exact, subject.type())) {
      return;
    }
    const bool is_limit = report.unresolved != 0 && std::isnan(got);
    ++(is_limit ? unresolved : breaches);
    if (!is_limit || test::effort() > 1) {
      std::cout << text << " at " << test::text_of(at, subject) << " is " << test::text_of(got)
                << ", not " << test::text_of(exact) << (is_limit ? " (limit)\n" : "\n");
    }
  }

  void judge_value(const std::string& text, dtype type, std::size_t count, std::mt19937& engine) {
    sinter::graph g;
    const value formula = sinter::parse(g, text, {.new_inputs = type});
    if (formula.type() != type) {
      return;
    }
    const test::exact_formula exact(formula);
    const test::runnable run(formula, sinter::accurate);
    for (const test::point& at : test::points_for(formula, count, engine)) {
      // The sign of a NaN means nothing, so the reference makes NaN of it.
      const std::optional<test::number> wanted = exact(at);
      const std::optional<test::number> confirmed = exact(at, {}, -1);
      if (wanted && confirmed &&
          is_within_promise(confirmed->real(), wanted->real(), dtype::float64) &&
          (!std::isnan(wanted->real()) || text.find("copysign") == std::string::npos)) {
        judge(text, formula, run, at, wanted->real());
      }
    }
  }

  /// Against difference quotients, where those to the left and to the right agree.
  void judge_slope(const std::string& text, std::size_t count, std::mt19937& engine) {
    sinter::graph g;
    const value formula = sinter::parse(g, text);
    if (g.inputs().empty() || formula.type() != dtype::float64) {
      return;
    }
    const value x = g.inputs()[engine() % g.inputs().size()];
    const test::exact_formula exact(formula);
    const test::runnable run(diff(formula, x), sinter::accurate);
    std::uniform_real_distribution<double> exponent(-8, 1.5);
    for (std::size_t i = 0; i < count; ++i) {
      test::point at;
      while (at.size() < g.inputs().size()) {
        at.emplace_back(std::pow(10.0, exponent(engine)) * (engine() % 3 == 0 ? -1 : 1));
      }
      const auto [left, right] = exact.slopes_at(at, x);
      if (exact.is_defined(at) && exact.stays_in_range(at) && std::abs(left) > 1e-60L &&
          std::abs(left / right - 1) < 1e-16L) {
        judge("the derivative in " + x.name() + " of " + text, formula, run, at, right);
      }
    }
  }

  void check(std::size_t least_points) const {
    std::cout << points << " points, " << recomputed << " computed again, " << unresolved
              << " at the limit\n";
    CHECK(points > least_points);
    CHECK(recomputed > points / 50);
    CHECK(unresolved < points / 200);
    CHECK(breaches == 0);
  }
};

const test::random_formulas::grammar& hard_forms() {
  static const test::random_formulas::grammar forms{
      {'R',
       {"x;x;x;y;y;z",
        std::string(test::random_formulas::real_forms) +
            ";asin(R);acos(R);asinh(R);acosh(R);atanh(R);atan2(R, R);log10(R);lgamma(R);digamma(R);"
            "floor(R);round(R);sign(R);min(R, R);max(R, R);max(R, K);where(R < R, R, R);"
            "where(R <= K, R, K);copysign(R, K);fmod(9 * sin(R), K);atan(R) % K;fma(R, R, "
            "R);ndtr(R);erfcx(R);R * (K / 3)"}},
      {'K', {"0;1;1;2;3;0.5;0.1;-1;-2;1e-20;1e20", ""}}};
  return forms;
}

TEST_CASE("accurate keeps its promise on random formulas", "[accurate]") {
  std::mt19937 engine(21); // NOLINT(*-msc*): the test is to repeat
  tally values;
  tally slopes;
  for (int i = 0; i < 500 * test::effort(); ++i) {
    const std::string text =
        test::random_formulas::writer(hard_forms(), engine).text('R', 2 + i % 3);
    values.judge_value(text, i % 4 == 0 ? dtype::float32 : dtype::float64, 30, engine);
    if (text.find("gamma") == std::string::npos) {
      slopes.judge_slope(text, 6, engine);
    }
  }
  values.check(10'000);
  slopes.check(500);
}

TEST_CASE("accurate keeps its promise on textbook formulas", "[accurate]") {
  std::mt19937 engine(22); // NOLINT(*-msc*): the test is to repeat
  const auto rows = test::rows_of("textbook.tsv");
  tally all;
  for (const auto& row : std::span(rows).subspan(1)) {
    all.judge_value(row[1], dtype::float64, 30 * static_cast<std::size_t>(test::effort()), engine);
    all.judge_slope(row[1], 4 * static_cast<std::size_t>(test::effort()), engine);
  }
  all.check(4000);
}

TEST_CASE("accurate has twelve digits on herbie.tsv", "[.][herbie][figures]") {
  for (const auto& [set, published] : {std::pair{"bits", 0.65}, {"moderate", 0.79}}) {
    const double bits = test::mean_of(test::herbie_errors(
        set, [](const value& formula) { return test::runnable(formula, sinter::accurate); }));
    std::cout << "herbie.tsv, " << set << ": " << bits << " bits under accurate\n";
    CHECK(std::abs(bits - published) < 0.01);
  }
}

} // namespace
