// All-reduce in a runtime graph, and its derivative.
#pragma once

#include <sinter/runtime/graph/arena.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace sinter::detail::runtime {

inline constexpr std::string_view all_reduce_name = "all_reduce";

/// A merged op has its own name, so that a rule for the single op does not match it.
inline std::string merged_name(std::string_view op) { return "merged_" + std::string(op); }

/// The position of the first root that needs each node. `order` is what `in_order` gives.
inline node_map<std::size_t> first_outputs(const node_list& order, const node_list& roots) {
  node_map<std::size_t> first;
  node_map<bool> seen;
  std::size_t next = 0;
  for (const node_ref node : order) {
    while (seen[roots[next]]) {
      ++next;
    }
    first[node] = next;
    seen[node] = true;
  }
  return first;
}

inline std::shared_ptr<routine> collective(bucket whole, dtype type) {
  const auto reduce = [ranks = whole.ranks, how = whole.how,
                       type](const void* const* from, void* const* to, std::size_t count) {
    ranks->reduce(how, type, from[0], to[0], count);
  };
  const std::string name =
      whole.slices.size() == 1 ? std::string(all_reduce_name) : merged_name(all_reduce_name);
  return std::make_shared<routine>(name, std::move(whole), type, type, reduce);
}

/// Makes an all-reduce of x. Its dtype is that of the same reduction along an axis.
inline node_ref all_reduced(arena& nodes, node_ref x, std::shared_ptr<const communicator> ranks,
                            reduction how, instance which) {
  constexpr array_kind kinds[] = {array_kind::sum, array_kind::mean, array_kind::min,
                                  array_kind::max};
  const typing::signature typed =
      array_signature(kinds[static_cast<std::size_t>(how)], {&x->type, 1});
  if (typed.error != type_error::none) {
    nodes.refuse("all_reduce by " + std::string(text_of(how)) + ' ' + explanation(typed.error));
  }
  bucket whole;
  whole.slices = {std::move(which)};
  whole.ranks = std::move(ranks);
  whole.how = how;
  const node_ref operand = nodes.convert(x, typed.result);
  const node_ref result =
      nodes.output(nodes.call(collective(std::move(whole), typed.result), {&operand, 1}), 0);
  return x->type == dtype::float16 ? nodes.convert(result, x->type) : result;
}

/// Returns the adjoint of a collective's operand, and its mask. A null mask is true everywhere.
/// Every rank's result depends on the operand, so the ranks' adjoints add up. For min and max,
/// ranks that tie share the derivative.
inline node_pair collective_slope(arena& nodes, node_ref slice, node_ref adjoint, node_ref mask) {
  const bucket& whole = *bucket_of(slice);
  const auto across = [&](node_ref x, reduction how, std::string_view role) {
    instance part = whole.slices[slice->payload];
    part.role.insert(0, role);
    const node_ref full = nodes.make(entry_of(array_kind::pin), {x, slice});
    return all_reduced(nodes, full, whole.ranks, how, std::move(part));
  };
  const node_ref total = across(
      adjoint, whole.how == reduction::mean ? reduction::mean : reduction::sum, "the slope of ");
  const node_ref reached = mask == nullptr ? mask : across(mask, reduction::max, "the mask of ");
  if (whole.how < reduction::min) {
    return {total, reached};
  }
  // As in `reduce_max`, the derivative with respect to a NaN is NaN.
  const node_ref x = slice->operands[1];
  const node_ref wins = nodes.make<equal_op>(x, slice);
  const node_ref is_nan = nodes.make<not_equal_op>(x, x);
  const node_ref ties = across(nodes.convert(wins, total->type), reduction::sum, "the ties of ");
  const node_ref taken = nodes.make<or_op>(wins, is_nan);
  return {
      nodes.make<where_op>(is_nan, nodes.convert(x, total->type), nodes.make<div_op>(total, ties)),
      mask == nullptr ? taken : nodes.make<and_op>(taken, reached)};
}

} // namespace sinter::detail::runtime
