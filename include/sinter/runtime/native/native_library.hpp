// What the source that `compile_native` writes is made of. It is not for users.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/fuse/fuse.hpp>
#include <sinter/runtime/compile/native_entry.hpp>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <type_traits>
#include <utility>

namespace sinter::detail {

/// An operand or a result.
template <dtype Type, bool IsArray>
struct native_port {
  static constexpr dtype type = Type;
  static constexpr bool is_array = IsArray;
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

  using kernel = untyped_kernel<typename code::template lowered_roots<roots>,
                                mp_list<source_for<Inputs::type, Inputs::is_array>...>>;

  static bool prepare(std::byte* state, void* const* ports, char* complaint) {
    try {
      kernel::prepare(nullptr, state, ports);
      return true;
    } catch (const std::exception& error) {
      (void)std::snprintf(complaint, longest_complaint, "%s", error.what());
      return false;
    }
  }

public:
  template <bool IsSummed>
  static constexpr native_loop loop() {
    native_loop all{sizeof(typename kernel::state), prepare, kernel::run};
    if constexpr (IsSummed && kernel::code::can_sum_leaves) {
      all.sum_leaves = kernel::sum_leaves;
    }
    return all;
  }
};

} // namespace sinter::detail

#include <sinter/core/epilogue.hpp>
