// The running error bound: for each primitive, how far its result in double may be from the exact
// one, given the same for its operands.
//
// Most of the bound is a constant multiple of the value, which costs nothing at run time. Only a
// sum that can cancel, or a function that can magnify an error, adds a part that the loop computes.
// Where an estimate does not hold, as after an underflow, a condition says that the value is in
// doubt. Errors are in units of 2^-53, and the terms of second order are left to a margin in the
// tolerance.
#pragma once

#include <sinter/accurate/sensitivity.hpp>

#include <algorithm>
#include <limits>

namespace sinter::detail::accuracy {

/// The error is at most relative |value| + absolute, plus what underflows have lost, provided that
/// `is_sure` holds and the value is finite.
struct bounded {
  /// A double, or a condition.
  quantity value{};
  double relative = 0;
  quantity absolute{};
  quantity is_sure{};
  /// In halves of the least subnormal number.
  double underflows = 0;
  /// Nothing has underflowed where one of these is 0, as the value is then exactly 0.
  quantity factors[2]{};
  /// The value is a power of this step, if only the first.
  step_index base = no_step;
  bool is_nonnegative = false;

  [[nodiscard]] constexpr quantity size() const { return is_nonnegative ? value : value.size(); }
  [[nodiscard]] constexpr bool is_exact() const { return relative == 0 && !absolute; }
};

class bound_editor : protected graph_editor {
protected:
  using graph_editor::graph_editor;

  /// Up to this error, relative to the scale on which a function bends, its slope tells its change.
  static constexpr double linear_limit = 0x1p20;

  constexpr quantity real(double value) {
    return {&edit, constant(dtype::float64, constant_bits(value))};
  }
  constexpr quantity truth(bool holds) {
    return {&edit, constant(dtype::boolean, holds ? constant_bits(1.0) : 0)};
  }
  constexpr quantity as(dtype type, quantity x) { return {&edit, converted(x.index, type)}; }

  /// The whole error of x, added to another.
  constexpr quantity error_of(const bounded& x, quantity other = {}) {
    if (x.relative <= 1) {
      return (x.relative == 0 ? quantity{} : x.size()) + (x.absolute + other);
    }
    return gathered(real(x.relative), x.size(), x.absolute + other);
  }

  /// x, in doubt where an underflow may have taken digits from it.
  constexpr bounded above_underflow(bounded x) {
    if (x.underflows != 0) {
      quantity is_clear = real(std::max(x.underflows, 0x1p55) * 0x1p-1015) <= x.size();
      for (const quantity factor : x.factors) {
        is_clear =
            factor ? is_clear.with(primitive::either, factor.with(primitive::equal, 0)) : is_clear;
      }
      x.is_sure = x.is_sure & is_clear;
      x.underflows = 0;
    }
    return x;
  }

  /// x, in doubt where it is not finite. That is for an op that could make a number of an overflow.
  constexpr bounded finite(bounded x) {
    if (!x.is_exact()) {
      x.is_sure = x.is_sure & (x.size() <= real(std::numeric_limits<double>::max()));
    }
    return x;
  }

  /// The bound of a primitive, which is the op of this term.
  constexpr bounded bound_of(primitive op, const term& node, const bounded (&given)[max_arity]) {
    bounded result = by_kind(op, node, given);
    result.is_nonnegative = node.range.low >= 0;
    if (!node.range.has_zero()) {
      result.underflows = 0;
    }
    if (result.relative > linear_limit) {
      result.is_sure = truth(false);
      result.relative = linear_limit;
    }
    return result;
  }

private:
  static constexpr double no_limit = std::numeric_limits<double>::infinity();

  constexpr bounded by_kind(primitive op, const term& node, const bounded (&given)[max_arity]) {
    using enum primitive;
    const auto& [x, y, z] = given;
    switch (op) {
    case add:
    case sub:
      return of_sum(op, node, x, y);
    case mul:
      return of_product(node, x, y);
    case div:
      return of_quotient(node, x, y);
    case neg:
    case abs:
    case same: {
      bounded result = x;
      result.value = op == same ? as(dtype::float64, x.value) : x.value.with(op);
      return result;
    }
    case min:
    case max:
      return of_extreme(op, finite(above_underflow(x)), finite(above_underflow(y)));
    case where:
      return of_choice(node, x, above_underflow(y), above_underflow(z));
    case copysign: {
      bounded result = x;
      result.value = x.value.with(op, y.value);
      result.is_sure = x.is_sure & of_step(sign, y).is_sure;
      return result;
    }
    case pow:
      return of_power(node, finite(above_underflow(x)), finite(y));
    case hypot:
      return {x.value.with(op, y.value), 4 + std::max(x.relative, y.relative),
              x.absolute + y.absolute, x.is_sure & y.is_sure, 4 + x.underflows + y.underflows};
    case atan2:
      return of_angle(finite(above_underflow(x)), finite(above_underflow(y)));
    case both:
    case either:
    case differ:
    case negation:
      return {.value = x.value.with(op, y.value), .is_sure = x.is_sure & y.is_sure};
    case isinf:
    case isfinite:
      return {.value = x.value.with(op), .is_sure = finite(x).is_sure};
    case to_bool:
      return of_comparison(not_equal, x, {real(0)}, true);
    default:
      break;
    }
    if (op >= less && op <= not_equal) {
      if (node.operands[0]->id == node.operands[1]->id) {
        return {.value = x.value.with(op, y.value), .is_sure = finite(x).is_sure};
      }
      const auto is_zero = [](const term* side) {
        return side->is_constant() && side->value().is_zero();
      };
      return of_comparison(op, x, y, is_zero(node.operands[0]) || is_zero(node.operands[1]));
    }
    return op >= floor ? of_step(op, x) : of_function(op, node, x);
  }

  constexpr bounded of_sum(primitive op, const term& node, const bounded& x, const bounded& y) {
    bounded result{
        x.value.with(op, y.value), 1, {}, x.is_sure & y.is_sure, x.underflows + y.underflows};
    if (node.operands[0]->is_constant() && node.operands[0]->value().is_zero()) {
      const quantity value = result.value;
      result = y;
      result.value = value;
    } else if (can_cancel(node)) {
      result.absolute = error_of(x, error_of(y));
    } else {
      result.relative += std::max(x.relative, y.relative);
      result.absolute = x.absolute + y.absolute;
    }
    return result;
  }

  /// x as a factor of a product. What it has lost by underflow grows by the other factor. That
  /// needs no test in the loop if the other has a known bound, or is a parameter, which can be
  /// tested once.
  constexpr bounded scaled_by(bounded x, double most, const term& other, quantity other_size) {
    constexpr double parameter_limit = 0x1p200;
    if (x.underflows == 0 || x.underflows > parameter_limit ||
        (most == no_limit && other.varying)) {
      return above_underflow(x);
    }
    if (most == no_limit) {
      x.is_sure = x.is_sure & (other_size <= real(parameter_limit));
    }
    x.underflows *= std::min(std::max(most, 1.0), parameter_limit);
    return x;
  }

  /// Gives a product the factors that make an operand exactly 0, while there is room.
  static constexpr void inherit_zeros(bounded& product, const bounded& x, const term& operand) {
    const quantity own[] = {x.absolute || operand.is_constant() ? quantity{} : x.value, {}};
    for (const quantity each : x.underflows == 0 ? own : x.factors) {
      quantity& place =
          product.factors[product.factors[0] && product.factors[0].index != each.index ? 1 : 0];
      place = place.or_else(each);
    }
  }

  constexpr bounded of_product(const term& node, bounded x, bounded y) {
    const term& first = *node.operands[0];
    const term& second = *node.operands[1];
    // A power that has underflowed is multiplied only by a number below 1.
    const bool is_power = x.base == y.base;
    if (!is_power) {
      x = scaled_by(x, magnitude_of(second.range).high, second, y.size());
      y = scaled_by(y, magnitude_of(first.range).high, first, x.size());
    }
    bounded result{x.value.with(primitive::mul, y.value),
                   x.relative + y.relative + 1,
                   {},
                   x.is_sure & y.is_sure,
                   x.underflows + y.underflows + 1};
    if (x.absolute || y.absolute) {
      // Two operands that have both cancelled to 0 leave only the product of their errors.
      const quantity reach =
          gathered(real(0x1p-53), x.absolute ? y.absolute : quantity{}, y.size());
      result.absolute = gathered(x.absolute, reach, x.size() * y.absolute);
    }
    inherit_zeros(result, x, first);
    inherit_zeros(result, y, second);
    result.base = is_power ? x.base : no_step;
    return result;
  }

  /// The absolute part of an error over the value. It puts x in doubt unless that is small.
  constexpr quantity relative_part(bounded& x) {
    if (!x.absolute) {
      return {};
    }
    const quantity ratio = x.absolute / x.size();
    x.is_sure = x.is_sure & (ratio <= real(linear_limit));
    return ratio;
  }

  constexpr bounded of_quotient(const term& node, const bounded& dividend, bounded y) {
    const float least = magnitude_of(node.operands[1]->range).low;
    const term& divisor = *node.operands[1];
    const bounded x = scaled_by(dividend, least == 0 ? no_limit : 1.0 / least, divisor,
                                divisor.varying ? quantity{} : real(1) / y.size());
    y = finite(above_underflow(y));
    const quantity value = x.value.with(primitive::div, y.value);
    quantity absolute{};
    if (x.absolute || y.absolute) {
      absolute = gathered(value.size(), y.absolute, x.absolute) / y.size();
      y.is_sure = y.is_sure & (y.absolute <= linear_limit * y.size());
    }
    bounded result{value, x.relative + y.relative + 1, absolute, x.is_sure & y.is_sure,
                   x.underflows + 1};
    inherit_zeros(result, x, *node.operands[0]);
    return result;
  }

  /// An operand that is clearly not chosen adds no error.
  constexpr bounded of_extreme(primitive op, const bounded& x, const bounded& y) {
    const quantity value = x.value.with(op, y.value);
    const auto share = [&](const bounded& each) {
      return each.absolute ? (error_of(each) < 0x1p52 * (value - each.value).size())
                                 .with(primitive::where, real(0), each.absolute)
                           : quantity{};
    };
    const quantity first = share(x);
    return {value, std::max(x.relative, y.relative), first + share(y), x.is_sure & y.is_sure};
  }

  constexpr bounded of_choice(const term& node, const bounded& condition, const bounded& x,
                              const bounded& y) {
    const auto chosen = [&](quantity first, quantity second, quantity absent) {
      return first || second ? condition.value.with(primitive::where, first.or_else(absent),
                                                    second.or_else(absent))
                             : quantity{};
    };
    const quantity value = class_of(node) == op_class::rare_choice
                               ? applied<rarely_op>(condition.value, x.value, y.value)
                               : chosen(x.value, y.value, {});
    const quantity absolute = chosen(x.absolute, y.absolute, real(0));
    return {value, std::max(x.relative, y.relative), absolute,
            condition.is_sure & chosen(x.is_sure, y.is_sure, truth(true))};
  }

  constexpr bounded of_power(const term& node, bounded x, const bounded& y) {
    const quantity value = x.value.with(primitive::pow, y.value);
    const quantity ratio = relative_part(x);
    const float most = magnitude_of(node.operands[1]->range).high;
    const bool is_static = most <= 64;
    const quantity in_base = is_static || x.relative == 0 ? ratio : ratio + real(x.relative);
    quantity growth = in_base ? in_base * y.size() : quantity{};
    if (!y.is_exact()) {
      growth = gathered(error_of(y), x.value.with(primitive::log).size(), growth);
    }
    return {value,
            4 + (is_static ? most * x.relative : 0),
            growth ? growth * value.size() : quantity{},
            x.is_sure & above_underflow(y).is_sure & (growth <= real(linear_limit)),
            4,
            {x.absolute ? quantity{} : x.value}};
  }

  /// The angle's relative change is at most that of the two coordinates.
  constexpr bounded of_angle(bounded y, bounded x) {
    const quantity value = y.value.with(primitive::atan2, x.value);
    const quantity first = relative_part(y);
    const quantity ratio = first + relative_part(x);
    return {value,
            8 + x.relative + y.relative,
            ratio ? ratio * value.size() : quantity{},
            x.is_sure & y.is_sure,
            8,
            {y.absolute ? quantity{} : y.value}};
  }

  /// A relative error cannot change a comparison with 0.
  constexpr bounded of_comparison(primitive op, bounded x, bounded y, bool is_with_zero) {
    x = above_underflow(x);
    y = above_underflow(y);
    const quantity value = x.value.with(op, y.value);
    if ((x.is_exact() && y.is_exact()) || (is_with_zero && !x.absolute && !y.absolute)) {
      const quantity is_sure = finite(x).is_sure;
      return {.value = value, .is_sure = is_sure & finite(y).is_sure};
    }
    const quantity error = error_of(x, error_of(y));
    return {.value = value,
            .is_sure = x.is_sure & y.is_sure & (error < 0x1p52 * (x.value - y.value).size())};
  }

  /// A function that only steps is exact if it has one value at both ends of its operand's range.
  constexpr bounded of_step(primitive op, const bounded& given) {
    const auto at = [&](quantity x) {
      if (op == primitive::to_float || op == primitive::to_half) {
        return as(dtype::float64,
                  as(op == primitive::to_half ? dtype::float16 : dtype::float32, x));
      }
      return x.with(op);
    };
    const bounded x = above_underflow(given);
    if (x.is_exact()) {
      return {.value = at(x.value), .is_sure = x.is_sure};
    }
    const quantity radius = 0x1p-52 * error_of(x);
    const quantity value = at(x.value);
    const quantity low = at(x.value - radius);
    return {.value = value,
            .is_sure = x.is_sure & low.with(primitive::equal, at(x.value + radius))};
  }

  constexpr bounded of_logarithm(primitive op, bounded x) {
    const quantity ratio = relative_part(x);
    const quantity absolute = x.relative == 0 ? ratio : ratio + real(x.relative);
    return {x.value.with(op), own_error(op), (op == primitive::log2 ? 1.45 : 1) * absolute,
            x.is_sure};
  }

  constexpr bounded of_function(primitive op, const term& node, const bounded& given) {
    using enum primitive;
    // A function that is not 0 at 0, and is smooth there, is not moved by an underflow.
    const bool is_flat = op == exp || op == exp2 || op == cos || op == cosh || op == acos ||
                         op == erfc || op == erfcx;
    const bounded x = is_flat ? given : above_underflow(given);
    if (op == log || op == log2 || op == log10) {
      return of_logarithm(op, x);
    }
    const bool vanishes = class_of(node) == op_class::rising || op == sin || op == tan;
    const bool decays = op == exp || op == exp2 || op == erfc;
    const double condition = condition_of(op, node);
    bounded result{x.value.with(op), own_error(op) + condition * x.relative};
    result.underflows =
        decays || op == erfcx || op == tgamma || (vanishes && op != sqrt && op != cbrt)
            ? own_error(op)
            : 0;
    result.factors[0] = vanishes && !x.absolute ? x.value : quantity{};
    result.is_sure = (condition == 0 || op == sqrt || op == cbrt ? x : finite(x)).is_sure;
    if (op == digamma) {
      // Between its poles, its own bound is not a relative one.
      result.is_sure = result.is_sure & (real(0) < x.value);
    }
    if (const quantity error = condition == 0 ? error_of(x) : x.absolute) {
      const sensitivity by = sensitivity_of(op, x.value, result.value, real(1));
      result.absolute = by.factor * (by.slope ? by.slope * error : error);
      // Where exp and erfc are in range, a relative error of their operand is small.
      const quantity checked = decays ? x.absolute : error;
      result.is_sure =
          result.is_sure & (by.scale ? checked <= linear_limit * by.scale : quantity{});
    }
    return result;
  }
};

} // namespace sinter::detail::accuracy
