// The calls of a compiled function: dense if the axes of its arrays merge, and otherwise general.
#pragma once

#include <sinter/runtime/compile/dense_ports.hpp>
#include <sinter/runtime/compile/recorded_call.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class scheduled_executable final : public executable {
public:
  explicit scheduled_executable(std::shared_ptr<const compiled_code> code)
      : code_(std::move(code)), map_(code_->schedule.is_map ? code_->kernels.data() : nullptr) {}

  [[nodiscard]] std::vector<any_array> results(argument_list arguments,
                                               const call_options& options) const override {
    if (ranks_for(*code_, options) != nullptr) {
      return call_together(arguments, nullptr, options);
    }
    const matched_arguments matched(code_->ports, arguments, nullptr);
    if (may_be_dense(options)) {
      if (dense_ports ports(*code_, matched.inputs, false); ports.length() != 0) {
        std::vector<any_array> all = ports.allocate_results();
        run_kernels(ports.all(), ports.length());
        return all;
      }
    }
    return call_in_general(matched, nullptr, options);
  }

  void into(argument_list arguments, argument_list outputs,
            const call_options& options) const override {
    if (ranks_for(*code_, options) != nullptr) {
      call_together(arguments, &outputs, options);
      return;
    }
    const matched_arguments matched(code_->ports, arguments, &outputs);
    if (may_be_dense(options)) {
      if (dense_ports ports(*code_, matched.inputs, true); ports.take_outputs(outputs)) {
        run_kernels(ports.all(), ports.length());
        return;
      }
    }
    call_in_general(matched, &outputs, options);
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

  [[nodiscard]] bool run_dense(const call_forms& forms, void* const* ports,
                               std::size_t length) const override {
    if (forms.key == 0 || forms.key != keys_[length != 0 ? 1 : 0]) {
      return run_converted(forms.all, ports, length);
    }
    return run_kernels(ports, length == 0 ? 1 : length);
  }

  [[nodiscard]] const std::string& obstacle() const override { return code_->native.obstacle; }
  [[nodiscard]] const std::string& why_interpreted() const override {
    return code_->why_interpreted;
  }

private:
  /// The rest of the stack's share is for the tables of ports and numbers.
  static constexpr std::size_t dense_scratch = stack_scratch - 8192;

  [[nodiscard]] bool may_be_dense(const call_options& options) const {
    return options.threads.size == 1 && code_->can_be_dense;
  }

  /// The forms of the ports that a dense call can use as they are.
  [[gnu::cold, nodiscard]] std::vector<port_form> dense_forms(bool has_axes) const {
    std::vector<port_form> all;
    for (const signature::input& input : code_->ports.inputs) {
      const bool is_double = about(input.type).held == dtype::float64 && is_inexact(input.type);
      const port_form number = is_double ? port_form::number + dtype::weak_real : port_form::none;
      all.push_back(input.is_array && has_axes ? port_form::input + input.type : number);
    }
    for (const signature::output& output : code_->ports.outputs) {
      all.push_back((has_axes && code_->schedule.is_map ? port_form::output : port_form::total) +
                    output.type);
    }
    return code_->can_be_dense ? all : std::vector<port_form>{};
  }

  /// Checks the forms one by one, and converts each number to the dtype of its input.
  [[gnu::noinline]] bool run_converted(bare_span<const port_form> forms, void* const* ports,
                                       std::size_t length) const {
    const std::vector<port_form>& wanted = forms_[length != 0 ? 1 : 0];
    const std::vector<signature::input>& inputs = code_->ports.inputs;
    if (forms.size() != wanted.size()) {
      return false;
    }
    for (std::size_t i = 0; i < forms.size(); ++i) {
      if (forms[i] == wanted[i]) {
        continue;
      }
      if (!is_number(forms[i]) || i >= inputs.size() || (inputs[i].is_array && length > 1)) {
        return false;
      }
      store_number(ports[i], *static_cast<const given_number*>(ports[i]), inputs[i]);
    }
    return run_kernels(ports, length == 0 ? 1 : length);
  }

  /// It returns true, so that `run_dense` can end with a jump.
  // NOLINTNEXTLINE(*-nodiscard)
  bool run_kernels(void* const* ports, std::size_t length) const {
    return map_ != nullptr ? run_map(*map_, ports, length) : run_totals(*code_, ports, length);
  }

  [[gnu::noinline]] static bool run_map(const loop_kernel& kernel, void* const* ports,
                                        std::size_t length) {
    run_whole(kernel, scratch<dense_scratch>(kernel.state_size).next, ports, length);
    return true;
  }

  [[gnu::noinline]] static bool run_totals(const compiled_code& code, void* const* ports,
                                           std::size_t length) {
    const stage_code stages{code.kernels.data(), code.reductions.data()};
    dense_totals<dense_scratch>{code.schedule, stages, ports, length}.run();
    return true;
  }

  /// Without outputs, it returns new arrays.
  // NOLINTNEXTLINE(*-nodiscard): with outputs, there is nothing to return
  [[gnu::noinline]] std::vector<any_array> call_in_general(const matched_arguments& matched,
                                                           const argument_list* outputs,
                                                           const call_options& options) const {
    array_call call(*code_, matched.inputs, outputs, options.threads);
    std::vector<any_array> all =
        outputs == nullptr ? call.allocate_results() : std::vector<any_array>{};
    call.run();
    return all;
  }

  /// The same, on all the ranks.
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
  /// The only kernel of a map, or else null.
  const loop_kernel* map_;
  /// For a call without axes, and for one with.
  std::vector<port_form> forms_[2]{dense_forms(false), dense_forms(true)};
  std::uint64_t keys_[2]{call_forms(forms_[0]).key, call_forms(forms_[1]).key};
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
