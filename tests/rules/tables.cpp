// The optimizers on the tables of formulas, from text to numbers. The hidden test case [figures]
// prints the rows that miss, and the totals.
#include "support/tables.hpp"
#include "rules/evaluation.hpp"
#include "rules/herbie.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace {

using test::mean_of;
using test::mode;

/// The rows of one formula.
struct score {
  double worst = 0;
  /// In the last row.
  double last = 0;
  bool has_nan = false;
  std::string worst_row;
};

using scores = std::map<std::string, score>;

/// Each row has an id, a formula, a point and the exact value there.
scores scores_of(const std::vector<std::vector<std::string>>& rows, mode chosen) {
  scores all;
  for (const auto& row : std::span(rows).subspan(1)) {
    sinter::graph g;
    const test::value formula = sinter::cast<double>(sinter::parse(g, row[1]));
    const auto got =
        static_cast<double>(test::runnable(formula, chosen)(test::point_in(g, row[2])).real());
    score& own = all[row[0]];
    own.last = test::steps_between(got, std::strtod(row[3].c_str(), nullptr));
    own.has_nan = own.has_nan || std::isnan(got);
    if (own.last > own.worst) {
      own.worst = own.last;
      own.worst_row = row[1] + " -> " + test::text_of(optimize(formula, optimizer_of(chosen))) +
                      " | at " + row[2] + " | " + test::text_of(got) + ", not " + row[3];
    }
  }
  return all;
}

std::ptrdiff_t within_8_ulp(const scores& all) {
  return std::ranges::count_if(all, [](const auto& each) { return each.second.worst <= 8; });
}

void print(const std::string& title, const scores& all) {
  for (const auto& [id, each] : all) {
    if (each.worst > 8) {
      std::cout << "  " << id << ": " << each.worst << " ULP | " << each.worst_row << '\n';
    }
  }
  std::cout << title << ": " << within_8_ulp(all) << " of " << all.size() << " within 8 ULP\n";
}

scores stability(mode chosen) { return scores_of(test::rows_of("stability.tsv"), chosen); }

scores gradients() {
  auto rows = test::rows_of("gradients.tsv");
  for (auto& row : rows) {
    row = {row[0], "diff(" + row[1] + ", " + row[2] + ')', row[3], row[4]};
  }
  return scores_of(rows, mode::stable);
}

TEST_CASE("stable mends the formulas of stability.tsv", "[rules]") {
  const scores all = stability(mode::stable);
  REQUIRE(all.size() == 82);
  CHECK(within_8_ulp(all) == 81);
  CHECK(within_8_ulp(stability(mode::fast)) == 47);
  CHECK(within_8_ulp(stability(mode::strict)) == 0);
  for (const auto& [id, each] : all) {
    INFO("the benign point of " << id);
    CHECK(each.last <= 8);
  }
}

TEST_CASE("stable gives the slopes of gradients.tsv", "[rules]") {
  const scores all = gradients();
  REQUIRE(all.size() == 139);
  CHECK(within_8_ulp(all) == 139);
  for (const auto& [id, each] : all) {
    INFO(id);
    CHECK_FALSE(each.has_nan);
  }
}

TEST_CASE("the figures of stability.tsv and gradients.tsv", "[.][figures]") {
  print("stability.tsv under stable", stability(mode::stable));
  std::cout << "  under strict: " << within_8_ulp(stability(mode::strict))
            << "; under fast: " << within_8_ulp(stability(mode::fast)) << '\n';
  print("gradients.tsv under stable", gradients());
}

scores fpbench(mode chosen) {
  return scores_of(test::rows_of("fpbench.tsv", test::outside_data), chosen);
}

/// Those whose worst error is over 4 times that under `strict`, or over 4 ULP if that is 0.
std::vector<std::string> much_worse(const scores& strict, const scores& stable) {
  std::vector<std::string> lines;
  for (const auto& [id, each] : stable) {
    if (each.worst > 4 * std::max(strict.at(id).worst, 1.0)) {
      lines.push_back("  " + id + ": " + test::text_of(each.worst) + " ULP, from " +
                      test::text_of(strict.at(id).worst) + " | " + each.worst_row);
    }
  }
  return lines;
}

/// The manual gives these tables' figures with FMA and without.
template <class T>
constexpr T published_as([[maybe_unused]] T with_fma, [[maybe_unused]] T without) {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  return with_fma;
#else
  return without;
#endif
}

TEST_CASE("stable is more accurate than strict on fpbench.tsv", "[.][fpbench]") {
  const scores strict = fpbench(mode::strict);
  const scores stable = fpbench(mode::stable);
  REQUIRE(stable.size() == 114);
  CHECK(within_8_ulp(stable) == published_as(97, 98));
  CHECK(within_8_ulp(fpbench(mode::fast)) == published_as(86, 85));
  CHECK(within_8_ulp(strict) == 80);
  CHECK(much_worse(strict, stable).empty());
}

std::map<std::string, double> herbie(const std::string& set, mode chosen) {
  return test::herbie_errors(
      set, [chosen](const test::value& formula) { return test::runnable(formula, chosen); });
}

TEST_CASE("stable is more accurate than the written forms of herbie.tsv", "[.][herbie][figures]") {
  for (const auto& [set, as_written, published] :
       {std::tuple{"bits", 13.18, published_as(7.46, 7.64)},
        {"moderate", 3.77, published_as(1.65, 1.84)}}) {
    const auto written = herbie(set, mode::as_written);
    const auto stable = herbie(set, mode::stable);
    std::cout << "herbie.tsv, " << set << ": " << mean_of(stable) << " bits under stable, and "
              << mean_of(written) << " as written\n";
    CHECK(std::abs(mean_of(written) - as_written) < 0.02);
    CHECK(std::abs(mean_of(stable) - published) < 0.01);
    for (const auto& [id, bits] : stable) {
      INFO(id << ", " << set);
      CHECK(bits <= written.at(id) + 1);
    }
  }
}

TEST_CASE("the figures of fpbench.tsv", "[.][figures]") {
  if (*test::outside_data == '\0') {
    return;
  }
  const scores strict = fpbench(mode::strict);
  const scores stable = fpbench(mode::stable);
  print("fpbench.tsv under stable", stable);
  std::cout << "  under strict: " << within_8_ulp(strict)
            << "; under fast: " << within_8_ulp(fpbench(mode::fast)) << "; over 4 times worse:\n";
  for (const std::string& line : much_worse(strict, stable)) {
    std::cout << line << '\n';
  }
}

} // namespace
