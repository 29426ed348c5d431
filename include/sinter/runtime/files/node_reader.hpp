// Reads the nodes of one graph in a file. Each is made as a user's would be, so it is type-checked.
#pragma once

#include <sinter/runtime/files/graph_format.hpp>
#include <sinter/runtime/files/vocabulary.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::files {

/// Whether a constant of this dtype can have these bits; see core/constant.hpp.
inline bool is_constant_of(dtype type, std::uint64_t bits) {
  if (has_integer_bits(type)) {
    return wrapped_bits(bits, type) == bits;
  }
  const auto value = std::bit_cast<double>(bits);
  if (type == dtype::boolean) {
    return bits == constant_bits(0) || bits == constant_bits(1);
  }
  if (!std::isfinite(value)) {
    return constant_bits(value) == bits;
  }
  if (is_narrow(type)) {
    return std::abs(value) <= std::numeric_limits<float>::max() &&
           static_cast<float>(value) == value;
  }
  return !is_integer(type) || std::trunc(value) == value;
}

/// In a file, an `add` whose result is a condition is `or`. Release 1.0 wrote it for `+` on two
/// conditions, which now counts them.
inline const runtime::op_entry& op_meant_by(const runtime::op_entry* listed, dtype result) {
  if (listed->position != runtime::library_position<add_op> || result != dtype::boolean) {
    return *listed;
  }
  const runtime::op_entry& either = runtime::entry_of<or_op>();
  return listed->is_strict ? either.strict_twin() : either;
}

/// The lists at the start of a file, which nodes refer to by position.
struct file_lists {
  struct listed_routine {
    shared_routine entry;
    /// The nesting depth of the functions in it, counting itself.
    std::size_t height;
  };

  std::vector<const runtime::op_entry*> ops;
  std::vector<listed_routine> routines;
};

class node_reader {
  using node_ref = runtime::node_ref;
  using node_list = runtime::node_list;

public:
  /// The arena must be empty.
  node_reader(decoder& in, const file_lists& lists, runtime::arena& nodes)
      : in_(in), lists_(lists), nodes_(nodes) {}

  /// Reads the graph, and returns its outputs.
  node_list read() {
    read_contexts();
    for (std::size_t left = in_.count("the number of nodes"); left != 0; --left) {
      constexpr std::uint64_t beyond = std::uint64_t{1} << 32;
      nodes_.sources.current = {contexts_[in_.below(contexts_.size(), "a node's context")],
                                static_cast<std::uint32_t>(in_.below(beyond, "a node's line")),
                                static_cast<std::uint32_t>(in_.below(beyond, "a node's column"))};
      made_.push_back(read_node());
    }
    read_names();
    node_list outputs(in_.count("the number of outputs"));
    std::ranges::generate(outputs, [&] { return value(); });
    if (outputs.empty()) {
      malformed("a graph has no outputs");
    }
    return outputs;
  }

  /// The greatest nesting depth among the functions that the graph calls.
  [[nodiscard]] std::size_t height() const { return height_; }

private:
  void read_contexts() {
    for (std::size_t left = in_.count("the number of contexts"); left != 0; --left) {
      const std::string_view source = in_.text();
      const std::string_view scope = in_.text();
      if (!scope.empty() && (!scope.ends_with('/') || scope.find('\0') != std::string_view::npos)) {
        malformed("a name scope does not end in a slash, or holds a null character");
      }
      nodes_.sources.scope = scope;
      nodes_.sources.locate(source, 0);
      contexts_.push_back(nodes_.sources.current.context);
    }
    nodes_.sources.scope.clear();
  }

  /// Reads a reference to a node. It counts back from the latest node, so a file cannot hold a
  /// cycle.
  node_ref earlier() { return made_[made_.size() - 1 - in_.below(made_.size(), "a node's index")]; }

  node_ref value() {
    const node_ref node = earlier();
    if (runtime::is_hidden(node)) {
      malformed("a call is used as a value");
    }
    return node;
  }

  node_ref read_node() {
    switch (in_.tag(record::output, "a node's kind")) {
    case record::input:
      return nodes_.input("", in_.type(), true);
    case record::parameter:
      return nodes_.input("", in_.type(), false);
    case record::table:
      return read_table();
    case record::constant:
      return read_constant();
    case record::operation:
      return read_operation();
    case record::call:
      return read_call();
    default:
      return read_output();
    }
  }

  node_ref read_table() {
    const dtype type = of_an_array(in_.type());
    shape extents;
    for (std::size_t rank = in_.below(max_rank + 1, "a rank"); rank != 0; --rank) {
      extents.push_back(in_.below(most_elements + 1, "an extent"));
    }
    const std::string_view bytes = in_.raw(extents.size() * bytes_of(type));
    auto elements = std::make_shared<any_array>(type, extents, for_overwrite{});
    std::ranges::copy(bytes, writable_bytes(*elements).begin());
    normalize_conditions(*elements);
    return nodes_.table("", std::move(elements));
  }

  node_ref read_constant() {
    const dtype type = in_.type();
    const std::uint64_t bits = from_little_endian(in_.raw(8));
    if (!is_constant_of(type, bits)) {
      malformed("a constant is out of range for " + std::string(name_of(type)));
    }
    return nodes_.constant(type, bits);
  }

  node_ref read_operation() {
    const runtime::op_entry* listed = lists_.ops[in_.below(lists_.ops.size(), "a node's op")];
    const dtype type = in_.type();
    const runtime::op_entry& op = op_meant_by(listed, type);
    node_ref operands[max_operands]{};
    std::generate_n(operands, operand_count(op), [&] { return value(); });
    if (op.stands_for_graph && !is_variable(*operands[1])) {
      malformed("the variable of a derivative is not an input");
    }
    const node_ref node = op.part == op_form::call
                              ? nodes_.call(op, {operands, operand_count(op)})
                              : nodes_.make(op, {operands[0], operands[1], operands[2]}, true);
    if (node->type != type) {
      throw argument_error("sinter: its " + std::string(op.name) + " gave " +
                           std::string(name_of(type)) + ", and this program's gives " +
                           std::string(name_of(node->type)));
    }
    return node;
  }

  node_ref read_call() {
    const auto& [called, height] = lists_.routines[in_.below(lists_.routines.size(), "a routine")];
    height_ = std::max(height_, height);
    // The limit leaves room for later calls, whose serials continue from the highest one loaded.
    const std::uint64_t serial = in_.below(std::uint64_t{1} << 62, "a call's serial");
    node_list operands(called->operands.size());
    std::ranges::generate(operands, [&] { return value(); });
    const node_ref call = nodes_.recall(called, operands, serial);
    const runtime::routine* owner = runtime::op_at(call).owner;
    if (called->run ? owner != called.get() || call->payload != serial : owner->run != nullptr) {
      malformed("the serials of two calls conflict");
    }
    return call;
  }

  node_ref read_output() {
    const node_ref call = earlier();
    if (!runtime::is_call(call)) {
      malformed("an output is not that of a call");
    }
    return nodes_.output(call, in_.below(runtime::result_count(call), "an output's index"));
  }

  void read_names() {
    nodes_.sources.current = {};
    for (std::size_t left = in_.count("the number of names"); left != 0; --left) {
      const std::string name = nodes_.scoped(in_.text());
      node_ref owner = nullptr;
      for (std::size_t bearers = in_.count("the number of bearers"); bearers != 0; --bearers) {
        if (owner == nullptr) {
          owner = value();
          nodes_.give_name(owner, name);
        } else {
          nodes_.heir(owner, value());
        }
      }
    }
  }

  decoder& in_;
  const file_lists& lists_;
  runtime::arena& nodes_;
  std::vector<std::uint32_t> contexts_;
  node_list made_;
  std::size_t height_ = 0;
};

} // namespace sinter::detail::files
