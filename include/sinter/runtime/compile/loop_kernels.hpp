// Gives each loop of a schedule its kernel: native code if that was asked for, or else machine
// code, or else a program for the interpreter.
#pragma once

#include <sinter/runtime/compile/compile_options.hpp>
#include <sinter/runtime/compile/compiled_code.hpp>
#include <sinter/runtime/interpret/selector.hpp>
#include <sinter/runtime/jit/machine_code.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

[[gnu::cold]] inline void add_kernels(compiled_code& code, arena& nodes,
                                      const function_nodes& function,
                                      const compile_options& options, loop_compiler* native) {
  std::vector<jit::loop_request> loops;
  loops.reserve(function.stages.size());
  for (const region_nodes& each : function.stages) {
    loops.push_back({each.operands, each.results, each.is_summed, each.is_scan});
  }
  jit::machine_code made =
      options.machine_code ? jit::machine_code_for(nodes, loops, options.avx512)
                           : jit::machine_code::none(loops.size(), "machine code was turned off");
  code.kernels = std::move(made.kernels);
  code.machine_code = std::move(made.owner);
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (!loops[i].results.empty() && code.kernels[i].run == nullptr) {
      code.kernels[i] = interpreter::kernel_for(
          code.loops.emplace_back(program_for(nodes, loops[i].inputs, loops[i].results)));
    }
  }
  if (native != nullptr) {
    code.native = native->build(nodes, function);
  }
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (!code.native.loops.empty() && code.native.loops[i] != nullptr) {
      code.kernels[i] = kernel_for(*code.native.loops[i]);
    } else if (!loops[i].results.empty() && code.why_interpreted.empty()) {
      code.why_interpreted = std::move(made.obstacles[i]);
    }
  }
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
