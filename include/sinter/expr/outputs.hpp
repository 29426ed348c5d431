// Several results of one formula. Structured bindings take them apart.
#pragma once

#include <sinter/expr/expression.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail {

/// Hana's tuple, because the standard one takes as long to compile as a small formula.
template <class... Xs>
struct output_list {
  boost::hana::basic_tuple<Xs...> values;

  template <std::size_t I>
  [[nodiscard]] constexpr auto get() const {
    return boost::hana::at_c<I>(values);
  }
};

template <class T>
inline constexpr bool is_outputs = false;

/// A `vec` or a `mat`.
template <class T>
concept tensor = requires { typename T::is_sinter_tensor; };

template <class T>
concept one_output = operand<T> || tensor<T>;

template <one_output... Xs>
inline constexpr bool is_outputs<output_list<Xs...>> = true;

template <class T>
concept output = one_output<T> || is_outputs<T>;

template <class... Done>
constexpr output_list<Done...> appended(const output_list<Done...>& done) {
  return done;
}

/// The list, followed by these outputs and by those in these lists.
template <class... Done, class Next, class... Rest>
constexpr auto appended(const output_list<Done...>& done, const Next& next, const Rest&... rest) {
  if constexpr (is_outputs<Next>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return appended(done, next.template get<I>()..., rest...);
    }(std::make_index_sequence<mp_size<Next>::value>{});
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      using longer = output_list<Done..., Next>;
      return appended(
          longer{boost::hana::basic_tuple<Done..., Next>(done.template get<I>()..., next)},
          rest...);
    }(std::index_sequence_for<Done...>{});
  }
}

} // namespace detail

/// The members of a nested `outputs` take its place.
template <detail::output... Xs>
  requires(sizeof...(Xs) > 0)
constexpr auto outputs(Xs... xs) {
  if constexpr ((detail::is_outputs<Xs> || ...)) {
    return detail::appended(detail::output_list<>{}, xs...);
  } else {
    return detail::output_list<Xs...>{boost::hana::basic_tuple<Xs...>(xs...)};
  }
}

namespace detail {

template <class... Xs>
constexpr void for_each_output(const output_list<Xs...>& all, const auto& visit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (visit(all.template get<I>()), ...);
  }(std::index_sequence_for<Xs...>{});
}

template <class... Xs>
constexpr auto transformed(const output_list<Xs...>& all, const auto& function) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return outputs(function(all.template get<I>())...);
  }(std::index_sequence_for<Xs...>{});
}

} // namespace detail

} // namespace sinter

template <class... Xs>
struct std::tuple_size<sinter::detail::output_list<Xs...>>
    : std::integral_constant<std::size_t, sizeof...(Xs)> {};

template <std::size_t I, class... Xs>
struct std::tuple_element<I, sinter::detail::output_list<Xs...>> {
  using type = boost::mp11::mp_at_c<boost::mp11::mp_list<Xs...>, I>;
};
