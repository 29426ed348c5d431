// `var`, an expression whose type does not change, so that it can be assigned to; and `table`.
#pragma once

#include <sinter/core/errors.hpp>
#include <sinter/expr/array_op.hpp>
#include <sinter/expr/draft.hpp>
#include <sinter/expr/fold.hpp>
#include <sinter/expr/record.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter {

class var;

namespace detail {

/// What a `var` knows of the runtime graph that its node is in. A link is never freed. When its
/// graph is destroyed it goes on to the next generation, so a `var` that is left over can tell.
struct graph_link {
  std::uint64_t generation = 0;
  var (*apply)(const op_use& op, bare_span<const var> operands) = nullptr;

  [[nodiscard]] var holding(const term* node) const;

  /// Null unless it holds a node. Throws if that node's graph has been destroyed.
  static const graph_link* of(const var& x);

  static const term* node_of(const var& x);

  /// Its node or its record, or else the term of its number.
  static const term& term_of(const var& x, term& number);
};

template <bool AreMixed>
struct kinds_of_parameter {
  static_assert(!AreMixed,
                "sinter: a formula's parameters must be all `auto`, or all var, vec, mat and "
                "table. One with `auto` parameters cannot use those types, nor call a function "
                "that takes a vec or a mat.");
};

} // namespace detail

/// One element of a formula. It is 0 unless it is given a number or an expression. It is trivially
/// copyable, as GCC 12 cannot copy arrays of other classes in constant evaluation.
class var : public expression_base {
public:
  static constexpr detail::domain home = detail::domain::recorded;

  constexpr var() = default;

  template <detail::real_number T>
  constexpr var(T number) : var(detail::weak_dtype_of<T>, detail::weak_bits(number)) {}

  template <detail::compile_time_expression X>
    requires(!detail::real_number<X>)
  constexpr var(const X& x) : var(written<detail::shape_of<X>>(detail::as_draft(x).literals)) {}

  template <detail::runtime_value X>
  var(const X& x) : var(as_var(x)) {}

  // clang-format off
  template <operand X> constexpr var& operator+=(const X& x) { return *this = *this + x; }
  template <operand X> constexpr var& operator-=(const X& x) { return *this = *this - x; }
  template <operand X> constexpr var& operator*=(const X& x) { return *this = *this * x; }
  template <operand X> constexpr var& operator/=(const X& x) { return *this = *this / x; }
  // clang-format on

private:
  friend detail::builder<detail::domain::recorded>;
  friend detail::graph_link;

  constexpr var(dtype type, std::uint64_t bits) : bits_(bits), type_(type) {}

  template <class Shape>
  static constexpr var written(const auto& literals) {
    const std::uint64_t* next = detail::first_literal(literals);
    return written(detail::unfolded<Shape>{}, next);
  }

  template <class Leaf>
  static constexpr var written(Leaf /*leaf*/, [[maybe_unused]] const std::uint64_t*& literal) {
    constexpr const detail::term& leaf = Leaf::info;
    static_assert(detail::voiced<detail::kinds_of_parameter<detail::is_variable(leaf)>>);
    return {leaf.type, leaf.holes == 0 ? leaf.payload : *literal++};
  }

  template <class Op, class... Xs>
  static constexpr var written(detail::node<Op, Xs...> /*node*/, const std::uint64_t*& literal) {
    const var operands[] = {written(detail::unfolded<Xs>{}, literal)...};
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return apply_op<Op>(operands[I]...);
    }(std::index_sequence_for<Xs...>{});
  }

  enum class holds : std::uint8_t { number, record, node };

  constexpr explicit var(const detail::record& made) : term_(&made), holds_(holds::record) {}

  var(const detail::graph_link& link, const detail::term* node)
      : term_(node), link_(&link), bits_(link.generation), holds_(holds::node) {}

  const detail::term* term_ = nullptr;
  const detail::graph_link* link_ = nullptr;
  /// Those of a number, or the generation of the link.
  std::uint64_t bits_ = 0;
  dtype type_ = dtype::weak_integer;
  holds holds_ = holds::number;
};

/// A whole array of one axis, for every element to look into.
class table : public var {
public:
  /// From an array that the formula has computed.
  constexpr explicit table(const var& entries) : var(entries) {}

  template <expression X>
    requires(!detail::recorded<X>)
  constexpr table(const X& entries) : var(entries) {}

  /// The entry at an integer index. A negative one counts from the end.
  template <operand Index>
  constexpr var operator[](const Index& index) const {
    return gather(*this, index);
  }

  /// The number of entries, as an integer.
  template <detail::array_kind Count = detail::array_kind::count>
  [[nodiscard]] constexpr var size() const {
    return apply_op<detail::cast_op<dtype::int64>>(detail::apply_array<Count>(*this, 0));
  }
};

template <>
struct detail::builder<detail::domain::recorded> {
  template <class Op, class... Xs>
  static constexpr var apply(const Xs&... xs) {
    static_assert(voiced<named_op<Op>>);
    const var operands[] = {xs...};
    return applied({enter_op<Op>::address, &op_of<Op>, op_of<Op>.id}, operands, fold<Op>);
  }

  /// An op on numbers alone is computed at once, as it would be on doubles.
  static constexpr var applied(const op_use& op, bare_span<const var> operands,
                               folding_function function) {
    bool are_numbers = true;
    for (const var& each : operands) {
      are_numbers = are_numbers && each.holds_ == var::holds::number;
    }
    if (are_numbers && op.info->part == op_form::plain) {
      term given[max_arity];
      for (std::size_t i = 0; i < operands.size(); ++i) {
        given[i] = leaf_term(role::constant, operands[i].type_, false, operands[i].bits_);
      }
      dtype type{};
      if (const folded value = fold_as_written(*op.info, function, given, type); value.done) {
        return {type, value.bits};
      }
    }
    return applied(op, operands);
  }

  static constexpr var applied(const op_use& op, bare_span<const var> operands) {
    for (const var& each : operands) {
      if (each.holds_ == var::holds::node) {
        return each.link_->apply(op, operands);
      }
    }
    record made(op);
    for (const var& each : operands) {
      made.add(record_of(each));
    }
    made.find_loops(op.highest_level);
    return var(kept_record(made));
  }

  static constexpr loop_facts loops_in(const var& x) {
    return x.holds_ == var::holds::number ? loop_facts{} : x.term_->loops;
  }

  /// Whether it belongs to a graph or to a formula, and is not made of constants alone.
  static constexpr bool has_owner(const var& x) {
    return x.holds_ == var::holds::node ||
           (x.holds_ == var::holds::record && record::of(*x.term_).is_listed);
  }

  /// A record gets its dtype only when it is lifted.
  static constexpr bool has_type(const var& x) { return x.holds_ != var::holds::record; }

  static constexpr dtype type_of(const var& x) {
    return x.holds_ == var::holds::number ? x.type_ : x.term_->type;
  }

  static constexpr var placeholder(std::size_t position) {
    return var(kept_record({role::argument, dtype::float64, position}));
  }

  /// That of a number is new. It must not hold a node.
  static constexpr record& record_of(const var& x) {
    return x.holds_ == var::holds::number ? kept_record({role::constant, x.type_, x.bits_})
                                          : record::of(*x.term_);
  }
};

namespace detail {

using recorder = builder<domain::recorded>;

inline var graph_link::holding(const term* node) const { return {*this, node}; }

inline const graph_link* graph_link::of(const var& x) {
  if (x.link_ != nullptr && x.link_->generation != x.bits_) {
    throw argument_error("sinter: the graph of this var has been destroyed; keep the graph or one "
                         "of its values, or convert the var to a graph::value");
  }
  return x.link_;
}

inline const term* graph_link::node_of(const var& x) { return x.term_; }

inline const term& graph_link::term_of(const var& x, term& number) {
  return x.term_ != nullptr ? *x.term_
                            : number = leaf_term(role::constant, x.type_, false, x.bits_);
}

} // namespace detail
} // namespace sinter
