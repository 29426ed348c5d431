// What the source that `compile_native` writes is made of. It is not for users.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/fuse/fuse.hpp>
#include <sinter/runtime/compile/native_entry.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// The nearest float, or else the very same number. False if the dtype has none.
template <dtype Type>
[[gnu::noinline]] bool convert_number(const flat_argument& given, held_t<Type>& number) {
  const std::uint64_t bits = converted_bits(given.bits, given.type, Type);
  number = held_value<Type>(bits);
  if constexpr (is_complex(Type)) {
    number.imag(static_cast<held_t<part_of(Type)>>(given.imaginary));
    return true;
  } else {
    const wide value = exact_value(given.bits, given.type);
    const bool is_exact =
        Type == dtype::boolean ? value == 0 || value == 1 : exact_value(bits, Type) == value;
    return given.imaginary == 0 && (is_inexact(Type) || is_exact);
  }
}

/// An argument or a result. In a call on `numbers` alone, each array has one element.
template <dtype Type, bool IsArray>
class native_port {
public:
  static constexpr dtype type = Type;
  static constexpr bool is_array = IsArray;

  SINTER_INLINE bool take_argument(const flat_argument& given, bool numbers) {
    if (IsArray && !numbers) {
      return take_range(given, form::range);
    }
    if (given.is != form::number || (IsArray && Type == dtype::float16)) {
      return false;
    }
    range_ = {reinterpret_cast<storage_t<Type>*>(&number_), 1};
    if constexpr (Type == dtype::float32 || Type == dtype::float64) {
      if (given.type == dtype::weak_real && given.imaginary == 0) [[likely]] {
        number_ = static_cast<held_t<Type>>(std::bit_cast<double>(given.bits));
        return true;
      }
    }
    return convert_number<Type>(given, number_);
  }

  SINTER_INLINE bool take_output(const flat_argument& given, bool numbers) {
    return given.is_writable && take_range(given, IsArray && !numbers ? form::range : form::single);
  }

  [[nodiscard]] auto argument() const {
    if constexpr (IsArray) {
      return bare_span<const storage_t<Type>>(range_.data(), range_.size());
    } else {
      return number_;
    }
  }

  [[nodiscard]] auto target() const {
    if constexpr (IsArray) {
      return range_;
    } else {
      return target_of(*range_.data());
    }
  }

private:
  using form = flat_argument::form;

  SINTER_INLINE bool take_range(const flat_argument& given, form wanted) {
    if (given.is != wanted || given.type != Type) {
      return false;
    }
    range_ = {static_cast<storage_t<Type>*>(given.data), wanted == form::range ? given.length : 1};
    return true;
  }

  bare_span<storage_t<Type>> range_;
  held_t<Type> number_{};
};

template <class F, class Inputs, class Results,
          class = std::make_index_sequence<mp_size<Inputs>::value>,
          class = std::make_index_sequence<mp_size<Results>::value>>
class native_formula;

/// What `fuse` makes of a formula, but that no rule is applied to it again, and that its parameters
/// have their own dtypes and are not plain numbers.
template <class F, class... Inputs, class... Results, std::size_t... I, std::size_t... R>
class native_formula<F, mp_list<Inputs...>, mp_list<Results...>, std::index_sequence<I...>,
                     std::index_sequence<R...>> {
  using arguments = mp_list<argument<I, Inputs::type, Inputs::is_array>...>;
  using code = compilation<std::remove_const_t<F>, sequence_of<>, call_signature<>, arguments>;
  using roots = typename code::formula::roots;

  static_assert(((mp_at_c<roots, R>::info.type == Results::type) && ...),
                "sinter: a result has another dtype here than in the runtime graph.");

  static constexpr loop_kernel kernel() {
    using lowered = typename code::template lowered_roots<roots>;
    return stages_of<arguments, lowered, void>::template kernel_at<0>();
  }

  static bool prepare(std::byte* state, void* const* ports, char* complaint) {
    try {
      kernel().prepare(kernel().code, state, ports);
      return true;
    } catch (const std::exception& error) {
      (void)std::snprintf(complaint, longest_complaint, "%s", error.what());
      return false;
    }
  }

public:
  static constexpr native_loop loop() { return {kernel().state_size, prepare, kernel().run}; }

  static bool whole(flat_list given, flat_list outputs) {
    if (given.size() != sizeof...(I) || outputs.size() != sizeof...(R)) {
      return false;
    }
    using boost::hana::at_c;
    const bool numbers =
        std::is_void_v<typename code::shapes> && outputs[0].is == flat_argument::form::single;
    [[maybe_unused]] boost::hana::basic_tuple<Inputs...> from;
    boost::hana::basic_tuple<Results...> to;
    if (!(at_c<I>(from).take_argument(given[I], numbers) && ...) ||
        !(at_c<R>(to).take_output(outputs[R], numbers) && ...)) {
      return false;
    }
    try {
      code::write(roots{}, this_thread{}, boost::hana::make_basic_tuple(at_c<R>(to).target()...),
                  std::index_sequence<R...>{}, at_c<I>(from).argument()...);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }
};

} // namespace sinter::detail

#include <sinter/core/epilogue.hpp>
