// The value that the mathematics gives a formula, by MPFR, with as many bits as it needs.
#pragma once

#include "rules/evaluation.hpp"

#include <array>
#include <optional>
#include <vector>

namespace test::inline accuracy {

/// A change to the result of one step.
struct nudge {
  const sinter::detail::term* node = nullptr;
  long double by = 0;
};

class exact_formula {
public:
  explicit exact_formula(const value& formula);

  /// Nothing if the most bits that it tries do not settle it, or a step leaves MPFR's range. It is
  /// NaN or infinite only where IEEE arithmetic of unlimited range and precision has it so.
  /// It is settled when noise in the last bits of each step does not show. Where a step has rounded
  /// onto a discontinuity, as erf(50) does onto 1, only one sign of that noise may show.
  std::optional<number> operator()(const point& at, nudge change = {}, int noise_sign = 1) const;

  /// How far the result moves if each step that has to round errs by its bound in docs/math.md, in
  /// either direction. Each use of a step counts on its own, as in a formula that is written out.
  /// It is infinite if that can turn a NaN into a number, or a number into NaN.
  [[nodiscard]] long double own_error(const point& at) const;

  /// The difference quotients in an input, to the left and to the right, for a step of 2^-200.
  [[nodiscard]] std::array<long double, 2> slopes_at(const point& at, const value& input) const;

  /// Whether no step would underflow in its own dtype, or overflow if it were so many times larger.
  [[nodiscard]] bool stays_in_range(const point& at, long double margin = 1) const;

  /// Whether a step that is computed is within 16 ULP of overflowing, on either side.
  [[nodiscard]] bool is_on_edge_of_range(const point& at) const;

  /// Whether every step is finite.
  [[nodiscard]] bool is_defined(const point& at) const;

  /// Whether an input is infinite, or a step is at a pole.
  [[nodiscard]] bool meets_infinity(const point& at) const;

  /// A node, and where its operands are among those before it.
  struct step {
    const sinter::detail::term* node;
    std::vector<std::size_t> operands;
  };

private:
  value formula_;
  std::vector<step> steps_;
  bool has_complex_ = false;
};

} // namespace test::inline accuracy
