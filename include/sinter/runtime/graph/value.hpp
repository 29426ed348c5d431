// A value of a runtime graph. It is an expression, so the same functions and the same generic
// lambdas work on it. runtime/graph/graph_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/expr/vec.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {

class graph;

namespace detail::runtime {

/// An output of a node. It keeps its graph alive.
class value : public expression_base {
public:
  static constexpr domain home = domain::runtime;

  /// The number 0.
  value() = default;

  /// A constant belongs to no graph, and joins any whose values it meets.
  template <compile_time_expression X>
  value(const X& constant) : constant_(constant) {}

  value(const var& x, site where = site());

  /// An array whose last axes are those of the vec or mat.
  template <tensor T>
  value(const T& all, site where = site()) : value(stacked(all, where)) {}

  /// Records the caller's location. An operator cannot have a default argument for that, but it
  /// takes its operands by value, and so calls this constructor.
  value(const value& other, site where = site())
      : expression_base(other), nodes_(other.nodes_), node_(other.node_),
        constant_(other.constant_), site_(other.site_), copied_(other.copied_),
        is_constant_(other.is_constant_) {
    if (!where.is_in_library()) {
      site_ = where;
      copied_ = true;
    }
  }
  value(value&&) noexcept = default;
  value& operator=(const value&) = default;
  value& operator=(value&&) noexcept = default;
  ~value() = default;

  /// Whether they are the same value of the same graph. `==` would make a comparison.
  [[nodiscard]] bool is(const value& other) const;

  [[nodiscard]] dtype type() const { return node()->type; }

  /// Whether it depends on an array.
  [[nodiscard]] bool is_array() const { return node()->varying; }

  /// The name of its op or routine; or "input", "parameter" or "constant".
  [[nodiscard]] std::string_view op() const { return op_name(node()); }

  /// The nearest double, if it is a constant.
  [[nodiscard]] std::optional<double> number() const;

  [[nodiscard]] std::vector<value> operands() const;

  /// What an `after` waits for.
  [[nodiscard]] std::vector<value> ordering_inputs() const;

  /// All the outputs of its node, and which of them it is.
  [[nodiscard]] std::vector<value> outputs() const;
  [[nodiscard]] std::size_t output_index() const { return is_result(node()) ? node_->payload : 0; }

  /// The name that it was given, or else the name of its op. Both are prefixed with the scope.
  [[nodiscard]] std::string name() const;

  /// Names it, in the graph's current scope.
  const value& named(std::string_view name, site where = site()) const&; // NOLINT(*-nodiscard)
  value named(std::string_view name, site where = site()) && {
    std::as_const(*this).named(name, where);
    return std::move(*this);
  }

  [[nodiscard]] sinter::origin origin() const;

  [[nodiscard]] graph owner() const;

private:
  /// The left side of a compound assignment, with its source location.
  struct target {
    value& self;
    site where;
    target(value& given, site at = site()) : self(given), where(at) {}
  };

  template <operand X>
  friend value& operator+=(target to, X x) {
    return to.self = value(to.self, to.where) + x;
  }
  template <operand X>
  friend value& operator-=(target to, X x) {
    return to.self = value(to.self, to.where) - x;
  }
  template <operand X>
  friend value& operator*=(target to, X x) {
    return to.self = value(to.self, to.where) * x;
  }
  template <operand X>
  friend value& operator/=(target to, X x) {
    return to.self = value(to.self, to.where) / x;
  }

  friend struct access;

  value(std::shared_ptr<arena> nodes, node_ref node, site where)
      : nodes_(std::move(nodes)), node_(nodes_->pinned(node)), site_(where), is_constant_(false) {}

  /// A constant that is asked for its graph gets one of its own.
  [[nodiscard]] arena& nodes() const;

  template <class T>
  static value stacked(const T& all, site where) {
    std::vector<var> components(T::size());
    for (std::size_t k = 0; k < T::size(); ++k) {
      components[k] = all.component(k);
    }
    return stacked(components, T::extents, where);
  }

  static value stacked(std::span<const var> components, std::span<const std::size_t> extents,
                       site where);
  [[nodiscard]] node_ref node() const { return (void)nodes(), node_; }

  [[nodiscard]] std::vector<value> values(std::span<const node_ref> all) const;

  mutable std::shared_ptr<arena> nodes_;
  mutable node_ref node_ = nullptr;
  /// What it is, if it belongs to no graph.
  var constant_;
  /// Where user code last copied it, or else the location of the op that made it.
  site site_{"", 0};
  bool copied_ = false;
  bool is_constant_ = true;
};

/// Gives the engine access to the node of a value, and wraps nodes as values.
struct access {
  static value wrap(std::shared_ptr<arena> nodes, node_ref node, site where = site("", 0)) {
    return {std::move(nodes), node, where};
  }

  static std::vector<value> wrap_all(std::shared_ptr<arena> nodes, std::span<const node_ref> all);

  static node_ref node_of(const value& x) { return x.node(); }
  static const std::shared_ptr<arena>& arena_of(const value& x) {
    return (void)x.nodes(), x.nodes_;
  }

  /// Returns the node of a value, or throws if it belongs to another arena.
  static node_ref node_in(arena& nodes, const value& x);

  /// That of the first value that is not a constant without a graph. There must be some value.
  static const std::shared_ptr<arena>& arena_of(std::span<const value> all) {
    const auto found = std::ranges::find(all, false, &value::is_constant_);
    return arena_of(found == all.end() ? all.front() : *found);
  }

  /// The same, but that the inputs decide if the outputs are all constants.
  static const std::shared_ptr<arena>& arena_of(std::span<const value> inputs,
                                                std::span<const value> outputs) {
    return arena_of(inputs.empty() || std::ranges::any_of(outputs, has_graph) ? outputs : inputs);
  }

  static bool has_graph(const value& x) { return !x.is_constant_; }

  static const var& constant_in(const value& x) { return x.constant_; }

  static node_list nodes_in(arena& nodes, std::span<const value> all);

  /// Picks the operand that best locates the op: the last that user code copied, or else the first.
  template <class... Xs>
  static const value& witness(const Xs&... xs) {
    const value* best = nullptr;
    const auto consider = [&]<class X>(const X& x) {
      if constexpr (std::same_as<X, value>) {
        best = best == nullptr || best->is_constant_ || (x.copied_ && !x.is_constant_) ? &x : best;
      }
    };
    (consider(xs), ...);
    return *best;
  }

  /// Makes this value's source location the one that new nodes get.
  static site locate(const value& x);
};

// runtime/graph/vars.hpp defines these.

/// A `var` that holds the value.
var as_var(const value& x);

/// The node that a `var` holds, or that its constant makes.
node_ref replayed_in(arena& nodes, const var& x);

/// Component k, in row-major order, of the vecs or mats in an array.
var component_of(const value& array, std::span<const std::size_t> extents, std::size_t k);

} // namespace detail::runtime

/// Pairs of a value and what takes its place.
using replacements = std::vector<std::pair<detail::runtime::value, detail::runtime::value>>;

} // namespace sinter
