// One call of a compiled function: the short way if it can, and otherwise along its schedule.
#pragma once

#include <sinter/runtime/compile/brief_call.hpp>
#include <sinter/runtime/compile/native_call.hpp>
#include <sinter/runtime/compile/scheduling.hpp>
#include <sinter/runtime/compile/standing_call.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class call {
public:
  call(const model& code, argument_list arguments, const team& threads)
      : code_(code), threads_(threads), memory_(room_for<const given*>(code.whole.inputs.size())),
        inputs_(memory_.take<const given*>(code.whole.inputs.size())) {
    bind_inputs(code.whole, arguments, inputs_);
  }

  std::vector<any_array> results() {
    if (const shape* common = is_whole() ? flat_shape(inputs_, {}) : nullptr) {
      std::vector<any_array> all;
      all.reserve(code_.whole.outputs.size());
      for (const port& output : code_.whole.outputs) {
        const bool is_number = code_.route.results[all.size()].shape == 0;
        all.emplace_back(output.type, is_number ? shape{} : *common, for_overwrite{});
      }
      if (run_whole(code_, inputs_, all)) {
        return all;
      }
    }
    const shape* common = short_way({});
    if (common == nullptr) {
      routed_call route(code_, inputs_, {}, threads_);
      std::vector<any_array> all = route.allocate();
      route.stages.run(route.outputs);
      return all;
    }
    std::vector<any_array> all;
    all.reserve(code_.whole.outputs.size());
    flat_call flat(code_.whole, inputs_, common->size());
    for (const port& output : code_.whole.outputs) {
      all.emplace_back(output.type, *common, for_overwrite{});
      flat.bind_new_output(all.size() - 1, all.back().data(), output.type);
    }
    flat.run();
    return all;
  }

  void into(argument_list outputs) {
    check_outputs(code_.whole, outputs);
    if (is_whole() && run_whole(code_, inputs_, outputs)) {
      return;
    }
    if (const shape* common = short_way(outputs)) {
      flat_call flat(code_.whole, inputs_, common->size());
      std::size_t i = 0;
      while (i < outputs.size() &&
             flat.bind_output(i, given_in(outputs[i]).where.data, given_in(outputs[i]).type)) {
        ++i;
      }
      if (i == outputs.size()) {
        flat.run();
        return;
      }
    }
    routed_call route(code_, inputs_, outputs, threads_);
    route.stages.run(route.outputs);
  }

  call_plan plan(argument_list outputs) {
    if (!outputs.empty()) {
      check_outputs(code_.whole, outputs);
    }
    routed_call route(code_, inputs_, outputs, threads_);
    return route.stages.plan(route.outputs);
  }

private:
  [[nodiscard]] bool is_whole() const { return runs_whole(code_, threads_); }

  [[nodiscard]] const shape* short_way(argument_list outputs) const {
    return code_.route.is_map && threads_.size == 1 && !code_.is_native(0)
               ? flat_shape(inputs_, outputs)
               : nullptr;
  }

  const model& code_;
  const team& threads_;
  scratch<4096> memory_;
  std::span<const given*> inputs_;
};

/// Without outputs, it returns new arrays.
[[gnu::noinline]] inline std::vector<any_array> call_together(const model& code,
                                                              argument_list arguments,
                                                              const argument_list* outputs,
                                                              const call_options& options) {
  std::unique_ptr<prepared_call> own;
  prepare_together(code, ranks_for(code, options), [&] {
    own = std::make_unique<prepared_call>(code, arguments, outputs, options.threads);
    return own->agenda();
  });
  guarded(code.buckets.communicators, [&] { own->run(); });
  return std::move(own->results);
}

class executable_model final : public executable {
public:
  explicit executable_model(std::shared_ptr<const model> code) : code_(std::move(code)) {}

  [[nodiscard]] std::vector<any_array> results(argument_list arguments,
                                               const call_options& options) const override {
    return ranks_for(*code_, options) == nullptr
               ? call(*code_, arguments, options.threads).results()
               : call_together(*code_, arguments, nullptr, options);
  }

  void into(argument_list arguments, argument_list outputs,
            const call_options& options) const override {
    if (ranks_for(*code_, options) == nullptr) {
      call(*code_, arguments, options.threads).into(outputs);
    } else {
      call_together(*code_, arguments, &outputs, options);
    }
  }

  [[nodiscard]] call_plan plan(argument_list arguments, argument_list outputs,
                               const call_options& options) const override {
    return call(*code_, arguments, options.threads).plan(outputs);
  }

  [[nodiscard]] std::shared_ptr<repeatable> bind(argument_list arguments, argument_list outputs,
                                                 const call_options& options) const override {
    std::shared_ptr<standing_call> own;
    prepare_together(*code_, ranks_for(*code_, options), [&] {
      own = std::make_shared<standing_call>(code_, arguments, outputs, options.threads);
      return own->agenda();
    });
    return own;
  }

  [[nodiscard]] bool briefly(flat_list arguments, flat_list outputs) const override {
    return run_brief(*code_, arguments, outputs);
  }

  [[nodiscard]] native_function shortcut() const override {
    return code_->buckets.widest == nullptr ? code_->native.whole : nullptr;
  }

  [[nodiscard]] const std::string& obstacle() const override { return code_->native.obstacle; }

private:
  std::shared_ptr<const model> code_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
