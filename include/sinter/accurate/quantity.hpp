// A step of an edit, with operators, so that the error bounds can be written as formulas.
#pragma once

#include <sinter/accurate/primitives.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::accuracy {

using editor_ops =
    mp_append<primitive_ops, mp_list<muladd_op, rarely_op, is_normal_op, arguments_op>>;

/// One that is absent stands for 0, or for a condition that holds.
struct quantity {
  graph_edit* edit = nullptr;
  edit_index index = 0;

  constexpr explicit operator bool() const { return edit != nullptr; }
  [[nodiscard]] constexpr quantity or_else(quantity other) const { return *this ? *this : other; }

  /// The op at this position of `editor_ops`, on this and the operands that are present.
  [[nodiscard]] constexpr quantity with(std::size_t op, quantity y, quantity z) const {
    const auto arity = static_cast<std::uint8_t>(1 + (y ? 1 : 0) + (z ? 1 : 0));
    return {edit,
            edit->steps.add({edit_step::kind::applied, {}, arity, op, {index, y.index, z.index}})};
  }
  [[nodiscard]] constexpr quantity with(primitive op, quantity y, quantity z) const {
    return with(static_cast<std::size_t>(op), y, z);
  }
  [[nodiscard]] constexpr quantity with(primitive op, quantity y) const { return with(op, y, {}); }
  [[nodiscard]] constexpr quantity with(primitive op) const { return with(op, {}, {}); }
  [[nodiscard]] constexpr quantity with(primitive op, double y) const {
    return with(op, {edit, edit->steps.add(
                               {edit_step::kind::constant, dtype::float64, 0, constant_bits(y)})});
  }
  [[nodiscard]] constexpr quantity size() const { return with(primitive::abs); }

  friend constexpr quantity operator+(quantity x, quantity y) {
    return x && y ? x.with(primitive::add, y) : x.or_else(y);
  }
  friend constexpr quantity operator&(quantity x, quantity y) {
    return x && y && x.index != y.index ? x.with(primitive::both, y) : x.or_else(y);
  }
  friend constexpr quantity operator*(quantity x, quantity y) {
    return x && y ? x.with(primitive::mul, y) : quantity{};
  }
  friend constexpr quantity operator/(quantity x, quantity y) {
    return x ? x.with(primitive::div, y) : x;
  }
  friend constexpr quantity operator*(double k, quantity x) {
    return x && k != 1 ? x.with(primitive::mul, k) : x;
  }
  friend constexpr quantity operator+(quantity x, double k) { return x.with(primitive::add, k); }
  friend constexpr quantity operator-(quantity x, quantity y) { return x.with(primitive::sub, y); }
  friend constexpr quantity operator<(quantity x, quantity y) { return x.with(primitive::less, y); }
  friend constexpr quantity operator<=(quantity x, quantity y) {
    return x ? x.with(primitive::less_equal, y) : x;
  }
};

template <class Op>
constexpr quantity applied(quantity x, quantity y = {}, quantity z = {}) {
  return x.with(mp_find<editor_ops, Op>::value, y, z);
}

/// x y + z, for a bound.
constexpr quantity gathered(quantity x, quantity y, quantity z) {
  return x && y && z ? applied<muladd_op>(x, y, z) : x * y + z;
}

} // namespace sinter::detail::accuracy
