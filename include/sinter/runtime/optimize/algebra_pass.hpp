// One sweep of the algebra, on a runtime graph: from nodes to cells, and back.
#pragma once

#include <sinter/rewrite/algebra/sweep.hpp>
#include <sinter/runtime/optimize/graph_tape.hpp>
#include <sinter/runtime/optimize/supervisor.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// The cells that a sweep makes of a graph.
class swept_graph {
public:
  swept_graph(const node_list& roots, unsigned enabled) : tape_(roots) {
    const step_index size = tape_.size();
    std::vector<step_facts> facts(size);
    algebra_survey<algebra_ops>{tape_.steps.data(), facts.data(), enabled}.run(size);

    // Most of these pages are never touched, so leaving them uninitialized saves memory.
    cells_ = std::make_unique_for_overwrite<cell[]>(cell_room(size));
    const auto terms = std::make_unique_for_overwrite<monomial[]>(scratch_room(size));
    const auto factors = std::make_unique_for_overwrite<factor[]>(scratch_room(size));
    const auto stack = std::make_unique_for_overwrite<pending_cell[]>(scratch_room(size));
    std::vector<cell_index> buckets(table_size(size));
    const sweep_memory memory{cells_.get(), buckets.data(), facts.data(),
                              terms.get(),  factors.get(),  stack.get()};
    algebra_sweep(tape_.steps.data(), size, enabled, memory, progress_)
        .advance(std::numeric_limits<std::size_t>::max());

    images_.resize(size);
    std::ranges::transform(facts, images_.begin(), &step_facts::image);
  }

  [[nodiscard]] unsigned fired() const { return progress_.fired; }

  /// Makes nodes of the live cells, and returns the new roots. A new node gets the origin of the
  /// sum or product that it is part of, and a replacement inherits the name of the old node.
  [[nodiscard]] node_list roots_in(arena& nodes) const {
    const auto ops = entries(algebra_ops{});
    node_list made(progress_.cells);
    for (cell_index i = 1; i < progress_.cells; ++i) {
      const cell& at = cells_[i];
      if (at.uses == 0) {
        continue;
      }
      const node_ref source = tape_.order[at.source];
      operand_refs operands{};
      std::transform(at.operands, at.operands + at.arity, operands.begin(),
                     [&](cell_index operand) { return made[operand]; });
      nodes.sources.current = vertex_at(source).from;
      if (at.is_old) {
        made[i] = source;
      } else if (at.is == cell_op::constant) {
        made[i] = nodes.constant(at.type, at.payload);
      } else if (at.is == cell_op::opaque) {
        made[i] = nodes.remake(source, operands);
      } else {
        made[i] = nodes.make(*ops[static_cast<std::size_t>(at.is)], operands);
      }
    }
    for (std::size_t i = 0; i < tape_.order.size(); ++i) {
      if (made[images_[i]] != nullptr) {
        nodes.heir(tape_.order[i], made[images_[i]]);
      }
    }
    node_list roots(tape_.roots.size());
    std::ranges::transform(tape_.roots, roots.begin(),
                           [&](step_index i) { return made[images_[i]]; });
    return roots;
  }

private:
  template <class... Ops>
  static std::array<const op_entry*, sizeof...(Ops)> entries(mp_list<Ops...> /*ops*/) {
    return {&entry_of<Ops>()...};
  }

  graph_tape tape_;
  std::unique_ptr<cell[]> cells_;
  std::vector<cell_index> images_;
  sweep_progress progress_;
};

/// Runs the algebra with validators and listeners. They see the change of a whole sweep once for
/// each step of the algebra that fired in it.
class algebra_pass {
public:
  algebra_pass(const rule_list& steps, shared_arena nodes, supervisor& watcher)
      : steps_(steps), nodes_(std::move(nodes)), watcher_(watcher) {
    for (const rule_entry& step : steps) {
      enabled_ |= step.bit;
    }
  }

  /// After a veto it tries again, without that step.
  node_list run(const node_list& roots) {
    while (needs_algebra(enabled_, std::ranges::any_of(roots, &term::wrapping))) {
      const auto [results, fired] = sweep(roots);
      std::vector<node_pair> changes;
      for (std::size_t i = 0; i < roots.size(); ++i) {
        if (roots[i] != results[i]) {
          changes.emplace_back(roots[i], results[i]);
        }
      }
      if (changes.empty() || is_approved(fired, changes)) {
        return results;
      }
    }
    return roots;
  }

private:
  /// One sweep. The report counts it as a try of every step, and gives its time to the first.
  std::pair<node_list, unsigned> sweep(const node_list& roots) {
    for (std::size_t i = 1; i < steps_.size(); ++i) {
      watcher_.timed(steps_[i].name, [] { return true; });
    }
    return watcher_.timed(steps_[0].name, [&] {
      const swept_graph swept(roots, enabled_);
      return std::pair(swept.fired() == 0 ? roots : swept.roots_in(*nodes_), swept.fired());
    });
  }

  bool is_approved(unsigned fired, const std::vector<node_pair>& changes) {
    for (const rule_entry& step : steps_) {
      if ((fired & step.bit) != 0 &&
          !watcher_.allows(*nodes_, step.name, watcher_.events_of(nodes_, step.name, changes))) {
        enabled_ &= ~step.bit;
        return false;
      }
    }
    for (const rule_entry& step : steps_) {
      if ((fired & step.bit) != 0) {
        watcher_.announce(*nodes_, watcher_.events_of(nodes_, step.name, changes));
        watcher_.count_fired(step.name);
      }
    }
    return true;
  }

  const rule_list& steps_;
  shared_arena nodes_;
  supervisor& watcher_;
  unsigned enabled_ = 0;
};

} // namespace sinter::detail::runtime
