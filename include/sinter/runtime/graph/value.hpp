// A value of a runtime graph. It is an expression, so the same functions and the same generic
// lambdas work on it. runtime/graph/graph_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/arena.hpp>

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

  /// An empty value, which can only be assigned to.
  value() = default;

  /// Records the caller's location. An operator cannot have a default argument for that, but it
  /// takes its operands by value, and so calls this constructor.
  value(const value& other, site where = site())
      : nodes_(other.nodes_), node_(other.node_), site_(other.site_), copied_(other.copied_) {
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
  [[nodiscard]] bool is(const value& other) const {
    return nodes_ == other.nodes_ && node_ == other.node_;
  }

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
      : nodes_(std::move(nodes)), node_(nodes_->pinned(node)), site_(where) {}

  [[nodiscard]] arena& nodes() const {
    if (nodes_ == nullptr) {
      throw argument_error("sinter: this value is empty; it was never assigned, or was moved from");
    }
    return *nodes_;
  }
  [[nodiscard]] node_ref node() const { return (void)nodes(), node_; }

  [[nodiscard]] std::vector<value> values(std::span<const node_ref> all) const;

  std::shared_ptr<arena> nodes_;
  node_ref node_ = nullptr;
  /// Where user code last copied it, or else the location of the op that made it.
  site site_{"", 0};
  bool copied_ = false;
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
  static node_ref node_in(const arena& nodes, const value& x) {
    if (&x.nodes() != &nodes) {
      throw argument_error("sinter: values of two different graphs cannot be combined");
    }
    return x.node_;
  }

  static node_list nodes_in(const arena& nodes, std::span<const value> all);

  /// Picks the operand that best locates the op: the last that user code copied, or else the first.
  template <class... Xs>
  static const value& witness(const Xs&... xs) {
    const value* best = nullptr;
    const auto consider = [&]<class X>(const X& x) {
      if constexpr (std::same_as<X, value>) {
        best = best == nullptr || x.copied_ ? &x : best;
      }
    };
    (consider(xs), ...);
    return *best;
  }

  /// Makes this value's source location the one that new nodes get.
  static site locate(const value& x);
};

} // namespace detail::runtime

/// Pairs of a value and what takes its place.
using replacements = std::vector<std::pair<detail::runtime::value, detail::runtime::value>>;

} // namespace sinter
