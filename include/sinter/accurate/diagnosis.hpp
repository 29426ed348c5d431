// Finds and names the step at which an element has lost its digits.
#pragma once

#include <sinter/accurate/instructions.hpp>
#include <sinter/accurate/intervals.hpp>
#include <sinter/accurate/multiprecision.hpp>
#include <sinter/accurate/report.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace sinter::detail::accuracy {

inline std::string text_of(std::span<const instruction> instructions, std::size_t i, int depth = 3,
                           bool is_operand = false) {
  const instruction& own = instructions[i];
  if (own.arity == 0 || depth == 0) {
    return own.arity == 0 ? own.name : "...";
  }
  const auto operand = [&](std::size_t slot) {
    return text_of(instructions, own.operands[slot], depth - 1, own.is_operator);
  };
  if (own.op == primitive::same) {
    return text_of(instructions, own.operands[0], depth, is_operand);
  }
  if (own.is_operator) {
    const std::string text =
        own.arity == 1 ? own.name + operand(0) : operand(0) + ' ' + own.name + ' ' + operand(1);
    return is_operand ? '(' + text + ')' : text;
  }
  std::string text = own.name + '(';
  for (std::size_t slot = 0; slot < own.arity; ++slot) {
    text.append(slot == 0 ? "" : ", ").append(operand(slot));
  }
  return text + ')';
}

/// Computes each step in double too, and finds the one whose result has the fewest correct digits
/// beside those of its operands. A branch that is not taken does not count.
inline recomputation worst_step(std::span<const instruction> instructions, long bits,
                                std::span<const double> inputs) {
  using math_type = interval_math<big_arithmetic>;
  const widest_range range;
  const math_type math(big_arithmetic{bits});
  const auto exact = run(math, instructions, inputs);
  const auto number = [](const math_type::maybe& x) {
    return x ? big_arithmetic::value_of(x->high) : std::numeric_limits<long double>::quiet_NaN();
  };
  std::vector<math_type::maybe> rounded;
  std::vector<double> digits;
  for (const instruction& own : instructions) {
    const auto value = static_cast<double>(number(value_of(math, own, rounded, inputs)));
    const long double wanted = number(exact[rounded.size()]);
    const bool is_right = value == wanted || (std::isnan(value) && std::isnan(wanted));
    const auto error = static_cast<double>(std::abs(value / wanted - 1));
    digits.push_back(is_right ? 16 : -std::log10(error < 1 ? std::max(error, 1e-16) : 1));
    rounded.emplace_back(math.exactly(value));
  }
  recomputation worst;
  std::vector<bool> is_used(instructions.size());
  is_used.back() = true;
  for (std::size_t i = instructions.size(); i-- > 0;) {
    const instruction& own = instructions[i];
    const std::size_t skipped =
        own.op == primitive::where && number(exact[own.operands[0]]) == 0 ? 1 : 2;
    double given = 16;
    for (std::size_t slot = 0; is_used[i] && slot < own.arity; ++slot) {
      if (slot != skipped) {
        is_used[own.operands[slot]] = true;
        given = std::min(given, digits[own.operands[slot]]);
      }
    }
    if (is_used[i] && given - digits[i] >= std::max(worst.digits, 1.0)) {
      worst = {.step = text_of(instructions, i), .digits = given - digits[i]};
    }
  }
  return worst;
}

} // namespace sinter::detail::accuracy
