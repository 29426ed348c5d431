// The caller's memory: which ranges can be used in place, and the checks made before any write.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/core/bare_span.hpp>
#include <sinter/core/compiler.hpp>
#include <sinter/core/dtype.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace sinter::detail::inline SINTER_ISA {

template <class Iterator>
concept says_contiguous =
    std::is_pointer_v<Iterator> ||
    std::is_same_v<typename Iterator::iterator_concept, std::contiguous_iterator_tag>;

/// Most contiguous ranges are like this, which is quicker to compile than std::ranges.
template <class R>
concept like_vector = requires(R& range) {
  { range.begin() } -> says_contiguous;
  requires std::is_integral_v<decltype(range.size())>;
};

/// The iterator decides, since a strided matrix block has data() and size() too.
template <class R>
concept contiguous = like_vector<R> || requires(R& range) {
  { std::ranges::begin(range) } -> std::contiguous_iterator;
  std::ranges::size(range);
};

/// It starts where its iterator does. The `data()` of a slice in xtensor is that of the whole
/// array.
template <contiguous R>
auto elements_in(R& range) {
  if constexpr (like_vector<R>) {
    return bare_span(std::to_address(range.begin()), static_cast<std::size_t>(range.size()));
  } else {
    return bare_span(std::to_address(std::ranges::begin(range)),
                     static_cast<std::size_t>(std::ranges::size(range)));
  }
}

/// With its const, if it has one.
template <contiguous R>
using range_element_t = typename decltype(elements_in(std::declval<R&>()))::element_type;

template <contiguous R>
inline constexpr dtype range_dtype = dtype_of<std::remove_const_t<range_element_t<R>>>;

/// As elements of the dtype's own type, which `long long` and `_Float16` are not. So they may only
/// be copied as bytes.
template <contiguous R>
auto span_of(R& range) {
  using stored = storage_t<range_dtype<R>>;
  using T = std::conditional_t<std::is_const_v<range_element_t<R>>, const stored, stored>;
  const auto all = elements_in(range);
  return bare_span<T>(reinterpret_cast<T*>(all.data()), all.size());
}

/// Where an argument or an output lies. A number lies nowhere, and has no width.
struct extent {
  std::uintptr_t address = 0;
  std::size_t length = 0;
  std::size_t width = 0;

  explicit extent(number auto /*value*/) {}

  extent(const void* data, std::size_t count, std::size_t element_size)
      : address(reinterpret_cast<std::uintptr_t>(data)), length(count), width(element_size) {}

  template <class T>
  explicit extent(bare_span<T> range) : extent(range.data(), range.size(), sizeof(T)) {}

  [[nodiscard]] std::uintptr_t end() const { return address + length * width; }

  /// Whether it is broadcast, in a call of this length.
  [[nodiscard]] bool is_repeated(std::size_t call_length) const {
    return width != 0 && length != call_length;
  }

  [[nodiscard]] bool overlaps(const extent& other) const {
    return address < other.end() && other.address < end();
  }

  /// An output that lies exactly on an input is safe: a pack is loaded before it is stored.
  [[nodiscard]] bool partly_overlaps(const extent& other) const {
    return overlaps(other) && (address != other.address || width != other.width);
  }
};

/// Whether the outputs, which follow the arguments, can be written as those are read. It is
/// unrolled, so that a short call pays only a few comparisons.
SINTER_INLINE bool can_write_in_step(bare_span<const extent> all, std::size_t arguments) {
#pragma GCC unroll 4
  for (std::size_t output = arguments; output < all.size(); ++output) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < output; ++i) {
      if (all[i].width != 0 && all[output].overlaps(all[i]) &&
          (i >= arguments || all[output].partly_overlaps(all[i]))) [[unlikely]] {
        return false;
      }
    }
  }
  return true;
}

/// Whether all ranges have one length, and the outputs can be written in step.
template <std::size_t Arguments, std::size_t Count>
SINTER_INLINE bool is_plain(const extent (&all)[Count]) {
#pragma GCC unroll 16
  for (const extent& each : all) {
    if (each.is_repeated(all[Arguments].length)) {
      return false;
    }
  }
  return can_write_in_step({all, Count}, Arguments);
}

/// A call's arguments, and then its outputs.
struct call_extents {
  bare_span<const extent> all;
  std::size_t arguments = 0;

  /// The length of all ranges, but that an argument's may be 1.
  [[nodiscard]] std::size_t length() const {
    std::size_t model = all.size();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].width == 0 || (i < arguments && all[i].length == 1)) {
        continue;
      }
      model = model == all.size() ? i : model;
      if (all[i].length != all[model].length) {
        refuse("%s %zu has shape (%zu,), and %s %zu has shape (%zu,)", kind(model), ordinal(model),
               all[model].length, kind(i), ordinal(i), all[i].length);
      }
    }
    return model == all.size() ? 1 : all[model].length;
  }

  void require_distinct_outputs() const {
    for (std::size_t i = arguments; i < all.size(); ++i) {
      for (std::size_t j = arguments; j < i; ++j) {
        if (all[i].overlaps(all[j])) {
          refuse("output %zu and output %zu overlap", ordinal(j), ordinal(i));
        }
      }
    }
  }

  /// Whether writing the outputs could spoil this argument before it has been read.
  [[nodiscard]] bool endangers(const extent& argument) const {
    for (const extent& output : all.subspan(arguments)) {
      if (output.partly_overlaps(argument)) {
        return true;
      }
    }
    return false;
  }

private:
  [[nodiscard]] const char* kind(std::size_t i) const {
    return i < arguments ? "argument" : "output";
  }
  [[nodiscard]] std::size_t ordinal(std::size_t i) const {
    return 1 + (i < arguments ? i : i - arguments);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
