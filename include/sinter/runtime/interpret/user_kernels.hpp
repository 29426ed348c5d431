// The kernels of a user's op. A graph may come to need any dtype, so they are all compiled wherever
// the op is first used in one; but never for a dtype that could make a generic `eval` ill-formed.
#pragma once

#include <sinter/codegen/results.hpp>
#include <sinter/runtime/interpret/blocks.hpp>
#include <sinter/runtime/registry/op_entry.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// Unlike the library's, these take any count. So they do not depend on the instruction set that
/// the library was compiled for, and an `eval` of numbers sees no padding.
template <class Op, class Positions, class Result, class... Operands>
struct user_kernel;

template <class Op, std::size_t... I, class Result, class... Operands>
struct user_kernel<Op, std::index_sequence<I...>, Result, Operands...> {
  static constexpr std::size_t lanes = lanes_in<Result, Operands...>(2);
  template <class T>
  using pack = typename on_packs<Op, lanes, Result, Operands...>::template pack<T>;

  static constexpr bool takes_packs = evaluates<Op, pack<Operands>...>;

  static constexpr block_kernel chosen() {
    if constexpr (takes_packs) {
      return by_packs;
    } else if constexpr (evaluates<Op, Operands...>) {
      return by_numbers;
    } else {
      return nullptr;
    }
  }

  static void by_packs(void* result, const void* const* operands, std::size_t count) {
    const std::size_t rest = count % lanes;
    const std::size_t whole = count - rest;
    const targets to = results_at(result, operands);
    run_packs(to, operands, whole);
    if (rest != 0) {
      Result last[Op::traits.results][lanes];
      targets spare{};
      for (std::size_t k = 0; k < to.size(); ++k) {
        spare[k] = last[k];
      }
      run_packs(spare, std::array{padded<Operands>(operands[I], whole, rest).first()...}.data(),
                lanes);
      for (std::size_t k = 0; k < to.size(); ++k) {
        std::memcpy(to[k] + whole, last[k], rest * sizeof(Result));
      }
    }
  }

// A dtype that the user's graphs never have is no cause for a warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
  /// As bytes, since the caller's int64 may be a `long long`.
  static void by_numbers(void* result, const void* const* operands, std::size_t count) {
    const targets to = results_at(result, operands);
    for (std::size_t i = 0; i < count; ++i) {
      const auto done = as_results<Op, Result>(Op::eval(element_at<Operands>(operands[I], i)...));
      for (std::size_t k = 0; k < to.size(); ++k) {
        std::memcpy(to[k] + i, &done[k], sizeof(Result));
      }
    }
  }
#pragma GCC diagnostic pop

private:
  using targets = result_array<Op, Result*>;

  static targets results_at(void* first, const void* const* operands) {
    targets to{static_cast<Result*>(first)};
    for (std::size_t k = 1; k < to.size(); ++k) {
      to[k] = static_cast<Result*>(const_cast<void*>(operands[sizeof...(I) + k]));
    }
    return to;
  }

  /// `count` is a multiple of `lanes`. A pack is loaded before it is stored.
  static void run_packs(targets to, const void* const* operands, std::size_t count) {
    const void* const from[] = {operands[I]...};
    for (std::size_t i = 0; i != count; i += lanes) {
      const auto done = as_results<Op, pack<Result>>(
          Op::eval(pack<Operands>::load(static_cast<const Operands*>(from[I]) + i)...));
      for (std::size_t k = 0; k < to.size(); ++k) {
        done[k].store(to[k] + i);
      }
    }
  }

  template <class T>
  static T element_at(const void* all, std::size_t index) {
    T element;
    std::memcpy(&element, static_cast<const T*>(all) + index, sizeof element);
    return element;
  }

  template <class T>
  struct padded {
    T elements[lanes];

    // NOLINTNEXTLINE(*-member-init): filled below
    padded(const void* all, std::size_t from, std::size_t count) {
      std::memcpy(elements, static_cast<const T*>(all) + from, count * sizeof(T));
      pad(elements, sizeof(T), count, lanes);
    }
    [[nodiscard]] const void* first() const { return elements; }
  };
};

/// The held types of an op's results and operands.
template <std::size_t Arity>
struct held_types {
  dtype result{};
  dtype operands[Arity]{};

  friend constexpr bool operator==(const held_types&, const held_types&) = default;
};

template <class Op>
using types_for = held_types<Op::traits.arity>;

template <std::size_t Arity>
struct signature_set {
  held_types<Arity> members[strong_dtypes * strong_dtypes]{};
  std::size_t size = 0;
};

/// Those that a typing rule makes of one first operand and any of these others, where all between
/// the first and the last are alike. All first operands at once would be more steps than Clang
/// evaluates.
template <std::size_t Arity>
constexpr signature_set<Arity> signatures_from(typing::rule rule, dtype first,
                                               std::span<const dtype> others) {
  signature_set<Arity> found;
  dtype given[Arity]{};
  for (const dtype between : Arity > 2 ? others : others.first(1)) {
    for (dtype& each : given) {
      each = between;
    }
    for (const dtype last : Arity > 1 ? others : others.first(1)) {
      given[Arity - 1] = last;
      given[0] = first;
      const typing::signature typed = rule({given, Arity});
      held_types<Arity>* const end = found.members + found.size;
      end->result = about(typed.result).held;
      for (std::size_t i = 0; i < Arity; ++i) {
        end->operands[i] = about(typed.operands[i]).held;
      }
      found.size +=
          typed.error == type_error::none && std::find(found.members, end, *end) == end ? 1 : 0;
    }
  }
  return found;
}

template <class Op, dtype First, dtype... Others>
struct user_kernels {
  static constexpr auto found =
      signatures_from<Op::traits.arity>(Op::traits.typing, First, std::array{Others...});

  template <std::size_t K, std::size_t... I>
  static auto kernel_at(std::index_sequence<I...>)
      -> user_kernel<Op, std::index_sequence<I...>, storage_t<found.members[K].result>,
                     storage_t<found.members[K].operands[I]>...>;

  template <std::size_t K>
  using nth = decltype(kernel_at<K>(std::make_index_sequence<Op::traits.arity>{}));

  static block_kernel find(const types_for<Op>& wanted) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      constexpr types_for<Op> types[] = {found.members[K]..., {}};
      constexpr block_kernel kernels[] = {nth<K>::chosen()..., nullptr};
      return kernels[std::find(types, types + sizeof...(K), wanted) - types];
    }(std::make_index_sequence<found.size>{});
  }
};

/// The dtypes that operands may be given in. What an `eval` of numbers takes, its parameters say.
/// One of packs is a template whose body no test can try, so it gets the floats unless the op says
/// otherwise.
template <class Op>
constexpr auto given_dtypes() {
  using on_doubles = user_kernels<Op, dtype::float64, dtype::float64>;
  if constexpr (requires { Op::dtypes; }) {
    return std::to_array(Op::dtypes);
  } else if constexpr (on_doubles::found.size == 0) {
    return std::array{dtype::int32, dtype::int64};
  } else if constexpr (on_doubles::template nth<0>::takes_packs) {
    return std::array{dtype::float32, dtype::float64};
  } else {
    std::array<dtype, strong_dtypes> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = static_cast<dtype>(i);
    }
    return all;
  }
}

template <class Op, dtype... Given>
block_kernel kernel_among(const types_for<Op>& wanted) {
  block_kernel found = nullptr;
  (void)((found = user_kernels<Op, Given, Given...>::find(wanted)) || ...);
  return found;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA

namespace sinter::detail::runtime {

template <class Op>
block_kernel kernel_of(const term& node) {
  using namespace exec;
  types_for<Op> wanted{about(node.type).held};
  for (std::size_t i = 0; i < Op::traits.arity; ++i) {
    wanted.operands[i] = about(operand_at(node, i).type).held;
  }
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return kernel_among<Op, given_dtypes<Op>()[I]...>(wanted);
  }(std::make_index_sequence<given_dtypes<Op>().size()>{});
}

} // namespace sinter::detail::runtime
