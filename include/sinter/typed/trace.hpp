// Tracing: running the user's formula on arguments, during compilation, to get its graph.
// Most ways to misuse a formula surface here, and each gets one sentence.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/typed/lift.hpp>
#include <sinter/typed/recording.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class X>
inline constexpr bool uses_symbol = shape_of<X>::info.symbolic;

template <class... Xs>
inline constexpr bool uses_symbol<output_list<Xs...>> = (uses_symbol<Xs> || ...);

/// Stands in for a formula that has been refused, with as many outputs, so no further errors
/// follow.
template <class Result = void>
struct refused_formula {
  template <class>
  using zero = constant<dtype::float64, 0>;

  constexpr auto operator()(auto... /*arguments*/) const {
    if constexpr (is_outputs<Result> || tensor<Result>) {
      return mp_repeat_c<output_list<zero<Result>>, components_in<Result>>{};
    } else {
      return zero<Result>{};
    }
  }
};

template <class F, std::size_t... I>
auto call_with(std::index_sequence<I...>)
    -> std::invoke_result_t<const F&, argument<I, dtype::float64, true>...>;

template <class F, class Count>
using result_with = decltype(call_with<F>(std::make_index_sequence<Count::value>{}));

template <class F>
struct takes {
  template <class Count>
  using fn = mp_valid<result_with, F, Count>;
};

template <class F, class... Arguments>
concept runs_during_compilation =
    requires { typename mp_bool<(conjure<F>()(Arguments{}...), true)>; };

enum class fault : std::uint8_t {
  typed_parameter,
  returns_other,
  uses_symbol,
  not_constant,
  not_recorded
};

template <class F, fault Fault>
struct misuse {
  static_assert(Fault != fault::typed_parameter,
                "sinter: a formula's parameters must be `auto`, or else all sinter::var, vec, mat "
                "or table, and not double or float: it is called on expressions.");
  static_assert(Fault != fault::returns_other,
                "sinter: a formula must return one expression, or sinter::outputs(...).");
  static_assert(Fault != fault::uses_symbol,
                "sinter: a fused formula cannot use a symbol; make it one of the arguments.");
  static_assert(Fault != fault::not_constant,
                "sinter: a formula runs during compilation, so all it calls must be a lambda or "
                "constexpr, and all it reads constant; mark helpers constexpr, write "
                "sinter::sqrt(2) for std::sqrt(2.0) and f(2_c) for a fused f(2), and pass "
                "variables as arguments.");
  static_assert(Fault != fault::not_recorded,
                "sinter: a formula is recorded during compilation, so all that it calls must be "
                "constexpr, each index must be within its vec or mat, and its loops must end "
                "within the compiler's limit.");
};

template <class F, fault Fault, class Result = void>
using refusal = mp_if_c<voiced<misuse<F, Fault>>, refused_formula<Result>, void>;

template <class F, std::size_t Count>
concept can_be_recorded = requires { typename mp_bool<runs_to_its_end<F, Count>()>; };

template <class X>
inline constexpr bool has_records = recorded_parameter<X>;

template <class... Xs>
inline constexpr bool has_records<output_list<Xs...>> = (recorded_parameter<Xs> || ...);

/// The same as `vet`, for a formula on `var`s with so many components in its arguments.
template <class F, std::size_t Count>
auto vet_recorded() {
  using result = result_of<F>;
  if constexpr (constexpr bool fits = Count == components_in<parameters_of<F>>;
                !(voiced<argument_count<fits>> && fits && stateless<F>)) {
    return mp_identity<refused_formula<result>>{};
  } else if constexpr (!output<result>) {
    return mp_identity<refusal<F, fault::returns_other>>{};
  } else if constexpr (!can_be_recorded<F, Count>) {
    return mp_identity<refusal<F, fault::not_recorded, result>>{};
  } else {
    return mp_identity<F>{};
  }
}

/// F if it can be traced, and otherwise an error and a stand-in.
template <class F, class... Arguments>
auto vet() {
  if constexpr (recorded_formula<F>) {
    return vet_recorded<F, sizeof...(Arguments)>();
  } else if constexpr (requires { &F::operator(); } && sizeof...(Arguments) > 0) {
    return mp_identity<refusal<F, fault::typed_parameter>>{};
  } else if constexpr (!std::is_invocable_v<const F&, Arguments...>) {
    using counts = mp_remove<mp_iota_c<33>, mp_size_t<sizeof...(Arguments)>>;
    using right = mp_filter_q<takes<F>, counts>;
    if constexpr (mp_empty<right>::value) {
      (void)[](const F& formula) {
        formula(Arguments{}...);
      }; // Lets the compiler say what is wrong.
      return mp_identity<refused_formula<>>{};
    } else {
      static_assert(voiced<argument_count<mp_empty<right>::value>>);
      return mp_identity<refused_formula<result_with<F, mp_front<right>>>>{};
    }
  } else {
    using result = std::remove_cvref_t<std::invoke_result_t<const F&, Arguments...>>;
    if constexpr (!stateless<F>) {
      return mp_identity<refused_formula<result>>{}; // `fuse` has said so.
    } else if constexpr (has_records<result>) {
      static_assert(voiced<kinds_of_parameter<has_records<result>>>);
      return mp_identity<refused_formula<result>>{};
    } else if constexpr (!output<result>) {
      return mp_identity<refusal<F, fault::returns_other>>{};
    } else if constexpr (uses_symbol<result>) {
      return mp_identity<refusal<F, fault::uses_symbol, result>>{};
    } else if constexpr (!runs_during_compilation<F, Arguments...>) {
      return mp_identity<refusal<F, fault::not_constant, result>>{};
    } else {
      return mp_identity<F>{};
    }
  }
}

template <class... Xs, std::size_t... I>
constexpr auto literals_of(const output_list<Xs...>& all, std::index_sequence<I...> /*positions*/) {
  return (as_draft(all.template get<I>()).literals + ...);
}

template <class F, class... Arguments>
struct trace {
  using returned = std::remove_cvref_t<std::invoke_result_t<const F&, Arguments...>>;
  static constexpr bool is_accepted = !mp_similar<F, refused_formula<>>::value;
  static constexpr bool is_single = !is_outputs<returned>;

  /// Those of every output, in order.
  static constexpr auto literals() {
    if constexpr (is_single) {
      return as_draft(conjure<F>()(Arguments{}...)).literals;
    } else {
      return literals_of(conjure<F>()(Arguments{}...),
                         std::make_index_sequence<mp_size<returned>::value>{});
    }
  }
};

template <class Trace, class Returned = typename Trace::returned>
struct lifted : lifted<Trace, output_list<Returned>> {};

template <class Trace, class... Xs>
struct lifted<Trace, output_list<Xs...>> : Trace {
  using roots = decltype(lift<Trace, shape_of<Xs>...>());
};

template <recorded_formula F, class... Arguments>
struct trace<F, Arguments...> {
  using returned = void;
  static constexpr bool is_accepted = true;
  static constexpr bool is_single = !is_outputs<result_of<F>>;
};

template <class F, class... Arguments>
struct lifted<trace<F, Arguments...>, void> : trace<F, Arguments...> {
  using roots = decltype(recording_lifter<F, Arguments...>::roots());
};

/// Has the formula's closed `roots`, and says whether it returned a single one.
template <class F, class... Arguments>
using traced = lifted<trace<typename decltype(vet<F, Arguments...>())::type, Arguments...>>;

} // namespace sinter::detail
