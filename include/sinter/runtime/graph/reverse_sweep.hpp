// Reverse-mode differentiation of a runtime graph. rewrite/adjoint.hpp describes the method.
#pragma once

#include <sinter/ops/complex.hpp>
#include <sinter/rewrite/adjoint.hpp>
#include <sinter/rewrite/flatness.hpp>
#include <sinter/rewrite/guard.hpp>
#include <sinter/runtime/graph/collective.hpp>
#include <sinter/runtime/graph/traverse.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// The reverse sweep from one root. Its derivatives in different variables share each node's
/// adjoint, except where a variable is among that node's `flatness::exceptions`.
class reverse_sweep {
public:
  /// With `sums`, the root is a scalar, and the sweep also goes through array ops.
  reverse_sweep(arena& nodes, node_ref root, bool sums, bool is_grad)
      : nodes_(nodes), root_(root), everywhere_(nodes.constant(dtype::boolean, constant_bits(1))),
        nowhere_(nodes.constant(dtype::boolean, 0)), sums_(sums), is_grad_(is_grad),
        graph_(std::span(&root, 1)), size_(static_cast<step_index>(graph_.steps.size())),
        first_(size_ + 2), edges_(count_edges(graph_.steps.data(), size_)), facts_(size_),
        searched_(size_) {
    list_uses(graph_.steps.data(), size_, first_.data(), edges_.data());
    flatness_survey{graph_.steps.data(), facts_.data()}.run(size_);
  }

  /// A partial derivative holds the results of array ops fixed, and so need not refuse them.
  node_ref derivative(node_ref x, dtype type, bool is_partial = false) {
    const step_index source = graph_.find(*x);
    // A component also has the bit of its input, which is a lower one.
    variable_ = source == no_step ? 0 : std::bit_floor(facts_[source].inputs);
    const std::vector<step_index> order = new_dependents_of(source);
    if (!is_partial) {
      require_passable(order);
    }
    for (const step_index i : order) {
      known(i) = i + 1 == size_ ? seed() : adjoint_at(i);
    }
    node_ref slope = apply_mask(source == no_step ? adjoint{} : known(source).value_or(adjoint{}));
    const bool is_gradient = is_complex(slope->type) && !is_complex(root_->type);
    slope = nodes_.convert(is_gradient ? nodes_.make<conj_op>(slope) : slope, type);
    return sums_ ? nodes_.make(entry_of(array_kind::pin), {slope, x}) : slope;
  }

private:
  /// `value` is null if no derivative flows between the node and the root. `domain` is null in an
  /// elementwise sweep.
  struct adjoint {
    node_ref value = nullptr;
    node_ref mask = nullptr;
    node_ref domain = nullptr;
    node_ref flat = nullptr;
  };

  void require_passable(const std::vector<step_index>& order) const {
    if (!is_grad_ && std::ranges::any_of(order, [&](step_index i) {
          return is_collective(graph_.steps[i].node);
        })) {
      nodes_.refuse("diff cannot go through all_reduce, as each rank has a variable of its own; "
                    "use grad, or take the derivative first and all_reduce that");
    }
    if (!sums_ && !are_elementwise(graph_.steps.data(), order.data(), order.size())) {
      nodes_.refuse("diff goes element by element, and so not through a reduction or another array "
                    "op; use grad for a cost that is one number, or compile_jacobian");
    }
  }

  /// The cached adjoint of a step for the current variable, if it has been computed.
  std::optional<adjoint>& known(step_index i) {
    auto& all =
        adjoints_[static_cast<std::size_t>(std::bit_width(variable_ & facts_[i].exceptions))];
    all.resize(size_);
    return all[i];
  }

  /// Makes x & y or x | y, and folds constant operands. `neutral` is the identity of the op.
  template <class Op>
  node_ref combined(node_ref neutral, node_ref x, node_ref y) {
    if (!constant_term(*x) && !constant_term(*y)) {
      return nodes_.make<Op>(x, y);
    }
    return x == neutral || (y != neutral && constant_term(*y)) ? y : x;
  }

  node_ref both(node_ref x, node_ref y) { return combined<and_op>(everywhere_, x, y); }
  node_ref either(node_ref x, node_ref y) { return combined<or_op>(nowhere_, x, y); }

  /// The steps that depend on `source` and have no adjoint yet, in reverse order. The search stops
  /// at the others, so that the gradients in all inputs together take linear time.
  std::vector<step_index> new_dependents_of(step_index source) {
    std::vector<step_index> found;
    const auto reach = [&, search = ++searches_](step_index i) {
      if (i != no_step && !known(i) && std::exchange(searched_[i], search) != search) {
        found.push_back(i);
      }
    };
    reach(source);
    // NOLINTNEXTLINE(*-loop-convert): it grows
    for (std::size_t next = 0; next < found.size(); ++next) {
      for (std::uint32_t use = first_[found[next]]; use < first_[found[next] + 1]; ++use) {
        reach(edges_[use].user);
      }
    }
    std::sort(found.rbegin(), found.rend());
    return found;
  }

  adjoint adjoint_at(step_index i) {
    const node_ref node = graph_.steps[i].node;
    const adjoint all = total(node, first_[i], first_[i + 1] - first_[i]);
    return sums_ && ends_domain(*node) ? summed(all, nodes_.shape_of(node)) : all;
  }

  adjoint summed(adjoint a, node_ref to) {
    if (a.value == nullptr || a.domain == to) {
      return a;
    }
    const auto reduced = [&](array_kind kind, node_ref x) {
      return nodes_.make(entry_of(kind),
                         {nodes_.make(entry_of(array_kind::pin), {x, a.domain}), to});
    };
    return {reduced(array_kind::sum, apply_mask(a)),
            a.mask == everywhere_ ? a.mask : reduced(array_kind::any, a.mask), to, nowhere_};
  }

  node_ref flattened(adjoint a) {
    return a.flat == nowhere_ ? a.value : nodes_.make<known_zero_op>(a.flat, a.value);
  }

  node_ref apply_mask(adjoint a) {
    const node_ref zero = nodes_.constant(dtype::weak_real, 0);
    if (a.value == nullptr) {
      return zero;
    }
    return a.mask == everywhere_ ? flattened(a) : nodes_.make<where_op>(a.mask, flattened(a), zero);
  }

  adjoint accumulate(node_ref node, adjoint a, adjoint b) {
    if (a.value == nullptr || b.value == nullptr) {
      return a.value == nullptr ? b : a;
    }
    if (a.domain != b.domain) {
      a = summed(a, nodes_.shape_of(node));
      b = summed(b, nodes_.shape_of(node));
    }
    if (a.mask == b.mask && a.flat == b.flat) {
      return {nodes_.make<add_op>(a.value, b.value), a.mask, a.domain, a.flat};
    }
    if (a.mask == b.mask) {
      return {nodes_.make<add_op>(flattened(a), flattened(b)), a.mask, a.domain,
              both(a.flat, b.flat)};
    }
    return {nodes_.make<add_op>(apply_mask(a), apply_mask(b)), either(a.mask, b.mask), a.domain,
            both(a.flat, b.flat)};
  }

  /// The condition under which the user does not depend on this operand. `slope` is the adjoint
  /// that was pulled back to the operand.
  node_ref flat_if(edge use, bool is_masked, node_ref slope) {
    const node_ref user = graph_.steps[use.user].node;
    const node_ref operand = &operand_at(*user, use.slot);
    if (kind_of(*user) >= array_kind::matmul && is_masked && operand->arity != 0) {
      // A NaN in a factor spreads to the product, and so to its own adjoint unless that was masked.
      return both(nodes_.make<not_equal_op>(operand, operand),
                  nodes_.make<equal_op>(slope, nodes_.constant(dtype::weak_real, 0)));
    }
    const flat_test test = flat_condition(graph_.steps.data(), facts_.data(), use, variable_);
    const node_ref bound[] = {graph_.steps[test.deciding].node, graph_.steps[test.witness].node};
    return nodes_.substitute(form_at(flat_conditions{}, test.where), bound);
  }

  template <class... Conditions>
  static const form& form_at(mp_list<Conditions...> /*all*/, flat_where where) {
    return *std::array{&form_of<Conditions>...}[static_cast<std::size_t>(where)];
  }

  /// The flows of a node's op. Under a logarithm, it also takes the node out of its adjoint.
  static const flow_entry* flows_for(const term& node, adjoint& own) {
    if (has_relative_adjoint(node, *own.value)) {
      own.value = own.value->operands[0];
      return flow_entries(flows<relative_quotient_op>{});
    }
    const op_entry& op = op_at(&node);
    return is_complex(operand_at(node, 0).type) ? op.complex_flows : op.flows;
  }

  adjoint pull_back(edge use) {
    adjoint above = known(use.user).value_or(adjoint{});
    if (above.value == nullptr) {
      return {};
    }
    const node_ref user = graph_.steps[use.user].node;
    const node_ref moved =
        needs_moved_mask(*user, above.mask != everywhere_) ? above.mask : nullptr;
    const bool is_masked = above.mask != everywhere_ || above.flat != nowhere_;
    if (is_collective(user)) {
      nodes_.sources.current = vertex_at(user).from;
      const auto [slope, branch] = collective_slope(nodes_, user, apply_mask(above), moved);
      return {slope, branch == nullptr ? everywhere_ : branch, nodes_.shape_of(user), nowhere_};
    }
    const op_entry& op = op_at(user);
    const flow_entry* flows = flows_for(*user, above);
    if (flows == nullptr) {
      throw argument_error(nodes_.sources.cite(
          vertex_at(user).from,
          std::string(op.name) + " has no derivative; give it a pullback if it is an op of yours, "
                                 "or wrap its result in stop_gradient"));
    }
    const flow_entry& flow = flows[use.slot];
    if (flow.slope == &form_of<missing_flow::slope> &&
        flow.condition == &form_of<missing_flow::condition>) {
      throw argument_error(nodes_.sources.cite(
          vertex_at(user).from, std::string(op.name) + " has a missing_slope for operand " +
                                    std::to_string(use.slot + 1) +
                                    "; write its derivative, or wrap it in stop_gradient"));
    }
    if (flow.condition == &form_of<truth<false>>) {
      return {};
    }
    nodes_.sources.current = vertex_at(user).from;
    if (moves_elements(*user)) {
      above = {apply_mask(above), everywhere_, nullptr, nowhere_};
    }
    const node_ref domain =
        has_own_domain(*user) ? nodes_.shape_of(user->operands[use.slot]) : above.domain;
    node_ref bound[max_operands + 1 + max_results]{};
    const auto real = [&](node_ref x) { return nodes_.convert(x, type_for_slopes(*x)); };
    for (std::size_t slot = 0; slot < operand_count(*user); ++slot) {
      bound[slot] = real(&operand_at(*user, slot));
    }
    const std::size_t given = adjoint_index(operand_count(*user));
    bound[given] = nodes_.convert(above.value, widened_for(above.value->type, user->type));
    for (std::size_t k = 0; k < result_count(user); ++k) {
      bound[given + 1 + k] = real(has_list(*user) ? nodes_.output(user->operands[0], k) : user);
    }

    node_ref slope = nodes_.substitute(*flow.slope, bound);
    if (is_complex(slope->type) &&
        has_real_adjoint(!is_complex(root_->type), operand_at(*user, use.slot))) {
      slope = nodes_.make<real_op>(slope);
    }
    if (moved != nullptr) {
      bound[given] = moved;
    }
    const node_ref branch =
        nodes_.substitute(moved != nullptr ? *flow.slope : *flow.condition, bound);
    return {slope, both(above.mask, branch), domain,
            either(above.flat, flat_if(use, is_masked, slope))};
  }

  adjoint seed() {
    return {nodes_.constant(promote(root_->type, dtype::weak_real), constant_bits(1)), everywhere_,
            sums_ ? nodes_.shape_of(root_) : nullptr, nowhere_};
  }

  adjoint total(node_ref node, std::uint32_t first, std::uint32_t count) {
    if (count == 0) {
      return {};
    }
    return count == 1 ? pull_back(edges_[first])
                      : accumulate(node, total(node, first, count / 2),
                                   total(node, first + count / 2, count - count / 2));
  }

  arena& nodes_;
  node_ref root_;
  node_ref everywhere_;
  node_ref nowhere_;
  bool sums_;
  bool is_grad_;
  tape<> graph_;
  step_index size_;
  std::vector<std::uint32_t> first_;
  std::vector<edge> edges_;
  std::vector<flatness> facts_;
  input_set variable_ = 0;
  /// The shared adjoints, followed by those that are specific to each input.
  std::array<std::vector<std::optional<adjoint>>, 65> adjoints_;
  /// For each step, the number of the last search that visited it.
  std::vector<std::uint32_t> searched_;
  std::uint32_t searches_ = 0;
};

} // namespace sinter::detail::runtime
