// `fuse`, which puts the parts together: trace, optimize, lower, and launch.
#pragma once

#include <sinter/kernel/launch.hpp>
#include <sinter/rewrite/print.hpp>
#include <sinter/rules/optimizers.hpp>
#include <sinter/typed/optimize.hpp>
#include <sinter/typed/trace.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail {

template <class T>
concept call_argument = number<T> || readable_range<const T>;

/// What a call's arguments are to the formula.
template <class... Given>
struct call_signature {
  template <class T>
  static constexpr bool has_range = ([] {
    if constexpr (number<Given>) {
      return false;
    } else {
      return std::is_same_v<const range_element_t<const Given>, const T>;
    }
  }() || ...);

  /// Beside arrays a number is weak. Among numbers, only an integer is.
  template <class T>
  static constexpr dtype type_of() {
    if constexpr (!number<T>) {
      return dtype_of<std::remove_const_t<range_element_t<const T>>>;
    } else if constexpr (std::is_same_v<T, bool> || ((number<Given> && ...) && element<T>)) {
      return dtype_of<T>;
    } else {
      // With no float to adopt, weak is float64, and saying so spares the graph its conversions.
      return has_range<float> || (std::is_same_v<Given, float> || ...) ? dtype::weak_real
                                                                       : dtype::float64;
    }
  }

  /// The dtype of a result that is made of plain numbers alone.
  static constexpr dtype default_real =
      ((type_of<Given>() == dtype::float32) || ...) && ((type_of<Given>() != dtype::float64) && ...)
          ? dtype::float32
          : dtype::float64;

  template <class Root>
  using result =
      converted<Root, Root::info.type == dtype::weak_real ? default_real : Root::info.type>;

  template <std::size_t... I>
  static auto number_them(std::index_sequence<I...>)
      -> mp_list<argument<I, type_of<Given>(), !number<Given>>...>;
  using arguments = decltype(number_them(std::index_sequence_for<Given...>{}));
};

/// An argument as a kernel takes it.
template <class Argument, class T>
auto input_of(const T& given) {
  using stored = storage_t<Argument::info.type>;
  if constexpr (number<T>) {
    return static_cast<stored>(given);
  } else {
    return std::span<const stored>(span_of(given));
  }
}

/// A formula and an optimizer, for arguments of certain dtypes and kinds.
template <class F, class Optimizer, class Signature, class = typename Signature::arguments>
struct compilation;

template <class F, class Optimizer, class Signature, class... Arguments>
struct compilation<F, Optimizer, Signature, mp_list<Arguments...>> {
  using formula = traced<F, Arguments...>;
  using results = mp_transform<Signature::template result, typename formula::roots>;

  template <class Roots>
  using lower = within_limit<typename optimized<Roots, lowering_optimizer>::roots>;

  template <class Roots, class... Given>
  using code = launcher<lower<typename optimized<Roots, Optimizer>::roots>,
                        decltype(input_of<Arguments>(std::declval<Given>()))...>;

  template <class... Ts>
  using returned = mp_if_c<formula::is_single, mp_front<mp_list<Ts...>>, std::tuple<Ts...>>;

  template <class... Given>
  static auto call(const Given&... given) {
    return code<results, Given...>::template results<returned>(input_of<Arguments>(given)...);
  }

  template <class... Ts, class... Roots, class... Given>
  static void write(mp_list<Roots...> /*results*/, const std::tuple<std::span<Ts>...>& to,
                    const Given&... given) {
    if constexpr (sizeof...(Ts) != sizeof...(Roots)) {
      static_assert(sizeof...(Ts) == sizeof...(Roots) || !formula::is_accepted,
                    "sinter: into(...) needs one range for each output of the formula.");
    } else {
      static_assert(((std::is_same_v<Ts, bool> == (Roots::info.type == dtype::boolean)) && ...) ||
                        !formula::is_accepted,
                    "sinter: into(...) needs a range of bool for a condition, and of float or "
                    "double for a number.");
      using target = code<mp_list<converted<Roots, dtype_of<Ts>>...>, Given...>;
      std::apply([&](auto... outputs) { target::into(input_of<Arguments>(given)..., outputs...); },
                 to);
    }
  }

  template <class... Roots, class... Fired>
  static std::string explain(optimization<mp_list<Roots...>, mp_list<Fired...>> /*result*/) {
    return report(std::array<const term*, sizeof...(Arguments)>{&Arguments::info...},
                  std::array{&Roots::info...},
                  std::array<std::string_view, sizeof...(Fired)>{Fired::value...});
  }
};

template <class... Given>
constexpr bool check_arguments() {
  static_assert((call_argument<Given> && ...),
                "sinter: an argument must be a number, or a contiguous range of float, double or "
                "bool, such as a std::vector or a std::span.");
  return (call_argument<Given> && ...);
}

template <class F, class Optimizer, class... Given>
using compiled = compilation<F, Optimizer, call_signature<Given...>>;

/// A fused function, bound to the memory for its results.
template <class F, class Optimizer, class... Ts>
struct [[nodiscard]] destination {
  std::tuple<std::span<Ts>...> to;

  template <class... Given>
  void operator()(const Given&... given) const {
    if constexpr (check_arguments<Given...>()) {
      using code = compiled<F, Optimizer, Given...>;
      code::write(typename code::results{}, to, given...);
    }
  }
};

constexpr auto argument_list() { return truth<false>{}; }

constexpr auto argument_list(const auto& first, const auto&... rest) {
  return apply_op<arguments_op>(first, argument_list(rest...));
}

/// A formula called on expressions. It is traced on arguments of its own, so its derivatives are
/// with respect to those, and each operand is held once, however often the formula uses it.
template <class F, class Optimizer, std::size_t... I, class... Xs>
constexpr auto nest(std::index_sequence<I...> /*positions*/, const Xs&... xs) {
  using formula = traced<F, argument<I, shape_of<Xs>::info.type, shape_of<Xs>::info.varying>...>;
  const auto call = [arguments = argument_list(xs...)]<class Body>(Body body) {
    if constexpr (Optimizer::is_strict) {
      return apply_op<call_op>(sealed<decltype(optimize(body, Optimizer{}))>{}, arguments);
    } else {
      return apply_op<call_op>(body, arguments);
    }
  };
  return [&]<class... Bodies>(mp_list<Bodies...>) {
    if constexpr (formula::is_single) {
      return call(Bodies{}...);
    } else {
      return outputs(call(Bodies{})...);
    }
  }(typename formula::roots{});
}

} // namespace detail

/// A formula that compiles, for each combination of argument types, to one SIMD loop.
/// It has no state, and any number of threads may call it.
template <class F, optimizer Optimizer>
class fused {
public:
  /// Arrays from ranges, and numbers from numbers; a tuple of them if the formula returns
  /// `outputs`.
  template <class... Given>
    requires(!(expression<Given> || ...))
  [[nodiscard]] auto operator()(const Given&... given) const {
    if constexpr (detail::check_arguments<Given...>()) {
      return detail::compiled<F, Optimizer, Given...>::call(given...);
    } else {
      return 0.0;
    }
  }

  /// Expressions from expressions: the formula, as a part of another.
  template <detail::compile_time_expression... Xs>
    requires(expression<Xs> || ...)
  [[nodiscard]] constexpr auto operator()(Xs... xs) const {
    return detail::nest<F, Optimizer>(std::index_sequence_for<Xs...>{}, xs...);
  }

  /// `f.into(outputs...)(arguments...)` writes the results to the caller's memory. The effect is
  /// that of reading all arguments first, however they overlap the outputs.
  template <class... Ranges>
  [[nodiscard]] auto into(Ranges&&... ranges) const {
    constexpr bool writable = (detail::writable_range<std::remove_reference_t<Ranges>> && ...);
    static_assert(writable, "sinter: into(...) needs contiguous ranges of float, double or bool "
                            "that are not const.");
    if constexpr (writable) {
      return detail::destination<F, Optimizer,
                                 detail::range_element_t<std::remove_reference_t<Ranges>>...>{
          {detail::span_of(ranges)...}};
    } else {
      return [](const auto&...) {};
    }
  }

  /// The optimized graph for arguments of these types, and the rules that fired.
  template <class... Given>
  [[nodiscard]] std::string explain(const Given&... /*given*/) const {
    if constexpr (detail::check_arguments<Given...>()) {
      using code = detail::compiled<F, Optimizer, Given...>;
      return code::explain(detail::optimized<typename code::results, Optimizer, true>{});
    } else {
      return {};
    }
  }
};

/// `formula` is a generic lambda that captures nothing, and returns an expression or `outputs`.
template <class F, optimizer Optimizer = detail::stable_optimizer>
constexpr auto fuse(F /*formula*/, Optimizer /*optimizer*/ = {}) {
  static_assert(detail::stateless<F>,
                "sinter: a formula must be a lambda that captures nothing, as it runs during "
                "compilation; pass values as arguments, and make helpers static constexpr.");
  return fused<F, Optimizer>{};
}

} // namespace sinter
