// The families of stability.tsv in other spellings, against MPFR, at points where the written form
// loses. The table also has those that `stable` does not mend, and [figures] prints them.
#include "rules/judge.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace {

/// Empty if the formula loses as written, and not under `stable`.
std::string miss_of(const std::string& text, const std::string& points) {
  sinter::graph g;
  const test::judge subject(sinter::parse(g, text), test::mode::stable);
  bool loses = false;
  for (const std::string& place : test::split(points, ';')) {
    const test::point at = test::point_in(g, place);
    const std::optional<test::number> exact = subject.exact_at(at);
    if (!exact) {
      return "has no exact value at " + place;
    }
    // Rounding the operand of exp, as in exp(x / 3), costs what a change of x does. Beyond the
    // range of exp, that would excuse a formula that cancels.
    const long double sensitivity = subject.sensitivity_at(at, *exact);
    const long double allowed = 8 + (sensitivity < 1e5L ? sensitivity : 0);
    loses = loses || subject.error_of(subject.before(at), *exact) > allowed;
    if (subject.error_of(subject.after(at), *exact) > allowed) {
      return "missed: " + test::text_of(subject.optimized) + " | at " + place + " | " +
             test::text_of(subject.after(at)) + ", not " +
             test::text_of(static_cast<double>(exact->real()));
    }
  }
  return loses ? "" : "loses nothing as written";
}

TEST_CASE("stable mends each family in other spellings", "[rules][spellings]") {
  const auto rows = test::rows_of("spellings.tsv");
  REQUIRE(rows.size() == 1 + 1438);
  CHECK(std::ranges::count_if(rows, [](const auto& row) { return row[3] == "yes"; }) == 1352);
  for (const auto& row : std::span(rows).subspan(1)) {
    if (row[3] == "yes") {
      const std::string miss = miss_of(row[1], row[2]);
      INFO(row[1] << ": " << miss);
      CHECK(miss.empty());
    }
  }
}

TEST_CASE("the figures of spellings.tsv", "[.][figures][spelling_figures]") {
  const auto rows = test::rows_of("spellings.tsv");
  std::size_t mended = 0;
  for (const auto& row : std::span(rows).subspan(1)) {
    std::string miss;
    try {
      miss = miss_of(row[1], row[2]);
    } catch (const std::exception& error) {
      miss = std::string("missed: ") + error.what();
    }
    mended += miss.empty() ? 1U : 0U;
    if (!miss.empty() || row[3] != "yes") {
      std::cout << "  " << row[0] << ": " << row[1] << " | "
                << (miss.empty() ? "mended, though the table says no" : miss) << '\n';
    }
  }
  std::cout << "spellings.tsv under stable: " << mended << " of " << rows.size() - 1 << " mended\n";
}

} // namespace
