// From the C++ types of a call's arguments to the dtypes and kinds that a formula is traced with.
#pragma once

#include <sinter/array/adapt.hpp>
#include <sinter/array/results.hpp>
#include <sinter/typed/trace.hpp>

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

template <class T>
concept call_argument = number<T> || readable_array<const T> || counting<T>;

/// The diagnostic shows the argument's position, counted from 1.
template <std::size_t Argument, class T>
struct unusable_argument {
  static_assert(
      call_argument<T>,
      "sinter: the argument named in unusable_argument<...> must be a number or an array "
      "of numbers in memory, such as a std::vector<double>, a std::span, or an array of "
      "Eigen or xtensor; for a member of many structs, pass view_of(all, &type::member).");
};

template <std::size_t Argument, class T>
  requires indirect_array<const T>
struct unusable_argument<Argument, T> : unusable_array<const T> {};

/// The argument; or else an error, and a stand-in that keeps further ones from following.
template <std::size_t Position, class T>
decltype(auto) usable([[maybe_unused]] const T& given) {
  if constexpr (call_argument<T>) {
    return given; // NOLINT(*-return-const-ref-from-parameter): it outlives the call
  } else {
    static_assert(voiced<unusable_argument<Position + 1, T>>);
    return bare_span<const double>();
  }
}

/// Calls `again` with arguments that are usable.
template <std::size_t... I, class... Given>
auto with_stand_ins(std::index_sequence<I...> /*positions*/, auto again, const Given&... given) {
  return again(usable<I>(given)...);
}

/// What a call's arguments are to the formula.
template <class... Given>
struct call_signature {
  /// Beside arrays a number is weak. Among numbers, only an `int` or wider beside a float is.
  template <class T>
  static constexpr dtype type_of() {
    if constexpr (counting<T>) {
      return dtype::int64;
    } else if constexpr (!number<T>) {
      return array_dtype<const T>;
    } else if constexpr ((number<Given> && ...) && element<T> &&
                         (!std::is_integral_v<T> || sizeof(T) < sizeof(int) ||
                          (std::is_integral_v<Given> && ...))) {
      return dtype_of<T>;
    } else {
      return weak_dtype_of<T>;
    }
  }

  static constexpr dtype default_real = default_real_of(
      std::initializer_list<dtype>{type_of<Given>()...}, [](dtype own) { return own; });

  template <class Root>
  using result = converted<Root, stored_as(Root::info.type, default_real)>;

  template <dtype Real, std::size_t... I>
  static auto number_them(std::index_sequence<I...>)
      -> mp_list<argument<I, type_of<Given>() == dtype::weak_real ? Real : type_of<Given>(),
                          !number<Given>>...>;

  /// The arguments, with `Real` for the type of the plain reals.
  template <dtype Real>
  using arguments = decltype(number_them<Real>(std::index_sequence_for<Given...>{}));
};

template <class... Roots>
constexpr bool any_narrow(mp_list<Roots...> /*roots*/) {
  return (Roots::info.narrow || ...);
}

/// Where it has no narrower float to adopt, a plain real is a float64. Saying so spares the graph
/// its conversions, which rules do not see through.
template <class F, class Signature>
auto arguments_for() {
  using weak = typename Signature::template arguments<dtype::weak_real>;
  using strong = typename Signature::template arguments<dtype::float64>;
  if constexpr (Signature::default_real != dtype::float64) {
    return weak{};
  } else {
    using roots = typename mp_apply<traced, mp_push_front<strong, F>>::roots;
    return mp_if_c<any_narrow(roots{}), weak, strong>{};
  }
}

/// A number in the type that a kernel takes, or else the array.
template <class Argument, class T>
decltype(auto) held_argument(const T& given) {
  if constexpr (number<T>) {
    return static_cast<held_t<Argument::info.type>>(given);
  } else {
    return given; // NOLINT(*-return-const-ref-from-parameter): it outlives the call
  }
}

/// A number or a contiguous range, as a kernel takes it.
template <class Argument, class T>
auto input_of(const T& given) {
  if constexpr (number<T>) {
    return static_cast<held_t<Argument::info.type>>(given);
  } else {
    const auto all = span_of(given);
    return bare_span<const storage_t<Argument::info.type>>(all.data(), all.size());
  }
}

} // namespace sinter::detail::inline SINTER_ISA
