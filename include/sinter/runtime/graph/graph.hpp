// A graph that is built at run time, and how ops apply to its values.
// runtime/graph/graph_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/expr/outputs.hpp>
#include <sinter/runtime/graph/convert.hpp>
#include <sinter/runtime/graph/value.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// What can be an operand of a runtime value.
template <class X>
concept graph_operand = operand<X> && domain_of<X> != domain::pattern;

template <class... Xs>
concept graph_operands = (graph_operand<Xs> && ...) && (std::same_as<Xs, value> || ...);

template <graph_operand X>
node_ref node_in(arena& nodes, const X& x) {
  if constexpr (std::same_as<X, value>) {
    return access::node_in(nodes, x);
  } else if constexpr (recorded<X>) {
    return replayed_in(nodes, x);
  } else {
    const auto written = as_draft(x);
    static_assert(voiced<literal_limit<is_overfull<shape_of<X>>>>);
    return converter(nodes, first_literal(written.literals)).template convert<shape_of<X>>();
  }
}

/// While it lives, new names get the scope's name as a prefix.
class [[nodiscard]] name_scope {
public:
  name_scope(std::shared_ptr<arena> nodes, std::string_view name);
  name_scope(const name_scope&) = delete;
  name_scope& operator=(const name_scope&) = delete;
  ~name_scope() { nodes_->sources.scope = std::move(outer_); }

private:
  std::shared_ptr<arena> nodes_;
  std::string outer_;
};

inline const std::shared_ptr<arena>& arena_of(const graph& g);

value applied(const op_entry& op, const operand_refs& operands, const std::shared_ptr<arena>& nodes,
              site where);

/// For operands of which no value has a graph.
value applied_to_constants(const op_entry& op, std::initializer_list<var> operands);

template <class X>
concept may_be_var = domain_of<X> >= domain::recorded || !shape_of<X>::info.symbolic;

template <class Op>
const term* replay_op(void* nodes, const term* const* operands) {
  operand_refs all{};
  std::copy_n(operands, op_of<Op>.arity, all.begin());
  return static_cast<arena*>(nodes)->make(entry_of<Op>(), all);
}

} // namespace detail::runtime

namespace detail {

/// The library's own ops are found by their digests instead.
template <class Op>
  requires(runtime::library_position<Op> == runtime::library_size) && requires { Op::traits; }
constexpr replay_function replay_for(op_tag<Op>* /*op*/) {
  return runtime::replay_op<Op>;
}

} // namespace detail

template <>
struct detail::builder<detail::domain::runtime> {
  template <class Op, class... Xs>
  static runtime::value apply(const Xs&... xs) {
    using runtime::access;
    const runtime::value& witness = access::witness(xs...);
    if constexpr ((runtime::may_be_var<Xs> && ...)) {
      if (!access::has_graph(witness)) {
        return runtime::applied_to_constants(runtime::entry_of<Op>(), {var(xs)...});
      }
    }
    const auto& nodes = access::arena_of(witness);
    const runtime::site where = access::locate(witness);
    const runtime::operand_refs operands{runtime::node_in(*nodes, xs)...};
    return runtime::applied(runtime::entry_of<Op>(), operands, nodes, where);
  }
};

/// Copies of a graph are the same graph. One thread at a time may use it.
class graph {
  using site = detail::runtime::site;
  using access = detail::runtime::access;

public:
  using value = detail::runtime::value;

  graph();
  // A graph that has been moved from is still that graph.
  graph(const graph&) = default;
  graph& operator=(const graph&) = default;
  ~graph() = default;

  /// Declares an array input.
  value input(std::string_view name, dtype type = dtype::float64, site where = site()) {
    return declare(name, type, true, where);
  }

  /// Declares a scalar input, which is the same for every element.
  value parameter(std::string_view name, dtype type = dtype::float64, site where = site()) {
    return declare(name, type, false, where);
  }

  /// A plain number or a compile-time expression, as a value. Its symbols are found by name, or
  /// else become inputs.
  template <detail::runtime::graph_operand X>
  value convert(const X& x, site where = site()) {
    locate(where);
    return access::wrap(nodes_, detail::runtime::node_in(*nodes_, x), where);
  }

  template <detail::tensor T>
  value convert(const T& all, site where = site()) {
    return convert(value(all, where), where);
  }

  template <class... Xs>
  auto convert(const detail::output_list<Xs...>& all, site where = site()) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      value each[] = {convert(all.template get<I>(), where)...};
      return outputs(std::move(each[I])...);
    }(std::index_sequence_for<Xs...>{});
  }

  /// A number of exactly this dtype, converted as by `cast`.
  template <detail::number T>
  value constant(T number, dtype type, site where = site()) {
    return converted(convert(number, where), type, where);
  }

  /// A constant array. The graph holds its elements, so they are compiled and saved with it.
  value constant(std::string_view name, any_array elements, site where = site());

  /// Arrays and parameters, in the order in which they were declared.
  [[nodiscard]] std::vector<value> inputs() const;

  /// The input or named value with this full name, including its scopes.
  [[nodiscard]] std::optional<value> find(std::string_view name) const;

  /// While the result lives, new names and new nodes are in the scope `name/`.
  detail::runtime::name_scope scope(std::string_view name) { return {nodes_, name}; }

private:
  friend value;
  friend const std::shared_ptr<detail::runtime::arena>& detail::runtime::arena_of(const graph& g);

  explicit graph(std::shared_ptr<detail::runtime::arena> nodes) : nodes_(std::move(nodes)) {}

  void locate(site where);
  value converted(const value& plain, dtype type, site where);
  value declare(std::string_view name, dtype type, bool varying, site where);

  std::shared_ptr<detail::runtime::arena> nodes_;
};

inline const std::shared_ptr<detail::runtime::arena>& detail::runtime::arena_of(const graph& g) {
  return g.nodes_;
}

inline graph graph::value::owner() const { return graph(access::arena_of(*this)); }

// These overloads take values by copy, to record the caller's line. The templates for two operands
// of one type take references, and so cannot. Only argument-dependent lookup finds them, so that
// two numbers do not become values.
namespace detail::runtime {

inline graph::value min(graph::value x, graph::value y) { return apply_op<detail::min_op>(x, y); }
inline graph::value max(graph::value x, graph::value y) { return apply_op<detail::max_op>(x, y); }
} // namespace detail::runtime

/// x, but whatever uses it runs after the others have been computed, for the same element.
template <class X, std::same_as<graph::value>... Earlier>
  requires detail::runtime::graph_operand<X>
graph::value after(X x, graph::value first, Earlier... rest) {
  if constexpr (sizeof...(Earlier) == 0) {
    return apply_op<detail::runtime::after_op>(x, first);
  } else {
    return after(after(x, rest...), first);
  }
}

} // namespace sinter
