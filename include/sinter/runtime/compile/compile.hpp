// `compile`, which puts the parts together: optimize a runtime graph, lower it, and plan a program.
#pragma once

#include <sinter/rules/optimizers.hpp>
#include <sinter/runtime/compile/compiled_function.hpp>
#include <sinter/runtime/interpret/user_kernels.hpp>
#include <sinter/runtime/optimize/optimize.hpp>

#include <memory>
#include <string>
#include <vector>

namespace sinter {
namespace detail::runtime {

// Reading all the rules takes the compiler seconds, so src/runtime.cpp does that.
#if defined(SINTER_PRECOMPILED)
extern template const pass_ref& plan_for<strict_optimizer>();
extern template const pass_ref& plan_for<stable_optimizer>();
extern template const pass_ref& plan_for<fast_optimizer>();
extern template const pass_ref& plan_for<lowering_optimizer>();
extern template const pass_ref& plan_for<expanding_optimizer>();
#endif

// compile_definitions.hpp defines these two.

/// Without an optimizer, it computes the roots op by op as they are.
compiled_function compile_nodes(const std::shared_ptr<arena>& nodes, const node_list& inputs,
                                const node_list& written, const pipeline* optimizer = nullptr,
                                report* record = nullptr, const compile_options& options = {},
                                exec::loop_compiler* native = nullptr);

compiled_function compile_values(const std::vector<value>& inputs,
                                 const std::vector<value>& outputs, const pipeline& optimizer,
                                 report* record, const compile_options& options,
                                 exec::loop_compiler* native = nullptr);

} // namespace detail::runtime

/// A function from these inputs and parameters, in this order, to the outputs. It does not depend
/// on the graph afterwards.
[[nodiscard]] inline compiled_function compile(const detail::runtime::value_list& inputs,
                                               const detail::runtime::value_list& outputs,
                                               const pipeline& optimizer = stable,
                                               const compile_options& options = {}) {
  return detail::runtime::compile_values(inputs, outputs, optimizer, nullptr, options);
}

/// Also adds what the optimizer did to `record`.
[[nodiscard]] inline compiled_function compile(const detail::runtime::value_list& inputs,
                                               const detail::runtime::value_list& outputs,
                                               const pipeline& optimizer, report& record,
                                               const compile_options& options = {}) {
  return detail::runtime::compile_values(inputs, outputs, optimizer, &record, options);
}

/// As for a fused function: the inputs, the optimized graph, and the rules that fired.
[[nodiscard]] std::string explain(const detail::runtime::value_list& outputs,
                                  const pipeline& optimizer = stable);

} // namespace sinter
