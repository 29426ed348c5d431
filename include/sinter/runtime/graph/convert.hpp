// Converts a compile-time expression to nodes of a runtime graph.
// runtime/graph/convert_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/arena.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>

namespace sinter::detail::runtime {

/// Makes the routine for a nested function: one input for each operand, and no body yet.
std::shared_ptr<routine> composite_for(std::span<const node_ref> operands);

void add_result(routine& composite, node_ref root);

class converter {
public:
  /// `literals` holds the values for the holes of the draft that will be converted.
  explicit converter(arena& nodes, const std::uint64_t* literals = nullptr);
  converter(const converter&) = delete;
  converter& operator=(const converter&) = delete;
  ~converter();

  /// A shared term is converted once, unless it has holes, whose literals differ at each use.
  template <class X>
  node_ref convert() {
    if constexpr (X::info.arity == 0 || X::info.holes != 0) {
      return copy(unfolded<X>{});
    } else {
      node_ref& known = known_as(X::info.id);
      return known = known != nullptr ? known : copy(unfolded<X>{});
    }
  }

private:
  template <class Op, class... Xs>
  node_ref copy(node<Op, Xs...> /*shape*/) {
    return operation(entry_of<Op>(), {convert<Xs>()...});
  }

  template <class Body, class Arguments>
  node_ref copy(node<call_op, Body, Arguments> /*shape*/) {
    node_list operands;
    list(unfolded<Arguments>{}, operands);
    const std::shared_ptr<routine> composite = composite_for(operands);
    add_result(*composite, converter(*composite->body_nodes).convert<Body>());
    return call(composite, operands);
  }

  template <class Leaf>
  node_ref copy(Leaf /*shape*/) {
    return terminal(Leaf::info);
  }

  template <class First, class Rest>
  void list(node<arguments_op, First, Rest> /*shape*/, node_list& operands) {
    operands.push_back(convert<First>());
    list(unfolded<Rest>{}, operands);
  }
  static void list(list_end /*end*/, node_list& /*operands*/) {}

  node_ref& known_as(digest id);
  node_ref operation(const op_entry& op, const operand_refs& operands);
  node_ref call(const std::shared_ptr<routine>& composite, const node_list& operands);
  node_ref terminal(const term& leaf);

  /// The graph's value with the symbol's name, or a new input if there is none.
  node_ref symbol(const term& leaf);

  arena& nodes_;
  const std::uint64_t* literal_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, node_ref> known_;
};

} // namespace sinter::detail::runtime
