// Expressions with variables in them: the two sides of a rule, and an op's derivatives.
// A pattern has no dtype and no digest, so a table of rules costs little to include.
#pragma once

#include <sinter/expr/handle.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter {
namespace detail {

inline constexpr std::size_t max_variables = 8;

struct pattern_expression : expression_base {
  static constexpr domain home = domain::pattern;
};

template <std::size_t Index, bool ConstantsOnly = false>
struct variable : pattern_expression {
  using head = mp_if_c<ConstantsOnly, constant_head, any_head>;
  static constexpr std::size_t index = Index;
};

template <class Op, class... Ps>
struct pattern : pattern_expression {
  using head = Op;
};

/// P, below any number of these ops of one operand.
template <class P, class... Ops>
struct skipping {
  using head = any_head;
};

/// A bit for each variable in a pattern.
template <class P>
inline constexpr unsigned variables_of = 0;

template <std::size_t Index, bool ConstantsOnly>
inline constexpr unsigned variables_of<variable<Index, ConstantsOnly>> = 1U << Index;

template <class Op, class... Ps>
inline constexpr unsigned variables_of<pattern<Op, Ps...>> = (variables_of<Ps> | ...);

template <class P, class... Ops>
inline constexpr unsigned variables_of<skipping<P, Ops...>> = variables_of<P>;

template <class X>
struct not_a_pattern {
  static_assert(sizeof(X) == 0, "sinter: a rule, and an op's pullback or lower, is made of its "
                                "variables and of constants in the "
                                "type; write 2_c for 2, with `using namespace sinter::literals`.");
};

template <class X>
extern truth<voiced<not_a_pattern<X>>> to_pattern;

template <class X>
using as_pattern = decltype(to_pattern<X>);

template <std::size_t Index, bool ConstantsOnly>
extern variable<Index, ConstantsOnly> to_pattern<variable<Index, ConstantsOnly>>;

template <class Op, class... Ps>
extern pattern<Op, Ps...> to_pattern<pattern<Op, Ps...>>;

template <dtype Type, std::uint64_t Bits>
extern constant<Type, Bits> to_pattern<constant<Type, Bits>>;

template <class Op, class... Xs>
extern pattern<Op, as_pattern<Xs>...> to_pattern<node<Op, Xs...>>;

template <std::uint64_t High, std::uint64_t Low>
extern as_pattern<unfolded<handle<High, Low>>> to_pattern<handle<High, Low>>;

template <>
struct builder<domain::pattern> {
  template <class Op, class... Xs>
  using result = pattern<Op, as_pattern<Xs>...>;
};

template <class T>
concept pattern_variable = requires { T::index; } && domain_of<T> == domain::pattern;

/// Names an op by an example of its use, such as `exp(a)`.
template <class T>
concept op_pattern = expression<T> && domain_of<T> == domain::pattern && !pattern_variable<T>;

} // namespace detail

/// The variables of rules. One that appears twice in a pattern matches equal subexpressions.
namespace patterns {

/// Any subexpression.
inline constexpr detail::variable<0> a{};
inline constexpr detail::variable<1> b{};
inline constexpr detail::variable<2> c{};
inline constexpr detail::variable<3> d{};
inline constexpr detail::variable<4> e{};
inline constexpr detail::variable<5> f{};

/// Any constant.
inline constexpr detail::variable<6, true> j{};
inline constexpr detail::variable<7, true> k{};

} // namespace patterns
} // namespace sinter
