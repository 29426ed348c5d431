// Whether an optimized formula keeps the promise of its mode, and the points at which to ask.
#pragma once

#include "rules/exact.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace test::inline accuracy {

/// Moderate, huge, tiny and special numbers; and numbers near 1, a multiple of pi / 2, the ends of
/// exp's range, a constant of the formula or another input, since there formulas cancel.
std::vector<point> points_for(const value& formula, std::size_t count, std::mt19937& engine);

class judge {
public:
  /// A derivative counts as written the way that `strict` expands it.
  /// `matched` is what the variables of a rule stand for in the formula: that rule's inputs.
  judge(const value& given, mode chosen, const std::vector<value>& matched = {});

  /// Empty if the promise holds. Otherwise a line with the breach, both formulas, the point and
  /// the three values.
  [[nodiscard]] std::string breach_at(const point& at) const;

  /// The same for the first of the points that has one.
  [[nodiscard]] std::string first_breach(const std::vector<point>& points) const;

  /// The formula's own exact value. Where that is out of reach, as for log(exp(1e300)), it is that
  /// of the optimized formula, which the other points show to be the same function.
  [[nodiscard]] std::optional<number> exact_at(const point& at, nudge change = {}) const;

  /// How far `got` is from `exact`, in ULP. An infinity is the number after the greatest.
  [[nodiscard]] long double error_of(number got, number exact) const;

  /// The sum of what a change of 1 ULP in each input does to the exact value, in ULP. It is that
  /// for the formula's inputs or for the rule's, whichever is greater.
  [[nodiscard]] long double sensitivity_at(const point& at, number exact) const;

  /// The sensitivity is at most 16, the formula as written is within 16 ULP, and none of its steps
  /// overflows or underflows.
  [[nodiscard]] bool is_well_conditioned(const point& at, number exact) const;

  value formula;
  value optimized;
  runnable before;
  runnable after;

private:
  [[nodiscard]] std::string breach_of_stable(const point& at, number written, number got) const;
  [[nodiscard]] std::string breach_of_fast(const point& at, number got) const;
  [[nodiscard]] bool is_regrouped_out_of_range(const point& at) const;
  [[nodiscard]] bool could_be_limit(const point& at, number got) const;

  mode mode_;
  bool is_derivative_;
  exact_formula exact_;
  exact_formula exact_optimized_;
  /// Only those that are floats or complex numbers.
  std::vector<const sinter::detail::term*> inputs_;
  std::vector<const sinter::detail::term*> matched_;
};

} // namespace test::inline accuracy
