// The kernels of a user's op. A graph may come to need any dtype, so they are all compiled wherever
// the op is first used in one; but never for a dtype that could make a generic `eval` ill-formed.
#pragma once

#include <sinter/core/numbers.hpp>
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
  using packs = on_packs<Op, lanes, Result, Operands...>;

  static constexpr bool takes_packs = evaluates<Op, typename packs::template pack<Operands>...>;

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
    if (whole != 0) {
      packs::run(result, operands, whole);
    }
    if (rest != 0) {
      Result last[lanes];
      packs::run(last, std::array{padded<Operands>(operands[I], whole, rest).first()...}.data(),
                 lanes);
      std::memcpy(static_cast<Result*>(result) + whole, last, rest * sizeof(Result));
    }
  }

// A dtype that the user's graphs never have is no cause for a warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
  /// As bytes, since the caller's int64 may be a `long long`.
  static void by_numbers(void* result, const void* const* operands, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto done = as_result<Result>(Op::eval(element_at<Operands>(operands[I], i)...));
      std::memcpy(static_cast<Result*>(result) + i, &done, sizeof done);
    }
  }
#pragma GCC diagnostic pop

private:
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

/// The held types of an op's result and operands.
struct held_types {
  dtype result{};
  dtype operands[max_arity]{};

  friend constexpr bool operator==(const held_types&, const held_types&) = default;
};

constexpr held_types held_in(const typing::signature& typed, std::size_t arity) {
  held_types held{about(typed.result).held};
  for (std::size_t i = 0; i < arity; ++i) {
    held.operands[i] = about(typed.operands[i]).held;
  }
  return held;
}

struct signature_set {
  held_types members[strong_dtypes * strong_dtypes]{};
  std::size_t size = 0;
};

/// Those that the op's typing makes of one first operand and any of these others. All first
/// operands at once would be more steps than Clang evaluates.
constexpr signature_set signatures_from(const op_traits& op, dtype first,
                                        std::span<const dtype> others) {
  signature_set found;
  for (const dtype second : op.arity > 1 ? others : others.first(1)) {
    for (const dtype third : op.arity > 2 ? others : others.first(1)) {
      const dtype given[] = {first, second, third};
      const typing::signature typed = op.typing({given, op.arity});
      held_types* const end = found.members + found.size;
      *end = held_in(typed, op.arity);
      found.size +=
          typed.error == type_error::none && std::find(found.members, end, *end) == end ? 1 : 0;
    }
  }
  return found;
}

template <class Op, dtype First, dtype... Others>
struct user_kernels {
  static constexpr signature_set found = signatures_from(Op::traits, First, std::array{Others...});

  template <std::size_t K, std::size_t... I>
  static auto kernel_at(std::index_sequence<I...>)
      -> user_kernel<Op, std::index_sequence<I...>, storage_t<found.members[K].result>,
                     storage_t<found.members[K].operands[I]>...>;

  template <std::size_t K>
  using nth = decltype(kernel_at<K>(std::make_index_sequence<Op::traits.arity>{}));

  static block_kernel find(const held_types& wanted) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      constexpr held_types types[] = {found.members[K]..., {}};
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
block_kernel kernel_among(const held_types& wanted) {
  block_kernel found = nullptr;
  (void)((found = user_kernels<Op, Given, Given...>::find(wanted)) || ...);
  return found;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA

namespace sinter::detail::runtime {

template <class Op>
block_kernel kernel_of(const term& node) {
  using namespace exec;
  held_types wanted{about(node.type).held};
  for (std::size_t i = 0; i < node.arity; ++i) {
    wanted.operands[i] = about(node.operands[i]->type).held;
  }
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return kernel_among<Op, given_dtypes<Op>()[I]...>(wanted);
  }(std::make_index_sequence<given_dtypes<Op>().size()>{});
}

} // namespace sinter::detail::runtime
