// Writes a runtime graph in Graphviz's language. Names appear only in labels, and escaped.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/text/names.hpp>
#include <sinter/runtime/text/print.hpp>
#include <sinter/runtime/text/shown.hpp>

#include <cstddef>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinter {
namespace detail::runtime::io {

/// Joins the nonempty lines into a label, and escapes what Graphviz would interpret in it.
inline std::string dot_label(std::initializer_list<std::string_view> lines) {
  std::string text;
  for (const std::string_view line : lines) {
    text += text.empty() || line.empty() ? "" : "\\n";
    for (const char c : abridged(line, 200)) {
      append(text, {c == '"' || c == '\\' ? "\\" : "", {&c, 1}, c == '&' ? "amp;" : ""});
    }
  }
  return joined({"label=\"", text, "\""});
}

class drawing {
public:
  drawing(const arena& nodes, std::span<const node_ref> roots) : nodes_(nodes) {
    for (const node_ref node : shown_nodes(roots)) {
      draw(node);
    }
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const std::string name = numbered("out", i);
      statement(by_scope_[""], {name, " [shape=box, style=bold]"});
      statement(edges_, {source_of(roots[i], ""), " -> ", name});
    }
  }

  /// Returns the drawing, with a cluster for each scope. A scope sorts right before those inside
  /// it.
  [[nodiscard]] std::string text() const {
    std::string result = "digraph {\n  edge [fontsize=9, fontcolor=blue];\n";
    std::string_view open;
    std::size_t clusters = 0;
    const auto leave_for = [&](std::string_view scope) {
      for (; !scope.starts_with(open); result += "  }\n") {
        open.remove_suffix(1);
        open = open.substr(0, open.rfind('/') + 1);
      }
    };
    for (const auto& [scope, statements] : by_scope_) {
      for (leave_for(scope); open.size() < scope.size();) {
        const std::size_t end = scope.find('/', open.size());
        append(result, {numbered("  subgraph cluster", clusters++), " {\n"});
        statement(result, {dot_label({scope.substr(open.size(), end - open.size())})});
        open = scope.substr(0, end + 1);
      }
      result += statements;
    }
    leave_for("");
    return joined({result, edges_, "}\n"});
  }

private:
  static void statement(std::string& text, std::initializer_list<std::string_view> pieces) {
    append(text, {"  ", joined(pieces), ";\n"});
  }

  /// The dtype for a label. float64, the usual case, and weak dtypes are omitted.
  static std::string_view type_of(node_ref node) {
    return node->type == dtype::float64 || is_weak(node->type) ? "" : name_of(node->type);
  }

  void draw(node_ref node) {
    const std::string_view scope = nodes_.sources.scope_of(vertex_at(node).from);
    const std::string id = numbered("n", ids_[node] = count_++);
    std::string_view name = node->name == nullptr ? "" : node->name;
    name.remove_prefix(name.starts_with(scope) ? scope.size() : 0);
    if (node->arity == 0) {
      statement(by_scope_[scope], {id, " [", dot_label({name, type_of(node)}), ", shape=box",
                                   node->varying ? "]" : ", style=rounded]"});
      return;
    }
    const std::string_view type = node->op->is_cast ? "" : type_of(node);
    statement(by_scope_[scope], {id, " [", dot_label({name, operation_of(node), type}), "]"});

    const node_list operands = shown_operands(node);
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      statement(edges_, {source_of(operands[slot], scope), " -> ", id,
                         edge_style(node, slot, operands.size())});
    }
  }

  static std::string operation_of(node_ref node) {
    if (is_one_of_several(node)) {
      return joined({numbered("[", node->payload), "]"});
    }
    const op_info& op = *node->op;
    return op.is_strict ? joined({strict_prefix, op.name})
                        : joined({op.sign.empty() ? op.name : op.sign});
  }

  static std::string edge_style(node_ref node, std::size_t slot, std::size_t count) {
    if (is_a<after_op>(*node)) {
      return slot == 0 ? "" : " [style=dashed]";
    }
    const bool has_order = count > (node->op->commutative ? 2U : 1U);
    return has_order ? joined({numbered(" [label=", slot + 1), "]"}) : "";
  }

  /// The id at which an edge from this node starts. A constant is drawn again for each use.
  std::string source_of(node_ref node, std::string_view scope) {
    if (node->kind != role::constant) {
      return numbered("n", ids_[node]);
    }
    std::string id = numbered("n", count_++);
    statement(by_scope_[scope], {id, " [", dot_label({number_text(node->payload, node->type)}),
                                 ", shape=plaintext]"});
    return id;
  }

  const arena& nodes_;
  node_map<std::size_t> ids_;
  std::size_t count_ = 0;
  std::map<std::string_view, std::string> by_scope_;
  std::string edges_;
};

} // namespace detail::runtime::io

SINTER_RUNTIME std::string to_dot(const detail::runtime::value_list& all) {
  using namespace detail::runtime;
  if (all.empty()) {
    return "digraph {\n}\n";
  }
  arena& nodes = *access::arena_of(all);
  return io::drawing(nodes, access::nodes_in(nodes, all)).text();
}

} // namespace sinter
