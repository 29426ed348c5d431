// A user's function on blocks of elements, as one node of a runtime graph.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail::runtime {

/// The outputs of a call: a value, or `outputs` of several.
template <std::size_t Count, bool AsList = (Count > 1)>
auto outputs_of_call(const std::shared_ptr<arena>& nodes, node_ref call, site where) {
  if constexpr (AsList) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return outputs(access::wrap(nodes, nodes->output(call, I), where)...);
    }(std::make_index_sequence<Count>{});
  } else {
    return access::wrap(nodes, nodes->output(call, 0), where);
  }
}

/// What `sinter::routine` returns. Copies are the same routine.
template <std::size_t Operands, std::size_t Results>
struct routine_handle {
  std::shared_ptr<const routine> entry;

  template <class... Xs>
    requires graph_operands<Xs...>
  auto operator()(Xs... xs) const {
    static_assert(sizeof...(Xs) == Operands,
                  "sinter: give a routine one operand for each of its parameters that it reads.");
    const value& witness = access::witness(xs...);
    const auto& nodes = access::arena_of(witness);
    const site where = access::locate(witness);
    return outputs_of_call<Results>(nodes, nodes->call(entry, node_list{node_in(*nodes, xs)...}),
                                    where);
  }
};

/// Describes how a parameter of a routine's function is passed. The primary template is for
/// scalars.
template <class T>
struct passing {
  using element_type = T;
  static constexpr bool is_array = false;
  static constexpr bool is_result = false;
  static T from(const void* block, std::size_t /*count*/) { return *static_cast<const T*>(block); }
};

template <class T>
struct passing<std::span<T>> {
  using element_type = std::remove_const_t<T>;
  static constexpr bool is_array = true;
  static constexpr bool is_result = !std::is_const_v<T>;
  static std::span<T> from(const void* block, std::size_t count) {
    return {static_cast<T*>(const_cast<void*>(block)), count};
  }
};

/// float16 is excluded, because blocks store it as float.
template <class T>
concept routine_parameter =
    mp_contains<mp_remove<storage_types, float16>, typename passing<T>::element_type>::value;

/// A routine that runs `function(parameters...)`.
template <class... Parameters>
auto describe_routine(std::string_view name, auto function) {
  static_assert((routine_parameter<Parameters> && ...),
                "sinter: a routine's parameters are numbers, std::span<const T> for arrays, and "
                "then std::span<T> for results; T is the type of a dtype other than float16.");
  constexpr std::array<bool, sizeof...(Parameters)> writes{passing<Parameters>::is_result...};
  constexpr auto operands = static_cast<std::size_t>(std::ranges::count(writes, false));
  static_assert(operands != 0 && std::ranges::is_sorted(writes),
                "sinter: a routine takes at least one operand, and its results last.");

  auto entry = std::make_shared<routine>(name);
  const auto add = [&]<class Passing>(Passing) {
    constexpr dtype type = dtype_of<typename Passing::element_type>;
    if constexpr (Passing::is_result) {
      entry->results.push_back(type);
    } else {
      entry->operands.push_back({type, Passing::is_array});
    }
  };
  (add(passing<Parameters>{}), ...);
  entry->run = [function = std::move(function)](const void* const* from, void* const* to,
                                                std::size_t count) mutable {
    const auto block = [&](std::size_t i) { return i < operands ? from[i] : to[i - operands]; };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      function(passing<Parameters>::from(block(I), count)...);
    }(std::index_sequence_for<Parameters...>{});
  };
  return std::pair(entry, routine_handle<operands, sizeof...(Parameters) - operands>{entry});
}

template <class... Parameters>
auto describe_routine(std::string_view name, auto function,
                      std::function<void(Parameters...)>* /*signature*/) {
  return describe_routine<std::remove_cvref_t<Parameters>...>(name, std::move(function));
}

template <class F>
using signature_of = decltype(std::function(std::declval<F>()));

/// A function that has exactly one signature and returns void.
template <class F>
concept block_function = std::is_void_v<typename signature_of<F>::result_type>;

} // namespace detail::runtime

/// An op from a function that is called on blocks of elements. It reads `std::span<const T>` for
/// arrays and numbers for parameters, and then writes a `std::span<T>` for each output. Its results
/// depend on its operands alone, so equal calls merge.
template <detail::runtime::block_function F>
auto routine(std::string_view name, F function) {
  using namespace detail::runtime;
  return describe_routine(name, std::move(function), static_cast<signature_of<F>*>(nullptr)).second;
}

/// A routine with side effects: it never merges or folds, and no rule drops it. If it has no
/// outputs, a call returns a value that can be passed to `after`.
template <detail::runtime::block_function F>
auto effect(std::string_view name, F function) {
  using namespace detail::runtime;
  const auto [entry, handle] =
      describe_routine(name, std::move(function), static_cast<signature_of<F>*>(nullptr));
  entry->effects = true;
  return handle;
}

} // namespace sinter
