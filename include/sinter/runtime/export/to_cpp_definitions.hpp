// The definition for to_cpp.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/compile/compile_definitions.hpp>
#include <sinter/runtime/export/cpp_writer.hpp>
#include <sinter/runtime/export/to_cpp.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace sinter {

SINTER_RUNTIME std::string to_cpp(const detail::runtime::value_list& inputs,
                                  const detail::runtime::value_list& outputs,
                                  const pipeline& optimizer) {
  using namespace detail::runtime;
  if (outputs.empty()) {
    throw argument_error("sinter: to_cpp needs at least one output");
  }
  const auto& nodes = access::arena_of(inputs, outputs);
  const node_list arguments = access::nodes_in(*nodes, inputs);
  node_list roots = exec::storable(*nodes, arguments, access::nodes_in(*nodes, outputs));
  const node_list shapes = exec::shapes_as_written(*nodes, roots);
  roots = run(optimizer, nodes, std::move(roots), nullptr);

  // Ops such as softplus read better than their lowered forms, so lower the graph only if it cannot
  // be written otherwise.
  const auto needs_lowering = [](node_ref node) {
    return node->unexpanded || (node->op != nullptr && op_at(node).position == library_size);
  };
  if (std::ranges::any_of(in_order(roots), needs_lowering)) {
    roots = lowered_nodes(nodes, std::move(roots));
  }
  const io::cpp_writer code(*nodes, arguments, roots, shapes, io::cpp_use::pasted);
  const bool names_ops = code.lambda.find("sinter::named_op<") != std::string::npos ||
                         code.lambda.find("sinter::constant_with_bits<") != std::string::npos;
  return io::joined({names_ops ? "#include <sinter/named_op.hpp>\n" : "",
                     "#include <sinter/sinter.hpp>\n\n", code.comment,
                     "inline constexpr auto formula = sinter::fuse(\n    ", code.lambda,
                     ",\n    sinter::strict);\n"});
}

} // namespace sinter
