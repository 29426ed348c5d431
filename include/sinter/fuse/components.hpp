// An argument or an output for a `vec` or a `mat`, taken apart into one for each component.
#pragma once

#include <sinter/array/merged_axes.hpp>
#include <sinter/array/target.hpp>
#include <sinter/expr/parameters.hpp>
#include <sinter/fuse/signature.hpp>
#include <sinter/simd/user_batch.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA {

/// The axes that a parameter or an output takes for itself.
template <class P>
inline constexpr std::size_t inner_rank = 0;

template <tensor P>
inline constexpr std::size_t inner_rank<P> = std::extent_v<decltype(P::extents)>;

/// The shape of an array of such values.
template <class P>
shape with_inner_axes(shape outer) {
  if constexpr (tensor<P>) {
    for (const std::size_t extent : P::extents) {
      outer.push_back(extent);
    }
  }
  return outer;
}

/// Throws unless the last axes are those of P. `role` and `ordinal` name the array.
template <class P, std::size_t Rank>
SINTER_INLINE void require_inner_axes([[maybe_unused]] const fixed_region<Rank>& all,
                                      [[maybe_unused]] const char* role,
                                      [[maybe_unused]] std::size_t ordinal) {
  if constexpr (tensor<P>) {
    bool fits = all.rank() >= inner_rank<P>;
    for (std::size_t axis = 0; fits && axis < inner_rank<P>; ++axis) {
      fits = all.extents[all.rank() - inner_rank<P> + axis] == P::extents[axis];
    }
    if (!fits) [[unlikely]] {
      refuse("%s %zu has shape %s, and must end in the extents %s of its vec or mat", role, ordinal,
             +shape_text(all.full().extents).text, +shape_text(with_inner_axes<P>({})).text);
    }
  } else if constexpr (std::is_same_v<P, table>) {
    if (all.rank() != 1) {
      refuse("%s %zu has shape %s, and a table has one axis", role, ordinal,
             +shape_text(all.full().extents).text);
    }
  }
}

template <class P, std::size_t Rank>
inline constexpr std::size_t outer_rank =
    Rank == any_rank ? any_rank : Rank - std::min(Rank, inner_rank<P>);

/// Component k of each value in an array, whose last axes have been checked.
template <class P, std::size_t Rank>
SINTER_INLINE auto component_in(const fixed_region<Rank>& all, std::size_t k) {
  fixed_region<outer_rank<P, Rank>> part{all.data, all.width, {}, {}, all.rank() - inner_rank<P>};
  for (std::size_t axis = 0; axis != part.rank(); ++axis) {
    part.extents[axis] = all.extents[axis];
    part.strides[axis] = all.strides[axis];
  }
  for (std::size_t axis = all.rank(); axis-- > part.rank() && !part.is_empty();) {
    part.data += static_cast<std::ptrdiff_t>(k % all.extents[axis]) * all.strides[axis];
    k /= all.extents[axis];
  }
  return part;
}

/// One value of a vec or a mat, or else T itself.
template <class P, class T>
struct fixed_value : mp_identity<T> {};

template <std::size_t N, class T>
struct fixed_value<vec<N>, T> : mp_identity<std::array<T, N>> {};

template <std::size_t R, std::size_t C, class T>
struct fixed_value<mat<R, C>, T> : mp_identity<std::array<std::array<T, C>, R>> {};

/// The elements of nested std::arrays, or else the value itself.
template <class T>
struct nested {
  using element = T;
  static constexpr std::size_t size = 1;

  SINTER_INLINE static auto& at(auto& value, std::size_t /*k*/) { return value; }
};

template <class T, std::size_t N>
struct nested<std::array<T, N>> {
  using element = typename nested<T>::element;
  static constexpr std::size_t size = N * nested<T>::size;

  SINTER_INLINE static auto& at(auto& value, std::size_t k) {
    return nested<T>::at(value[k / nested<T>::size], k % nested<T>::size);
  }
};

template <class T>
concept made_of_batches = simd::is_user_batch<typename nested<T>::element>;

template <class P, class Given>
struct unfit_argument {
  static_assert(sizeof(Given) == 0,
                "sinter: the parameter named in unfit_argument<...> cannot take that argument; a "
                "table needs an array of one axis, and a vec or mat an array that ends in its "
                "extents.");
};

template <class P, class Given>
concept takes_argument =
    (made_of_batches<Given> && !std::is_same_v<P, table> &&
     std::is_same_v<Given, typename fixed_value<P, typename nested<Given>::element>::type>) ||
    (std::is_same_v<P, var> && call_argument<Given>) ||
    (readable_array<const Given> && rank_of<const Given>() >= inner_rank<P> &&
     (tensor<P> || rank_of<const Given>() == 1 || rank_of<const Given>() == any_rank));

/// An argument for the parameter P. `get(k)` is a number, a batch or an array.
template <class P, class Given>
struct split_argument {
  /// After an error, an empty array takes its place.
  split_argument(const Given& /*given*/, std::size_t /*ordinal*/) {}

  static auto get(std::size_t /*k*/) {
    static_assert(voiced<unfit_argument<P, Given>>);
    return bare_span<const double>();
  }
};

template <class P, class Given>
  requires takes_argument<P, Given> && (!readable_array<const Given>)
struct split_argument<P, Given> {
  const Given& given;

  SINTER_INLINE split_argument(const Given& whole, std::size_t /*ordinal*/) : given(whole) {}

  [[nodiscard]] SINTER_INLINE auto get(std::size_t k) const { return nested<Given>::at(given, k); }
};

template <class P, class Given>
  requires takes_argument<P, Given> && readable_array<const Given>
struct split_argument<P, Given> {
  static constexpr std::size_t rank = rank_of<const Given>();
  using element = std::remove_const_t<element_of<const Given>>;

  fixed_region<rank> all;

  SINTER_INLINE split_argument(const Given& whole, std::size_t ordinal) : all(port_of(whole)) {
    require_inner_axes<P>(all, "argument", ordinal);
  }

  /// The components of a single vec or mat are numbers, and so parameters.
  [[nodiscard]] SINTER_INLINE auto get(std::size_t k) const {
    if constexpr (tensor<P> && outer_rank<P, rank> == 0) {
      element number; // NOLINT(*-member-init): filled below
      std::memcpy(static_cast<void*>(&number), component_in<P>(all, k).data, sizeof number);
      return number;
    } else {
      return strided_target<element, outer_rank<P, rank>>(component_in<P>(all, k));
    }
  }
};

/// For each component of a list of values: which value it is in, and where.
template <class List>
struct component_places;

template <template <class...> class List, class... Ps>
struct component_places<List<Ps...>> {
  static constexpr std::size_t count = components_in<mp_list<Ps...>>;
  using each = std::make_index_sequence<count>;

  /// The first component of each value, and then the count.
  std::size_t first[sizeof...(Ps) + 1]{};
  std::size_t owner[count + 1]{};

  constexpr component_places() {
    std::size_t value = 0;
    for (const std::size_t size : {components_in<Ps>...}) {
      first[value + 1] = first[value] + size;
      std::fill_n(owner + first[value], size, value);
      ++value;
    }
  }
};

template <class List>
inline constexpr component_places<List> places_in{};

} // namespace sinter::detail::inline SINTER_ISA
