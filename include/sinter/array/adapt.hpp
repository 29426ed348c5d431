// Which types a call takes as arrays, what it says of the others, and `view_of`.
#pragma once

#include <sinter/array/arange.hpp>
#include <sinter/array/foreign.hpp>
#include <sinter/array/view.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace sinter {
namespace detail {

/// With its const, if it has one.
template <class A>
using element_of = typename array_access<A>::element_type;

template <class A>
concept readable_array = viewable<element_of<A>>;

template <class A>
concept writable_array = element<element_of<A>>;

template <readable_array A>
inline constexpr dtype array_dtype = dtype_of<std::remove_const_t<element_of<A>>>;

template <class A>
constexpr std::size_t rank_of() {
  if constexpr (number<std::remove_const_t<A>>) {
    return 0;
  } else if constexpr (counting<A>) {
    return 1;
  } else {
    return array_access<A>::rank;
  }
}

/// It has one axis and no gaps, whatever its value.
template <class A>
concept flat = array_access<A>::rank == 1 && contiguous<A>;

template <readable_array A>
region region_of(A& array) {
  return array_access<A>::locate(array).full();
}

template <class T>
concept packed_conditions = requires(std::remove_const_t<T>& all) { all.flip(); };

/// It looks like an array, but its elements cannot be found by strides.
template <class T>
concept indirect_array = !requires {
  typename element_of<T>;
} && (like_eigen<T> || like_xtensor<T> || like_mdspan<T> || packed_conditions<T>);

/// Stops the build for an `indirect_array`, with what to do about it.
template <class T>
struct unusable_array {
  static_assert(!like_eigen<T>,
                "sinter: this Eigen expression is not an array with strides; call .eval() on an "
                "argument, and assign a result from an array of its own.");
  static_assert(!like_xtensor<T>,
                "sinter: this xtensor expression is not an array with strides; pass xt::eval(x) as "
                "an argument, and assign a result from an array of its own.");
  static_assert(!like_mdspan<T>,
                "sinter: this mdspan has an accessor that computes its elements, or a layout "
                "without strides; copy its elements to an array.");
  static_assert(like_eigen<T> || like_xtensor<T> || like_mdspan<T>,
                "sinter: std::vector<bool> packs its elements into bits, so it is no array; keep "
                "conditions in a sinter::array<bool> or a std::vector<std::uint8_t>.");
};

/// What the interfaces take, so that an `indirect_array` draws one sentence, not a list of
/// overloads.
template <class A>
concept array_like = readable_array<A> || indirect_array<A>;

/// The array; or else an error, and a stand-in that keeps further ones from following.
template <array_like A>
auto& usable_array([[maybe_unused]] A& array) {
  if constexpr (readable_array<A>) {
    return array;
  } else {
    static_assert(voiced<unusable_array<A>>);
    static bare_span<double> none;
    return none;
  }
}

template <class A>
using usable_array_t = std::remove_reference_t<decltype(usable_array(std::declval<A&>()))>;

template <class T, std::size_t Rank>
view<T, Rank> view_in(const region& all) {
  std::array<std::ptrdiff_t, Rank> strides{};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    strides[axis] = all.strides[axis] / static_cast<std::ptrdiff_t>(sizeof(T));
  }
  return {reinterpret_cast<T*>(all.data), all.extents, strides};
}

} // namespace detail

/// A view of any array that a fused function takes. One whose rank is known only at run time needs
/// the `Rank`, and throws if it has another.
template <std::size_t Rank = detail::any_rank, class A>
  requires detail::array_like<std::remove_reference_t<A>>
auto view_of(A&& array) {
  using plain = detail::usable_array_t<A>;
  constexpr std::size_t rank = Rank == detail::any_rank ? detail::rank_of<plain>() : Rank;
  static_assert(rank != detail::any_rank,
                "sinter: this array knows its rank only at run time; write view_of<2>(x).");
  return detail::view_in<detail::element_of<plain>, rank>(
      detail::region_of(detail::usable_array(array)));
}

/// One member of each struct in a contiguous range, as in `view_of(options, &option::strike)`.
template <class Range, class T, class Struct>
  requires detail::contiguous<std::remove_reference_t<Range>> && detail::viewable<T>
auto view_of(Range&& structs, T Struct::* member) {
  const auto all = detail::elements_in(structs);
  using held = std::remove_reference_t<decltype(all[0].*member)>;
  static_assert(sizeof all[0] % sizeof(T) == 0 && alignof(Struct) >= alignof(T),
                "sinter: a stride counts elements, so the struct's size must be a multiple of its "
                "member's, and it must not be packed.");
  return view<held>(all.size() == 0 ? nullptr : &(all[0].*member), {all.size()},
                    {sizeof all[0] / sizeof(T)});
}

} // namespace sinter
