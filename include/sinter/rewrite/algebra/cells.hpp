// The graph that the algebra works on: flat, interned, and with a count of each cell's uses.
//
// The counts say exactly what a rewrite adds and what it frees, and so whether it pays. In this
// folder, classes are templates so that a file without algebra only parses them.
#pragma once

#include <sinter/rewrite/tape.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// Cell 0 stands for none.
using cell_index = std::uint32_t;

/// The ops that the algebra knows come first. A `key` cell is not a value, but an entry of a lookup
/// table.
enum class cell_op : std::uint8_t {
  add,
  sub,
  neg,
  mul,
  div,
  sqrt,
  exp,
  pow,
  opaque,
  constant,
  key
};

struct cell {
  /// A constant's bits, what tells opaque cells apart, or the degree of a product that is a power.
  std::uint64_t payload;
  /// For a product that is a power, the third entry is its base.
  cell_index operands[max_arity];
  cell_op is;
  dtype type;
  std::uint8_t arity;
  /// The cost of the op, where an addition costs 4.
  std::uint8_t price;
  bool varying;
  /// Whether it is the unchanged node at `source`, rather than one that was made to replace it.
  bool is_old;
  step_index source;
  /// A cell with no uses is dead, and does not count as a use of its operands.
  std::uint32_t uses;
  /// The next cell in its hash bucket.
  cell_index next;
  /// Scratch space for the current algorithm. It is never cleared, so a reader must detect stale
  /// values.
  std::uint32_t marks[2];
};

inline constexpr std::uint64_t largest_degree = 64;

/// How much more an op in the loop counts than one before it.
inline constexpr std::int64_t loop_weight = 1024;

template <class Cell>
struct cell_pool {
  Cell* cells = nullptr;
  cell_index* buckets = nullptr;
  std::size_t bucket_mask = 0;
  cell_index size = 0;
  cell_index limit = 0;
  step_index source = 0;
  /// Whether the current rewrite must be discarded, because the pool is full or a constant is out
  /// of range.
  bool spoiled = false;
  /// A count of elementary steps, by which constant evaluation is split into chunks.
  std::size_t work = 0;

  constexpr cell_index find(const Cell& wanted) {
    ++work;
    cell_index at = bucket_of(wanted);
    while (at != 0 && !is_same(cells[at], wanted)) {
      at = cells[at].next;
    }
    return at;
  }

  constexpr cell_index intern(const Cell& wanted) {
    if (const cell_index known = find(wanted); known != 0) {
      return known;
    }
    if (size >= limit) {
      spoiled = true;
      return 0;
    }
    cell_index& bucket = bucket_of(wanted);
    cells[size] = wanted;
    cells[size].source = source;
    cells[size].next = bucket;
    return bucket = size++;
  }

  constexpr cell_index make(cell_op is, cell_index a, cell_index b = 0) {
    return intern(operation(is, a, b));
  }

  /// The cell for this op and these operands, if it exists and is in use; otherwise 0.
  constexpr cell_index live(cell_op is, cell_index a, cell_index b = 0) {
    return if_live(find(operation(is, a, b)));
  }

  [[nodiscard]] constexpr cell_index if_live(cell_index at) const {
    return cells[at].uses != 0 ? at : 0;
  }

  constexpr cell_index constant(dtype type, std::uint64_t bits) {
    return intern({bits, {}, cell_op::constant, type, 0, 0, false, false, 0, 0, 0, {}});
  }

  /// A key for one of the lookup tables that share the pool, which `table` selects.
  static constexpr Cell key(std::uint32_t table, dtype type, std::uint64_t high,
                            std::uint64_t low) {
    const auto upper = static_cast<cell_index>(low >> 32);
    const auto lower = static_cast<cell_index>(low);
    return {high, {lower, upper, table}, cell_op::key, type, 0, 0, false, false, 0, 0, 0, {}};
  }

  /// The cell that has been entered under a key, if it is still in use.
  constexpr cell_index recall(const Cell& key) {
    const cell_index entry = find(key);
    return entry == 0 ? 0 : if_live(cells[entry].marks[0]);
  }

  constexpr void enter(const Cell& key, cell_index at) { cells[intern(key)].marks[0] = at; }

  [[nodiscard]] constexpr bool is_power(cell_index at) const {
    return cells[at].is == cell_op::mul && cells[at].payload != 0;
  }

  [[nodiscard]] constexpr Cell power_key(cell_index base, std::uint64_t degree) const {
    return key(0, cells[base].type, degree, base);
  }

  constexpr cell_index known_power(cell_index base, std::uint64_t degree) {
    return degree == 1 ? base : recall(power_key(base, degree));
  }

  /// Forgets the newest cells, which must be dead.
  constexpr void roll_back(cell_index to) {
    for (; size > to; --size) {
      bucket_of(cells[size - 1]) = cells[size - 1].next;
    }
  }

  /// Changes a cell's count of uses. Returns the total cost of the cells that become live, or dead.
  constexpr std::int64_t use(cell_index root, std::int64_t change) {
    std::int64_t cost = 0;
    const std::int64_t each = change < 0 ? -1 : 1;
    for (cell_index top = recount(root, change, 0); top != 0; ++work) {
      const Cell& at = cells[top];
      top = at.marks[1];
      cost += at.varying ? at.price * loop_weight : at.price;
      for (std::size_t slot = 0; slot < at.arity; ++slot) {
        top = recount(at.operands[slot], each, top);
      }
    }
    return cost;
  }

private:
  static constexpr bool is_same(const Cell& x, const Cell& y) {
    return x.operands[0] == y.operands[0] && x.operands[1] == y.operands[1] &&
           x.operands[2] == y.operands[2] && x.payload == y.payload && x.is == y.is &&
           x.type == y.type;
  }

  constexpr cell_index& bucket_of(const Cell& x) {
    const std::uint64_t mixed = (x.payload ^ x.payload >> 32) * 0xbf58476d1ce4e5b9 +
                                x.operands[0] * std::uint64_t{0x9e3779b97f4a7c15} +
                                x.operands[1] * std::uint64_t{0x94d049bb133111eb} +
                                x.operands[2] * std::uint64_t{0xd6e8feb86659fd93};
    return buckets[((mixed >> 32) + static_cast<std::uint64_t>(x.is)) & bucket_mask];
  }

  /// Changes one count, and pushes the cell on a linked stack if it has become live or dead.
  /// Returns the top of the stack.
  constexpr cell_index recount(cell_index index, std::int64_t change, cell_index top) {
    Cell& at = cells[index];
    at.uses = static_cast<std::uint32_t>(at.uses + change);
    if (at.uses != (change < 0 ? 0 : change)) {
      return top;
    }
    at.marks[1] = top;
    return index;
  }

  [[nodiscard]] constexpr Cell operation(cell_op is, cell_index a, cell_index b) const {
    if (b < a && (is == cell_op::add || is == cell_op::mul)) {
      return operation(is, b, a);
    }
    const Cell& x = cells[a];
    const Cell& y = cells[b];
    const auto arity = static_cast<std::uint8_t>(b == 0 ? 1 : 2);
    Cell made{0,     {a, b}, is, x.type, arity, price(is, x, y), x.varying || y.varying,
              false, 0,      0,  0,      {}};
    if (is == cell_op::mul) {
      const cell_index base = is_power(a) ? x.operands[2] : a;
      const std::uint64_t degree = (base != a ? x.payload : 1) + (base != b ? y.payload : 1);
      if (base == (is_power(b) ? y.operands[2] : b) && degree <= largest_degree) {
        made.operands[2] = base;
        made.payload = degree;
      }
    }
    return made;
  }

  /// The cost of a cell depends on that cell alone. So every rewrite lowers the same total, and
  /// rewriting ends.
  static constexpr std::uint8_t price(cell_op is, const Cell& x, const Cell& y) {
    const bool is_whole = x.type < dtype::float16;
    switch (is) {
    case cell_op::add:
    case cell_op::sub: // It may fuse with a product in the same loop.
      return !is_whole && ((x.is == cell_op::mul && (x.varying || !y.varying)) ||
                           (y.is == cell_op::mul && (y.varying || !x.varying)))
                 ? 1
                 : 4;
    case cell_op::neg:
      return 4;
    case cell_op::mul:
      return is_whole ? 5 : 4;
    case cell_op::div: // Before the loop, a division is not worth a second rounding.
      return x.varying || y.varying ? 24 : 4;
    case cell_op::sqrt:
      return 24;
    default:
      return is == cell_op::exp ? 64 : 128;
    }
  }
};

} // namespace sinter::detail
