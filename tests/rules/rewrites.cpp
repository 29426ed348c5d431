// `fast` on rewrites.tsv: how many ops it leaves, and that the values stay. The hidden test case
// [figures] prints the rows on which PyTensor leaves fewer, and the totals.
#include "rules/evaluation.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace {

using test::mode;
using test::value;

/// As `sinter explain` counts: the distinct ops before products are fused into sums. No formula of
/// the table has a cast, so every conversion is one that was not written, and does not count.
std::size_t ops_left_in(const value& formula) {
  static const sinter::pipeline unfused = optimizer_of(mode::fast).without("fma");
  return static_cast<std::size_t>(
      std::ranges::count_if(sinter::dependencies({optimize(formula, unfused)}), [](const value& x) {
        const sinter::detail::term& node = *sinter::detail::runtime::access::node_of(x);
        return node.arity != 0 && !node.op->is_cast;
      }));
}

struct totals {
  std::size_t rows = 0;
  std::size_t ops = 0;
  std::size_t reference_ops = 0;
  std::size_t no_worse = 0;
  std::string worse;
};

totals count_ops() {
  totals all;
  const auto rows = test::rows_of("rewrites.tsv");
  for (const auto& row : std::span(rows).subspan(1)) {
    if (row.size() > 4 && row[4].starts_with("WRONG")) {
      continue;
    }
    sinter::graph g;
    const value formula = sinter::parse(g, row[1]);
    const std::size_t ops = ops_left_in(formula);
    ++all.rows;
    all.ops += ops;
    all.reference_ops += std::stoul(row[3]);
    if (ops <= std::stoul(row[3])) {
      ++all.no_worse;
    } else {
      all.worse += "  " + row[0] + ": " + std::to_string(ops) + " ops, not " + row[3] + " | " +
                   row[1] + " -> " + test::text_of(optimize(formula, optimizer_of(mode::fast))) +
                   '\n';
    }
  }
  return all;
}

TEST_CASE("fast leaves few ops in rewrites.tsv", "[rules]") {
  const totals all = count_ops();
  REQUIRE(all.rows == 198);
  CHECK(all.ops == 695);
  CHECK(all.reference_ops == 867);
  CHECK(all.no_worse == 188);
}

TEST_CASE("fast keeps the values of rewrites.tsv", "[rules]") {
  const auto rows = test::rows_of("rewrites.tsv");
  REQUIRE(rows.size() == 205);
  std::mt19937 engine(1);
  for (const auto& row : std::span(rows).subspan(1)) {
    sinter::graph g;
    const value formula = sinter::cast<double>(sinter::parse(g, row[1]));
    const test::runnable written(formula, mode::as_written);
    const test::runnable optimized(formula, mode::fast);
    int compared = 0;
    long double worst = 0;
    // Half of the points are positive, or some formulas would be NaN at nearly all. They are
    // small, as beyond them the written 1 + erf(w * x + b) cancels, and is no reference.
    for (int i = 0; i < 200; ++i) {
      const auto numbers = test::uniform<double>(g.inputs().size(), i % 2 == 0 ? -1.5 : 0, 1.5,
                                                 static_cast<unsigned>(engine()));
      const test::point at(numbers.begin(), numbers.end());
      if (const long double wanted = written(at).real(); std::isfinite(wanted)) {
        const long double error = std::abs(optimized(at).real() - wanted) / (1 + std::abs(wanted));
        worst = std::isnan(error) ? HUGE_VALL : std::max(worst, error);
        ++compared;
      }
    }
    INFO(row[0] << ": " << row[1]);
    CHECK(compared >= 10);
    CHECK(worst <= 1e-9L);
  }
}

TEST_CASE("fast does not take a constant near 1 for 1", "[rules]") {
  sinter::graph g;
  const value formula = sinter::parse(g, "log(1.0000000000000002 - sigmoid(x))");
  CHECK(std::abs(test::runnable(formula, mode::fast)({40}).real() + 36.03L) < 0.02L);
}

TEST_CASE("the figures of rewrites.tsv", "[.][figures]") {
  const totals all = count_ops();
  std::cout << all.worse << "rewrites.tsv under fast: " << all.ops << " ops, against PyTensor's "
            << all.reference_ops << "; no more than it on " << all.no_worse << " of " << all.rows
            << '\n';
}

} // namespace
