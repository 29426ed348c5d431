// Writes a runtime graph as the contents of a file.
#pragma once

#include <sinter/runtime/files/graph_format.hpp>
#include <sinter/runtime/files/vocabulary.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::files {

using runtime::node_list;
using runtime::node_ref;

/// Lists all inputs, since their positions enter the digests, and then the nodes that the roots
/// need, in order of creation. Argument lists are omitted, as each call stores its own.
inline node_list nodes_to_save(const runtime::arena& nodes, std::span<const node_ref> roots) {
  node_list by_index(nodes.size());
  for (const node_ref node : runtime::in_order(roots)) {
    if (node->kind != role::argument && (runtime::is_call(node) || !runtime::is_hidden(node))) {
      by_index[runtime::vertex_at(node).index] = node;
    }
  }
  std::erase(by_index, nullptr);
  by_index.insert(by_index.begin(), nodes.inputs().begin(), nodes.inputs().end());
  return by_index;
}

/// Throws `argument_error` for a graph that could not be loaded again.
class graph_writer {
public:
  void write(const std::filesystem::path& path, const runtime::arena& nodes,
             std::span<const node_ref> roots) {
    encoder main;
    write_graph(main, nodes, roots, 0);
    encoder op_count;
    op_count.number(ops_.size());
    encoder routine_count;
    routine_count.number(routines_.size());
    write_frame(path, {op_count.bytes(), op_list_.bytes(), routine_count.bytes(),
                       routine_list_.bytes(), main.bytes()});
  }

private:
  using positions = runtime::node_map<std::uint32_t>;

  struct listed_routine {
    std::size_t position;
    /// The nesting depth of the functions in it, counting itself.
    std::size_t height;
  };

  [[noreturn]] static void fail(const std::string& cause) {
    throw argument_error("sinter: cannot save the graph: " + cause);
  }

  static void require_shallow(std::size_t depth) {
    if (depth > max_nesting) {
      fail("its functions are nested more than " + std::to_string(max_nesting) +
           " deep; optimize it first");
    }
  }

  /// Writes a graph that is inside `depth` nested functions. Returns the nesting depth of its
  /// calls.
  std::size_t write_graph(encoder& out, const runtime::arena& nodes,
                          std::span<const node_ref> roots, std::size_t depth) {
    const node_list all = nodes_to_save(nodes, roots);
    positions at;
    std::map<std::uint32_t, std::size_t> contexts;
    encoder context_list;
    std::size_t height = 0;
    for (std::uint32_t i = 0; i < all.size(); ++i) {
      at[all[i]] = i + 1;
      const runtime::provenance from = runtime::vertex_at(all[i]).from;
      if (contexts.try_emplace(from.context, contexts.size()).second) {
        context_list.text(nodes.sources.origin_of(from).source);
        context_list.text(nodes.sources.scope_of(from));
      }
      if (runtime::is_call(all[i]) && !has_list(*all[i])) {
        height = std::max(height, list(*runtime::op_at(all[i]).owner, depth).height);
      }
    }
    out.number(contexts.size());
    out.raw(context_list.bytes());

    out.number(all.size());
    for (const node_ref node : all) {
      if (depth == 0 && node->kind == role::argument && node->name == nullptr) {
        fail("it is the body of a function, whose inputs have no names");
      }
      const runtime::provenance from = runtime::vertex_at(node).from;
      out.number(contexts[from.context]);
      out.number(from.line);
      out.number(from.column);
      write_node(out, nodes, node, at);
    }
    write_names(out, nodes, all, at);
    out.number(roots.size());
    for (const node_ref root : roots) {
      out.number(all.size() - at[root]);
    }
    return height;
  }

  void write_node(encoder& out, const runtime::arena& nodes, node_ref node, const positions& at) {
    const auto refer_to = [&](std::span<const node_ref> operands) {
      for (const node_ref operand : operands) {
        out.number(at.at(node) - 1 - at.at(operand));
      }
    };
    if (const auto elements = nodes.table_of(node)) {
      out.tag(record::table);
      out.type(node->type);
      out.number(elements->shape().rank());
      for (const std::size_t extent : elements->shape()) {
        out.number(extent);
      }
      out.raw(bytes_in(*elements));
    } else if (node->kind == role::argument) {
      out.tag(node->varying ? record::input : record::parameter);
      out.type(node->type);
    } else if (node->kind == role::constant) {
      out.tag(record::constant);
      out.type(node->type);
      out.raw(little_endian(node->payload, 8));
    } else if (runtime::is_call(node) && !has_list(*node)) {
      const runtime::routine& called = *runtime::op_at(node).owner;
      out.tag(record::call);
      out.number(routines_.at(&called).position);
      out.number(called.run ? node->payload : 0);
      refer_to(runtime::arguments_of(node));
    } else if (runtime::is_result(node)) {
      out.tag(record::output);
      refer_to(runtime::operands_of(node));
      out.number(node->payload);
    } else {
      out.tag(record::operation);
      out.number(list(runtime::op_at(node)));
      out.type(node->type);
      for (std::size_t slot = 0; slot < operand_count(*node); ++slot) {
        refer_to(std::array{&operand_at(*node, slot)});
      }
    }
  }

  /// Writes each name with the nodes that bear it. The node that `find` returns comes first, if it
  /// is saved. A node shows the first name that it gets, so its other names are written last.
  static void write_names(encoder& out, const runtime::arena& nodes, const node_list& all,
                          const positions& at) {
    std::vector<std::pair<std::string_view, node_list>> names;
    std::map<const char*, std::size_t> known;
    for (const node_ref node : all) {
      if (node->name != nullptr) {
        const auto [entry, is_new] = known.try_emplace(node->name, names.size());
        if (is_new) {
          names.emplace_back(node->name, node_list{});
        }
        node_list& bearers = names[entry->second].second;
        bearers.insert(nodes.find(node->name) == node ? bearers.begin() : bearers.end(), node);
      }
    }
    for (const auto& [name, owner] : nodes.names()) {
      if (at.at(owner) != 0 && !known.contains(name.c_str())) {
        names.emplace_back(name, node_list{owner});
      }
    }
    out.number(names.size());
    for (const auto& [name, bearers] : names) {
      out.text(name);
      out.number(bearers.size());
      for (const node_ref node : bearers) {
        out.number(all.size() - at.at(node));
      }
    }
  }

  std::size_t list(const runtime::op_entry& op) {
    const auto [entry, is_new] = ops_.try_emplace(&op, ops_.size());
    if (is_new) {
      const bool is_users = op.position == runtime::library_size;
      if (is_users &&
          user_ops_.try_emplace(op.name, &op.strict_twin()).first->second != &op.strict_twin()) {
        fail("two different ops are named " + std::string(op.name));
      }
      op_list_.text(op.name);
      op_list_.number(operand_count(op));
      op_list_.tag((op.is_strict ? strict_flag : 0) | (is_users ? user_flag : 0));
    }
    return entry->second;
  }

  /// Adds a routine to the file's list. A nested function is listed after those that it calls.
  listed_routine list(const runtime::routine& called, std::size_t depth) {
    if (const auto known = routines_.find(&called); known != routines_.end()) {
      require_shallow(depth + known->second.height);
      return known->second;
    }
    if (called.whole != nullptr) {
      fail(called.whole->ranks != nullptr
               ? "it has an all_reduce, and a file cannot hold a communicator"
               : "it has a " + called.name + "; save it as it was before scoped_allocation");
    }
    encoder out;
    std::size_t height = 0;
    if (called.run) {
      write_signature(out, called);
    } else {
      require_shallow(depth + 1);
      if (std::max({++nested_, called.operands.size(), called.results.size()}) > max_nested) {
        fail("it has more than " + std::to_string(max_nested) +
             " nested functions, or one with more operands or results; optimize it first");
      }
      out.tag(routine_kind::nested);
      height = 1 + write_graph(out, *called.body_nodes, called.body, depth + 1);
    }
    routine_list_.raw(out.bytes());
    return routines_.try_emplace(&called, listed_routine{routines_.size(), height}).first->second;
  }

  void write_signature(encoder& out, const runtime::routine& called) {
    if (!descriptions_.emplace(called.name, description_of(called)).second) {
      fail("two different routines are both " + description_of(called) + "; rename one");
    }
    out.tag(called.effects ? routine_kind::effect : routine_kind::pure);
    out.text(called.name);
    out.number(called.operands.size());
    for (const auto [type, is_array] : called.operands) {
      out.type(type);
      out.tag(is_array);
    }
    out.number(called.results.size());
    for (const dtype type : called.results) {
      out.type(type);
    }
  }

  std::map<const runtime::op_entry*, std::size_t> ops_;
  std::map<std::string_view, const runtime::op_entry*> user_ops_;
  encoder op_list_;
  std::map<const runtime::routine*, listed_routine> routines_;
  std::set<std::pair<std::string, std::string>> descriptions_;
  std::size_t nested_ = 0;
  encoder routine_list_;
};

} // namespace sinter::detail::files
