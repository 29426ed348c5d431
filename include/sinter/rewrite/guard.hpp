// Guards: conditions on what the variables of a rule have matched.
// A guard is a type with `static constexpr bool holds(bindings, reach)`, which both engines call.
// The reach is that of the matched node. A walk finds it only if a guard `asks` for it.
#pragma once

#include <sinter/expr/pattern.hpp>
#include <sinter/rewrite/divider.hpp>
#include <sinter/rewrite/subexpression.hpp>

#include <concepts>
#include <cstddef>

namespace sinter {
namespace detail {

/// What each variable has matched, by its index.
using bindings = const term* const*;

template <class G>
concept guard = requires(bindings bound) {
  { G::holds(bound, reaches::anything) } -> std::same_as<bool>;
};

struct always {
  static constexpr unsigned variables = 0;
  static constexpr bool holds(bindings /*bound*/, reach /*use*/) { return true; }
};

/// Holds if `Test` accepts the terms that the variables have matched.
template <auto Test, class... Variables>
struct fact {
  static constexpr unsigned variables = (variables_of<Variables> | ...);
  static constexpr bool holds(bindings bound, reach /*use*/) {
    return Test(*bound[Variables::index]...);
  }
};

/// Holds if the variables have matched constants, and `Test` accepts their values.
template <auto Test, class... Variables>
struct value_fact {
  static constexpr unsigned variables = (variables_of<Variables> | ...);
  static constexpr bool holds(bindings bound, reach /*use*/) {
    return ((bound[Variables::index]->kind == role::constant) && ...) &&
           Test(bound[Variables::index]->value().rounded(dtype::float64)...);
  }
};

/// Holds if a user's predicate accepts the public views of what the variables have matched.
template <auto Predicate, class... Variables>
struct view_fact {
  static constexpr unsigned variables = (variables_of<Variables> | ...);
  static constexpr bool holds(bindings bound, reach /*use*/) {
    return static_cast<bool>(Predicate(subexpression(*bound[Variables::index])...));
  }
};

template <class Parameter, class Variable>
using parameter_for = Parameter;

/// A predicate that can be called with one `Parameter` for each variable.
template <class Predicate, class Parameter, class... Variables>
concept predicate_on =
    requires(const Predicate& test, parameter_for<Parameter, Variables>... parameters) {
      static_cast<bool>(test(static_cast<Parameter&&>(parameters)...));
    };

/// Each of these variables has matched a value of one of these kinds.
template <unsigned Kinds, unsigned Variables>
struct over {
  static constexpr unsigned variables = Variables;
  static constexpr bool holds(bindings bound, reach /*use*/) {
    for (std::size_t i = 0; i < max_variables; ++i) {
      if ((Variables >> i & 1U) != 0 && (about(bound[i]->type).kind & Kinds) == 0) {
        return false;
      }
    }
    return true;
  }
};

template <class G>
struct negation {
  static constexpr unsigned variables = G::variables;
  static constexpr bool holds(bindings bound, reach use) { return !G::holds(bound, use); }
};

template <class G, class H>
struct conjunction {
  static constexpr unsigned variables = G::variables | H::variables;
  static constexpr bool holds(bindings bound, reach use) {
    return G::holds(bound, use) && H::holds(bound, use);
  }
};

template <reach Bits>
struct reaching {
  static constexpr unsigned variables = 0;
  static constexpr bool holds(bindings /*bound*/, reach use) { return (use & Bits) != 0; }
};

template <division_advice Advice>
struct advised {
  static constexpr unsigned variables = 0;
  static constexpr bool holds(bindings /*bound*/, reach use) {
    return (use & ~reaches::anything) == static_cast<reach>(Advice);
  }
};

template <class G>
inline constexpr bool asks = false;

template <division_advice Advice>
inline constexpr bool asks<advised<Advice>> = true;

template <reach Bits>
inline constexpr bool asks<reaching<Bits>> = true;

template <class G>
inline constexpr bool asks<negation<G>> = asks<G>;

template <class G, class H>
inline constexpr bool asks<conjunction<G, H>> = asks<G> || asks<H>;

template <guard G>
constexpr negation<G> operator!(G /*g*/) {
  return {};
}

template <guard G, guard H>
constexpr conjunction<G, H> operator&&(G /*g*/, H /*h*/) {
  return {};
}

template <guard G, guard H>
constexpr auto operator||(G g, H h) {
  return !(!g && !h);
}

constexpr bool constant_term(const term& x) { return x.kind == role::constant; }
constexpr bool uniform_term(const term& x) { return !x.varying; }
constexpr bool weak_term(const term& x) { return is_weak(x.type); }

constexpr bool nonnegative_term(const term& x) { return x.range.low >= 0; }
constexpr bool positive_term(const term& x) { return x.range.low > 0; }

template <class Low, class High>
constexpr bool term_within(const term& x) {
  return Low::info.value() <= static_cast<double>(x.range.low) &&
         static_cast<double>(x.range.high) <= High::info.value();
}

template <kinds Kind>
constexpr bool term_of_kind(const term& x) {
  return about(x.type).kind == Kind;
}

template <class Op>
constexpr bool applies(const term& x) {
  return x.arity != 0 && x.op->id.low == op_of<Op>.id.low;
}

template <class Op, pattern_variable V>
constexpr fact<applies<Op>, V> is_op(V /*v*/) {
  return {};
}

} // namespace detail

template <detail::pattern_variable V>
constexpr auto is_constant(V /*v*/) {
  return detail::fact<detail::constant_term, V>{};
}

/// The match depends on no array, and so is computed before the loop.
template <detail::pattern_variable V>
constexpr auto is_parameter(V /*v*/) {
  return detail::fact<detail::uniform_term, V>{};
}

/// It is a floating-point number: not a condition, an integer or a complex number.
template <detail::pattern_variable V>
constexpr auto is_real(V /*v*/) {
  return detail::fact<detail::term_of_kind<detail::reals>, V>{};
}

template <detail::pattern_variable V>
constexpr auto is_integer(V /*v*/) {
  return detail::fact<detail::term_of_kind<detail::integers>, V>{};
}

template <detail::pattern_variable V>
constexpr auto is_complex(V /*v*/) {
  return detail::fact<detail::term_of_kind<detail::complexes>, V>{};
}

// These three hold if the analysis can show it, for any input at which the value is not NaN.

template <detail::pattern_variable V>
constexpr auto is_nonnegative(V /*v*/) {
  return detail::fact<detail::nonnegative_term, V>{};
}

template <detail::pattern_variable V>
constexpr auto is_positive(V /*v*/) {
  return detail::fact<detail::positive_term, V>{};
}

/// The bounds are `_c` constants, and count as inside.
template <detail::pattern_variable V, detail::closed Low, detail::closed High>
  requires(detail::constant_term(Low::info) && detail::constant_term(High::info))
constexpr auto is_within(V /*v*/, Low /*low*/, High /*high*/) {
  return detail::fact<detail::term_within<Low, High>, V>{};
}

// These four are about the whole match, and hold unless the analysis can show that they do not.

/// It is an output, but for a selection or a change of sign or shape.
inline constexpr detail::reaching<detail::reaches::output> reaches_output{};
/// A comparison, a rounding, a remainder or a cast to an integer depends on it.
inline constexpr detail::reaching<detail::reaches::discontinuity> reaches_discontinuity{};
/// An error of one rounding in it could carry a later op onto a pole or out of its domain.
inline constexpr detail::reaching<detail::reaches::edge> reaches_edge{};
/// A sum whose terms may have opposite signs depends on it.
inline constexpr detail::reaching<detail::reaches::cancellation> reaches_cancellation{};

/// A constexpr predicate accepts what the variables have matched. One that can take doubles gets
/// the values of constants, and the guard fails for anything else. Any other gets a `subexpression`
/// for each variable.
template <auto Predicate, detail::pattern_variable... Vs>
  requires detail::predicate_on<decltype(Predicate), double, Vs...> ||
           detail::predicate_on<decltype(Predicate), subexpression, Vs...>
constexpr auto satisfies(Vs... /*vs*/) {
  if constexpr (detail::predicate_on<decltype(Predicate), double, Vs...>) {
    return detail::value_fact<Predicate, Vs...>{};
  } else {
    return detail::view_fact<Predicate, Vs...>{};
  }
}

} // namespace sinter
