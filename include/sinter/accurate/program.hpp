// Computes one doubtful element again, at rising precision.
#pragma once

#include <sinter/accurate/diagnosis.hpp>
#include <sinter/accurate/instructions.hpp>
#include <sinter/accurate/intervals.hpp>
#include <sinter/accurate/multiprecision.hpp>
#include <sinter/accurate/report.hpp>
#include <sinter/core/errors.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::accuracy {

inline constexpr std::array<long, 5> precisions{128, 256, 1024, 4096, 16384};

/// The primitives under one result. It keeps no pointer into the graph.
class program {
public:
  /// `part` is scratch memory for the tape.
  program(const step* steps, const primitive* kinds, step_index root, step_set& part)
      : id_(steps[root].node->id), is_discrete_(!is_real(steps[root].node->type)) {
    list_part(steps, kinds, root, part);
    std::vector<std::pair<step_index, std::size_t>> places;
    for (const step_index i : part.members) {
      places.emplace_back(i, places.size());
    }
    std::ranges::sort(places);
    std::size_t inputs = 1;
    for (const step_index i : part.members) {
      instruction& own = instructions_.emplace_back(*steps[i].node, kinds[i], inputs);
      for (std::size_t slot = 0; slot < own.arity; ++slot) {
        own.operands[slot] =
            std::ranges::lower_bound(places, std::pair(steps[i].operands[slot], std::size_t{0}))
                ->second;
      }
      has_radius_ = has_radius_ || own.has_radius;
      is_in_library_ = is_in_library_ && extended_arithmetic::has(own.op);
      is_slow_ = is_slow_ || own.op == primitive::erf || own.op == primitive::erfc;
    }
  }

  /// The value at these inputs, to within a tolerance in units of 2^-53. The first input is the
  /// loop's bound on its own relative error. At the limit the value is NaN, or an exception for a
  /// condition or an integer.
  [[gnu::noinline]] double operator()(double tolerance, std::span<const double> inputs) const {
    // A loop fills its last pack with copies of an element, and data often have runs of one value.
    thread_local std::pair<digest, double> last{};
    digest id = absorb(id_, std::bit_cast<std::uint64_t>(tolerance));
    for (const double input : inputs) {
      id = absorb(id, std::bit_cast<std::uint64_t>(input));
    }
    if (id != last.first || open_reports::count != 0) {
      last = {id, computed(id, tolerance, inputs)};
    }
    return last.second;
  }

private:
  [[nodiscard]] double computed(digest id, double tolerance, std::span<const double> inputs) const {
    long bits = std::numeric_limits<long double>::digits;
    std::optional<double> result = in_long_double(tolerance, inputs);
    if (!result) {
      const widest_range range;
      for (const long next : precisions) {
        bits = next;
        result = attempt(big_arithmetic{bits}, has_radius_ ? tolerance : 1, inputs);
        // Still more digits seldom help a step that has left even this range.
        if (result || (bits >= 4096 && widest_range::is_left())) {
          break;
        }
      }
    }
    if (open_reports::count != 0) {
      recomputation event = worst_step(instructions_, std::max(bits, precisions[0]), inputs);
      event.id = id.low;
      event.bits = result ? bits : 0;
      open_reports::add(event);
    }
    if (!result && is_discrete_) {
      throw argument_error(
          "sinter: accurate cannot decide " + text_of(instructions_, instructions_.size() - 1) +
          " with " + std::to_string(bits) + " bits, and a condition or an integer cannot be NaN");
    }
    return result.value_or(std::numeric_limits<double>::quiet_NaN());
  }

  [[nodiscard]] std::optional<double> in_long_double(double tolerance,
                                                     std::span<const double> inputs) const {
    if (!extended_arithmetic::is_usable || !is_in_library_) {
      return std::nullopt;
    }
    // An element that has come this far is worth five more bits, where MPFR could give them soon.
    const double wanted = has_radius_ || is_slow_ ? tolerance : tolerance / 32;
    if (!has_radius_ && inputs[0] * point_math::error_ratio <= wanted) {
      return static_cast<double>(run(point_math{}, instructions_, inputs).back());
    }
    return attempt(extended_arithmetic{}, wanted, inputs);
  }

  /// The middle of the result's interval, if that is narrow enough.
  template <class Arithmetic>
  [[nodiscard]] std::optional<double> attempt(Arithmetic numbers, double tolerance,
                                              std::span<const double> inputs) const {
    const auto values = run(interval_math(numbers), instructions_, inputs);
    const auto& result = values.back();
    if (!result) {
      return std::nullopt;
    }
    const long double low = Arithmetic::value_of(result->low);
    const long double high = Arithmetic::value_of(result->high);
    if (std::isnan(low) || static_cast<double>(low) == static_cast<double>(high)) {
      return static_cast<double>(high);
    }
    const long double allowed = std::max<long double>(
        tolerance * 0x1p-53 * std::min(std::abs(low), std::abs(high)), 0x1p-1074);
    const bool is_narrow = !is_discrete_ && std::isfinite(high - low) && high - low <= allowed;
    return is_narrow ? std::optional(static_cast<double>(low / 2 + high / 2)) : std::nullopt;
  }

  std::vector<instruction> instructions_;
  digest id_;
  bool is_discrete_;
  /// Whether it has an op that states its error, and so has no more digits to give.
  bool has_radius_ = false;
  /// Whether the C library has all its functions.
  bool is_in_library_ = true;
  /// Whether it has a function for which MPFR takes a hundred times as long as for exp.
  bool is_slow_ = false;
};

/// Makes the programs for the results on one tape.
class program_maker {
public:
  program_maker(const step* steps, step_index size) : steps_(steps), part_(size) {
    for (const step& each : std::span(steps, size)) {
      kinds_.push_back(primitive_of(*each.node));
    }
  }

  program operator()(step_index root) { return {steps_, kinds_.data(), root, part_}; }

private:
  const step* steps_;
  std::vector<primitive> kinds_;
  step_set part_;
};

} // namespace sinter::detail::accuracy
