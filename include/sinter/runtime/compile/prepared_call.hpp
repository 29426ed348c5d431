// A call for which all has been checked, planned and allocated, and how ranks agree on one.
#pragma once

#include <sinter/runtime/compile/routed_call.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class prepared_call {
public:
  const model& code;
  std::vector<any_argument> arguments;
  std::vector<const given*> inputs;
  routed_call route;
  /// If it was given no outputs.
  std::vector<any_array> results;
  slabs<> cut;

  prepared_call(const model& compiled, argument_list given, const argument_list* outputs,
                const team& threads)
      : code(compiled), arguments(given.begin(), given.end()), inputs(bound(outputs)),
        route(code, inputs, outputs != nullptr ? *outputs : argument_list{}, threads),
        results(outputs != nullptr ? std::vector<any_array>{} : route.allocate()),
        cut(route.stages.checked(route.outputs)) {
    if (cut.count() == 1) {
      memory_ = {route.stages.place(route.outputs), for_overwrite{}};
      route.stages.settle(reinterpret_cast<std::byte*>(memory_.data()));
    }
  }

  void run() {
    if (cut.count() == 1) {
      route.stages.run_settled(route.outputs);
    } else {
      route.stages.run_in_slabs(cut, route.outputs);
    }
  }

  [[nodiscard]] std::string agenda() { return agenda_of(code, route.stages.layout()); }

private:
  [[nodiscard]] std::vector<const given*> bound(const argument_list* outputs) const {
    std::vector<const given*> all(code.whole.inputs.size());
    bind_inputs(code.whole, arguments, all);
    if (outputs != nullptr) {
      check_outputs(code.whole, *outputs);
    }
    return all;
  }

  array<std::uint8_t> memory_;
};

void guarded(std::span<const communicator* const> all, const auto& work) {
  if (all.empty()) {
    work();
  } else {
    const auto rest = [&] { guarded(all.subspan(1), work); };
    all[0]->guard(std::cref(rest));
  }
}

/// The ranks that call a function together, or null if it is called alone.
inline const communicator* ranks_for(const model& code, const call_options& options) {
  return options.ranks != nullptr ? options.ranks.get() : code.buckets.widest.get();
}

/// `prepare` returns the call's agenda. If it throws on one rank, or the agendas differ, this
/// throws on all.
void prepare_together(const model& code, const communicator* ranks, const auto& prepare) {
  std::string agenda;
  try {
    agenda = prepare();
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
