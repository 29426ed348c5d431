// A formula whose parameters are `var`, `vec`, `mat` and `table`, seen as a function from a flat
// list of components to another.
#pragma once

#include <sinter/expr/vec.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class P>
concept recorded_parameter = recorded<P> || tensor<P>;

template <class F, class Result, class... Ps, bool Never>
  requires(sizeof...(Ps) != 0 && (recorded_parameter<std::remove_cvref_t<Ps>> && ...))
auto parameter_list(Result (F::*)(Ps...) const noexcept(Never))
    -> mp_list<std::remove_cvref_t<Ps>...>;

template <class F>
concept recorded_formula = requires { parameter_list(&F::operator()); };

/// Those of a generic lambda count as so many `var`s.
template <class F, std::size_t Count>
extern mp_repeat_c<mp_list<var>, Count> parameters;

template <recorded_formula F, std::size_t Count>
extern decltype(parameter_list(&F::operator())) parameters<F, Count>;

template <class F, std::size_t Count = 0>
using parameters_of = decltype(parameters<F, Count>);

template <class F, class... Ps>
auto result_for(mp_list<Ps...>*) -> std::remove_cvref_t<std::invoke_result_t<const F&, Ps&...>>;

template <class F, std::size_t Count = 0>
using result_of = decltype(result_for<F>(static_cast<parameters_of<F, Count>*>(nullptr)));

/// The outputs of a result, as a list.
template <class Result>
using listed = mp_if_c<is_outputs<Result>, Result, output_list<Result>>;

/// Of one value, or of all in a list.
template <class T>
inline constexpr std::size_t components_in = 1;

template <tensor T>
inline constexpr std::size_t components_in<T> = T::size();

template <class... Ts>
inline constexpr std::size_t components_in<mp_list<Ts...>> = (components_in<Ts> + ... + 0);

template <class... Ts>
inline constexpr std::size_t components_in<output_list<Ts...>> = components_in<mp_list<Ts...>>;

template <class T>
inline constexpr bool has_tensors = tensor<T>;

template <class... Ts>
inline constexpr bool has_tensors<mp_list<Ts...>> = (tensor<Ts> || ...);

template <class... Ts>
inline constexpr bool has_tensors<output_list<Ts...>> = (tensor<Ts> || ...);

template <class F>
concept takes_or_gives_tensors =
    recorded_formula<F> && (has_tensors<parameters_of<F>> || has_tensors<result_of<F>>);

/// The components of some values, in order.
template <std::size_t Count>
struct component_list {
  var at[Count + 1]{};
  std::size_t next = 0;

  template <class X>
  constexpr void add(const X& x) {
    if constexpr (is_outputs<X>) {
      for_each_output(x, [&](const auto& each) { add(each); });
    } else if constexpr (tensor<X>) {
      for (std::size_t k = 0; k < X::size(); ++k) {
        add(x.component(k));
      }
    } else {
      at[next++] = x;
    }
  }

  /// Puts the next ones together, in the form of an X. Any other expression becomes a `var`.
  template <class X>
  constexpr auto take() {
    if constexpr (is_outputs<X>) {
      return take_all(static_cast<X*>(nullptr), [](const auto&... all) { return outputs(all...); });
    } else if constexpr (tensor<X>) {
      X all;
      for (std::size_t k = 0; k < X::size(); ++k) {
        all.component(k) = at[next++];
      }
      return all;
    } else {
      return mp_if<std::is_same<X, table>, table, var>(at[next++]);
    }
  }

  /// Calls `use` on one value of each type.
  template <template <class...> class List, class... Xs>
  constexpr auto take_all(List<Xs...>* /*types*/, const auto& use) {
    boost::hana::basic_tuple<decltype(take<Xs>())...> all{take<Xs>()...};
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return use(boost::hana::at_c<I>(all)...);
    }(std::index_sequence_for<Xs...>{});
  }
};

/// The components of the arguments, once each has the type of its parameter.
template <class... Ps, class... Xs>
constexpr auto components_of(mp_list<Ps...> /*parameters*/, const Xs&... xs) {
  component_list<components_in<mp_list<Ps...>>> all;
  (all.add(mp_if_c<tensor<Ps>, Ps, var>(xs)), ...);
  all.next = 0;
  return all;
}

/// Runs a formula on the components of its arguments, and returns those of its results.
template <class F, std::size_t Count>
constexpr auto run_on_components(component_list<Count> arguments) {
  component_list<components_in<result_of<F, Count>>> results;
  results.add(arguments.take_all(static_cast<parameters_of<F, Count>*>(nullptr), conjure<F>()));
  results.next = 0;
  return results;
}

/// The same, on arguments that are known only by their positions. It returns the records of the
/// results.
template <class F, std::size_t Count>
constexpr auto run_on_placeholders(record_list& records) {
  component_list<Count> arguments;
  for (std::size_t i = 0; i < Count; ++i) {
    arguments.at[i] = recorder::placeholder(i);
    records.adopt(recorder::record_of(arguments.at[i]));
  }
  const auto results = run_on_components<F>(arguments);
  std::array<record*, components_in<result_of<F, Count>>> roots{};
  for (std::size_t k = 0; k < roots.size(); ++k) {
    roots[k] = &recorder::record_of(results.at[k]);
    records.adopt(*roots[k]);
  }
  return roots;
}

/// Result K of a fused function, on the list of its arguments' components.
template <class F, class Optimizer, std::size_t Count, std::size_t K>
struct nested_op;

template <bool Fits>
struct argument_count {
  static_assert(Fits, "sinter: wrong number of arguments: give a fused function one range or "
                      "number for each parameter of its formula.");
};

/// A fused function, called on `var`s. Its records have the digests of its own, as its type has no
/// name that could be hashed.
template <class F, class Optimizer, class... Xs>
constexpr auto nested_call(const Xs&... xs) {
  using wanted = parameters_of<F, sizeof...(Xs)>;
  constexpr std::size_t count = components_in<wanted>;
  component_list<components_in<result_of<F, count>>> results;
  if constexpr (constexpr bool fits = mp_size<wanted>::value == sizeof...(Xs);
                voiced<argument_count<fits>> && fits) {
    const component_list<count> arguments = components_of(wanted{}, xs...);
    var list = list_end{};
    for (std::size_t i = count; i-- > 0;) {
      list = apply_op<arguments_op>(arguments.at[i], list);
    }
    record_list records;
    const auto inner = run_on_placeholders<F, count>(records);
    const auto nested = [&](std::size_t k, const recorded_op* how) {
      const digest id = absorb(inner[k]->id, Optimizer::is_strict ? 1U : 0U);
      return recorder::applied({how, nullptr, id, true, inner[k]->loops.highest}, {&list, 1});
    };
    [&]<std::size_t... K>(std::index_sequence<K...>) {
      ((results.at[K] = nested(K, enter_op<nested_op<F, Optimizer, count, K>>::address)), ...);
    }(std::make_index_sequence<components_in<result_of<F, count>>>{});
  }
  return results.template take<result_of<F, count>>();
}

} // namespace sinter::detail
