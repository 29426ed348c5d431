// The edit that makes a graph accurate. Each result, and each operand of a boundary, gets a test of
// its error bound, and a rare branch that computes it again.
#pragma once

#include <sinter/accurate/bounds.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>

namespace sinter::detail::accuracy {

/// The relative error that a result may have, in units of 2^-53. For a double, 1e-12 would be 9007;
/// the rest is the margin for errors of second order and for the rounding of the bound itself.
constexpr double tolerance_for(dtype type) { return is_narrow(type) ? 0x1p27 : 2048; }

/// The tape's last step is a list of the results, and so is that of the edit. If an op has no
/// bound, the edit is refused, and its only step is that op.
class editor : bound_editor {
public:
  using graph_editor::edit;

  constexpr editor(const step* steps, step_index size)
      : bound_editor(steps, size), kinds_(size), known_(size), part_(size) {
    for (step_index i = 0; i < size; ++i) {
      kinds_[i] = primitive_of(node(i));
      if (is_refused(i)) {
        edit.steps.clear();
        edit.steps.add({.subject = i});
        edit.is_refused = true;
        return;
      }
      if (kinds_[i] == primitive::boundary) {
        cross(i);
      } else {
        follow(i);
      }
    }
    end_with(in_own_type(size - 1).index);
  }

private:
  /// What an op that states its error may be given, as its operands' tolerance.
  static constexpr double operand_tolerance = 16;

  struct entry {
    bounded bound{};
    /// The accurate value as a double, and in the step's own dtype.
    quantity settled{};
    quantity image{};
    bool is_changed = false;
  };

  [[nodiscard]] constexpr bool is_refused(step_index i) const {
    const term& own = node(i);
    if (is_complex(own.type) || own.arity == 0 || kinds_[i] != primitive::boundary ||
        has_stated_error(own)) {
      return is_complex(own.type);
    }
    const op_info& op = *own.op;
    const bool only_moves = op.exact || op.array != array_kind::none ||
                            op.loop != loop_part::none || op.part == op_form::list ||
                            op.part == op_form::call || op.name == "after";
    return !only_moves && (is_real(own.type) || is_real(own.operands[0]->type) ||
                           is_real(own.operands[own.arity - 1]->type));
  }

  /// A boundary's result becomes a double only when something needs that.
  constexpr const bounded& bound_at(step_index i) {
    entry& own = known_[i];
    if (!own.bound.value) {
      own.bound.value =
          node(i).type == dtype::boolean ? in_own_type(i) : as(dtype::float64, in_own_type(i));
    }
    own.bound.base = own.bound.base == no_step ? i : own.bound.base;
    return own.bound;
  }

  constexpr void follow(step_index i) {
    bounded given[max_arity];
    for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
      given[slot] = bound_at(operand(i, slot));
    }
    known_[i].bound = bound_of(kinds_[i], node(i), given);
    known_[i].is_changed = true;
  }

  /// Where a value is within the tolerance. It is absent if that always holds.
  constexpr quantity is_good(bounded x, double tolerance) {
    if (x.is_exact()) {
      return x.is_sure;
    }
    x = x.underflows > 16 && tolerance <= tolerance_for(dtype::float64) ? above_underflow(x) : x;
    if (x.relative >= tolerance) {
      return truth(false);
    }
    const quantity is_small = x.absolute
                                  ? x.absolute < applied<muladd_op>(real(tolerance - x.relative),
                                                                    x.size(), real(0x1p-1022))
                                  : quantity{};
    return finite(x).is_sure & is_small;
  }

  /// The whole bound of a step over its value. It is infinite where the bound does not hold.
  constexpr quantity relative_error_of(step_index i) {
    const quantity unknown = real(std::numeric_limits<double>::infinity());
    if (node(i).type == dtype::boolean) {
      return unknown;
    }
    const bounded x = finite(above_underflow(bound_at(i)));
    const quantity error = x.absolute / x.size() + real(x.relative);
    return x.is_sure ? x.is_sure.with(primitive::where, error, unknown) : error;
  }

  /// The value of a step to within a tolerance, as a double or a condition.
  constexpr quantity within(step_index i, double tolerance) {
    const bounded x = bound_at(i);
    const quantity good = is_good(x, tolerance);
    if (!good) {
      return x.value;
    }
    list_part(steps_, kinds_.begin(), i, part_);
    quantity operands{&edit, constant(dtype::boolean, end_of_list)};
    for (std::uint32_t k = part_.members.size(); k-- > 0;) {
      const step_index leaf = part_.members[k];
      if (kinds_[leaf] == primitive::boundary && !node(leaf).is_constant()) {
        operands = has_stated_error(node(leaf))
                       ? applied<arguments_op>(error_of(bound_at(leaf)), operands)
                       : operands;
        operands = applied<arguments_op>(as(dtype::float64, bound_at(leaf).value), operands);
      }
    }
    operands = applied<arguments_op>(relative_error_of(i), operands);
    operands =
        applied<arguments_op>(good.with(primitive::where, real(0), real(tolerance)), operands);
    const quantity again{&edit,
                         edit.steps.add({edit_step::kind::called, {}, 1, i, {operands.index}})};
    const quantity value =
        applied<rarely_op>(good.with(primitive::negation), again, as(dtype::float64, x.value));
    return node(i).type == dtype::boolean ? value.with(primitive::not_equal, 0) : value;
  }

  constexpr quantity settled(step_index i) {
    if (!known_[i].settled) {
      known_[i].settled = within(i, tolerance_for(node(i).type));
    }
    return known_[i].settled;
  }

  constexpr quantity in_own_type(step_index i) {
    if (!known_[i].image) {
      known_[i].image =
          known_[i].is_changed ? as(node(i).type, settled(i)) : quantity{&edit, old(i)};
    }
    return known_[i].image;
  }

  constexpr quantity on(step_index i, quantity x, quantity y = {}, quantity z = {}) {
    return {&edit, remade(i, x.index, y ? y.index : 0, z ? z.index : 0)};
  }

  constexpr void cross(step_index i) {
    const term& own = node(i);
    const array_kind kind = kind_of(own);
    if (has_stated_error(own)) {
      known_[i] = {.bound = probed(i), .is_changed = true};
      return;
    }
    if ((kind == array_kind::sum || kind == array_kind::pin) && is_real(own.type)) {
      // Terms and their sum stay doubles.
      const quantity x = settled(operand(i, 0));
      const quantity shape{&edit, old(operand(i, 1))};
      known_[i] = {.bound = {kind == array_kind::sum ? compensated(i, x, shape) : on(i, x, shape)},
                   .is_changed = true};
      return;
    }
    const auto is_value = [&](std::size_t slot) {
      return slot < about(kind).values || slot >= about(kind).values + about(kind).shapes;
    };
    bool differs = false;
    for (std::size_t slot = 0; slot < own.arity; ++slot) {
      differs = differs || (is_value(slot) && known_[operand(i, slot)].is_changed);
    }
    quantity given[max_arity];
    for (std::size_t slot = 0; differs && slot < own.arity; ++slot) {
      given[slot] =
          is_value(slot) ? in_own_type(operand(i, slot)) : quantity{&edit, old(operand(i, slot))};
    }
    if (differs) {
      known_[i] = {.image = on(i, given[0], given[1], given[2]), .is_changed = true};
    }
  }

  /// A sum that has cancelled is taken again in two parts, as Rump, Ogita and Oishi extract them.
  /// The leading digits of all terms lie on one grid, so their sum is exact.
  constexpr quantity compensated(step_index i, quantity terms, quantity shape) {
    const auto sum = [&](quantity each) { return on(i, each, shape); };
    const quantity plain = sum(terms);
    if (!can_cancel(node(i))) {
      return plain;
    }
    const quantity sizes = sum(terms.size());
    const quantity total =
        (sizes <= 64 * plain.size())
            .with(primitive::where, plain, real(std::numeric_limits<double>::quiet_NaN()));
    const quantity is_lost = applied<is_normal_op>(total).with(primitive::negation);
    const auto if_lost = [&](quantity each) {
      return sum(applied<rarely_op>(is_lost, each, real(0)));
    };
    const quantity grid = 4 * sizes;
    const quantity leading = (grid + terms) - grid;
    const quantity most = if_lost(leading);
    const quantity again = most + if_lost(terms - leading);
    return (is_lost & again.with(primitive::isfinite)).with(primitive::where, again, plain);
  }

  /// An op that states its own error. What its operands' errors do to it is found by trying.
  constexpr bounded probed(step_index i) {
    quantity given[max_arity];
    for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
      const step_index each = operand(i, slot);
      given[slot] = is_real(node(each).type) ? within(each, operand_tolerance) : in_own_type(each);
    }
    const double own = 2 * static_cast<double>(node(i).op->error_in_ulp);
    bounded result{
        .value = on(i, given[0], given[1], given[2]), .relative = own, .underflows = own};
    for (std::size_t slot = 0; slot < node(i).arity; ++slot) {
      const quantity middle = given[slot];
      if (is_real(node(operand(i, slot)).type) && !bound_at(operand(i, slot)).is_exact()) {
        const quantity radius =
            gathered(real(0x1p-53 * (operand_tolerance + 1)), middle.size(), real(0x1p-1070));
        const auto change_at = [&](quantity end) {
          given[slot] = end;
          return (on(i, given[0], given[1], given[2]) - result.value).size();
        };
        const quantity below = change_at(middle - radius);
        result.absolute =
            result.absolute + 0x1p53 * below.with(primitive::max, change_at(middle + radius));
        result.relative += 2 * own;
        given[slot] = middle;
      }
    }
    return result;
  }

  list<primitive> kinds_;
  list<entry> known_;
  step_set part_;
};

} // namespace sinter::detail::accuracy
