// The ops whose error `accurate` follows, and the part of a graph that is made of them.
//
// Rules turn most other ops into these. What is left is a *boundary*: an input, an op on integers
// or on whole arrays, or a part of a loop. Its operands are made accurate, and its result counts as
// exact.
#pragma once

#include <sinter/core/list.hpp>
#include <sinter/ops/all.hpp>
#include <sinter/rewrite/loops/graph_edit.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::accuracy {

// clang-format off
enum class primitive : std::uint8_t {
  add, sub, mul, div, neg, abs, min, max, where, copysign, pow, hypot, atan2,
  sqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan,
  sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, erfcx, lgamma, tgamma, digamma,
  less, less_equal, equal, not_equal, both, either, differ, negation, isinf, isfinite,
  floor, ceil, trunc, rint, round, sign,
  // The rest are casts.
  to_float, to_half, to_bool, same,
  boundary,
};

/// In the order of `primitive`.
using primitive_ops = mp_list<
  add_op, sub_op, mul_op, div_op, neg_op, abs_op, min_op, max_op, where_op, copysign_op, pow_op, hypot_op, atan2_op,
  sqrt_op, cbrt_op, exp_op, exp2_op, expm1_op, log_op, log2_op, log10_op, log1p_op, sin_op, cos_op, tan_op, asin_op, acos_op, atan_op,
  sinh_op, cosh_op, tanh_op, asinh_op, acosh_op, atanh_op, erf_op, erfc_op, erfcx_op, lgamma_op, tgamma_op, digamma_op,
  less_op, less_equal_op, equal_op, not_equal_op, and_op, or_op, xor_op, not_op, isinf_op, isfinite_op,
  floor_op, ceil_op, trunc_op, rint_op, round_op, sign_op>;
// clang-format on

constexpr bool is_real(dtype type) { return about(type).kind == reals; }
constexpr bool is_followed(dtype type) { return is_real(type) || type == dtype::boolean; }

constexpr primitive primitive_of_cast(const term& from, dtype to) {
  if (!is_real(from.type)) {
    return is_real(to) ? primitive::same : primitive::boundary;
  }
  if (!is_real(to)) {
    return to == dtype::boolean ? primitive::to_bool : primitive::trunc;
  }
  // Arithmetic on plain numbers has no precision of its own to round from.
  if (about(to).width >= about(from.type).width || (is_weak(from.type) && from.arity != 0)) {
    return primitive::same;
  }
  return to == dtype::float16 ? primitive::to_half : primitive::to_float;
}

/// A strict op is the same primitive.
template <class... Ops>
constexpr primitive primitive_among(const op_info& op, mp_list<Ops...> /*ops*/) {
  constexpr std::uint64_t plain[] = {op_of<Ops>.id.low...};
  constexpr std::uint64_t strict[] = {op_of<strict_op<Ops>>.id.low...};
  const std::uint64_t* const ids = op.is_strict ? strict : plain;
  for (std::size_t i = 0; i < sizeof...(Ops); ++i) {
    if (ids[i] == op.id.low) {
      return static_cast<primitive>(i);
    }
  }
  return primitive::boundary;
}

/// Whether x comes from y by array ops alone, as its maximum does, and so has its rounded elements.
constexpr bool is_taken_from(const term& x, const term& y) {
  const term* source = &x;
  while (kind_of(*source) != array_kind::none && source->id != y.id) {
    source = source->operands[0];
  }
  return source != &x && source->id == y.id;
}

constexpr primitive primitive_of(const term& node) {
  if (node.arity == 0 || !is_followed(node.operands[node.arity - 1]->type)) {
    return primitive::boundary;
  }
  if (node.op->is_cast) {
    return primitive_of_cast(*node.operands[0], node.type);
  }
  const primitive found = class_of(node) == op_class::rare_choice
                              ? primitive::where
                              : primitive_among(*node.op, primitive_ops{});
  // No exact element might be equal to the rounded maximum, so this compares the rounded ones.
  if (found >= primitive::less && found <= primitive::not_equal &&
      (is_taken_from(*node.operands[0], *node.operands[1]) ||
       is_taken_from(*node.operands[1], *node.operands[0]))) {
    return primitive::boundary;
  }
  // Of the ops on conditions alone, only the logical ones are followed.
  const bool is_logical =
      found == primitive::where || (found >= primitive::both && found <= primitive::negation);
  return is_logical || is_real(node.operands[0]->type) ? found : primitive::boundary;
}

/// Whether it is a boundary whose op states its error. Its result is then not exact, but has a
/// radius.
constexpr bool has_stated_error(const term& node) {
  return form_of(node) == op_form::plain && node.arity != 0 && node.op->error_in_ulp > 0 &&
         is_real(node.type);
}

/// The steps that a result needs, down to the boundaries, each after its operands. The order
/// depends only on the result's own graph.
constexpr void list_part(const step* steps, const primitive* kinds, step_index root,
                         step_set& found) {
  found.clear();
  list<step_index> pending;
  for (pending.add(root); pending.size() != 0;) {
    const step_index i = pending[pending.size() - 1];
    const std::size_t arity = kinds[i] == primitive::boundary ? 0 : steps[i].node->arity;
    std::size_t slot = 0;
    while (slot < arity && found.has(steps[i].operands[slot])) {
      ++slot;
    }
    if (slot == arity) {
      found.add(pending.take_last());
    } else {
      pending.add(steps[i].operands[slot]);
    }
  }
}

} // namespace sinter::detail::accuracy
