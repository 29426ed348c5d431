// The definitions for compile.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/compile/call.hpp>
#include <sinter/runtime/compile/compile.hpp>
#include <sinter/runtime/compile/scheduling.hpp>
#include <sinter/runtime/query/edit.hpp>
#include <sinter/runtime/text/print.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

SINTER_RUNTIME std::shared_ptr<const exec::executable>
exec::plan(arena& nodes, const node_list& inputs, node_list roots, const node_list& written,
           node_list shapes, const compile_options& options, loop_compiler* native) {
  return std::make_shared<const scheduled_executable>(compile_lowered(
      nodes, inputs, std::move(roots), written, std::move(shapes), options, native));
}

inline node_list lowered_nodes(const std::shared_ptr<arena>& nodes, node_list roots) {
  const pipeline lowering = std::ranges::any_of(roots, &term::unexpanded)
                                ? pipeline(expanding_optimizer{})
                                : pipeline(lowering_optimizer{});
  return run(lowering, nodes, std::move(roots), nullptr);
}

SINTER_RUNTIME compiled_function compile_nodes(const std::shared_ptr<arena>& nodes,
                                               const node_list& inputs, const node_list& written,
                                               const pipeline* optimizer, report* record,
                                               const compile_options& options,
                                               exec::loop_compiler* native) {
  node_list roots = exec::storable(*nodes, inputs, written);
  const node_list shapes = exec::shapes_as_written(*nodes, roots);
  if (optimizer != nullptr) {
    roots = run(*optimizer, nodes, std::move(roots), record);
  }
  return compiled_function(exec::plan(*nodes, inputs, lowered_nodes(nodes, std::move(roots)),
                                      written, shapes, options, native));
}

SINTER_RUNTIME compiled_function compile_values(const std::vector<value>& inputs,
                                                const std::vector<value>& outputs,
                                                const pipeline& optimizer, report* record,
                                                const compile_options& options,
                                                exec::loop_compiler* native) {
  if (outputs.empty()) {
    throw argument_error("sinter: compile needs at least one output");
  }
  const std::shared_ptr<arena>& nodes = access::arena_of(inputs, outputs);
  return compile_nodes(nodes, access::nodes_in(*nodes, inputs), access::nodes_in(*nodes, outputs),
                       &optimizer, record, options, native);
}

} // namespace sinter::detail::runtime

SINTER_RUNTIME std::string sinter::explain(const detail::runtime::value_list& outputs,
                                           const pipeline& optimizer) {
  std::string text;
  for (const graph::value& input : inputs_of(outputs)) {
    text += detail::argument_line(to_text(input), input.type(), input.is_array());
  }
  report record;
  text += to_text(optimize(outputs, optimizer, record));
  return text + detail::rules_line(record.fired());
}
