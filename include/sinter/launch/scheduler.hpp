// Makes a schedule of a lowered graph with array ops. The values of one level that read the same
// arrays are fused into one loop.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/expr/conversion.hpp>
#include <sinter/launch/jobs.hpp>

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// The tape's roots are the inputs, the results, and then the results' shapes as written.
template <class Routines = no_routines>
class scheduler : job_list<Routines> {
  using base = job_list<Routines>;
  using base::jobs, base::kind, base::nodes, base::operand, base::steps, base::varies, base::width;

public:
  basic_schedule<list> schedule;

  constexpr scheduler(const_span<step> tape, const_span<step_index> roots, std::uint32_t inputs)
      : base(tape, roots.subspan(inputs, (roots.size() - inputs) / 2)), schedule{inputs},
        marks_(tape.size()) {
    for (const step_index input : roots.first(inputs)) {
      marks_[input].shape = varies(input) ? 1 + schedule.slots.size() : 0;
      marks_[input].own = schedule.slots.add({steps[input].node->type, marks_[input].shape});
    }
    list_shapes();
    for (std::uint32_t first = 0, last = 0; first < jobs.size(); first = last) {
      while (last < jobs.size() && jobs[last].turn == jobs[first].turn) {
        ++last;
      }
      add_turn(first, last);
    }
    const std::size_t count = (roots.size() - inputs) / 2;
    for (std::size_t i = inputs; i < inputs + count; ++i) {
      const mark& result = marks_[nodes[roots[i]].value];
      schedule.results.add(
          {result.stored != no_index ? result.stored : result.own, marks_[roots[i + count]].shape});
      ++schedule.slots[schedule.results[i - inputs].slot].readers;
    }
  }

private:
  struct mark {
    shape_index shape = 0;
    /// The slot of an input or an array op, and the slot in which a loop has stored the value.
    slot_index own = no_index;
    slot_index stored = no_index;
    /// The number of the last loop that has visited it, and its port in that loop.
    std::uint32_t search = 0;
    std::uint32_t found = 0;
    /// In the loop at hand: the shape of the operands that it needs, and a bit for each of those.
    shape_index source = 0;
    std::uint64_t needs = 0;
  };

  /// An entry of the stack of a depth-first search: a node, and its next operand.
  struct visit {
    step_index at;
    std::size_t slot;
  };

  constexpr shape_index add_shape(const shape_step& made) {
    return 1 + schedule.inputs + schedule.shapes.add(made);
  }

  [[nodiscard]] constexpr shape_index shape_at(step_index i, std::size_t slot) const {
    return marks_[steps[i].operands[slot]].shape;
  }

  [[nodiscard]] constexpr std::int64_t constant_at(step_index i, std::size_t slot) const {
    const term& given = *steps[i].node->operands[slot];
    return index_value(given.payload, given.type);
  }

  constexpr void list_shapes() {
    for (step_index i = 0; i < nodes.size(); ++i) {
      const array_kind_info& slots = about(kind(i));
      if (is_shape(kind(i))) {
        if (nodes[i].is_live) {
          refuse("%.*s is a shape, and has no value", static_cast<int>(slots.name.size()),
                 &slots.name.front());
        }
        const std::int64_t constant = slots.constants == 0 ? 0 : constant_at(i, slots.shapes);
        marks_[i].shape =
            add_shape({kind(i), shape_at(i, 0), shape_at(i, slots.shapes - 1), constant});
      } else if (slots.shapes != 0 && kind(i) != array_kind::count) {
        marks_[i].shape = shape_at(i, slots.values);
      }
    }
  }

  constexpr void add_turn(std::uint32_t first, std::uint32_t last) {
    level_ = jobs[first].turn / 2;
    if (jobs[first].turn % 2 == 0) {
      for (std::uint32_t i = first; i < last; ++i) {
        if (jobs[i].is == array_kind::scan) {
          add_scan(jobs[i].step);
        } else if (jobs[i].is == array_kind::scanned) {
          find_scanned(jobs[i].step);
        } else if (jobs[i].is < array_kind::bucket) {
          add_array_op(jobs[i].step);
        } else if constexpr (!std::is_same_v<Routines, no_routines>) {
          add_bucket(jobs[i].step);
        }
      }
      return;
    }
    this->group(first, last);
    for (std::uint32_t i = first; i < last; ++i) {
      if (jobs[i].leader == i) {
        add_loop(i);
      }
    }
  }

  // Loops

  constexpr void note_read(slot_index slot) {
    schedule.slots[slot].last_read = schedule.stages.size() + 1;
    ++schedule.slots[slot].readers;
  }

  constexpr std::uint32_t add_operand(step_index i, slot_index slot) {
    note_read(slot);
    return schedule.ports.add({steps[i].node->type, varies(i), slot, i});
  }

  [[nodiscard]] constexpr slot_index slot_of(step_index i) const {
    return marks_[i].own != no_index ? marks_[i].own : marks_[i].stored;
  }

  /// Broadcasts a node's shape with that of an operand. The bits spare most of those steps. The
  /// last bit stands for any number of operands, so it proves nothing.
  constexpr void join_shapes(mark& own, const mark& part) {
    const auto is_within = [](const mark& a, const mark& b) {
      return a.source == b.source || (a.needs >> 63 == 0 && (a.needs & ~b.needs) == 0);
    };
    if (!is_within(part, own)) {
      own.source = is_within(own, part)
                       ? part.source
                       : add_shape({array_kind::broadcast, own.source, part.source, 0});
    }
    own.needs |= part.needs;
  }

  /// Visits the nodes under a root that are new to the loop, each after its operands.
  constexpr void explore(step_index root, stage& loop) {
    for (pending_.add({root, 0}); pending_.size() != 0;) {
      const auto [at, slot] = pending_.take_last();
      const term& node = *steps[at].node;
      const bool is_source = this->is_source(at, level_);
      if (marks_[at].search == search_) {
        continue;
      }
      if (!is_source && slot < width(at)) {
        pending_.add({at, slot + 1});
        pending_.add({operand(at, slot), 0});
        continue;
      }
      mark& own = marks_[at];
      own.search = search_;
      own.found = is_source ? add_operand(at, slot_of(at)) - loop.first_port : no_index;
      own.source = is_source && varies(at) ? schedule.slots[slot_of(at)].shape : 0;
      own.needs = own.source == 0 ? 0 : std::uint64_t{1} << std::min(own.found, 63U);
      if (!is_source && node.arity != 0) {
        for (std::size_t each = 0; each < slot; ++each) {
          join_shapes(own, marks_[operand(at, each)]);
        }
        loop.cost += varies(at) ? static_cast<std::uint32_t>(estimated_cost::of(node)) : 0;
        loop.has_effects = loop.has_effects || Routines::is_effect(node);
        loop.may_refuse = loop.may_refuse || may_refuse(node);
      }
    }
  }

  constexpr void add_loop(std::uint32_t leader) {
    stage loop{array_kind::none,
               schedule.ports.size(),
               0,
               0,
               schedule.sinks.size(),
               0,
               0,
               false,
               false,
               0};
    ++search_;
    for (std::uint32_t i = leader; i != no_index; i = jobs[i].next) {
      explore(jobs[i].value, loop);
    }
    loop.operands = schedule.ports.size() - loop.first_port;
    for (std::uint32_t i = leader; i != no_index; i = jobs[i].next, ++loop.sinks) {
      add_sink(jobs[i], loop);
    }
    schedule.stages.add(loop);
  }

  /// A reduction of an operand reads it where it is. Any other value is a result of the kernel.
  constexpr void add_sink(const job& work, stage& loop) {
    const bool folds = work.is != array_kind::none;
    std::uint32_t port = marks_[work.value].found;
    if (port == no_index || (port < loop.operands && (!folds || !varies(work.value)))) {
      schedule.ports.add({steps[work.value].node->type, true, no_index, work.value});
      port = loop.operands + loop.results++;
      marks_[work.value].found = std::min(marks_[work.value].found, port);
    }
    const shape_index source = marks_[work.value].source;
    const slot_index slot =
        schedule.slots.add({steps[work.step].node->type, folds ? marks_[work.step].shape : source});
    (folds ? marks_[work.step].own : marks_[work.step].stored) = slot;
    const step_index gate = folds ? this->gate_of(work.step) : no_step;
    if (gate != no_step) {
      note_read(slot_of(gate));
    }
    schedule.sinks.add({slot, port, work.is, folds ? shape_at(work.step, 0) : source, source,
                        gate == no_step ? no_index : slot_of(gate)});
  }

  // Other stages

  [[nodiscard]] constexpr slot_index whole_slot_of(step_index i) const {
    return this->is_in_memory(i) ? marks_[i].own : marks_[i].stored;
  }

  constexpr slot_index add_stage(array_kind is, step_index i, const_span<slot_index> operands,
                                 shape_index domain, shape_index target, std::int64_t axis = 0) {
    const std::uint32_t first = schedule.ports.size();
    for (const slot_index slot : operands) {
      schedule.ports[add_operand(i, slot)].type = schedule.slots[slot].type;
    }
    const slot_index slot =
        schedule.slots.add({steps[i].node->type, is == array_kind::count ? 0 : target});
    const bool may_refuse = is == array_kind::gather || is == array_kind::scatter || is_search(is);
    schedule.stages.add({is, first, schedule.ports.size() - first, 0, schedule.sinks.size(), 1, 0,
                         false, may_refuse, axis});
    schedule.sinks.add({slot, 0, array_kind::none, domain, target});
    return slot;
  }

  /// An operand that is pinned is first seen through a view of that shape.
  constexpr void add_array_op(step_index i) {
    slot_index operands[2]{};
    const bool selects = kind(i) == array_kind::part || kind(i) == array_kind::placed;
    if (selects && !is_selection(kind(steps[i].operands[2]))) {
      refuse("the last operand of part_to or placed_to must say which part it is");
    }
    std::int64_t axis = selects ? shape_at(i, 2) : 0;
    for (std::size_t k = 0; k < width(i); ++k) {
      const step_index given = steps[i].operands[k];
      const step_index value = operand(i, k);
      operands[k] = whole_slot_of(value);
      if (given != value) {
        operands[k] = add_stage(array_kind::pin, given, {operands + k, 1}, 0, marks_[given].shape);
      }
      if (is_indexing(kind(given)) && !selects) {
        axis = constant_at(given, 2);
      }
    }
    const bool counts = kind(i) == array_kind::count;
    marks_[i].own = add_stage(kind(i), i, {operands, width(i)}, shape_at(i, 0),
                              counts ? shape_at(i, 1) : marks_[i].shape, axis);
    schedule.stages[schedule.stages.size() - 1].is_aligned =
        width(i) == 2 && kind(steps[i].operands[1]) == array_kind::beside;
  }

  /// launch/scan.hpp says what its ports are. It has a slot for each state.
  constexpr void add_scan(step_index i) {
    stage scan{
        array_kind::scan, schedule.ports.size(), 0, 0, schedule.sinks.size(), 0, 0, false, false,
        constant_at(i, 1)};
    this->for_each_carry(i, [&](const step_index* carry) {
      if (steps[carry[1]].node->loops.open != 0) {
        refuse("%s", explanation(loop_misuse::malformed));
      }
      add_operand(carry[0], whole_slot_of(nodes[carry[1]].value));
    });
    for (const step_index read : this->reads_of(i)) {
      add_operand(read, whole_slot_of(read));
    }
    scan.operands = schedule.ports.size() - scan.first_port;
    marks_[i].own = schedule.slots.size();
    this->for_each_carry(i, [&](const step_index* carry) {
      const dtype type = steps[carry[0]].node->type;
      const shape_index whole = marks_[i].shape;
      schedule.ports.add({type, true, no_index, nodes[carry[2]].value});
      schedule.sinks.add({schedule.slots.add({type, whole}), scan.operands + scan.results++,
                          array_kind::none, whole, whole});
    });
    scan.sinks = scan.results;
    scan.cost = 4 * (scan.operands + scan.results);
    schedule.stages.add(scan);
  }

  /// The result of a scan has no stage.
  constexpr void find_scanned(step_index i) {
    slot_index slot = marks_[operand(i, 0)].own;
    this->for_each_carry(operand(i, 0), [&](const step_index* carry) {
      marks_[i].own = carry[0] == steps[i].operands[2] ? slot : marks_[i].own;
      ++slot;
    });
    if (marks_[i].own == no_index) {
      refuse("%s", explanation(loop_misuse::malformed));
    }
  }

  /// launch/buffers.hpp says what its slots are. A slice has no stage.
  constexpr void add_bucket(step_index i) {
    if (kind(i) == array_kind::slice) {
      marks_[i].own = marks_[operand(i, 0)].own + static_cast<slot_index>(steps[i].node->payload);
      return;
    }
    const std::uint32_t first = schedule.ports.size();
    this->for_each_operand(i, [&](step_index given) {
      add_operand(nodes[given].value, whole_slot_of(nodes[given].value));
    });
    const std::uint32_t count = schedule.ports.size() - first;
    schedule.stages.add(
        {array_kind::bucket, first, count, 0, schedule.sinks.size(), 2 * count, 0, true, true, i});
    marks_[i].own = schedule.slots.size() + count;
    for (const dtype type : {schedule.ports[first].type, steps[steps[i].user].node->type}) {
      this->for_each_operand(i, [&](step_index given) {
        schedule.sinks.add({schedule.slots.add({type, marks_[given].shape})});
      });
    }
  }

  list<mark> marks_;
  list<visit> pending_;
  std::uint32_t search_ = 0;
  std::uint32_t level_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
