// What an op's `eval` returns, as an array with a value of the op's type for each of its results.
#pragma once

#include <sinter/core/isa.hpp>
#include <sinter/core/numbers.hpp>
#include <sinter/expr/call.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// `Result` is a number or a pack.
template <class Op, class Result>
using result_array = std::array<Result, Op::traits.results>;

template <class Op, class Result, class All, std::size_t... K>
SINTER_INLINE result_array<Op, Result> as_results(const All& all,
                                                  std::index_sequence<K...> /*each*/) {
  if constexpr (number<Result>) {
    return {as_result<Result>(nth_result<Op, K>(all))...};
  } else {
    return {Result(nth_result<Op, K>(all))...};
  }
}

template <class Op, class Result, class All>
SINTER_INLINE result_array<Op, Result> as_results(const All& all) {
  return as_results<Op, Result>(all, std::make_index_sequence<Op::traits.results>{});
}

} // namespace sinter::detail::inline SINTER_ISA
