// Running an optimizer's plan over the roots of a runtime graph.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/optimize/algebra_pass.hpp>
#include <sinter/runtime/optimize/fixed_point.hpp>
#include <sinter/runtime/optimize/outline.hpp>
#include <sinter/runtime/optimize/walk.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

class plan_runner {
public:
  plan_runner(shared_arena nodes, supervisor& watcher)
      : shared_(std::move(nodes)), nodes_(*shared_), watcher_(watcher) {}

  /// Adds the time to `profile`, which has the structure of the plan. If that is null, no clock is
  /// read.
  node_list run(const pass_entry& plan, const node_list& roots, report::pass_record* profile) {
    if (profile == nullptr) {
      return dispatch(plan, roots);
    }
    report::pass_record* const outer = std::exchange(profile_, profile);
    const auto start = std::chrono::steady_clock::now();
    node_list result = dispatch(plan, roots);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    profile->seconds += taken.count();
    ++profile->runs;
    profile_ = outer;
    return result;
  }

private:
  /// Below this many new nodes, freeing the dead ones is not worth its time.
  static constexpr std::uint32_t least_compacted = 1U << 16;

  /// Runs one part of the pass that is running.
  node_list run_part(const pass_entry& plan, std::size_t index, const node_list& roots) {
    return run(*plan.parts[index], roots, profile_ == nullptr ? nullptr : &profile_->parts[index]);
  }

  node_list dispatch(const pass_entry& plan, const node_list& roots) {
    using kind = pass_entry::kind;
    switch (plan.is) {
    case kind::sequence:
      return in_turn(plan, roots, nodes_.size());
    case kind::algebra:
      return with_algebra(plan, roots);
    case kind::equilibrium:
      return until_settled(plan, roots);
    case kind::cheapest:
      return least_cost(plan, roots);
    case kind::from_outputs:
      return from_outputs(plan, roots);
    case kind::within_ops:
      return within_ops(plan, roots);
    case kind::function:
      return call(plan, roots);
    case kind::supervised:
      return supervised(plan, roots);
    default:
      return walk_or_undo(plan, roots);
    }
  }

  /// Runs the parts in order. Compaction may move the nodes that were made since the arena had the
  /// size `since`, so only the returned roots stay valid.
  node_list in_turn(const pass_entry& plan, node_list roots, std::uint32_t since) {
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
      const std::uint32_t before = nodes_.size();
      roots = compacted(run_part(plan, i, roots), before, since);
    }
    return roots;
  }

  /// Frees dead nodes. That scans the whole arena, so it is done only if the arena has grown enough
  /// since it had the size `before`.
  node_list compacted(node_list roots, std::uint32_t before, std::uint32_t since) {
    if (nodes_.size() > before + std::max(least_compacted, before / 4)) {
      nodes_.compact(since, roots);
    }
    return roots;
  }

  node_list with_algebra(const pass_entry& plan, node_list roots) {
    const std::uint32_t since = nodes_.size();
    roots = in_turn(plan, std::move(roots), since);
    algebra_pass algebra(plan.table.rules(), shared_, watcher_);
    for (std::size_t round = 1;; ++round) {
      const auto earlier = watcher_.progress();
      const std::vector<digest> before = digests_of(roots);
      const std::uint32_t size = nodes_.size();
      roots = compacted(algebra.run(roots), size, since);
      if (digests_of(roots) != before) {
        roots = in_turn(plan, std::move(roots), since);
      }
      if (digests_of(roots) == before) {
        return roots;
      }
      if (round == default_rounds) {
        stop(stop_reason::round_limit, watcher_.fired_since(earlier));
        return roots;
      }
    }
  }

  node_list walk(const pass_entry& plan, node_list roots) {
    if (plan.is == pass_entry::kind::bottom_up) {
      return single_walk(plan, shared_, watcher_).upwards(std::move(roots));
    }
    if (plan.is == pass_entry::kind::top_down) {
      return downward_walk(plan, shared_, watcher_).downwards(std::move(roots));
    }
    // A function rule may replace other nodes than the one it was given. That needs another round.
    for (std::size_t round = 0;; ++round) {
      fixed_point_walk settling(plan, shared_, watcher_);
      const node_list settled = settling.run(roots);
      roots = substituted(nodes_, settled, settling.pending());
      if (roots == settled) {
        return roots;
      }
      if (round == max_rewrite_depth) {
        throw endless_rules{{settling.last_pending_rule()}, settling.pending().front().first};
      }
    }
  }

  node_list walk_or_undo(const pass_entry& plan, const node_list& roots) {
    for (const std::string& name : plan.table.op_names()) {
      require_op_name(name, nodes_);
    }
    const auto earlier = watcher_.progress();
    try {
      return walk(plan, roots);
    } catch (const endless_rules& loop) {
      watcher_.restore(earlier);
      stop(stop_reason::looping, loop.names);
      watcher_.raise_or_note(nodes_, loop.at,
                             "these rules kept rewriting their own result, " +
                                 std::to_string(max_rewrite_depth) +
                                 " levels deep: " + listed(loop.names));
      return roots;
    }
  }

  node_list until_settled(const pass_entry& plan, node_list roots) {
    const std::size_t start = count_ops(roots);
    const std::uint32_t since = nodes_.size();
    for (std::size_t round = 1;; ++round) {
      const auto earlier = watcher_.progress();
      const std::vector<digest> before = digests_of(roots);
      roots = in_turn(plan, std::move(roots), since);
      if (digests_of(roots) == before) {
        return roots;
      }
      const stop_reason reason =
          limit_reached(round, plan.numbers[0], count_ops(roots), start, plan.numbers[1]);
      if (reason != stop_reason::finished) {
        stop(reason, watcher_.fired_since(earlier));
        return roots;
      }
    }
  }

  static std::vector<digest> digests_of(const node_list& roots) {
    std::vector<digest> all(roots.size());
    std::ranges::transform(roots, all.begin(), &term::id);
    return all;
  }

  void stop(stop_reason reason, std::vector<std::string> unsettled) {
    report more;
    more.stopped = reason;
    more.unsettled = std::move(unsettled);
    watcher_.record += std::move(more);
  }

  /// Keeps the cheapest result. The report gets the tries and times of every alternative, but the
  /// firings and notes of the winner alone.
  node_list least_cost(const pass_entry& plan, const node_list& roots) {
    const auto start = watcher_.progress();
    auto winning = start;
    node_list best;
    double least = 0;
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
      watcher_.restore(start);
      node_list result = run_part(plan, i, roots);
      if (const double cost = plan.cost(shared_, roots, result); best.empty() || cost < least) {
        best = std::move(result);
        least = cost;
        winning = watcher_.progress();
      }
    }
    watcher_.restore(winning);
    return best;
  }

  node_list from_outputs(const pass_entry& plan, node_list roots) {
    node_list chosen;
    for (const std::size_t position : plan.numbers) {
      if (position >= roots.size()) {
        throw argument_error("sinter: from(...) names output " + std::to_string(position) +
                             ", but there are only " + std::to_string(roots.size()) +
                             ", counted from 0");
      }
      chosen.push_back(roots[position]);
    }
    chosen = chosen.empty() ? chosen : run_part(plan, 0, chosen);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      roots[plan.numbers[i]] = chosen[i];
    }
    return roots;
  }

  node_list within_ops(const pass_entry& plan, const node_list& roots) {
    for (const node_ref node : in_order(roots)) {
      if (node->arity != 0 && !node->op->is_cast && !is_hidden(node) && !is_a<after_op>(*node) &&
          !plan.ops.admits(node->op->name)) {
        watcher_.raise_or_note(nodes_, node,
                               "lower_to(...) cannot express " + std::string(node->op->name) +
                                   "; allow it, or add a rule for it by .with()");
        break;
      }
    }
    return roots;
  }

  node_list call(const pass_entry& plan, const node_list& roots) {
    nodes_.sources.current = vertex_at(roots[0]).from;
    std::vector<node_pair> changes;
    std::vector<std::string> notes;
    const auto ask = [&] {
      const node_list results =
          access::nodes_in(nodes_, plan.function(access::wrap_all(shared_, roots), notes));
      if (results.size() != roots.size()) {
        nodes_.refuse("it returned " + std::to_string(results.size()) + " outputs for " +
                      std::to_string(roots.size()));
      }
      std::ranges::transform(
          roots, results, std::back_inserter(changes),
          [](node_ref before, node_ref after) { return node_pair(before, after); });
    };
    if (!watcher_.timed(plan.name,
                        [&] { return watcher_.guarded(nodes_, plan.name, roots[0], ask); }) ||
        !watcher_.keeps_types(nodes_, plan.name, changes)) {
      return roots;
    }
    node_list results(roots.size());
    std::ranges::transform(changes, results.begin(), &node_pair::second);
    std::erase_if(changes, [](node_pair change) { return change.first == change.second; });
    if (!changes.empty() && !watcher_.approves(shared_, plan.name, changes)) {
      return roots;
    }
    watcher_.record.notes.insert(watcher_.record.notes.end(), notes.begin(), notes.end());
    if (!changes.empty()) {
      watcher_.count_fired(plan.name);
    }
    return results;
  }

  /// An exception ends the whole run, so the list of watches need not be restored after one.
  node_list supervised(const pass_entry& plan, const node_list& roots) {
    watcher_.watches.push_back(&plan.watch);
    node_list result = run_part(plan, 0, roots);
    watcher_.watches.pop_back();
    return result;
  }

  shared_arena shared_;
  arena& nodes_;
  supervisor& watcher_;
  /// The record of the pass that is running; null if no report is wanted.
  report::pass_record* profile_ = nullptr;
};

inline void list_names(const rule_table& table, std::vector<std::string>& names) {
  for (const rule_entry& rule : table.rules()) {
    rule.members != nullptr ? list_names(*rule.members, names) : names.push_back(rule.name);
  }
}

/// Adds the names of a plan's rules and function passes.
inline void list_names(const pass_entry& plan, std::vector<std::string>& names) {
  if (plan.is == pass_entry::kind::function) {
    names.push_back(plan.name);
  }
  list_names(plan.table, names);
  for (const pass_ref& part : plan.parts) {
    list_names(*part, names);
  }
}

/// A record for each pass of a plan, with no runs yet.
inline report::pass_record empty_profile(const pass_entry& plan) {
  report::pass_record profile{heading_of(plan), 0, 0, {}};
  for (const pass_ref& part : plan.parts) {
    profile.parts.push_back(empty_profile(*part));
  }
  return profile;
}

SINTER_RUNTIME node_list run_plan(const pass_entry& plan, const shared_arena& nodes,
                                  node_list roots, report* record) {
  if (roots.empty()) {
    return roots;
  }
  supervisor watcher(record != nullptr);
  const provenance place = nodes->sources.current;
  report::pass_record profile = record != nullptr ? empty_profile(plan) : report::pass_record{};
  const double earlier_seconds = record != nullptr ? record->seconds : 0;
  node_list result =
      plan_runner(nodes, watcher).run(plan, roots, record != nullptr ? &profile : nullptr);
  nodes->sources.current = place;
  if (record != nullptr) {
    watcher.record.nodes_before = count_ops(roots);
    watcher.record.nodes_after = count_ops(result);
    list_names(plan, watcher.record.known_names);
    watcher.record.seconds = profile.seconds;
    watcher.record.passes.push_back(std::move(profile));
    // A user's pass may have run an optimizer with this same report. That time is part of this run.
    record->seconds = earlier_seconds;
    *record += std::move(watcher.record);
  }
  return result;
}

} // namespace sinter::detail::runtime
