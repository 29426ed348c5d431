// A call that follows its function's schedule, from its bound inputs to the layout of its values.
#pragma once

#include <sinter/runtime/compile/binding.hpp>
#include <sinter/runtime/compile/buckets.hpp>
#include <sinter/runtime/compile/whole_ops.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// See `stage_code::convert`.
inline void convert_region(const output_region& to, const region& from, dtype type) {
  constexpr std::size_t stretch = 256;
  const std::size_t size = to.where.extents.size();
  alignas(64) std::byte turns[2][stretch * sizeof(cell)]{};
  for (std::size_t start = 0; start < size; start += stretch) {
    const std::size_t count = std::min(stretch, size - start);
    cursor<>(from.stretched(to.where.extents)).read(turns[0], start, count);
    fetch(turns[1], turns[0], type, count);
    deliver(turns[0], to.type, turns[1], type, count);
    cursor<>(to.where).write(turns[0], start, count);
  }
}

class routed_call {
  const model& code_;
  scratch<8192> memory_;
  cell* numbers_;

public:
  execution<> stages;
  std::span<output_region> outputs;

  /// Without outputs that are `wanted`, they stand for new arrays.
  [[gnu::noinline]] routed_call(const model& code, std::span<const given* const> inputs,
                                argument_list wanted, const team& threads)
      : code_(code),
        memory_(room_for<cell>(code.route.inputs) + room_for<region>(code.route.inputs) +
                room_for<output_region>(code.whole.outputs.size())),
        numbers_(memory_.take<cell>(code.route.inputs).data()),
        stages(code.route,
               {code.kernels.data(), code.reductions.data(), &code, run_whole_op, convert_region,
                visit_bucket},
               regions_of(inputs), threads),
        outputs(memory_.take<output_region>(code.whole.outputs.size())) {
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const dtype type = wanted.empty() ? code.whole.outputs[i].type : given_in(wanted[i]).type;
      outputs[i] = {wanted.empty() ? region::dense(nullptr, bytes_of(type), stages.shape_of(i))
                                   : given_in(wanted[i]).where,
                    type};
    }
    if (!code.buckets.empty()) {
      arrange_buffers(stages.layout(), [&](const stage& own) {
        return code.buckets.at(own).called->whole->max_bytes;
      });
    }
  }

  /// Makes those new arrays.
  std::vector<any_array> allocate() {
    std::vector<any_array> all;
    all.reserve(outputs.size());
    for (output_region& output : outputs) {
      output.where.data = static_cast<std::byte*>(
          all.emplace_back(output.type, output.where.extents, for_overwrite{}).data());
    }
    return all;
  }

  /// The stages read them from here on each run.
  void take_numbers(std::span<const given* const> inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const port& input = code_.whole.inputs[i];
      if (!inputs[i]->is_range) {
        numbers_[i] = cell_for(*inputs[i], input);
      }
      if (!inputs[i]->is_range && input.is_array && input.type == dtype::float16) {
        const float16 half(folds<array_kind::min, float>::at(numbers_[i].bytes, 0));
        std::memcpy(numbers_[i].bytes, &half, sizeof half);
      }
    }
  }

private:
  const region* regions_of(std::span<const given* const> inputs) {
    take_numbers(inputs);
    region* const regions = memory_.take<region>(code_.route.inputs).data();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      regions[i] = inputs[i]->is_range
                       ? inputs[i]->where
                       : region::dense(numbers_ + i, bytes_of(code_.whole.inputs[i].type), {});
    }
    std::ranges::transform(code_.tables, regions + inputs.size(), [](const auto& table) {
      return region::dense(table->data(), bytes_of(table->type()), table->shape());
    });
    return regions;
  }
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
