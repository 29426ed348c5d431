// From the roots of a graph to their compiled code, and what is checked on the way.
#pragma once

#include <sinter/array/results.hpp>
#include <sinter/launch/scheduler.hpp>
#include <sinter/runtime/compile/loop_kernels.hpp>
#include <sinter/runtime/compile/native_target.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

struct graph_routines {
  static bool is_value(const term& node) { return !is_hidden(&node); }
  static bool is_effect(const term& node) {
    return routine_of(&node) != nullptr && routine_of(&node)->effects;
  }
};

inline std::shared_ptr<compiled_code> compile_map(const node_list& inputs, const node_list& roots,
                                                  const node_list& written) {
  list<stage_port> ports[2];
  for (const node_ref input : inputs) {
    ports[0].add({input->type, input->varying, 0, 0});
  }
  for (const node_ref root : roots) {
    ports[1].add({root->type, true, 0, 0});
  }
  const auto cost = static_cast<std::uint32_t>(
      total(roots, [](const term& node) { return node.varying ? estimated_cost::of(node) : 0; }));
  const bool has_effects = total(roots, graph_routines::is_effect) != 0;
  return std::make_shared<compiled_code>(
      signature(inputs, roots, written),
      map_schedule(ports[0].span(), ports[1].span(), cost, has_effects));
}

/// Returns the array constants that the roots need. Throws if they need an input that is not
/// listed, or an op that cannot be run.
[[gnu::cold]] inline node_list tables_in(const arena& nodes, const node_list& inputs,
                                         const node_list& roots) {
  node_map<bool> is_listed;
  for (const node_ref input : inputs) {
    is_listed[input] = true;
  }
  node_list tables;
  for (const node_ref node : in_order(roots)) {
    const auto refuse = [&](message cause) { reject_node(nodes, node, cause); };
    if (bucket_of(node) != nullptr) {
      continue;
    }
    if (node->kind == role::argument && !is_listed[node]) {
      if (nodes.table_of(node) == nullptr) {
        reject_unlisted(nodes, node);
      }
      tables.push_back(node);
    } else if (kind_of(*node) == array_kind::mean) {
      refuse({"mean has no kernel; the optimizer should have replaced it"});
    } else if (kind_of(*node) == array_kind::scan_link) {
      refuse({node->op->name, " has no kernel; it is only a part of a derivative"});
    } else if (kind_of(*node) >= array_kind::matmul && nodes.gemm == nullptr) {
      refuse({"a matrix product needs BLAS; include <sinter/blas.hpp>, and call use_blas(graph)"});
    } else if (kind_of(*node) >= array_kind::matmul && !is_inexact(node->type)) {
      refuse({"BLAS multiplies no matrices of ", node->type, "; cast one of them to a float"});
    } else if (kind_of(*node) >= array_kind::gather && kind_of(*node) <= array_kind::scatter &&
               node->operands[1]->type != dtype::int64 &&
               node->operands[1]->type != dtype::uint64) {
      refuse({"indices must be int64 or uint64 here"});
    }
  }
  return tables;
}

/// For a formula that was written without array ops, and now has buckets: each result has the shape
/// of all the inputs.
[[gnu::cold]] inline node_list shapes_of_a_map(arena& nodes, const node_list& inputs,
                                               const node_list& roots) {
  if (std::ranges::none_of(in_order(roots),
                           [](node_ref node) { return bucket_of(node) != nullptr; })) {
    reject({"a rule has brought an array op into a formula that had none"});
  }
  node_ref common = nodes.constant(no_axes::info.type, 0);
  for (const node_ref input : inputs) {
    common = nodes.make(entry_of(array_kind::broadcast), {common, input});
  }
  node_list all(roots.size(), common);
  return all;
}

inline std::shared_ptr<const compiled_code>
compile_lowered(arena& nodes, const node_list& inputs, node_list roots, const node_list& written,
                node_list shapes, const compile_options& options, loop_compiler* native) {
  const bool was_a_map = shapes.empty();
  if (was_a_map && std::ranges::none_of(roots, &term::shaped)) {
    const auto code = compile_map(inputs, roots, written);
    add_kernels(*code, nodes, {{{inputs, roots}}, instruction_set()}, options, native);
    return code;
  }
  if (was_a_map) {
    shapes = shapes_of_a_map(nodes, inputs, roots);
  }
  roots = with_whole_waits(nodes, std::move(roots));

  node_list all = roots;
  all.insert(all.end(), shapes.begin(), shapes.end());
  const node_list tables = tables_in(nodes, inputs, all);
  all.insert(all.begin(), tables.begin(), tables.end());
  all.insert(all.begin(), inputs.begin(), inputs.end());
  // The collectives go first, so that the tape has them in their order.
  const std::vector<listed_collective> collectives = collectives_in(roots);
  all.insert(all.begin(), collectives.size(), nullptr);
  std::ranges::transform(collectives, all.begin(), &listed_collective::first);
  const tape<> graph(all);
  const auto count = static_cast<std::uint32_t>(inputs.size() + tables.size());
  scheduler<graph_routines> planned(graph.steps, std::span(graph.roots).subspan(collectives.size()),
                                    count);
  planned.schedule.fills_outputs = was_a_map;
  // All ranks must send their elements in one order.
  planned.schedule.is_row_major = !collectives.empty();
  const auto code = std::make_shared<compiled_code>(signature(inputs, roots, written),
                                                    std::move(planned.schedule));
  code->buckets = bucket_list(nodes, graph, collectives);
  // If folding has removed all of a rank's collectives, it must still tell the other ranks so.
  code->buckets.widest = widest_in(written);
  code->buckets.widest = code->buckets.widest != nullptr ? code->buckets.widest : widest_in(roots);
  code->can_be_dense = code->can_be_dense && code->buckets.widest == nullptr;

  std::vector<region_nodes> stages;
  for (const stage& each : code->schedule.stages) {
    auto& [operands, results, is_summed, is_scan] = stages.emplace_back();
    is_scan = each.is == array_kind::scan;
    is_summed = code->can_be_dense && is_one_sum(code->schedule, each);
    for (std::size_t i = 0; each.results != 0 && i < each.operands + each.results; ++i) {
      (i < each.operands ? operands : results)
          .push_back(graph.steps[code->schedule.ports[each.first_port + i].step].node);
    }
  }
  add_kernels(*code, nodes, {std::move(stages), instruction_set()}, options, native);
  for (const node_ref table : tables) {
    code->tables.push_back(nodes.table_of(table));
  }
  code->gemm = nodes.gemm;
  return code;
}

/// The shapes of roots that are yet to be optimized; none if they have no array op or constant.
inline node_list shapes_as_written(arena& nodes, const node_list& roots) {
  const auto is_table = [&](node_ref node) { return nodes.table_of(node) != nullptr; };
  node_list shapes;
  if (std::ranges::any_of(roots, &term::shaped) ||
      (nodes.has_tables() && std::ranges::any_of(in_order(roots), is_table))) {
    for (const node_ref root : roots) {
      shapes.push_back(nodes.shape_of(root));
    }
  }
  return shapes;
}

/// The roots in dtypes that can be stored. Throws unless the inputs are that, and distinct.
[[gnu::cold]] inline node_list storable(arena& nodes, const node_list& inputs, node_list roots) {
  node_map<bool> is_listed;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    nodes.sources.current = vertex_at(inputs[i]).from;
    if (inputs[i]->kind != role::argument) {
      nodes.refuse(
          joined({"value ", i + 1, " in the list of inputs is not an input or a parameter"}));
    }
    if (std::exchange(is_listed[inputs[i]], true)) {
      nodes.refuse(joined({name_of_input(inputs[i]), " is in the list of inputs twice"}));
    }
  }
  const dtype default_real = default_real_of(inputs, [](node_ref input) { return input->type; });
  for (node_ref& root : roots) {
    nodes.sources.current = vertex_at(root).from;
    if (root->loops.open != 0 || is_loop_frame(*root)) {
      nodes.refuse("an output is a value from inside a loop; return it from the step as a state");
    }
    root = nodes.convert(root, stored_as(root->type, default_real));
  }
  return roots;
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
