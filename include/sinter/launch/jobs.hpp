// Lists the values that a graph with array ops has to put in memory, and finds which of them share
// a loop.
#pragma once

#include <sinter/launch/levels.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// The work of filling one slot.
struct job {
  step_index step = 0;
  /// The step whose elements it stores or reduces.
  step_index value = 0;
  array_kind is = array_kind::none;
  /// Jobs run in the order of their turns: twice the level, and one more for a loop.
  std::uint32_t turn = 0;
  /// The jobs of one loop form a union-find set, and then a linked list.
  std::uint32_t leader = 0;
  std::uint32_t next = no_index;
};

template <class Routines>
class job_list : public levels<Routines> {
  using base = levels<Routines>;

public:
  using base::kind, base::nodes, base::operand, base::steps, base::varies, base::width;

  list<job> jobs;

  constexpr job_list(const_span<step> tape, const_span<step_index> results)
      : base(tape, results), met_by_(tape.size()) {
    list_jobs();
  }

  /// Jobs share a loop if they share an array of about their own size, or are all of numbers.
  constexpr void group(std::uint32_t first, std::uint32_t last) {
    first_ = first;
    for (std::uint32_t i = first, numbers = no_index; i < last; ++i) {
      const step_index root = jobs[i].value;
      if (jobs[i].is == array_kind::none && Routines::is_effect(*steps[root].node)) {
        meets(operand(root, 0), i);
      } else if (varies(root)) {
        pending_.add(root);
      } else if (jobs[i].is == array_kind::none) {
        join(numbers = std::min(numbers, i), i);
      }
      while (pending_.size() != 0) {
        const step_index at = pending_.take_last();
        if (varies(at) && nodes[at].is_small == nodes[root].is_small && !meets(at, i)) {
          for (std::size_t slot = 0; !this->is_source(at, jobs[i].turn / 2) && slot < width(at);
               ++slot) {
            pending_.add(operand(at, slot));
          }
        }
      }
    }
    for (std::uint32_t i = last; i-- > first;) {
      if (const std::uint32_t leader = leader_of(i); leader != i) {
        jobs[i].next = std::exchange(jobs[leader].next, i);
      }
    }
  }

private:
  /// Sorts the jobs by their turns, and within a turn by their place on the tape.
  constexpr void list_jobs() {
    list<job> all;
    const list<std::uint32_t> starts(2 * std::size_t{nodes.size()} + 5);
    for (step_index i = 0; i < nodes.size(); ++i) {
      if (nodes[i].is_live && this->is_made(i)) {
        const bool loops = is_reduction(kind(i));
        all.add({i, loops ? operand(i, 0) : i, kind(i), 2 * nodes[i].level + (loops ? 1 : 0)});
      }
      if (nodes[i].is_live && nodes[i].is_stored) {
        all.add({i, i, array_kind::none, 2 * nodes[i].needed + 1});
      }
    }
    for (const job& each : all) {
      ++starts[each.turn + 1];
      jobs.add(each);
    }
    for (std::uint32_t turn = 1; turn < starts.size(); ++turn) {
      starts[turn] += starts[turn - 1];
    }
    for (job each : all) {
      each.leader = starts[each.turn]++;
      jobs[each.leader] = each;
    }
  }

  constexpr std::uint32_t leader_of(std::uint32_t i) {
    while (jobs[i].leader != i) {
      i = jobs[i].leader = jobs[jobs[i].leader].leader;
    }
    return i;
  }

  constexpr void join(std::uint32_t a, std::uint32_t b) {
    jobs[std::max(leader_of(a), leader_of(b))].leader = std::min(leader_of(a), leader_of(b));
  }

  /// Whether an earlier job has met this node, and so is now joined with this one.
  constexpr bool meets(step_index i, std::uint32_t by) {
    if (met_by_[i] > first_) {
      join(met_by_[i] - 1, by);
      return true;
    }
    met_by_[i] = by + 1;
    return false;
  }

  /// The last job that has met each node, plus one; and the first job of this turn.
  list<std::uint32_t> met_by_;
  std::uint32_t first_ = 0;
  list<step_index> pending_;
};

} // namespace sinter::detail::inline SINTER_ISA
