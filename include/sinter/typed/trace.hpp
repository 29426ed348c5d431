// Tracing: running the user's formula on arguments, during compilation, to get its graph.
// Most ways to misuse a formula surface here, and each gets one sentence.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/typed/lift.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// `[&]` takes away a lambda's default constructor even if it captures nothing.
template <class F>
concept stateless = std::is_empty_v<F> && std::is_trivially_copyable_v<F>;

template <stateless F>
constexpr F conjure() {
  if constexpr (std::is_default_constructible_v<F>) {
    return F{};
  } else {
    return std::bit_cast<F>(char{});
  }
}

/// Stands in for a formula that has been refused, so that no further errors follow.
struct refused_formula {
  constexpr auto operator()(auto... /*arguments*/) const { return constant<dtype::float64, 0>{}; }
};

template <class T>
inline constexpr bool is_outputs = false;

template <operand... Xs>
inline constexpr bool is_outputs<output_list<Xs...>> = true;

template <class F, std::size_t... I>
constexpr bool takes(std::index_sequence<I...> /*positions*/) {
  return std::is_invocable_v<const F&, argument<I, dtype::float64, true>...>;
}

/// A call may also fail for an error in the formula's body, which the compiler has reported.
template <class F, std::size_t Count, std::size_t... Other>
constexpr bool takes_another_count(std::index_sequence<Other...> /*counts*/) {
  return ((Other != Count && takes<F>(std::make_index_sequence<Other>{})) || ...);
}

template <class F, class... Arguments>
concept runs_during_compilation =
    requires { typename mp_bool<(conjure<F>()(Arguments{}...), true)>; };

template <class F, class... Arguments>
constexpr bool diagnose() {
  if constexpr (requires { &F::operator(); } && sizeof...(Arguments) > 0) {
    static_assert(!stateless<F>, "sinter: a formula's parameters must be `auto`, not double or "
                                 "float: it is called on expressions.");
    return false;
  } else if constexpr (!std::is_invocable_v<const F&, Arguments...>) {
    constexpr bool miscounted =
        takes_another_count<F, sizeof...(Arguments)>(std::make_index_sequence<33>{});
    static_assert(!miscounted, "sinter: wrong number of arguments: give a fused function one "
                               "range or number for each parameter of its formula.");
    if constexpr (!miscounted) {
      conjure<F>()(Arguments{}...); // Lets the compiler say what is wrong.
    }
    return false;
  } else {
    using result = std::invoke_result_t<const F&, Arguments...>;
    constexpr bool returns_expressions = operand<result> || is_outputs<result>;
    static_assert(returns_expressions,
                  "sinter: a formula must return one expression, or sinter::outputs(...).");
    static_assert(!returns_expressions || runs_during_compilation<F, Arguments...>,
                  "sinter: a formula runs during compilation, so all it calls must be a lambda or "
                  "constexpr, and all it reads constant; mark helpers constexpr, write "
                  "sinter::sqrt(2) for std::sqrt(2.0), and pass variables as arguments.");
    return returns_expressions && runs_during_compilation<F, Arguments...>;
  }
}

template <class F, class... Arguments>
struct trace {
  static constexpr auto returned = conjure<F>()(Arguments{}...);
  static constexpr bool is_accepted = !std::is_same_v<F, refused_formula>;
  static constexpr bool is_single = !is_outputs<std::remove_const_t<decltype(returned)>>;

  template <std::size_t I>
  struct output {
    static constexpr auto value = [] {
      if constexpr (is_single) {
        return as_draft(returned);
      } else {
        return as_draft(returned.template get<I>());
      }
    }();
  };

  template <std::size_t... I>
  static auto lift_all(std::index_sequence<I...>) -> mp_list<lifted<output<I>>...>;

  using all = mp_if_c<is_single, mp_list<void>, std::remove_const_t<decltype(returned)>>;
  using roots = decltype(lift_all(std::make_index_sequence<mp_size<all>::value>{}));
};

/// Has the formula's closed `roots`, and says whether it returned a single one.
template <class F, class... Arguments>
using traced = trace<mp_if_c<diagnose<F, Arguments...>(), F, refused_formula>, Arguments...>;

} // namespace sinter::detail
