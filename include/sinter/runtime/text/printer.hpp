// Prints a runtime graph as text, with the phrases of rewrite/print.hpp. One pass counts the uses
// of each node, and a second writes them.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/text/brevity.hpp>
#include <sinter/runtime/text/print.hpp>
#include <sinter/runtime/text/shown.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime::io {

class printer {
public:
  /// The lines `name = ...` that have been written.
  std::string lines;

  printer(arena& nodes, std::span<const node_ref> roots) : nodes_(nodes) {
    const node_list order = shown_nodes(roots);
    for (const node_ref root : roots) {
      ++entries_[root].uses;
      entries_[root].is_root = true;
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      survey(order[i]);
    }
    for (const node_ref node : order) {
      if (entries_[node].uses != 0) {
        write(node);
      }
    }
  }

  /// Returns the text of a node, and consumes one of its uses.
  phrase<> take(node_ref node) {
    if (node->kind == role::constant) {
      return phrase<>::number(typed_number(*node));
    }
    entry& found = entries_[node];
    return --found.uses == 0 ? std::move(found.words) : found.words;
  }

  /// Whether the node is defined on a line under its own name.
  [[nodiscard]] bool is_named(node_ref node) const {
    return node->arity != 0 && node->name != nullptr && owners_.find(node->name)->second == node;
  }

  /// A fresh name: the stem, followed by `number` or the next free number.
  [[nodiscard]] std::string unused_name(std::string_view stem, std::size_t& number) const {
    for (;;) {
      if (std::string name = numbered(stem, number++); !owners_.contains(name)) {
        return name;
      }
    }
  }

private:
  struct entry {
    phrase<> words;
    std::size_t uses = 0;
    bool is_root = false;
  };

  static bool is_op(node_ref node) {
    return node->op != nullptr && node->op->part == op_form::plain;
  }

  /// Counts the node's uses of its operands, and assigns its name. Optimizing can leave one name on
  /// two nodes; then an input keeps it, or else the later op.
  void survey(node_ref node) {
    if (entries_[node].uses == 0) {
      return;
    }
    if (node->name != nullptr) {
      node_ref& owner = owners_[node->name];
      owner = owner == nullptr || node->arity == 0 ? node : owner;
    }
    const auto count = [&](std::span<const node_ref> operands) {
      for (const node_ref operand : operands) {
        if (operand->kind != role::constant) {
          ++entries_[operand].uses;
        }
      }
    };
    if (is_one_of_several(node)) {
      // An output is printed as `call[i]` at each use, so its uses count as uses of the call.
      entries_[node->operands[0]].uses += entries_[node].uses;
    } else if (!is_op(node)) {
      count(call_operands(node));
    } else if (kind_of(*node) != array_kind::none) {
      count(array_operands(node));
    } else if (std::ranges::any_of(operands_of(node), is_silent_cast)) {
      count(std::span(brief_operands(node).nodes.data(), node->arity));
    } else {
      count(operands_of(node));
    }
  }

  void write(node_ref node) {
    entry& current = entries_[node];
    if (node->arity == 0) {
      current.words = {input_name(node)};
      return;
    }
    current.words = is_op(node) ? operation(node) : call_use(node);
    const bool is_shared = current.uses > 1 && !is_one_of_several(node);
    if (is_named(node) || is_shared || (current.words.is_long() && !current.is_root)) {
      std::string name = is_named(node) ? written(node->name, is_plain_name(node->name))
                                        : unused_name("t", temporaries_);
      append(lines, {name, " = ", current.words.text, "\n"});
      current.words = {std::move(name)};
    }
  }

  static std::string written(std::string_view name, bool is_plain) {
    return is_plain ? std::string(name) : quoted_name(name);
  }

  [[nodiscard]] std::string input_name(node_ref node) const {
    if (node->name == nullptr) {
      return numbered("x", node->payload);
    }
    return written(node->name,
                   is_plain_name(node->name) && find_in_scope(nodes_, node->name) == node);
  }

  /// A user's function is quoted if its name is not plain, or is that of a library function.
  static std::string function_name(const op_entry& op) {
    return written(op.name, op.position != library_size ||
                                (is_plain_name(op.name) && find_function(op.name) == nullptr));
  }

  static bool is_whole_reduction(node_ref node) {
    return is_reduction(kind_of(*node)) && !node->varying;
  }

  /// The operands to print. Pins that the op would insert again are omitted, as is a scalar's
  /// shape.
  node_list array_operands(node_ref node) {
    node_list all(node->operands, node->operands + (is_whole_reduction(node) ? 1 : node->arity));
    for (std::size_t i = 0; i < about(kind_of(*node)).values && !is_pin(kind_of(*node)); ++i) {
      all[i] = unpinned(all[i]);
    }
    return all;
  }

  node_list call_operands(node_ref node) {
    node_list all = shown_operands(node);
    for (std::size_t i = 0; i < all.size() && bucket_of(node) != nullptr; ++i) {
      all[i] = unpinned(all[i]);
    }
    return all;
  }

  node_ref unpinned(node_ref node) {
    const bool is_implied = kind_of(*node) == array_kind::pin && node->name == nullptr &&
                            nodes_.shape_of(node->operands[0]) == node->operands[1];
    return is_implied ? node->operands[0] : node;
  }

  phrase<> array_operation(node_ref node) {
    std::vector<phrase<>> operands;
    for (const node_ref operand : array_operands(node)) {
      operands.push_back(take(operand));
    }
    const std::string_view name = node->op->name;
    const bool is_prefixed = kind_of(*node) >= array_kind::min;
    return phrase<>::call(is_whole_reduction(node) ? joined({is_prefixed ? "reduce_" : "",
                                                             name.substr(0, name.find('_'))})
                                                   : std::string(name),
                          operands.data(), operands.size());
  }

  phrase<> operation(node_ref node) {
    if (kind_of(*node) != array_kind::none) {
      return array_operation(node);
    }
    brief_operands brief(node);
    phrase<> operands[max_arity];
    for (std::size_t slot = 0; slot < node->arity; ++slot) {
      std::string& number = brief.numbers[slot];
      operands[slot] =
          number.empty() ? take(brief.nodes[slot]) : phrase<>::number(std::move(number));
    }
    const op_entry& op = op_at(node);
    const bool would_be_absorbed = is_a<neg_op>(*node) &&
                                   node->operands[0]->kind == role::constant &&
                                   absorbs_minus(node->type);
    if (op.binding != precedence::atom && op.position != library_size && !op.is_strict &&
        !would_be_absorbed) {
      return phrase<>::operation(op, operands);
    }
    const std::string name = joined({op.is_strict ? strict_prefix : "", function_name(op)});
    return phrase<>::call(name, operands, op.arity);
  }

  phrase<> call_use(node_ref node) {
    std::vector<phrase<>> operands;
    for (const node_ref operand : call_operands(node)) {
      operands.push_back(take(operand));
    }
    if (is_one_of_several(node)) {
      return {joined({operands[0].text, numbered("[", node->payload), "]"})};
    }
    const bool has_kind = is_collective(node) && bucket_of(node)->how != reduction::sum;
    return phrase<>::call(
        joined({node->op->is_strict ? strict_prefix : "", function_name(op_at(node)),
                has_kind ? "_" : "", has_kind ? text_of(bucket_of(node)->how) : ""}),
        operands.data(), operands.size());
  }

  arena& nodes_;
  node_map<entry> entries_;
  /// The node that each name stands for in the text.
  std::map<std::string, node_ref, std::less<>> owners_;
  std::size_t temporaries_ = 0;
};

} // namespace detail::runtime::io

SINTER_RUNTIME std::string to_text(const graph::value& x) {
  using namespace detail::runtime;
  const node_ref root = access::node_of(x);
  io::printer text(*access::arena_of(x), {&root, 1});
  // A text that ends in a definition evaluates to the defined value.
  if (text.is_named(root)) {
    text.lines.pop_back();
  } else {
    text.lines += text.take(root).text;
  }
  return std::move(text.lines);
}

SINTER_RUNTIME std::string to_text(const std::vector<graph::value>& all) {
  using namespace detail::runtime;
  if (all.empty()) {
    return {};
  }
  arena& nodes = *access::arena_of(all);
  const node_list roots = access::nodes_in(nodes, all);
  io::printer text(nodes, roots);
  std::size_t number = 0;
  for (const node_ref root : roots) {
    io::append(text.lines, {text.unused_name("out", number), " = ", text.take(root).text, "\n"});
  }
  return std::move(text.lines);
}

} // namespace sinter
