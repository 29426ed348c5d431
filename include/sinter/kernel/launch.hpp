// Running a kernel on the caller's memory, safely.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/array/extent.hpp>
#include <sinter/kernel/loop.hpp>

#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

namespace sinter::detail {

auto source_of(number auto value) { return value; }

template <class T>
const T* source_of(std::span<const T> range) {
  return range.data();
}

/// An argument that no output can spoil: itself, or a copy if one partly overlaps it.
template <class Number>
struct protected_input {
  Number source;
  protected_input(Number value, const call_extents& /*call*/) : source(value) {}
};

template <class T>
struct protected_input<std::span<const T>> {
  array<T> copy;
  const T* source;

  protected_input(std::span<const T> range, const call_extents& call) : source(range.data()) {
    if (call.endangers(extent(range))) [[unlikely]] {
      copy = array<T>(range.size(), for_overwrite{});
      source = static_cast<T*>(std::memcpy(copy.data(), range.data(), range.size_bytes()));
    }
  }
};

/// An input is a number, or a span of const elements.
template <class Roots, class... Inputs>
struct launcher;

template <class... Roots, class... Inputs>
struct launcher<mp_list<Roots...>, Inputs...> {
  using code = kernel<mp_list<Roots...>, mp_list<decltype(protected_input<Inputs>::source)...>>;

  static void into(Inputs... inputs, std::span<storage_t<Roots::info.type>>... outputs) {
    const extent extents[] = {extent(inputs)..., extent(outputs)...};
    const call_extents call{extents, sizeof...(Inputs)};
    const std::size_t length = call.length();
    call.require_distinct_outputs();
    code::run(length, protected_input<Inputs>(inputs, call).source..., outputs.data()...);
  }

  /// Numbers from numbers, and otherwise new arrays; as one `Result`, or a tuple of them.
  template <template <class...> class Result>
  static auto results(Inputs... inputs) {
    if constexpr ((number<Inputs> && ...)) {
      return code::template evaluate<Result<storage_t<Roots::info.type>...>>(inputs...);
    } else {
      const extent extents[] = {extent(inputs)...};
      const std::size_t length = call_extents{extents, sizeof...(Inputs)}.length();
      return [&](array<storage_t<Roots::info.type>>... outputs) {
        code::run(length, source_of(inputs)..., outputs.data()...);
        return Result<array<storage_t<Roots::info.type>>...>(std::move(outputs)...);
      }(array<storage_t<Roots::info.type>>(length, for_overwrite{})...);
    }
  }
};

} // namespace sinter::detail
