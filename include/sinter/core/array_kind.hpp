// The ops that do not go element by element. expr/array_op.hpp says how they fit into a graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinter::detail {

enum class array_kind : std::uint8_t {
  none,
  // Shapes; launch/shapes.hpp computes them.
  broadcast,
  kept,
  dropped,
  extended,
  fitted,
  reversed,
  taken,
  product,
  aligned,
  joined,
  single,
  matched,
  lined,
  // Selections: the shape of a part of an array, and which part it is. launch/selection.hpp
  // computes them.
  permuted,
  sliced,
  component,
  leading,
  trailing,
  // They pass a value on.
  pin,
  along,
  beside,
  /// How many elements of one shape reduce to each of another.
  count,
  // Reductions, over the axes on which the result has no more than one element.
  sum,
  prod,
  mean,
  min,
  max,
  any,
  all,
  // Views
  reshape,
  transpose,
  part,
  // These take whole arrays; launch/whole_ops.hpp runs them.
  gather,
  scatter,
  placed,
  concatenate,
  positions,
  search_left,
  search_right,
  spline,
  // A scan, the states that it has before each element, and what stands for its derivative during a
  // reverse sweep; see ops/scan.hpp. Their last operands are not numbers.
  scan,
  scanned,
  scan_link,
  // So do these, which only a runtime graph has. For c = a b, the last two compute the adjoint of a
  // from b and the adjoint of c, and the adjoint of b from a and the adjoint of c.
  matmul,
  matmul_left,
  matmul_right,
  // A use of a bucket, and one of its outputs; see runtime/graph/routine_entry.hpp. They are not
  // ops of the library.
  bucket,
  slice,
};

/// Its operands are values, then shapes, and then constants. The first shape is that of its result.
struct array_kind_info {
  std::string_view name;
  std::size_t values;
  std::size_t shapes;
  std::size_t constants = 0;
};

inline constexpr array_kind_info array_kinds[] = {
    {"", 0, 0},
    {"broadcast_shapes", 0, 2},
    {"shape_keeping", 0, 1, 1},
    {"shape_dropping", 0, 1, 1},
    {"shape_extended", 0, 1, 1},
    {"shape_fitted", 0, 2},
    {"shape_reversed", 0, 1},
    {"shape_taken", 0, 2, 1},
    {"shape_of_product", 0, 2},
    {"shape_taken_along", 0, 2, 1},
    {"shape_joined", 0, 2, 1},
    {"shape_of_axis", 0, 1, 1},
    {"shape_of_knots", 0, 2},
    {"shape_of_start", 0, 2, 1},
    {"shape_permuted", 0, 2},
    {"shape_sliced", 0, 2},
    {"shape_of_component", 0, 2},
    {"shape_leading", 0, 2},
    {"shape_trailing", 0, 2},
    {"broadcast_to", 1, 1},
    {"indices_along", 1, 1, 1},
    {"indices_beside", 1, 1, 1},
    {"count_to", 0, 2},
    {"sum_to", 1, 1},
    {"prod_to", 1, 1},
    {"mean_to", 1, 1},
    {"min_to", 1, 1},
    {"max_to", 1, 1},
    {"any_to", 1, 1},
    {"all_to", 1, 1},
    {"reshape_to", 1, 1},
    {"transpose_to", 1, 1},
    {"part_to", 1, 2},
    {"gather_to", 2, 1},
    {"scatter_to", 2, 1},
    {"placed_to", 1, 2},
    {"concatenate_to", 2, 1},
    {"positions_to", 0, 1},
    {"search_left_to", 2, 1},
    {"search_right_to", 2, 1},
    {"spline_solve_to", 2, 1},
    {"scan_to", 0, 1, 2},
    {"scan_result_to", 1, 1, 1},
    {"scan_link_to", 1, 1, 1},
    {"matmul_to", 2, 1},
    {"matmul_left_to", 2, 1},
    {"matmul_right_to", 2, 1},
    {"", 0, 0},
    {"", 2, 1},
};

constexpr const array_kind_info& about(array_kind kind) {
  return array_kinds[static_cast<std::size_t>(kind)];
}

constexpr bool is_shape(array_kind kind) {
  return kind >= array_kind::broadcast && kind <= array_kind::trailing;
}

constexpr bool is_selection(array_kind kind) {
  return kind >= array_kind::permuted && kind <= array_kind::trailing;
}

/// It ties indices to an axis, for `gather` or for `take_along_axis`.
constexpr bool is_indexing(array_kind kind) {
  return kind == array_kind::along || kind == array_kind::beside;
}

constexpr bool is_search(array_kind kind) {
  return kind == array_kind::search_left || kind == array_kind::search_right;
}
constexpr bool is_pin(array_kind kind) { return kind == array_kind::pin || is_indexing(kind); }
constexpr bool is_reduction(array_kind kind) {
  return kind >= array_kind::sum && kind <= array_kind::all;
}
constexpr bool is_view(array_kind kind) {
  return kind >= array_kind::reshape && kind <= array_kind::part;
}

/// The constant for some axes is the axis, if there is one. For any other number it has this bit,
/// one of the lowest eight for each axis from 0 up, and one of the next eight for each from -1
/// down.
inline constexpr std::int64_t several_axes = 1 << 16;

} // namespace sinter::detail
