// Reads the contents of a file into a runtime graph: its ops, its routines, and then its nodes.
#pragma once

#include <sinter/runtime/files/graph_format.hpp>
#include <sinter/runtime/files/node_reader.hpp>
#include <sinter/runtime/files/vocabulary.hpp>
#include <sinter/runtime/graph/convert.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace sinter::detail::files {

/// Throws `argument_error` for contents that it rejects.
class graph_reader {
public:
  graph_reader(std::string_view contents, const vocabulary& known)
      : in_(contents), known_(known), room_(65536 + 16 * contents.size()) {}

  /// Fills an empty arena, and returns the outputs.
  runtime::node_list read(runtime::arena& nodes) {
    for (std::size_t left = in_.count("the number of ops"); left != 0; --left) {
      lists_.ops.push_back(&read_op());
    }
    for (std::size_t left = in_.count("the number of routines"); left != 0; --left) {
      const routine_kind kind = in_.tag(routine_kind::effect, "a routine's kind");
      lists_.routines.push_back(kind == routine_kind::nested ? read_nested() : read_routine(kind));
    }
    runtime::node_list outputs = node_reader(in_, lists_, nodes).read();
    if (in_.left() != 0) {
      malformed("something follows its outputs");
    }
    // Only the main graph is checked: a nested function's inputs may be unnamed or weakly typed.
    for (const runtime::node_ref input : nodes.inputs()) {
      if (input->name == nullptr || (input->varying && is_weak(input->type))) {
        malformed("an input has no name, or is an array of a weak dtype");
      }
    }
    return outputs;
  }

private:
  const runtime::op_entry& read_op() {
    const std::string_view name = in_.text();
    const std::size_t arity = in_.below(max_operands + 1, "an op's arity");
    const std::size_t flags = in_.below((strict_flag | user_flag) + 1, "an op's flags");
    const runtime::op_entry& op =
        (flags & user_flag) != 0 ? known_.user_op(name) : vocabulary::library_op(name);
    if (operand_count(op) != arity) {
      throw argument_error("sinter: its " + printable(name) + " takes " + std::to_string(arity) +
                           " operands, and this program's takes " +
                           std::to_string(operand_count(op)));
    }
    const bool is_strict = (flags & strict_flag) != 0;
    if (op.position == runtime::library_position<arguments_op> ||
        (is_strict && op.stands_for_graph)) {
      malformed("no value has the op " + printable(name));
    }
    return is_strict ? op.strict_twin() : op;
  }

  file_lists::listed_routine read_routine(routine_kind kind) {
    runtime::routine wanted(in_.text());
    wanted.effects = kind == routine_kind::effect;
    for (std::size_t left = in_.count("the number of operands"); left != 0; --left) {
      wanted.operands.push_back({in_.type(), in_.tag(true, "an operand's kind")});
    }
    for (std::size_t left = in_.count("the number of results"); left != 0; --left) {
      wanted.results.push_back(in_.type());
    }
    return {known_.routine_like(wanted), 0};
  }

  /// Reads a nested function. It can call only earlier ones, so reading does not recurse.
  file_lists::listed_routine read_nested() {
    const auto nested = runtime::composite_for({});
    runtime::arena& body = *nested->body_nodes;
    node_reader reader(in_, lists_, body);
    for (const runtime::node_ref root : reader.read()) {
      runtime::add_result(*nested, root);
      // Shapes are expanded through calls, so their size may double with each level of nesting.
      if (root->shaped) {
        body.shape_of(root);
      }
      if (body.size() > room_) {
        malformed("the shapes of its nested functions are too large");
      }
    }
    room_ -= body.size();
    for (const runtime::node_ref input : body.inputs()) {
      if (body.table_of(input) != nullptr) {
        malformed("a nested function has an array constant");
      }
      nested->operands.push_back({input->type, input->varying});
    }
    if (nested->operands.empty()) {
      malformed("a nested function has no operands");
    }
    if (reader.height() >= max_nesting ||
        std::max({++nested_, nested->operands.size(), nested->results.size()}) > max_nested) {
      malformed("its nested functions are too many, too large or too deep");
    }
    return {nested, reader.height() + 1};
  }

  decoder in_;
  const vocabulary& known_;
  /// The remaining budget of nodes for nested functions.
  std::size_t room_;
  file_lists lists_;
  std::size_t nested_ = 0;
};

} // namespace sinter::detail::files
