// Other libraries' arrays, recognized by their members, so that we depend on none of them.
//
// The `data()` and the strides that Eigen and xtensor report for a view are not always those that
// its own indexing uses. So an array is asked for the addresses of its elements instead, and is
// accepted only if its type shows that they are evenly spaced along each axis.
#pragma once

#include <sinter/array/extent.hpp>
#include <sinter/array/region.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <class T>
concept lvalue = std::is_lvalue_reference_v<T>;

/// Finds the start and the strides of an evenly spaced array, from the address of the element at an
/// index.
template <std::size_t Rank>
SINTER_INLINE fixed_region<Rank> measured(fixed_region<Rank> all, const auto& address_at) {
  if (all.is_empty()) {
    return all;
  }
  std::size_t index[max_rank]{};
  all.data = as_bytes(address_at(+index));
  for (std::size_t axis = 0; axis != all.rank(); ++axis) {
    index[axis] = all.extents[axis] > 1 ? 1 : 0;
    all.strides[axis] = index[axis] == 0 ? static_cast<std::ptrdiff_t>(all.width)
                                         : as_bytes(address_at(+index)) - all.data;
    index[axis] = 0;
  }
  return all;
}

/// How to find the elements of an array. It is empty for a type that cannot be used in place.
/// Otherwise it has the `element_type`, with its const; the `rank`; and `locate(array)`.
template <class A>
struct array_access {};

// mdspan

/// Our own arrays and views are among these.
template <class A>
concept like_mdspan = requires(A& array) {
  typename mp_size_t<A::rank()>;
  array.extent(0);
  array.stride(0);
};

template <class A>
concept has_accessor = requires { typename A::accessor_type; } || requires(A& a) { a.accessor(); };

template <class A>
concept accesses_memory = requires(A& array) {
  { array.accessor().access(array.data_handle(), 0) } -> lvalue;
  requires std::is_same_v<decltype(&array.accessor().access(array.data_handle(), 0)),
                          std::remove_cvref_t<decltype(array.data_handle())>>;
};

template <class A>
concept has_strided_mapping = !requires(A& array) { array.mapping().is_strided(); } ||
                              requires(A& array) { array.mapping().stride(0); } || (A::rank() == 0);

template <like_mdspan A>
  requires(accesses_memory<A> || !has_accessor<A>) && has_strided_mapping<A>
struct array_access<A> {
  static auto handle_of(A& array) {
    if constexpr (requires { array.data_handle(); }) {
      return array.data_handle();
    } else if constexpr (requires { array.data(); }) {
      return array.data();
    }
  }

  using element_type = std::remove_pointer_t<decltype(handle_of(std::declval<A&>()))>;
  static constexpr std::size_t rank = A::rank();

  SINTER_INLINE static fixed_region<rank> locate(A& array) {
    if constexpr (requires { array.is_strided(); }) {
      if (!array.is_strided()) {
        refuse("the layout of this mdspan has no strides; copy its elements to an array");
      }
    }
    constexpr auto width = static_cast<std::ptrdiff_t>(sizeof(element_type));
    fixed_region<rank> all{as_bytes(handle_of(array)), sizeof(element_type)};
    if constexpr (rank != 0) {
      constexpr auto axes = A::rank();
#pragma GCC unroll 8
      for (decltype(A::rank()) axis = 0; axis != axes; ++axis) {
        all.extents[axis] = static_cast<std::size_t>(array.extent(axis));
        all.strides[axis] = static_cast<std::ptrdiff_t>(array.stride(axis)) * width;
      }
    }
    if (!all.is_empty()) {
      all.data += first_offset(array, std::make_index_sequence<rank>{}) * width;
      require_plain_access(array, all);
    }
    return all;
  }

private:
  /// A layout of the user's own need not start at 0.
  template <std::size_t... I>
  static std::ptrdiff_t first_offset(A& array, std::index_sequence<I...> /*axes*/) {
    if constexpr (requires { array.mapping()(decltype(array.extent(I))()...); }) {
      return static_cast<std::ptrdiff_t>(array.mapping()(decltype(array.extent(I))()...));
    } else {
      return 0;
    }
  }

  /// For an accessor that only indexes its pointer, an optimizing compiler removes the loop.
  static void require_plain_access([[maybe_unused]] A& array,
                                   [[maybe_unused]] const fixed_region<rank>& all) {
    if constexpr (has_accessor<A>) {
      const byte_span used = all.full().bytes();
      element_type* const handle = array.data_handle();
      const auto start = reinterpret_cast<std::uintptr_t>(handle);
      const std::size_t end = (used.end - start) / sizeof(element_type);
      for (std::size_t i = (used.first - start) / sizeof(element_type); i < end; ++i) {
        if (&array.accessor().access(handle, i) != handle + i) {
          refuse("the accessor of this mdspan reorders its elements; copy them to an array");
        }
      }
    }
  }
};

// Eigen

template <class A>
concept like_eigen = requires { A::IsVectorAtCompileTime; };

/// Whether it has `data()` all the way down. In Eigen 3.4 an indexed view has none, though its
/// transpose declares one.
template <class A>
constexpr bool has_direct_access() {
  if constexpr (!requires(A& array) { array.data() + array.rowStride(); }) {
    return false;
  } else if constexpr (requires(A& array) { array.nestedExpression(); }) {
    return has_direct_access<
        std::remove_cvref_t<decltype(std::declval<A&>().nestedExpression())>>();
  } else {
    return true;
  }
}

template <like_eigen A>
  requires(has_direct_access<A>())
struct array_access<A> {
  /// A view of a constant array returns its elements by value, except from `coeffRef`.
  static auto* address_of(A& array, std::ptrdiff_t row, std::ptrdiff_t column) {
    if constexpr (lvalue<decltype(array(row, column))>) {
      return &array(row, column);
    } else {
      return &std::as_const(array).coeffRef(row, column);
    }
  }

  using element_type = std::remove_pointer_t<decltype(address_of(std::declval<A&>(), 0, 0))>;
  static constexpr std::size_t rank = A::IsVectorAtCompileTime ? 1 : 2;

  SINTER_INLINE static fixed_region<rank> locate(A& array) {
    fixed_region<rank> all{nullptr, sizeof(element_type)};
    all.extents[0] = static_cast<std::size_t>(array.rows());
    all.extents[rank - 1] = static_cast<std::size_t>(rank == 1 ? array.size() : array.cols());
    return measured(all, [&](const std::size_t* index) {
      constexpr std::size_t across = rank == 1 && A::RowsAtCompileTime == 1 ? 0 : 1;
      return address_of(array, static_cast<std::ptrdiff_t>(index[1 - across]),
                        static_cast<std::ptrdiff_t>(index[across]));
    });
  }
};

// xtensor

template <class A>
concept like_xtensor = requires(A& array, const std::size_t* index) {
  array.shape()[array.dimension()];
  array.element(index, index);
};

/// The storage of `xt::flatten` may be any pair of iterators.
template <class A>
concept strides_through_memory = requires(A& array) {
  array.data() + array.strides()[0];
  requires contiguous<std::remove_reference_t<decltype(array.storage())>>;
};

/// A reshaped view has no `data()`, and iterates by a pointer if it has no gaps.
template <class A>
concept without_gaps = requires(A& array) {
  requires A::static_layout != decltype(A::static_layout)::dynamic;
  { array.template begin<A::static_layout>() } -> says_contiguous;
};

template <like_xtensor A>
  requires(without_gaps<A> || strides_through_memory<A>) &&
          requires(A& array, const std::size_t* index) {
            { array.element(index, index) } -> lvalue;
          }
struct array_access<A> {
  static auto* address_of(A& array, const std::size_t* index) {
    return &array.element(index, index + array.dimension());
  }

  static constexpr std::size_t static_rank() {
    if constexpr (requires { std::tuple_size<typename A::shape_type>::value; }) {
      return std::tuple_size_v<typename A::shape_type>;
    } else if constexpr (requires { typename mp_size_t<A::rank>; }) {
      return A::rank;
    } else {
      return any_rank;
    }
  }

  using element_type = std::remove_pointer_t<decltype(address_of(std::declval<A&>(), nullptr))>;
  static constexpr std::size_t rank = static_rank();

  static fixed_region<rank> locate(A& array) {
    if (array.dimension() > max_rank) {
      refuse("an array may have at most 8 axes");
    }
    fixed_region<rank> all{nullptr, sizeof(element_type), {}, {}, array.dimension()};
    for (std::size_t axis = 0; axis != all.rank(); ++axis) {
      all.extents[axis] = static_cast<std::size_t>(array.shape()[axis]);
    }
    return measured(all, [&](const std::size_t* index) { return address_of(array, index); });
  }
};

// Any other range

template <class A>
concept plain_range = !like_mdspan<A> && !like_eigen<A> && !like_xtensor<A> && contiguous<A>;

/// A std::array, a built-in array or one of Eigen's, whose extents are in its type.
template <class T>
concept fixed_size =
    (std::is_bounded_array_v<T> || requires { std::tuple_size<T>::value; } ||
     requires { requires T::PlainObject::SizeAtCompileTime > 0 && std::is_default_constructible_v<T>; }) &&
    requires { array_access<T>::rank; };

template <plain_range A>
struct array_access<A> {
  using element_type = range_element_t<A>;
  static constexpr std::size_t rank = 1;

  SINTER_INLINE static fixed_region<1> locate(A& range) {
    const auto all = elements_in(range);
    return {as_bytes(all.data()), sizeof(element_type), {all.size()}, {sizeof(element_type)}};
  }
};

/// A range of small arrays has their axes after its own.
template <plain_range A>
  requires fixed_size<range_element_t<A>>
struct array_access<A> {
  using inner = array_access<range_element_t<A>>;
  using element_type = typename inner::element_type;
  static constexpr std::size_t rank = 1 + inner::rank;

  SINTER_INLINE static fixed_region<rank> locate(A& range) {
    const auto all = elements_in(range);
    // NOLINTNEXTLINE(*-const-correctness): A may be written to
    static std::remove_const_t<range_element_t<A>> none{};
    const auto first = inner::locate(all.empty() ? none : all[0]);
    fixed_region<rank> whole{
        all.empty() ? nullptr : first.data, first.width, {all.size()}, {sizeof none}};
    for (std::size_t axis = 0; axis != inner::rank; ++axis) {
      whole.extents[1 + axis] = first.extents[axis];
      whole.strides[1 + axis] = first.strides[axis];
    }
    return whole;
  }
};

} // namespace sinter::detail
