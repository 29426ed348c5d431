// A graph laid out flat: each node once, after its operands.
//
// One loop does this for both engines, without recursion and in linear time. It works on raw
// pointers because, during constant evaluation, every call of a container's operator[] is slow.
#pragma once

#include <sinter/core/bare_span.hpp>
#include <sinter/expr/term.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace sinter::detail {

using step_index = std::uint32_t;

inline constexpr step_index no_step = ~step_index{0};

struct step {
  const term* node{};
  std::uint64_t salt{};
  /// In a draft, the number of holes to the left of this node.
  std::uint32_t offset{};
  step_index operands[max_arity]{};
  /// How often this node is used, as an operand or as a root.
  std::uint32_t uses{};
  /// The last step that uses it, and in which slot; `no_step` if it is only a root.
  step_index user{};
  std::uint32_t slot{};

  // These two are set only by codegen/loop_nest.hpp.

  /// The innermost loop that it is a step of.
  step_index scope = no_step;
  /// It is in a loop that depends on no array.
  bool is_in_prologue = false;

  /// Whether it is computed for each pack of elements, and not once before them all.
  [[nodiscard]] constexpr bool is_in_body() const { return node->varying && !is_in_prologue; }
};

/// The step of `operand_at`.
constexpr step_index operand_step(const step* steps, step_index i, std::size_t slot) {
  const op_info& op = *steps[i].node->op;
  if (op.call_operands == 0) {
    return steps[i].operands[slot];
  }
  step_index list = steps[op.part == op_form::call ? i : steps[i].operands[0]].operands[0];
  for (; slot != 0; --slot) {
    list = steps[list].operands[1];
  }
  return steps[list].operands[0];
}

/// In a draft, nodes of the same type differ if their literals do. A salt is a hash of those
/// literals, and this one is for graphs that have none.
struct unsalted {
  constexpr std::uint64_t operator()(std::uint32_t /*offset*/, std::uint32_t /*count*/) const {
    return 0;
  }
};

constexpr std::size_t table_size(std::size_t capacity) { return std::bit_ceil(2 * capacity); }

/// The entry of a hash table for a node: its index plus one, or 0 if it is not there.
template <class Entry>
constexpr Entry& entry_for(Entry* table, std::size_t capacity, const step* steps, digest id,
                           std::uint64_t salt) {
  const std::size_t mask = table_size(capacity) - 1;
  std::size_t at = (id.low ^ salt) & mask;
  while (table[at] != 0 &&
         (steps[table[at] - 1].node->id != id || steps[table[at] - 1].salt != salt)) {
    at = (at + 1) & mask;
  }
  return table[at];
}

struct tape_writer {
  step* steps = nullptr;
  step_index* table = nullptr;
  std::size_t capacity = 0;
  step_index size = 0;
  /// The number of holes that have been visited.
  std::uint32_t offset = 0;

  /// Adds what is new under a root. Returns the root's index, or `no_step` if it does not fit.
  template <class Salt>
  constexpr step_index add(const term& root, const Salt& salt_of) {
    // The depth-first stack lives at the far end of the tape, where `slot` counts the operands that
    // are done. Each node on it will become a step, so the two ends meet only if the graph is too
    // large.
    std::size_t top = capacity;
    const term* next = &root;
    for (;;) {
      const std::uint64_t salt = next->holes == 0 ? 0 : salt_of(offset, next->holes);
      step_index done = entry_for(table, capacity, steps, next->id, salt) - 1;
      if (done == no_step) {
        if (top == size) {
          return no_step;
        }
        steps[--top] = {next, salt, offset, {}, 0, no_step, 0};
      } else {
        offset += next->holes;
      }
      for (; done != no_step || steps[top].slot == steps[top].node->arity; done = no_step) {
        if (done == no_step) {
          offset = steps[top].offset + steps[top].node->holes;
          done = place(steps[top++]);
        }
        ++steps[done].uses;
        if (top == capacity) {
          return done;
        }
        steps[top].operands[steps[top].slot++] = done;
      }
      next = steps[top].node->operands[steps[top].slot];
    }
  }

private:
  constexpr step_index place(step finished) {
    for (std::uint32_t slot = 0; slot < finished.slot; ++slot) {
      steps[finished.operands[slot]].user = size;
      steps[finished.operands[slot]].slot = slot;
    }
    steps[size] = finished;
    entry_for(table, capacity, steps, finished.node->id, finished.salt) = size + 1;
    return size++;
  }
};

/// A tape made during compilation. If the graph does not fit, it is empty and not `complete`.
template <std::size_t Capacity, std::size_t Roots>
struct fixed_tape {
  step steps[Capacity]{};
  step_index table[table_size(Capacity)]{};
  step_index roots[Roots]{};
  step_index size = 0;
  bool complete = false;

  template <class Salt = unsalted>
  constexpr explicit fixed_tape(const term* const (&from)[Roots], const Salt& salt = {}) {
    tape_writer writer{steps, table, Capacity};
    for (std::size_t i = 0; i < Roots; ++i) {
      roots[i] = writer.add(*from[i], salt);
      if (roots[i] == no_step) {
        return;
      }
    }
    size = writer.size;
    complete = true;
  }

  /// The index of a node, or `no_step` if it is not on the tape.
  [[nodiscard]] constexpr step_index find(const term& node) const {
    return entry_for(table, Capacity, steps, node.id, 0) - 1;
  }

  [[nodiscard]] constexpr std::uint32_t uses(const term& node) const {
    const step_index index = find(node);
    return index == no_step ? 0 : steps[index].uses;
  }
};

/// A tape made at run time.
template <class Salt = unsalted>
struct tape {
  /// Dependent, so that a file without such a tape instantiates no vector.
  template <class T>
  using vector = std::vector<mp_front<mp_list<T, Salt>>>;

  vector<step> steps;
  vector<step_index> roots;

  explicit tape(bare_span<const term* const> from, const Salt& salt = {}) {
    for (std::size_t capacity = 64; roots.size() < from.size(); capacity *= 4) {
      steps.resize(capacity);
      table_.assign(table_size(capacity), 0);
      capacity_ = capacity;
      roots.clear();
      tape_writer writer{steps.data(), table_.data(), capacity};
      for (const term* root : from) {
        const step_index index = writer.add(*root, salt);
        if (index == no_step) {
          break;
        }
        roots.push_back(index);
      }
      steps.resize(writer.size);
    }
  }

  [[nodiscard]] step_index find(const term& node) const {
    return entry_for(table_.data(), capacity_, steps.data(), node.id, 0) - 1;
  }

private:
  vector<step_index> table_;
  std::size_t capacity_ = 0;
};

} // namespace sinter::detail
