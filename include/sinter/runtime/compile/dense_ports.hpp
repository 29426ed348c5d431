// The ports of a dense call, from arguments whose types are known only at run time.
#pragma once

#include <sinter/array/merged_axes.hpp>
#include <sinter/runtime/compile/compiled_code.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class dense_ports {
public:
  /// The code `can_be_dense`, and the inputs have been checked. The new results of a map are
  /// row-major, so a call that has no outputs yet takes only such inputs.
  dense_ports(const compiled_code& code, std::span<const given* const> inputs, bool has_outputs)
      : code_(code), inputs_(inputs), count_(inputs.size() + code.ports.outputs.size()),
        memory_(room_for<void*>(count_) + room_for<scalar>(inputs.size()) +
                room_for<extent>(count_)),
        ports_(memory_.take<void*>(count_).data()),
        axes_((has_outputs || !code.schedule.is_map) && is_column_major(inputs)) {
    scalar* const numbers = memory_.take<scalar>(inputs.size()).data();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i]->is_range) {
        axes_.add(inputs[i]->where);
        ports_[i] = inputs[i]->where.data;
      } else {
        store_number(ports_[i] = numbers + i, inputs[i]->value, code.ports.inputs[i]);
        repeats_a_number_ = repeats_a_number_ || code.ports.inputs[i].is_array;
      }
    }
  }

  [[nodiscard]] void* const* all() const { return ports_; }

  /// It is 0 unless the arrays that it has so far are dense.
  [[nodiscard]] std::size_t length() const {
    return repeats_a_number_ && axes_.length() != 1 ? 0 : axes_.length();
  }

  std::vector<any_array> allocate_results() {
    const shape extents = code_.schedule.is_map ? axes_.extents() : shape{};
    std::vector<any_array> results;
    results.reserve(code_.ports.outputs.size());
    void** next = ports_ + inputs_.size();
    for (const signature::output& output : code_.ports.outputs) {
      *next++ = results.emplace_back(output.type, extents, for_overwrite{}).data();
    }
    return results;
  }

  /// False if they are a case for the general call, which then says what is wrong, if anything is.
  [[nodiscard]] bool take_outputs(argument_list outputs) {
    const bool is_map = code_.schedule.is_map;
    extent* const extents = memory_.take<extent>(count_).data();
    for (std::size_t i = 0, at = inputs_.size(); i < outputs.size(); ++i, ++at) {
      const given& output = given_in(outputs[i]);
      if (output.type != code_.ports.outputs[i].type ||
          (is_map ? !axes_.add(output.where) : output.where.rank() != 0)) {
        return false;
      }
      ports_[at] = output.where.data;
      std::construct_at(extents + at, ports_[at], is_map ? length() : 1, output.where.width);
    }
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      std::construct_at(extents + i, ports_[i], length(), inputs_[i]->where.width);
    }
    return length() != 0 && can_write_in_step({extents, count_}, inputs_.size());
  }

private:
  /// The first array with several axes decides the order.
  static bool is_column_major(std::span<const given* const> inputs) {
    for (const given* each : inputs) {
      if (each->where.rank() > 1) {
        return each->where.strides[0] < each->where.strides[1];
      }
    }
    return false;
  }

  const compiled_code& code_;
  std::span<const given* const> inputs_;
  std::size_t count_;
  scratch<2048> memory_;
  void** ports_;
  merged_axes axes_;
  /// An array input was given a number, which a kernel can read only as an array of one element.
  bool repeats_a_number_ = false;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
