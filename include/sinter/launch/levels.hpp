// When each node of a graph with array ops is computed, and which are kept in memory.
//
// A node's level is the number of loops that must end, one after another, before it can begin. Each
// is computed at the first level that needs it. A later one computes it again if that is cheap, and
// otherwise finds it in memory.
#pragma once

#include <sinter/launch/schedule.hpp>
#include <sinter/rewrite/measure.hpp>
#include <sinter/rewrite/tape.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// What the scheduler asks of the nodes of a graph that has no routines.
struct no_routines {
  static constexpr bool is_value(const term& node) {
    return form_of(node) != op_form::list && form_of(node) != op_form::call;
  }
  /// An output of a routine with effects.
  static constexpr bool is_effect(const term& /*node*/) { return false; }
};

struct node_plan {
  /// The step that holds its value, under any pins.
  step_index value = 0;
  std::uint32_t level = 0;
  /// The first level that computes it; `no_index` if none does.
  std::uint32_t needed = no_index;
  std::uint32_t cost = 0;
  bool is_live = false;
  /// A loop writes it to memory.
  bool is_stored = false;
  /// It has a loop of its own, which its users wait for.
  bool is_apart = false;
  /// The first reduction on the tape that it is a part of.
  step_index first_reduction = no_step;
  /// It is probably smaller than the operands of the reductions in it; see `is_small`.
  bool is_small = false;
  /// It has a division, a root or an expensive op, in itself or in a small operand.
  bool is_slow = false;
  bool is_needed_later = false;
  /// For a scan, its range in the list of what the steps of scans read.
  std::uint32_t first_read = 0;
  std::uint32_t reads = 0;
  /// The last scan whose step has it, plus one.
  step_index scanned_by = 0;
};

template <class Routines>
class levels {
public:
  const step* steps;
  list<node_plan> nodes;

  constexpr levels(const_span<step> tape, const_span<step_index> results)
      : steps(tape.data()), nodes(tape.size()) {
    for (step_index i = 0; i < nodes.size(); ++i) {
      nodes[i].value = is_pin(kind(i)) ? operand(i, 0) : i;
      if (kind(i) == array_kind::scan) {
        list_reads(i);
      }
    }
    for (const step_index result : results) {
      const step_index value = nodes[result].value;
      step_index base = value;
      while (is_view(kind(base))) {
        base = operand(base, 0);
      }
      nodes[value].is_live = true;
      nodes[value].is_stored = !is_made(value) || steps[base].node->kind == role::argument;
    }
    find_live();
    find_apart();
    find_levels();
    find_needed();
    find_stored();
  }

  [[nodiscard]] constexpr array_kind kind(step_index i) const { return kind_of(*steps[i].node); }
  [[nodiscard]] constexpr bool varies(step_index i) const { return steps[i].node->varying; }

  /// The operands whose values it needs. A slice needs only its bucket.
  [[nodiscard]] constexpr std::size_t width(step_index i) const {
    if (kind(i) == array_kind::slice) {
      return 1;
    }
    return kind(i) == array_kind::none ? steps[i].node->arity : about(kind(i)).values;
  }
  [[nodiscard]] constexpr step_index operand(step_index i, std::size_t slot) const {
    return nodes[steps[i].operands[slot]].value;
  }

  /// Visits the state, the start and the next value of each carry of a scan.
  constexpr void for_each_carry(step_index scan, const auto& visit) const {
    step_index rest = steps[scan].operands[2];
    for (; loop_part_of(*steps[rest].node) == loop_part::carries; rest = steps[rest].operands[1]) {
      visit(steps[steps[rest].operands[0]].operands);
    }
    visit(steps[rest].operands);
  }

  /// The values that the step of a scan reads, other than its states and constants.
  [[nodiscard]] constexpr const_span<step_index> reads_of(step_index scan) const {
    return reads_.span().subspan(nodes[scan].first_read, nodes[scan].reads);
  }

  /// Visits the operands with their pins. Those of a bucket are in a list, and those of a scan are
  /// its starts and what its step reads.
  constexpr void for_each_operand(step_index i, const auto& visit) const {
    for (std::size_t slot = 0; slot < width(i); ++slot) {
      visit(steps[i].operands[slot]);
    }
    if (kind(i) == array_kind::scan) {
      for_each_carry(i, [&](const step_index* carry) { visit(carry[1]); });
      std::for_each(reads_of(i).begin(), reads_of(i).end(), visit);
    }
    if (kind(i) == array_kind::bucket) {
      for (i = steps[i].operands[0]; steps[i].node->arity != 0; i = steps[i].operands[1]) {
        visit(steps[i].operands[0]);
      }
    }
  }

  /// Whether it is the result of an array op, which is always in memory.
  [[nodiscard]] constexpr bool is_made(step_index i) const { return kind(i) >= array_kind::count; }

  [[nodiscard]] constexpr bool is_in_memory(step_index i) const {
    return is_made(i) || (steps[i].node->kind == role::argument && varies(i));
  }

  /// Whether a loop of this level reads it, and does not compute it.
  [[nodiscard]] constexpr bool is_source(step_index i, std::uint32_t level) const {
    return is_made(i) || steps[i].node->kind == role::argument ||
           (nodes[i].is_stored && nodes[i].needed < level && can_be_kept(i));
  }

  /// The total in a reduction of `rarely(~is_normal(total), x, 0)`, or else `no_step`. The
  /// reduction can be skipped if that is normal throughout.
  [[nodiscard]] constexpr step_index gate_of(step_index i) const {
    if (!is_reduction(kind(i)) || kind(i) == array_kind::prod) {
      return no_step;
    }
    const term& choice = *steps[operand(i, 0)].node;
    if (class_of(choice) != op_class::rare_choice || choice.operands[0]->arity != 1 ||
        class_of(*choice.operands[0]->operands[0]) != op_class::normal_test ||
        choice.operands[2]->kind != role::constant || choice.operands[2]->payload != 0) {
      return no_step;
    }
    const step_index total = operand(operand(operand(operand(i, 0), 0), 0), 0);
    const dtype type = steps[total].node->type;
    return (type == dtype::float32 || type == dtype::float64) && steps[total].node->arity != 0 &&
                   (nodes[total].is_small || !varies(total))
               ? total
               : no_step;
  }

private:
  /// The most work, in additions, that is cheaper to repeat than to store and load.
  static constexpr std::uint32_t cheap = 15;

  /// Whether it can be stored for a later loop. A float16 cannot, as that would round it, and nor
  /// can what is inside an `iterate`.
  [[nodiscard]] constexpr bool can_be_kept(step_index i) const {
    const term& node = *steps[i].node;
    return node.arity != 0 && !is_made(i) && node.type != dtype::float16 &&
           Routines::is_value(node) && node.loops.open == 0 && !is_loop_frame(node);
  }

  constexpr void list_reads(step_index scan) {
    list<step_index> pending;
    for_each_carry(scan, [&](const step_index* carry) { pending.add(carry[2]); });
    nodes[scan].first_read = reads_.size();
    while (pending.size() != 0) {
      const step_index i = nodes[pending.take_last()].value;
      const term& node = *steps[i].node;
      if (node.is_constant() || std::exchange(nodes[i].scanned_by, scan + 1) == scan + 1) {
        continue;
      }
      if (node.loops.open == 0 && Routines::is_value(node)) {
        reads_.add(i);
        continue;
      }
      for (std::size_t slot = 0; slot < node.arity; ++slot) {
        pending.add(steps[i].operands[slot]);
      }
    }
    nodes[scan].reads = reads_.size() - nodes[scan].first_read;
  }

  [[nodiscard]] constexpr bool takes_whole_arrays(step_index i) const {
    return kind(i) > array_kind::all;
  }

  constexpr void find_live() {
    for (step_index i = nodes.size(); i-- > 0;) {
      if (nodes[i].is_live) {
        for_each_operand(i, [&](step_index given) {
          node_plan& part = nodes[nodes[given].value];
          part.is_live = true;
          part.first_reduction =
              std::min(part.first_reduction, is_reduction(kind(i)) ? i : nodes[i].first_reduction);
          part.is_stored = part.is_stored || (takes_whole_arrays(i) && !is_in_memory(part.value));
        });
      }
    }
  }

  /// Shapes are not known yet. An elementwise op counts as small if its arrays are reductions along
  /// axes, or are small themselves. A slow one may also have an input that nothing has reduced so
  /// far, such as the masses that are divided by distances.
  [[nodiscard]] constexpr bool is_small(step_index i, bool is_slow) const {
    bool has_small = false;
    bool has_large = false;
    for (std::size_t slot = 0; slot < width(i); ++slot) {
      const node_plan& part = nodes[operand(i, slot)];
      const bool is_new = is_slow && width(part.value) == 0 && part.first_reduction > i;
      has_small = has_small || part.is_small;
      has_large = has_large || (varies(part.value) && !part.is_small && !is_new);
    }
    return has_small && !has_large;
  }

  /// Finds the nodes that get a loop of their own. An effect must run once for each element, and a
  /// slow function of a row's total should run once for each row.
  constexpr void find_apart() {
    for (step_index i = 0; i < nodes.size(); ++i) {
      node_plan& own = nodes[i];
      const bool is_elementwise = own.is_live && kind(i) == array_kind::none && width(i) != 0;
      own.is_slow = is_elementwise && estimated_cost::of(*steps[i].node) > 1;
      own.is_small =
          varies(i) && (is_elementwise ? is_small(i, own.is_slow) : is_reduction(kind(i)));
      own.is_apart = is_elementwise && Routines::is_effect(*steps[i].node);
      for (std::size_t slot = 0; is_elementwise && slot < width(i); ++slot) {
        const node_plan& part = nodes[operand(i, slot)];
        own.is_slow = own.is_slow || (part.is_slow && part.is_small);
      }
      for (std::size_t slot = 0; is_elementwise && !own.is_small && slot < width(i); ++slot) {
        node_plan& part = nodes[operand(i, slot)];
        part.is_apart = part.is_apart || (part.is_small && part.is_slow && can_be_kept(part.value));
      }
      if (own.is_live && gate_of(i) != no_step && !is_made(gate_of(i))) {
        nodes[gate_of(i)].is_apart = true;
      }
    }
  }

  /// Other stages go before the loops of their level. Buckets keep the order of the tape.
  constexpr void find_levels() {
    std::uint32_t last_bucket = 0;
    for (step_index i = 0; i < nodes.size(); ++i) {
      node_plan& own = nodes[i];
      own.is_stored = own.is_stored || own.is_apart;
      if (own.is_live) {
        for_each_operand(i, [&](step_index given) {
          const node_plan& part = nodes[nodes[given].value];
          const bool waits = part.is_apart || is_reduction(kind(part.value)) ||
                             (takes_whole_arrays(i) && !is_in_memory(part.value));
          own.level = std::max(own.level, part.level + (waits ? 1 : 0));
        });
      }
      if (kind(i) == array_kind::bucket) {
        own.level = last_bucket = std::max(own.level, last_bucket);
      }
    }
  }

  constexpr void find_needed() {
    for (step_index i = nodes.size(); i-- > 0;) {
      node_plan& own = nodes[i];
      own.needed = own.is_live && (own.is_stored || is_made(i)) ? own.level : own.needed;
      // A loop that may be skipped leaves nothing for a later one.
      const bool counts = own.needed != no_index && gate_of(i) == no_step;
      for (std::size_t slot = 0; counts && slot < width(i); ++slot) {
        node_plan& part = nodes[operand(i, slot)];
        part.is_needed_later =
            part.is_needed_later || (part.needed != no_index && part.needed != own.needed);
        part.needed = std::min(part.needed, own.needed);
      }
    }
  }

  constexpr void find_stored() {
    for (step_index i = 0; i < nodes.size(); ++i) {
      node_plan& own = nodes[i];
      if (!own.is_live || kind(i) != array_kind::none || width(i) == 0) {
        continue;
      }
      own.cost = static_cast<std::uint32_t>(estimated_cost::of(*steps[i].node));
      for (std::size_t slot = 0; slot < width(i); ++slot) {
        const node_plan& part = nodes[operand(i, slot)];
        const bool is_free =
            (part.is_stored && can_be_kept(part.value)) || varies(part.value) != varies(i);
        own.cost = std::min(own.cost + (is_free ? 0 : part.cost), countless);
      }
      const std::uint32_t limit = varies(i) ? cheap : 16 * cheap;
      own.is_stored = own.is_stored || (own.is_needed_later && own.cost > limit && can_be_kept(i));
    }
  }

  list<step_index> reads_;
};

} // namespace sinter::detail::inline SINTER_ISA
