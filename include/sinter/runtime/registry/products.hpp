// The derivatives of the matrix products, which only a runtime graph has.
#pragma once

#include <sinter/ops/reductions.hpp>

namespace sinter::detail {

// The three products are the partial derivatives of one trilinear form in a, b and c, so the
// pullback of each uses the other two.

template <>
struct array_slopes<array_kind::matmul> {
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b, auto to) {
    return slopes(apply_array<array_kind::matmul_left>(pinned(g, to), b, a),
                  apply_array<array_kind::matmul_right>(a, pinned(g, to), b), no_slope);
  }
};

template <>
struct array_slopes<array_kind::matmul_left> {
  static constexpr auto pullback(auto g, auto /*result*/, auto c, auto b, auto to) {
    return slopes(apply_array<array_kind::matmul>(pinned(g, to), b, c),
                  apply_array<array_kind::matmul_right>(pinned(g, to), c, b), no_slope);
  }
};

template <>
struct array_slopes<array_kind::matmul_right> {
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto c, auto to) {
    return slopes(apply_array<array_kind::matmul_left>(c, pinned(g, to), a),
                  apply_array<array_kind::matmul>(a, pinned(g, to), c), no_slope);
  }
};

} // namespace sinter::detail
