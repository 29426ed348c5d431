// A call of a compiled function through the general launcher, and how ranks agree on one.
#pragma once

#include <sinter/launch/launcher.hpp>
#include <sinter/launch/scan.hpp>
#include <sinter/runtime/compile/buckets.hpp>
#include <sinter/runtime/compile/products.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// A call's arguments, in the order of the inputs. They and the outputs have been checked.
class matched_arguments {
  scratch<2048> memory_;

public:
  std::span<const given*> inputs;

  /// Without `outputs`, the call is to return new arrays.
  matched_arguments(const signature& ports, argument_list arguments, const argument_list* outputs)
      : memory_(room_for<const given*>(ports.inputs.size())),
        inputs(memory_.take<const given*>(ports.inputs.size())) {
    bind_inputs(ports, arguments, inputs);
    if (outputs != nullptr) {
      check_outputs(ports, *outputs);
    }
  }
};

class array_call {
  const compiled_code& code_;
  scratch<8192> memory_;
  scalar* numbers_;
  launcher<> launcher_;
  std::span<output_region> outputs_;

public:
  [[gnu::noinline]] array_call(const compiled_code& code, std::span<const given* const> inputs,
                               const argument_list* outputs, const team& threads)
      : code_(code),
        memory_(room_for<scalar>(code.schedule.inputs) + room_for<region>(code.schedule.inputs) +
                room_for<output_region>(code.ports.outputs.size())),
        numbers_(memory_.take<scalar>(code.schedule.inputs).data()),
        launcher_(code.schedule,
                  {code.kernels.data(), code.reductions.data(), code.whole_ops.data(),
                   scan_runner<>::add, convert_block, &code, add_array_stage},
                  regions_of(inputs), threads),
        outputs_(memory_.take<output_region>(code.ports.outputs.size())) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const dtype type = code.ports.outputs[i].type;
      outputs_[i] =
          outputs == nullptr
              ? output_region{region::dense(nullptr, bytes_of(type), launcher_.shape_of(i)), type}
              : output_region{given_in((*outputs)[i]).where, given_in((*outputs)[i]).type};
    }
    if (!code.buckets.empty()) {
      arrange_buffers(launcher_.layout, [&](const stage& own) {
        return code.buckets.at(own).called->whole->max_bytes;
      });
    }
  }

  /// For a call that was given no outputs.
  std::vector<any_array> allocate_results() {
    std::vector<any_array> all;
    all.reserve(outputs_.size());
    for (output_region& output : outputs_) {
      output.where.data = static_cast<std::byte*>(
          all.emplace_back(output.type, output.where.extents, for_overwrite{}).data());
    }
    return all;
  }

  // Only one of these three may be called, once.

  void run() { launcher_.run(outputs_); }
  call_plan plan() { return launcher_.plan(outputs_); }

  /// Makes the list and all its memory, for any number of calls of `replay`. Returns what the ranks
  /// must agree on.
  std::string record() {
    const auto allocate = [](array<std::uint8_t>& memory, std::size_t bytes) {
      memory = {std::max<std::size_t>(bytes, 1), for_overwrite{}};
      return reinterpret_cast<std::byte*>(memory.data());
    };
    list_ =
        &launcher_.prepare(outputs_, [&](std::size_t bytes) { return allocate(values_, bytes); });
    allocate(workspace_, list_->tally.peak_bytes);
    return agenda_of(code_, launcher_.layout);
  }

  void replay() { replay_guarded(code_.buckets.communicators); }

  /// The kernels read the numbers from here on each run.
  void take_numbers(std::span<const given* const> inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i]->is_range) {
        store_number(numbers_ + i, inputs[i]->value, code_.ports.inputs[i]);
      }
    }
  }

private:
  static void add_array_stage(const void* code, const stage& own, launch_list& list) {
    (own.is == array_kind::bucket ? add_bucket : add_product)(
        *static_cast<const compiled_code*>(code), own, list);
  }

  const region* regions_of(std::span<const given* const> inputs) {
    take_numbers(inputs);
    region* const regions = memory_.take<region>(code_.schedule.inputs).data();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      regions[i] = inputs[i]->is_range
                       ? inputs[i]->where
                       : region::dense(numbers_ + i, bytes_of(code_.ports.inputs[i].type), {});
    }
    std::ranges::transform(code_.tables, regions + inputs.size(), [](const auto& table) {
      return region::dense(table->data(), bytes_of(table->type()), table->shape());
    });
    return regions;
  }

  void replay_guarded(std::span<const communicator* const> all) {
    if (all.empty()) {
      list_->run(reinterpret_cast<std::byte*>(workspace_.data()));
    } else {
      const auto rest = [&] { replay_guarded(all.subspan(1)); };
      all[0]->guard(std::cref(rest));
    }
  }

  const launch_list* list_ = nullptr;
  array<std::uint8_t> values_;
  array<std::uint8_t> workspace_;
};

static_assert(sizeof(matched_arguments) + sizeof(array_call) + launcher<>::stack_for_run <=
                  stack_scratch,
              "docs/execution.md gives this limit");

/// The ranks that call a function together, or null if it is called alone.
inline const communicator* ranks_for(const compiled_code& code, const call_options& options) {
  return options.ranks != nullptr ? options.ranks.get() : code.buckets.widest.get();
}

/// `record` returns the call's agenda. If it throws on one rank, or the agendas differ, this throws
/// on all.
void record_together(const compiled_code& code, const communicator* ranks, const auto& record) {
  std::string agenda;
  try {
    agenda = record();
  } catch (const std::exception& error) {
    if (ranks != nullptr) {
      ranks->withdraw(error.what());
    }
    throw;
  }
  if (ranks != nullptr) {
    ranks->agree(agenda, code.buckets.communicators);
  }
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
