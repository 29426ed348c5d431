// The calls of a compiled function: dense if the axes of its arrays merge, and otherwise general.
#pragma once

#include <sinter/runtime/compile/recorded_call.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class scheduled_executable final : public executable {
public:
  explicit scheduled_executable(std::shared_ptr<const compiled_code> code)
      : code_(std::move(code)) {}

  [[nodiscard]] std::vector<any_array> results(argument_list arguments,
                                               const call_options& options) const override {
    if (ranks_for(*code_, options) != nullptr) {
      return call_together(arguments, nullptr, options);
    }
    const matched_arguments matched(code_->ports, arguments, nullptr);
    if (const merged_axes axes = merged(matched.inputs); may_be_dense(options) && axes.is_dense) {
      std::vector<any_array> all;
      all.reserve(code_->ports.outputs.size());
      for (const signature::output& output : code_->ports.outputs) {
        const bool is_number = code_->schedule.results[all.size()].shape == 0;
        all.emplace_back(output.type, is_number ? shape{} : axes.extents(), for_overwrite{});
      }
      if (run_merged(axes, matched.inputs, all)) {
        return all;
      }
    }
    array_call call(*code_, matched.inputs, nullptr, options.threads);
    std::vector<any_array> all = call.allocate_results();
    call.run();
    return all;
  }

  void into(argument_list arguments, argument_list outputs,
            const call_options& options) const override {
    if (ranks_for(*code_, options) != nullptr) {
      call_together(arguments, &outputs, options);
      return;
    }
    const matched_arguments matched(code_->ports, arguments, &outputs);
    if (!may_be_dense(options) || !run_merged(merged(matched.inputs), matched.inputs, outputs)) {
      array_call(*code_, matched.inputs, &outputs, options.threads).run();
    }
  }

  [[nodiscard]] call_plan plan(argument_list arguments, argument_list outputs,
                               const call_options& options) const override {
    const argument_list* const wanted = outputs.empty() ? nullptr : &outputs;
    const matched_arguments matched(code_->ports, arguments, wanted);
    return array_call(*code_, matched.inputs, wanted, options.threads).plan();
  }

  [[nodiscard]] std::shared_ptr<repeatable> bind(argument_list arguments, argument_list outputs,
                                                 const call_options& options) const override {
    std::shared_ptr<recorded_call> own;
    record_together(*code_, ranks_for(*code_, options), [&] {
      own = std::make_shared<recorded_call>(code_, arguments, outputs, options.threads);
      return own->agenda();
    });
    return own;
  }

  [[nodiscard]] bool run_dense(flat_list arguments, flat_list outputs) const override {
    const compiled_code& code = *code_;
    if (!code.can_be_dense || arguments.size() != code.schedule.inputs ||
        outputs.size() != code.schedule.results.size()) {
      return false;
    }
    scalar numbers[most_dense_ports];
    void* ports[2 * most_dense_ports];
    void** next = ports;
    // It stays 0 without any ranges.
    std::size_t length = 0;
    bool repeats_a_number = false;
    const signature::input* input = code.ports.inputs.data();
    for (const flat_argument& each : arguments) {
      if (each.is == form::number) {
        store_number(numbers[next - ports], each, *input);
        *next = &numbers[next - ports];
        repeats_a_number |= input->is_array;
      } else if (each.is == form::range && input->is_array && each.type == input->type &&
                 each.length != 0 && (length == 0 || each.length == length)) {
        length = each.length;
        *next = each.data;
      } else {
        return false;
      }
      ++next;
      ++input;
    }
    const form wanted = code.schedule.is_map && length != 0 ? form::range : form::single;
    const signature::output* output = code.ports.outputs.data();
    for (const flat_argument& each : outputs) {
      if (each.is != wanted || !each.is_writable || each.type != output++->type ||
          (wanted == form::range && each.length != length)) {
        return false;
      }
      *next++ = each.data;
    }
    const stage_code stages{code.kernels.data(), code.reductions.data()};
    return (!repeats_a_number || length <= 1) &&
           dense_call<stack_scratch>{code.schedule, stages, ports, std::max<std::size_t>(length, 1)}
               .run();
  }

  [[nodiscard]] native_function shortcut() const override {
    return code_->buckets.widest == nullptr ? code_->native.whole : nullptr;
  }

  [[nodiscard]] const std::string& obstacle() const override { return code_->native.obstacle; }
  [[nodiscard]] const std::string& why_interpreted() const override {
    return code_->why_interpreted;
  }

private:
  using form = flat_argument::form;

  [[nodiscard]] bool may_be_dense(const call_options& options) const {
    return options.threads.size == 1 && (code_->can_be_dense || code_->native.whole != nullptr);
  }

  /// The first array with several axes decides the order.
  static merged_axes merged(std::span<const given* const> inputs) {
    const auto first =
        std::ranges::find_if(inputs, [](const given* each) { return each->where.rank() > 1; });
    merged_axes axes(first != inputs.end() &&
                     (*first)->where.strides[0] < (*first)->where.strides[1]);
    for (const given* each : inputs) {
      if (each->is_range) {
        axes.add(each->where);
      }
    }
    return axes;
  }

  /// False if it has written nothing. The general call then says what is wrong, if anything is.
  bool run_merged(merged_axes axes, std::span<const given* const> inputs, auto& outputs) const {
    scratch<2048> memory(room_for<flat_argument>(inputs.size() + outputs.size()));
    flat_argument* const all = memory.take<flat_argument>(inputs.size() + outputs.size()).data();
    flat_argument* next = all;
    for (const given* input : inputs) {
      *next++ = flattened(*input, axes.length);
    }
    for (auto& each : outputs) {
      const any_argument& output = each;
      if (given_in(output).where.extents.rank() != 0) {
        axes.add(given_in(output).where);
      }
      *next++ = flattened(given_in(output), axes.length);
    }
    const flat_list from{all, inputs.size()};
    const flat_list to{all + inputs.size(), outputs.size()};
    return axes.is_dense &&
           (code_->native.whole != nullptr ? code_->native.whole(from, to) : run_dense(from, to));
  }

  /// Without outputs, it returns new arrays.
  // NOLINTNEXTLINE(*-nodiscard): with outputs, there is nothing to return
  [[gnu::noinline]] std::vector<any_array> call_together(argument_list arguments,
                                                         const argument_list* outputs,
                                                         const call_options& options) const {
    std::unique_ptr<recording> own;
    record_together(*code_, ranks_for(*code_, options), [&] {
      own = std::make_unique<recording>(*code_, arguments, outputs, options.threads);
      return own->agenda;
    });
    own->call.replay();
    return std::move(own->results);
  }

  std::shared_ptr<const compiled_code> code_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
