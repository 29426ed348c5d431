// The part of a runtime graph that one loop computes, as a tape of its own, and its loop program.
#pragma once

#include <sinter/codegen/loop_nest.hpp>
#include <sinter/codegen/planner.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/interpret/messages.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline std::string name_of_input(node_ref input) {
  return input->name != nullptr ? input->name : joined({"x", std::size_t{input->payload}});
}

[[noreturn, gnu::cold]] inline void reject_node(const arena& nodes, node_ref node, message cause) {
  throw argument_error(nodes.sources.cite(vertex_at(node).from, joined(cause)));
}

[[noreturn, gnu::cold]] inline void reject_unlisted(const arena& nodes, node_ref input) {
  reject_node(nodes, input,
              {"an output needs ", name_of_input(input), ", which is not among the inputs"});
}

/// An input may be any node. On the tape it is an argument, whose payload is its position. Pins are
/// left out, since they only pass a value on.
class loop_tape {
public:
  std::vector<step> steps;
  std::vector<step_index> roots;
  basic_loop_program<std::vector<statement>, std::vector<step_home>> program;

  [[gnu::cold]] loop_tape(const arena& nodes, const node_list& inputs, const node_list& results) {
    arguments_.reserve(inputs.size());
    for (const node_ref input : inputs) {
      known_[input].argument = &arguments_.emplace_back(
          leaf_term(role::argument, input->type, input->varying, arguments_.size()));
    }
    for (const node_ref root : results) {
      depth_first(
          root, [&](node_ref node) { return known_[node].step != no_step; },
          [&](node_ref node) { add(nodes, node); }, [&](node_ref node) { return width_of(node); });
      ++steps[roots.emplace_back(known_[root].step)].uses;
    }
    if (std::ranges::any_of(results, [](node_ref root) { return root->loops.highest != 0; })) {
      nest_loops(nodes, inputs, results[0]);
    }
    program.statements.resize(2 * steps.size());
    program.homes.resize(steps.size());
    (void)loop_planner(steps.data(), static_cast<step_index>(steps.size()), program);
  }

private:
  struct entry {
    const term* argument = nullptr;
    step_index step = no_step;
  };

  void nest_loops(const arena& nodes, const node_list& inputs, node_ref blamed) {
    std::uint32_t given_levels = 0;
    for (const node_ref input : inputs) {
      given_levels |= input->loops.open;
    }
    const loop_nest nest(steps.data(), static_cast<step_index>(steps.size()), roots, given_levels);
    if (nest.is_malformed) {
      reject_node(nodes, blamed, {explanation(loop_misuse::malformed)});
    }
    steps.assign(nest.steps.begin(), nest.steps.end());
    roots.assign(nest.roots.begin(), nest.roots.end());
  }

  std::size_t width_of(node_ref node) {
    if (known_[node].argument != nullptr) {
      return 0;
    }
    return is_pin(kind_of(*node)) ? 1 : node->arity;
  }

  void add(const arena& nodes, node_ref node) {
    const term* const argument = known_[node].argument;
    if (argument == nullptr && node->kind == role::argument) {
      reject_unlisted(nodes, node);
    }
    auto index = static_cast<step_index>(steps.size());
    if (argument == nullptr && is_pin(kind_of(*node))) {
      index = known_[node->operands[0]].step;
    } else {
      step own{argument != nullptr ? argument : node, 0, 0, {}, 0, no_step, 0};
      for (std::size_t k = 0; k < own.node->arity; ++k) {
        ++steps[own.operands[k] = known_[node->operands[k]].step].uses;
      }
      steps.push_back(own);
    }
    known_[node].step = index;
  }

  std::vector<term> arguments_;
  node_map<entry> known_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
