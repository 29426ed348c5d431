// The inner loops of reductions. The order of their operations is the same on every target.
#pragma once

#include <sinter/array/leaves.hpp>
#include <sinter/array/region.hpp>
#include <sinter/core/array_kind.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/simd/pack.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// The bytes for a finished subtree of each height, over the leaves of a row.
constexpr std::size_t room_of_leaves(std::size_t length, std::size_t width) {
  return whole_lines((1 + static_cast<std::size_t>(std::bit_width((length - 1) / leaf_length))) *
                     width);
}

/// The loops of one kind of reduction on one dtype, behind pointers to bytes.
struct reduction_kernel {
  std::size_t width;
  /// The result for no elements; null if there is none.
  const void* of_nothing;
  /// Reduces each of `count` rows, which are not empty, to one result.
  void (*fold)(std::byte* results, const std::byte* rows, std::size_t length, std::size_t count);
  /// Combines a `first` row and `count` more into the totals, element by element. The first may be
  /// the totals themselves.
  void (*combine)(std::byte* totals, const std::byte* first, const std::byte* rows,
                  std::size_t length, std::size_t count);
  /// Takes `count` elements of a long row, from the start of some leaf on, into a binary tree that
  /// is complete on the left. Gives the total of the row so far. A leaf is `each` of these
  /// elements.
  void (*add_leaves)(std::byte* total, std::byte* levels, const std::byte* from, std::size_t leaf,
                     std::size_t count, std::size_t each);
};

/// `Kind` is sum, prod, min or max. Integers that are added or multiplied are unsigned.
template <array_kind Kind, class T>
struct folds {
  static constexpr bool compares = Kind == array_kind::min || Kind == array_kind::max;

  /// In a minimum or a maximum, a NaN propagates only if it is `Careful`.
  template <bool Careful = true, class X>
  SINTER_INLINE static X both(const X& a, const X& b) {
    if constexpr (Kind == array_kind::sum) {
      return static_cast<X>(a + b);
    } else if constexpr (Kind == array_kind::prod) {
      return a * b;
    } else if constexpr (std::same_as<X, T>) {
      return precedes(a, b) || (Careful && a != a) ? a : b;
    } else if constexpr (Careful) {
      return select(precedes(a, b) | (a != a), a, b);
    } else {
      return select(precedes(a, b), a, b);
    }
  }

  SINTER_INLINE static auto precedes(const auto& a, const auto& b) {
    return Kind == array_kind::min ? a < b : b < a;
  }

  /// It copies bytes, since the caller's int64 may be a `long long`.
  SINTER_INLINE static T at(const std::byte* all, std::size_t index) {
    T element;
    std::memcpy(&element, all + index * sizeof(T), sizeof(T));
    return element;
  }

  [[gnu::noinline]] static T by_halves(const std::byte* row, std::size_t length) {
    if (length > 16 && !std::integral<T>) {
      return both(by_halves(row, length / 2),
                  by_halves(row + length / 2 * sizeof(T), length - length / 2));
    }
    T total = at(row, 0);
    for (std::size_t i = 1; i < length; ++i) {
      total = both(total, at(row, i));
    }
    return total;
  }

  static constexpr std::size_t lanes = leaf_lanes;

  using pack = simd::pack<mp_if<std::is_floating_point<T>, T, float>, lanes>;
  using one =
      simd::pack<typename pack::value_type, simd::register_lanes<typename pack::value_type>>;

  /// `by_halves` on as many short rows as a register has lanes, which are `stride` elements apart.
  template <std::size_t... Lane>
  [[gnu::noinline]] static one across_rows(const T* rows, std::size_t length, std::size_t stride,
                                           std::index_sequence<Lane...> each) {
    if (length > 16) {
      return both(across_rows(rows, length / 2, stride, each),
                  across_rows(rows + length / 2, length - length / 2, stride, each));
    }
    const auto column = [&](std::size_t i) {
      return one(typename one::one::vector{rows[Lane * stride + i]...});
    };
    one total = column(0);
    for (std::size_t i = 1; i < length; ++i) {
      total = both(total, column(i));
    }
    return total;
  }

  /// Reduces a row of at least one pack. The last pack ends with the row, and the lanes that it
  /// shares with the one before are left out.
  SINTER_INLINE static T by_packs(const T* row, std::size_t length) {
    static constexpr auto positions = [] {
      std::array<T, lanes> all{};
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        all[lane] = static_cast<T>(lanes - lane);
      }
      return all;
    }();
    // Comparisons are faster if they ignore NaN. This sum shows whether there was one.
    pack witness = 0;
    const auto next = [&](std::size_t from) {
      const pack loaded = pack::load(row + from);
      witness = compares ? witness + loaded : witness;
      return loaded;
    };
    const auto four = [&](std::size_t from) {
      const pack first = both<false>(next(from), next(from + lanes));
      return both<false>(first, both<false>(next(from + 2 * lanes), next(from + 3 * lanes)));
    };
    std::size_t i = length >= 4 * lanes ? 4 * lanes : lanes;
    pack totals = length >= 4 * lanes ? four(0) : next(0);
    for (; i + 4 * lanes <= length; i += 4 * lanes) {
      totals = both<false>(totals, four(i));
    }
    for (; i + lanes <= length; i += lanes) {
      totals = both<false>(totals, next(i));
    }
    if (i != length) {
      const auto is_new = pack::load(positions.data()) <= static_cast<T>(length - i);
      totals = select(is_new, both<false>(totals, next(length - lanes)), totals);
    }
    if (compares && !all(witness == witness)) [[unlikely]] {
      return by_halves(reinterpret_cast<const std::byte*>(row), length);
    }
    return across(totals);
  }

  /// Combines the upper half of the lanes with the lower, until one lane is left.
  SINTER_INLINE static T across(pack totals) {
#pragma GCC unroll 4
    for (std::size_t half = std::size(totals.part) / 2; half != 0; half /= 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < half; ++i) {
        totals.part[i] = both<false>(one(totals.part[i]), one(totals.part[i + half])).part[0];
      }
    }
    using vector [[gnu::vector_size(sizeof totals.part[0])]] = T;
    return across(std::bit_cast<vector>(totals.part[0]),
                  std::make_index_sequence<simd::register_lanes<T> / 2>{});
  }

  template <class Vector, std::size_t... I>
  SINTER_INLINE static T across(const Vector& all, std::index_sequence<I...> /*half*/) {
    if constexpr (sizeof...(I) == 1) {
      return both<false, T>(all[0], all[1]);
    } else {
      const auto low = __builtin_shufflevector(all, all, I...);
      const auto high = __builtin_shufflevector(all, all, (sizeof...(I) + I)...);
      constexpr std::make_index_sequence<sizeof...(I) / 2> quarter;
      if constexpr (compares) {
        return across(precedes(low, high) ? low : high, quarter);
      } else {
        return across(Kind == array_kind::sum ? low + high : low * high, quarter);
      }
    }
  }

  [[gnu::flatten, gnu::noinline]] static void fold(std::byte* results, const std::byte* rows,
                                                   std::size_t length, std::size_t count) {
    std::size_t i = 0;
    if constexpr (std::floating_point<T>) {
      for (; length < lanes && i + one::lanes <= count;
           i += one::lanes, rows += one::lanes * length * sizeof(T)) {
        across_rows(reinterpret_cast<const T*>(rows), length, length,
                    std::make_index_sequence<one::lanes>{})
            .store(reinterpret_cast<T*>(results) + i);
      }
    }
    for (; i < count; ++i, rows += length * sizeof(T)) {
      T total;
      if constexpr (std::floating_point<T>) {
        total = length < lanes ? by_halves(rows, length)
                               : by_packs(reinterpret_cast<const T*>(rows), length);
      } else {
        total = by_halves(rows, length);
      }
      std::memcpy(results + i * sizeof(T), &total, sizeof(T));
    }
  }

  static void add_leaves(std::byte* total, std::byte* levels, const std::byte* from,
                         std::size_t leaf, std::size_t count, std::size_t each) {
    constexpr std::size_t most = 8;
    T subtree{};
    std::size_t height = 0;
    while (count != 0) {
      const std::size_t length = std::min(count, each);
      const std::size_t leaves = std::min(count / length, most);
      T totals[most];
      fold(reinterpret_cast<std::byte*>(totals), from, length, leaves);
      for (std::size_t i = 0; i < leaves; ++i, ++leaf) {
        subtree = totals[i];
        for (height = 0; (leaf >> height & 1) != 0; ++height) {
          subtree = both(subtree, at(levels, height));
        }
        std::memcpy(levels + height * sizeof(T), &subtree, sizeof(T));
      }
      from += leaves * length * sizeof(T);
      count -= leaves * length;
    }
    while (leaf >> ++height != 0) {
      subtree = (leaf >> height & 1) != 0 ? both(subtree, at(levels, height)) : subtree;
    }
    std::memcpy(total, &subtree, sizeof(T));
  }

  /// `combine` from element i on, for as long as whole packs are left. Returns where it has
  /// stopped.
  template <std::size_t Lanes>
  SINTER_INLINE static std::size_t combine_packs(std::byte* totals, const std::byte* first,
                                                 const std::byte* rows, std::size_t length,
                                                 std::size_t count, std::size_t i) {
    using some = simd::pack<T, Lanes>;
    for (; i + Lanes <= length; i += Lanes) {
      some total = some::load(reinterpret_cast<const T*>(first) + i);
      for (std::size_t row = 0; row < count; ++row) {
        total = both(total, some::load(reinterpret_cast<const T*>(rows) + row * length + i));
      }
      total.store(reinterpret_cast<T*>(totals) + i);
    }
    return i;
  }

  static void combine(std::byte* totals, const std::byte* first, const std::byte* rows,
                      std::size_t length, std::size_t count) {
    std::size_t i = 0;
    if constexpr (std::floating_point<T>) {
      i = combine_packs<2 * one::lanes>(totals, first, rows, length, count, i);
      i = combine_packs<one::lanes>(totals, first, rows, length, count, i);
    }
    for (; i < length; ++i) {
      T total = at(first, i);
      for (std::size_t row = 0; row < count; ++row) {
        total = both(total, at(rows, row * length + i));
      }
      std::memcpy(totals + i * sizeof(T), &total, sizeof(T));
    }
  }

  /// The result for no elements. `any` is a maximum and gives false, and `all` a minimum that gives
  /// true.
  static constexpr T neutral = Kind == array_kind::prod || Kind == array_kind::min ? 1 : 0;
};

template <array_kind Kind, dtype Type>
constexpr reduction_kernel make_reduction_kernel() {
  constexpr bool is_logic = Kind == array_kind::any || Kind == array_kind::all;
  constexpr array_kind logic = Kind == array_kind::any ? array_kind::max : array_kind::min;
  constexpr dtype ordered = Type == dtype::boolean ? dtype::uint8 : Type;
  constexpr bool wraps = Type == dtype::int64 && Kind <= array_kind::prod;
  using loops = folds<is_logic ? logic : Kind, storage_t<wraps ? dtype::uint64 : ordered>>;
  return {bytes_of(Type), is_logic || !loops::compares ? &loops::neutral : nullptr, loops::fold,
          loops::combine, loops::add_leaves};
}

template <array_kind Kind, dtype Type>
inline constexpr reduction_kernel reduction_kernel_of = make_reduction_kernel<Kind, Type>();

} // namespace sinter::detail::inline SINTER_ISA
