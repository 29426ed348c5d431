// The conversions that depend on more than dtypes. Both engines ask here when they make a node.
#pragma once

#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// Comparing an integer with a plain one that may be outside its range is no error. It is done in a
/// type where it is exact.
constexpr dtype compared_as(const term& plain, const term& other) {
  if (plain.kind == role::constant && is_in_range(plain.payload, plain.type, other.type)) {
    return plain.type;
  }
  if (about(other.type).width < 8) {
    return promote(other.type, dtype::float32);
  }
  return is_unsigned(plain.type) ? dtype::uint64 : dtype::int64;
}

/// A 64-bit plain number follows a computed `weak_integer` into real arithmetic, so that n^3 - n
/// cannot overflow. In the loop nothing would notice a lost digit, so there it stays an integer.
constexpr dtype computed_as(const term& plain, const term& other) {
  if (!other.varying) {
    return dtype::weak_integer;
  }
  const bool is_huge =
      plain.kind == role::constant && !is_in_range(plain.payload, plain.type, dtype::int64);
  return is_huge ? dtype::uint64 : dtype::int64;
}

/// The dtype that one of an op's first two operands has for typing.
constexpr dtype typed_as(const own_traits& op, const term& x, const term& other) {
  // A third condition in a sum counts as the first two did.
  if (x.type == dtype::boolean && op.binding == precedence::sum &&
      other.type == dtype::weak_integer && other.varying) {
    return other.type;
  }
  if (x.type < dtype::weak_integer || x.type > dtype::weak_int64) {
    return x.type;
  }
  if (op.binding == precedence::comparison && x.type != other.type &&
      is_checked(x.type, other.type)) {
    return compared_as(x, other);
  }
  const bool is_arithmetic =
      op.binding == precedence::sum || (op.binding == precedence::product && other.varying);
  if (is_arithmetic && has_integer_bits(x.type) && other.type == dtype::weak_integer &&
      other.kind == role::operation) {
    return computed_as(x, other);
  }
  return x.type;
}

/// What a conversion passes through, or else its target. A plain integer that differs from element
/// to element cannot be checked, and so it wraps like any other.
constexpr dtype first_step(const term& x, dtype to) {
  return x.varying && x.type == dtype::weak_integer && has_integer_bits(to) ? dtype::weak_int64
                                                                            : to;
}

/// Whether an op converts a plain integer, and throws if it does not fit.
constexpr bool needs_admission(const term& node) {
  return !node.varying && node.op->is_cast && is_checked(node.operands[0]->type, node.type);
}

/// Whether an op may refuse a parameter, which it does before any element is computed.
constexpr bool may_refuse(const term& node) {
  return node.op->loop == loop_part::count || needs_admission(node);
}

/// A float16 is held as a float, so a cast to its own type rounds it.
constexpr bool is_idle_cast(dtype from, dtype to) { return from == to && to != dtype::float16; }

} // namespace sinter::detail
