// The inline entry of `fuse`: a map on contiguous ranges of one axis. It is all that most calls
// need, and takes a fraction of the time to compile that the general launcher does.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/array/extent.hpp>
#include <sinter/codegen/evaluation.hpp>
#include <sinter/codegen/kernel.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// A call with a range of length 1 among longer ones goes in steps of this many elements.
inline constexpr std::size_t repeat_length = 256;

/// An argument as the kernel reads it. A range of length 1 among longer ones is repeated in a
/// buffer.
template <class Number>
struct stretched_input {
  Number source;
  stretched_input(Number value, std::size_t /*length*/) : source(value) {}
  [[nodiscard]] Number from(std::size_t /*start*/) const { return source; }
};

template <class T>
struct stretched_input<bare_span<const T>> {
  const T* source;
  alignas(T) std::byte repeated[repeat_length * sizeof(T)];

  // NOLINTNEXTLINE(*-member-init): filled if it is used
  stretched_input(bare_span<const T> range, std::size_t length) : source(range.data()) {
    if (range.size() != length) [[unlikely]] {
      repeat();
    }
  }

  [[nodiscard]] const T* from(std::size_t start) const {
    return source + (static_cast<const void*>(source) == repeated ? 0 : start);
  }

private:
  [[gnu::cold, gnu::noinline]] void repeat() {
    for (std::size_t i = 0; i < repeat_length; ++i) {
      std::memcpy(repeated + i * sizeof(T), source, sizeof(T));
    }
    source = reinterpret_cast<const T*>(repeated);
  }
};

/// An argument that no output can spoil: itself, or a copy if one partly overlaps it. One of length
/// 1 among longer ones needs none, as stretching it reads it first.
template <class Number>
struct protected_input {
  Number safe;
  protected_input(Number value, const call_extents& /*call*/, std::size_t /*length*/)
      : safe(value) {}
};

template <class T>
struct protected_input<bare_span<const T>> {
  array<T> copy;
  bare_span<const T> safe;

  protected_input(bare_span<const T> range, const call_extents& call, std::size_t length)
      : safe(range) {
    if (range.size() == length && call.endangers(extent(range))) [[unlikely]] {
      protect();
    }
  }

private:
  [[gnu::cold, gnu::noinline]] void protect() {
    copy = array<T>(safe.size(), for_overwrite{});
    std::memcpy(copy.data(), safe.data(), safe.size() * sizeof(T));
    safe = {copy.data(), safe.size()};
  }
};

SINTER_INLINE auto source_of(number auto value) { return value; }

template <class T>
SINTER_INLINE const T* source_of(bare_span<const T> range) {
  return range.data();
}

/// An input is a number, or a span of const elements.
template <class Roots, class... Inputs>
struct flat_call;

template <class... Roots, class... Inputs>
struct flat_call<mp_list<Roots...>, Inputs...> {
  using code = kernel<mp_list<Roots...>, mp_list<decltype(stretched_input<Inputs>::source)...>>;

  /// The outputs' types are deduced, since GCC 12 crashes if it has to spell them out in an error.
  template <class... Ts>
  SINTER_INLINE static void into(Inputs... inputs, bare_span<Ts>... outputs) {
    const extent extents[] = {extent(inputs)..., extent(outputs)...};
    if (is_plain<sizeof...(Inputs)>(extents)) [[likely]] {
      typename code::uniforms known{};
      code::run_prologue(known, source_of(inputs)...);
      code::run(known, extents[sizeof...(Inputs)].length, source_of(inputs)..., outputs.data()...);
    } else {
      carefully_into(inputs..., outputs...);
    }
  }

  /// Returns numbers if all the arguments are numbers, and otherwise new arrays.
  template <template <class...> class Result>
  static auto results(Inputs... inputs) {
    if constexpr ((number<Inputs> && ...)) {
      return evaluation<mp_list<Roots...>, mp_list<Inputs...>>::template of<
          Result<storage_t<Roots::info.type>...>>(inputs...);
    } else {
      const extent extents[] = {extent(inputs)...};
      const std::size_t length = call_extents{extents, sizeof...(Inputs)}.length();
      return [&](array<storage_t<Roots::info.type>>... outputs) {
        run(length, inputs..., outputs.data()...);
        return Result<array<storage_t<Roots::info.type>>...>(std::move(outputs)...);
      }(array<storage_t<Roots::info.type>>(length, for_overwrite{})...);
    }
  }

private:
  template <class... Ts>
  [[gnu::noinline]] static void carefully_into(Inputs... inputs, bare_span<Ts>... outputs) {
    const extent extents[] = {extent(inputs)..., extent(outputs)...};
    const call_extents call{extents, sizeof...(Inputs)};
    const std::size_t length = call.length();
    call.require_distinct_outputs();
    run(length, protected_input<Inputs>(inputs, call, length).safe..., outputs.data()...);
  }

  /// The arguments have been checked.
  template <class... Ts>
  static void run(std::size_t length, Inputs... inputs, Ts*... outputs) {
    const std::size_t step = (extent(inputs).is_repeated(length) || ...) ? repeat_length : length;
    [&](const auto&... stretched) {
      typename code::uniforms known{};
      code::run_prologue(known, stretched.source...);
      for (std::size_t start = 0; start < length; start += step) {
        code::run(known, std::min(step, length - start), stretched.from(start)...,
                  outputs + start...);
      }
    }(stretched_input<Inputs>(inputs, length)...);
  }
};

} // namespace sinter::detail::inline SINTER_ISA
