// The short way for a map on contiguous ranges of one length: its program runs right on them.
#pragma once

#include <sinter/runtime/compile/binding.hpp>
#include <sinter/runtime/interpret/interpreter.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// The one shape of all arrays, if it is of that kind; that of a number if there are none.
inline const shape* flat_shape(std::span<const given* const> inputs, argument_list outputs) {
  static constexpr shape of_a_number;
  const shape* common = &of_a_number;
  for (std::size_t i = 0; i < inputs.size() + outputs.size(); ++i) {
    const given& each = i < inputs.size() ? *inputs[i] : given_in(outputs[i - inputs.size()]);
    if (each.is_range) {
      if (!each.is_flat() || (common->rank() != 0 && (*common)[0] != each.where.extents[0])) {
        return nullptr;
      }
      common = &each.where.extents;
    }
  }
  return common;
}

class flat_call {
public:
  flat_call(const program& code, std::size_t length)
      : code_(code), length_(length), memory_(interpreter::room(code)), machine_(code, memory_) {}

  flat_call(const program& code, std::span<const given* const> inputs, std::size_t length)
      : flat_call(code, length) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      bind_range(i, inputs[i]->where.data);
      if (!inputs[i]->is_range) {
        const cell number = cell_for(*inputs[i], code.inputs[i]);
        machine_.set(code.inputs[i], &number, length);
      }
    }
  }

  SINTER_INLINE void bind_range(std::size_t index, void* data) const {
    const dtype type = code_.inputs[index].type;
    machine_.inputs[index] = {static_cast<std::byte*>(data), type, type != dtype::float16};
  }

  SINTER_INLINE void bind_real(std::size_t index, double number) const {
    machine_.inputs[index].data = nullptr;
    machine_.set_real(code_.inputs[index], number, length_);
  }

  /// For memory that overlaps nothing.
  range_binding& bind_new_output(std::size_t index, void* data,
                                 dtype type) const { // NOLINT(*-nodiscard)
    const bool is_direct = type == code_.outputs[index].type && type != dtype::float16;
    return machine_.outputs[index] = {static_cast<std::byte*>(data), type, is_direct};
  }

  /// False if it overlaps an earlier one, or a part of an input, or if that takes too long to tell.
  /// One that lies exactly on an input may wait in its register for the end of the block.
  bool bind_output(std::size_t index, void* data, dtype type) {
    if (is_crowded(machine_.inputs.size(), machine_.outputs.size())) {
      return false;
    }
    const port& output = code_.outputs[index];
    range_binding& own = bind_new_output(index, data, type);
    const extent where = extent_of(own);
    for (std::size_t i = 0; i < machine_.inputs.size(); ++i) {
      if (machine_.inputs[i].data == nullptr) {
        continue;
      }
      if (const extent input = extent_of(machine_.inputs[i]); where.overlaps(input)) {
        if (where.partly_overlaps(input)) {
          return false;
        }
        own.is_direct = own.is_direct && output.time >= code_.inputs[i].time;
      }
    }
    return std::ranges::none_of(machine_.outputs.first(index), [&](const range_binding& other) {
      return where.overlaps(extent_of(other));
    });
  }

  void run() {
    machine_.prepare(length_);
    machine_.run(length_);
  }

private:
  [[nodiscard]] extent extent_of(const range_binding& range) const {
    return {range.data, length_, bytes_of(range.type)};
  }

  const program& code_;
  std::size_t length_;
  scratch<stack_scratch> memory_;
  interpreter machine_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
