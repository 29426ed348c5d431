// Seeded random formulas, where rules meet each other. A failure prints the smallest part of the
// formula that fails on its own.
#include "rules/judge.hpp"
#include "rules/random_formulas.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace {

using sinter::dtype;
using test::mode;
using test::value;

using namespace test::random_formulas;

/// Empty if there is none.
std::string fault_of(const value& formula, mode chosen, const std::vector<test::point>& points) {
  try {
    sinter::report record;
    const value once = optimize(formula, optimizer_of(chosen), record);
    const value twice = optimize(once, optimizer_of(chosen));
    if (record.stopped != sinter::stop_reason::finished) {
      return "it does not stop | " + test::text_of(formula);
    }
    if (!twice.is(once)) {
      return "a second run changes it | " + test::text_of(formula) + " -> " + test::text_of(once) +
             " -> " + test::text_of(twice);
    }
    // Here the input of a rule may be any step, so each has to be well conditioned.
    const test::judge subject(formula, chosen, sinter::dependencies({formula}));
    return subject.first_breach(points);
  } catch (const std::exception& error) {
    return error.what() + (" | " + test::text_of(formula));
  }
}

void check_formulas(const grammar& forms, char kind, dtype real, dtype integer, int count) {
  std::mt19937 engine(static_cast<unsigned>(count) + 100 * static_cast<unsigned>(real) +
                      static_cast<unsigned>(integer));
  std::set<std::string> faults;
  for (int i = 0; i < count * test::effort(); ++i) {
    sinter::graph g;
    for (const auto& [name, type] : std::map<std::string, dtype>{
             {"m", integer}, {"n", integer}, {"u", dtype::boolean}, {"v", dtype::boolean}}) {
      (void)g.input(name, type);
    }
    (void)g.parameter("k", integer);
    (void)g.parameter("p", real);
    const value formula =
        sinter::parse(g, writer(forms, engine).text(kind, 2 + i % 4), {.new_inputs = real});
    const std::vector<test::point> points = test::points_for(formula, 24, engine);
    for (const mode chosen : test::modes) {
      if (fault_of(formula, chosen, points).empty()) {
        continue;
      }
      // Operands come first, and the formula itself last.
      for (const value& part : sinter::dependencies({formula})) {
        if (const std::string fault = fault_of(part, chosen, points); !fault.empty()) {
          faults.insert(name_of(chosen) + ": " + fault);
          break;
        }
      }
    }
  }
  for (const std::string& fault : faults) {
    std::cout << fault << '\n';
  }
  CHECK(faults.size() == 0); // NOLINT(*-size-empty): a failure shows the number
}

TEST_CASE("random formulas of reals settle, and keep their values", "[rules][random]") {
  check_formulas(reals, 'R', dtype::float64, dtype::int32, 1500);
  check_formulas(reals, 'R', dtype::float32, dtype::int32, 1000);
}

TEST_CASE("so do random formulas with conditions and integers", "[rules][random]") {
  check_formulas(mixed, 'R', dtype::float64, dtype::int32, 600);
  check_formulas(mixed, 'R', dtype::float32, dtype::int8, 400);
  for (const dtype integer : {dtype::int8, dtype::uint8, dtype::int32, dtype::int64}) {
    check_formulas(integers, 'I', dtype::float64, integer, 250);
    check_formulas(integers, 'C', dtype::float64, integer, 125);
  }
}

} // namespace
