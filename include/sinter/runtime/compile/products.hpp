// The stages that multiply matrices.
#pragma once

#include <sinter/launch/launch_list.hpp>
#include <sinter/runtime/compile/compiled_code.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// An operand that a stage cannot use as it lies is first copied, row-major, to its working memory.
class operand_copies {
public:
  std::size_t room = 0;

  explicit operand_copies(std::byte* memory) : memory_(memory) {}

  region unless(bool suits, const region& given) {
    if (suits) {
      return given;
    }
    const region copy =
        region::dense(memory_ == nullptr ? nullptr : memory_ + room, given.width, given.extents);
    room += whole_lines(given.extents.size() * given.width);
    if (memory_ != nullptr) {
      copy_region(copy, given);
    }
    return copy;
  }

private:
  std::byte* memory_;
};

/// How BLAS sees the last two axes. Its leading dimension is 0 if it cannot.
inline matrix_product::factor factor_of(const region& matrices, bool transposes) {
  for (const std::size_t turned : {0U, 1U}) {
    const std::size_t across = matrices.extents.rank() - 1 - turned;
    const std::size_t down = matrices.extents.rank() - 2 + turned;
    const auto width = static_cast<std::ptrdiff_t>(matrices.width);
    const auto least =
        static_cast<std::ptrdiff_t>(std::max<std::size_t>(matrices.extents[across], 1));
    const std::ptrdiff_t leading =
        matrices.extents[down] <= 1 ? least : matrices.strides[down] / width;
    if ((matrices.extents[across] <= 1 || matrices.strides[across] == width) && leading >= least &&
        leading <= INT_MAX) {
      return {matrices.data, static_cast<std::size_t>(leading), (turned == 1) != transposes};
    }
  }
  return {};
}

/// Gives vectors among a, b and c = a b a second axis, so that all three are stacks of matrices.
inline std::array<region, 3> as_matrices(region a, region b, region c) {
  if (b.extents.rank() == 1) {
    b = b.with_axes(1, 0, 1);
    c = c.with_axes(c.rank(), 0, 1);
  }
  if (a.extents.rank() == 1) {
    a = a.with_axes(0, 0, 1);
    c = c.with_axes(c.rank() - 1, 0, 1);
  }
  return {a, b, c};
}

inline std::byte* matrix_at(const region& matrices, const shape& stack, std::size_t index) {
  std::byte* data = matrices.data;
  for (std::size_t back = 0; back + 2 < matrices.extents.rank();
       index /= from_last(stack, back++)) {
    const std::size_t axis = matrices.extents.rank() - 3 - back;
    const std::size_t own = matrices.extents[axis] == 1 ? 0 : index % from_last(stack, back);
    data += static_cast<std::ptrdiff_t>(own) * matrices.strides[axis];
  }
  return data;
}

/// Computes c += a b, and leaves out the terms in which the adjoint factor is 0.
template <class T>
void add_nonzero_terms(const matrix_product& call, bool a_is_adjoint) {
  const auto at = [](const matrix_product::factor& of, std::size_t row, std::size_t column) {
    return static_cast<const T*>(
        of.data)[of.is_transposed ? column * of.leading + row : row * of.leading + column];
  };
  T* sums = static_cast<T*>(call.c);
  for (std::size_t i = 0; i < call.rows; ++i, sums += call.columns) {
    for (std::size_t k = 0; k < call.depth; ++k) {
      const T x = at(call.a, i, k);
      for (std::size_t j = 0; j < call.columns; ++j) {
        const T y = at(call.b, k, j);
        sums[j] += (a_is_adjoint ? x : y) == T{} ? T{} : x * y;
      }
    }
  }
}

template <class T>
bool has_nan(const region& dense) {
  const T* const all = reinterpret_cast<const T*>(dense.data);
  bool found = false;
  for (std::size_t i = 0, size = dense.extents.size(); i < size; ++i) {
    found |= all[i] != all[i];
  }
  return found;
}

/// Where the result has fewer matrices than the stack, their products add up.
inline void multiply(const compiled_code& code, array_kind is, dtype type, const region& first,
                     const region& second, const region& result, operand_copies& copies,
                     bool runs) {
  const bool is_left = is == array_kind::matmul_left;
  const bool is_right = is == array_kind::matmul_right;
  const region& not_made = is_left ? first : second;
  const std::array roles = as_matrices(is_left ? result : first, is_right ? result : second,
                                       is_left || is_right ? not_made : result);
  const region& to = roles[2 - (is_left ? 2U : 0U) - (is_right ? 1U : 0U)];
  const auto usable = [&](const region& given) {
    return copies.unless(factor_of(given, false).leading != 0, given);
  };
  const region a = usable(roles[is_left ? 2 : 0]);
  const region b = usable(roles[is_right ? 2 : 1]);
  const shape stack = shape_rules<>::stack_of(roles[2].extents);
  matrix_product call{type,
                      from_last(to.extents, 1),
                      from_last(to.extents, 0),
                      from_last(a.extents, is_right ? 1 : 0),
                      factor_of(a, is_right),
                      factor_of(b, is_left),
                      nullptr,
                      stack.size() != shape_rules<>::stack_of(to.extents).size()};
  if (!runs) {
    return;
  }
  const auto for_each_matrix = [&](bool clears, const auto& product) {
    if (clears) {
      clear(to);
    }
    for (std::size_t i = 0; call.depth != 0 && to.extents.size() != 0 && i < stack.size(); ++i) {
      call.a.data = matrix_at(a, stack, i);
      call.b.data = matrix_at(b, stack, i);
      call.c = matrix_at(to, stack, i);
      product(call);
    }
  };
  for_each_matrix(call.adds || call.depth == 0, code.gemm);
  // An adjoint is 0 where it has been masked, and must then hide a NaN in the other factor.
  boost::mp11::mp_with_index<4>(index_of(about(type).held) - index_of(dtype::float32), [&](auto i) {
    using element = storage_t<static_cast<dtype>(index_of(dtype::float32) + i)>;
    if ((is_left || is_right) && has_nan<element>(to)) {
      for_each_matrix(true,
                      [&](const matrix_product& one) { add_nonzero_terms<element>(one, is_left); });
    }
  });
}

/// Returns the bytes that it works in. Without `memory`, it does nothing else.
inline std::size_t run_product(const compiled_code& code, const call_layout<>& layout,
                               const stage& op, std::byte* memory) {
  const slot_index slot = layout.schedule.sinks[op.first_sink].slot;
  const dtype type = layout.schedule.slots[slot].type;
  const region& result = layout.slots[slot].where;
  const region& first = layout.slots[layout.schedule.operands_of(op)[0].slot].where;
  const region& second = layout.slots[layout.schedule.operands_of(op)[1].slot].where;
  operand_copies copies(memory);
  multiply(code, op.is, type, first, second, result, copies, memory != nullptr);
  return copies.room;
}

inline void add_product(const compiled_code& code, const stage& op, launch_list& list) {
  call_layout<>& layout = list.layout;
  list.count_pass(layout.slots[layout.schedule.sinks[op.first_sink].slot].where.extents.size());
  list.add(
      [&code, &layout, &op](std::byte* workspace) { run_product(code, layout, op, workspace); },
      run_product(code, layout, op, nullptr));
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
