// A graph that is built at run time, and its values. They are expressions, so the same functions
// and the same generic lambdas work on them.
#pragma once

#include <sinter/graph/arena.hpp>
#include <sinter/rewrite/print.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <ostream>
#include <string_view>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail::runtime {

/// A node of a graph, which it keeps alive.
struct value : expression_base {
  static constexpr domain home = domain::runtime;

  std::shared_ptr<arena> nodes;
  node_ref node;

  friend std::ostream& operator<<(std::ostream& out, const value& x) {
    return out << formula_text(*x.node);
  }
};

/// Copies a constant subexpression into a graph. `literal` walks along its plain literals.
template <class Op, class... Xs>
node_ref copy_shape(arena& nodes, node<Op, Xs...> /*shape*/, const std::uint64_t*& literal) {
  return nodes.make(entry_of<Op>(), {copy_shape(nodes, unfolded<Xs>{}, literal)...});
}

template <class Leaf>
node_ref copy_shape(arena& nodes, Leaf /*shape*/, const std::uint64_t*& literal) {
  static_assert(
      Leaf::info.kind == role::constant || Leaf::info.kind == role::hole,
      "sinter: a runtime value combines only with constants and with values of its graph.");
  return nodes.constant(Leaf::info.type, Leaf::info.holes == 0 ? Leaf::info.payload : *literal++);
}

template <class X>
node_ref node_in(arena& nodes, const X& x) {
  if constexpr (std::same_as<X, value>) {
    if (x.nodes.get() != &nodes) {
      throw argument_error("sinter: values of two different graphs cannot be combined");
    }
    return x.node;
  } else {
    const auto written = as_draft(x);
    const std::uint64_t* literal = first_literal(written.literals);
    return copy_shape(nodes, unfolded<shape_of<X>>{}, literal);
  }
}

const std::shared_ptr<arena>& graph_of(const auto& first, const auto&... rest) {
  if constexpr (std::same_as<decltype(first), const value&>) {
    return first.nodes;
  } else {
    return graph_of(rest...);
  }
}

} // namespace detail::runtime

template <>
struct detail::builder<detail::domain::runtime> {
  template <class Op, class... Xs>
  static runtime::value apply(const Xs&... xs) {
    const auto& nodes = runtime::graph_of(xs...);
    const runtime::operand_refs operands{runtime::node_in(*nodes, xs)...};
    if (std::same_as<Op, diff_op> && operands[1]->kind != role::argument) {
      throw argument_error("sinter: diff(e, x) needs x to be an input or a parameter");
    }
    return {{}, nodes, nodes->make(runtime::entry_of<Op>(), operands)};
  }
};

/// Copies of a graph are the same graph. One thread at a time may add to it, as optimizing does.
class graph {
public:
  using value = detail::runtime::value;

  /// An array.
  value input(std::string_view name, dtype type) {
    return {{}, nodes_, nodes_->input(name, type, true)};
  }

  /// A number that is the same for every element.
  value parameter(std::string_view name, dtype type) {
    return {{}, nodes_, nodes_->input(name, type, false)};
  }

private:
  std::shared_ptr<detail::runtime::arena> nodes_ = std::make_shared<detail::runtime::arena>();
};

} // namespace sinter
