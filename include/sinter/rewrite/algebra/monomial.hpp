// Reading a product as a coefficient times powers of distinct bases.
#pragma once

#include <sinter/rewrite/algebra/coefficients.hpp>

#include <cstdint>

namespace sinter::detail {

/// The exponent counts halves, so that a square root merges with other powers.
struct factor {
  cell_index base;
  int halves;
};

/// A cell that is yet to be read. In a product, `times` is its exponent in halves. In a sum it is
/// its sign, and `outer` the term that multiplies it.
struct pending_cell {
  cell_index at;
  int times;
  std::uint32_t outer;
};

/// What was found while an expression was read into the normal form.
struct findings {
  /// There is a sum or a product that only a deep reading would expand.
  bool closed = false;
  /// Two terms or two factors were combined.
  bool merged = false;
  bool cancelled = false;
  /// A power of a product was taken apart, and the parts may overflow where it did not.
  bool stretched = false;
  /// It did more than regroup, and so the result may be defined where the cell is not.
  bool altered = false;
};

template <class Pool>
class monomial_reader {
public:
  Pool& pool;
  coefficients<Pool> numbers;
  factor* factors;
  findings found;
  /// Whether the root depends on an array. If it does, loop-invariant parts are not expanded, since
  /// they are computed outside the loop.
  bool varying = false;

protected:
  /// Each array has `room` elements.
  constexpr monomial_reader(Pool& cells, factor* all, pending_cell* stack, std::uint32_t room)
      : pool(cells), numbers(cells, dtype::float64), factors(all), stack_(stack), room_(room) {}

  constexpr void start(cell_index root, std::uint32_t budget, bool deep) {
    numbers = {pool, pool.cells[root].type};
    found = {};
    varying = pool.cells[root].varying;
    pool.spoiled = false;
    root_ = root;
    budget_ = budget;
    deep_ = deep;
    used_ = 0;
  }

  constexpr bool has_room(std::uint32_t used) {
    pool.spoiled = pool.spoiled || used >= room_;
    return used < room_;
  }

  constexpr void push(cell_index at, int times, std::uint32_t outer = 0) {
    ++pool.work;
    if (has_room(top_)) {
      stack_[top_++] = {at, times, outer};
    }
  }

  /// Whether to expand a cell into its operands. The budget keeps the time of the whole sweep
  /// linear.
  constexpr bool opens(cell_index at, bool is_deep = false) {
    if (pool.cells[at].varying != varying || budget_ == 0) {
      return false;
    }
    if (!deep_ && (is_deep || (at != root_ && pool.cells[at].uses > 1))) {
      found.closed = true;
      return false;
    }
    --budget_;
    return true;
  }

  /// Appends the factors of a cell times those in [from, to), leaving one vacant entry before them.
  /// Returns the coefficient.
  constexpr std::uint64_t read_product(cell_index at, std::uint64_t coefficient, std::uint32_t from,
                                       std::uint32_t to) {
    above_ = coefficient;
    below_ = numbers.one;
    has_fixed_ = coefficient != numbers.one && coefficient != numbers.negated(numbers.one);
    has_exponential_ = false;
    factors[used_++] = {};
    first_ = used_;
    for (; from < to; ++from) {
      multiply(factors[from].base, factors[from].halves);
    }
    const std::uint32_t floor = top_;
    for (push(at, 2); top_ > floor;) {
      const pending_cell next = stack_[--top_];
      read_factor(next.at, next.times);
    }
    for (std::uint32_t i = first_; has_exponential_ && i < used_; ++i) {
      merge_exponential(i);
    }
    return numbers.over(above_, below_);
  }

  pending_cell* stack_;
  std::uint32_t top_ = 0;
  std::uint32_t used_ = 0;
  bool deep_ = false;

private:
  static constexpr int most_halves = 2 * static_cast<int>(largest_degree);

  constexpr void read_factor(cell_index index, int halves) {
    const auto& at = pool.cells[index];
    if (at.is == cell_op::constant) {
      scale(at.payload, halves / 2);
    } else if (at.is == cell_op::neg) {
      negate(halves);
      push(at.operands[0], halves);
    } else if (at.is == cell_op::sqrt && at.varying == varying) {
      found.altered = true;
      multiply(at.operands[0], halves / 2);
    } else if (at.is > cell_op::pow || at.varying != varying || !split(index, halves)) {
      multiply(index, halves);
    }
  }

  /// Expands a product, a quotient or a whole power into factors. Returns false if it may not.
  constexpr bool split(cell_index index, int halves) {
    const auto& at = pool.cells[index];
    const auto& left = pool.cells[at.operands[0]];
    const auto& right = pool.cells[at.operands[1]];
    if (pool.is_power(index)) {
      return raise(at.operands[2], at.payload, halves);
    }
    if (at.is == cell_op::pow) {
      return numbers.is_whole && right.is == cell_op::constant &&
             raise(at.operands[0], right.payload, halves);
    }
    if (at.is != cell_op::mul && at.is != cell_op::div) {
      return false;
    }
    const bool is_raised = halves > 2 || halves < -2;
    if (at.is == cell_op::div && left.is == cell_op::constant && left.payload == numbers.one &&
        (is_raised || (index != root_ && at.uses > 1))) {
      multiply(at.operands[1], -halves);
      return true;
    }
    if (halves > 8 || halves < -8 || !opens(index, is_raised)) {
      return false;
    }
    found.stretched = found.stretched || (is_raised && !is_mild(left) && !is_mild(right));
    push(at.operands[1], at.is == cell_op::div ? -halves : halves);
    push(at.operands[0], halves);
    return true;
  }

  [[nodiscard]] constexpr bool is_mild(const cell& x) const {
    const int size = numbers.exponent(x.payload);
    return numbers.is_whole || (x.is == cell_op::constant && size >= -4 && size <= 4);
  }

  constexpr bool raise(cell_index base, std::uint64_t degree, int halves) {
    const int total = degree <= largest_degree ? halves * static_cast<int>(degree) : 0;
    if (total == 0 || total > most_halves || total < -most_halves) {
      return false;
    }
    push(base, total);
    return true;
  }

  constexpr void negate(int halves) { above_ = halves % 4 == 0 ? above_ : numbers.negated(above_); }

  constexpr void note_fixed() {
    found.merged = found.merged || has_fixed_;
    has_fixed_ = true;
  }

  constexpr void scale(std::uint64_t bits, int exponent) {
    note_fixed();
    std::uint64_t& side = exponent < 0 ? below_ : above_;
    for (int i = exponent < 0 ? -exponent : exponent; i > 0; --i) {
      side = numbers.times(side, bits);
    }
  }

  /// The factor of this product that has this base; 0 if there is none.
  [[nodiscard]] constexpr std::uint32_t place_of(cell_index base) const {
    const std::uint32_t place = pool.cells[base].marks[0];
    return place >= first_ && place < used_ && factors[place].base == base ? place : 0;
  }

  constexpr void multiply(cell_index base, int halves) {
    const auto& at = pool.cells[base];
    if (at.is == cell_op::sub && halves % 2 == 0) {
      const cell_index opposite = pool.live(cell_op::sub, at.operands[1], at.operands[0]);
      if (opposite != 0 && place_of(opposite) != 0) {
        negate(halves);
        base = opposite;
      }
    }
    if (at.varying != varying) {
      note_fixed();
    }
    if (at.is == cell_op::exp || at.is == cell_op::pow) {
      has_exponential_ = true;
      pool.cells[at.is == cell_op::pow ? at.operands[0] : 0].marks[1] = 0;
    }
    if (const std::uint32_t place = place_of(base); place != 0) {
      int& total = factors[place].halves;
      found.altered = true;
      found.cancelled = found.cancelled || (total < 0) != (halves < 0);
      total += halves;
      pool.spoiled = pool.spoiled || total > 1 << 24 || total < -(1 << 24);
      total = pool.spoiled ? 0 : total;
    } else if (has_room(used_)) {
      pool.cells[base].marks[0] = used_;
      factors[used_++] = {base, halves};
    }
  }

  /// Rewrites exp(a)^n as exp(n a), and merges it with an earlier exp. It does the same for pow(x,
  /// a), which also absorbs x^n.
  constexpr void merge_exponential(std::uint32_t place) {
    factor& own = factors[place];
    const auto& at = pool.cells[own.base];
    if ((at.is != cell_op::exp && at.is != cell_op::pow) || numbers.is_whole || own.halves == 0 ||
        own.halves % 2 != 0 || pool.spoiled || !opens(own.base)) {
      return;
    }
    const cell_index base = at.is == cell_op::pow ? at.operands[0] : 0;
    const cell_index written = at.operands[at.arity - 1];
    cell_index exponent = multiple(written, own.halves);
    if (const std::uint32_t plain = pool.cells[base].varying == varying ? place_of(base) : 0;
        plain != 0 && factors[plain].halves != 0) {
      exponent = pool.make(cell_op::add, exponent, numbers.half_of(factors[plain].halves));
      factors[plain].halves = 0;
    }
    std::uint32_t& last = pool.cells[base].marks[1];
    if (last != 0 && factors[last].halves != 0) {
      const auto& earlier = pool.cells[factors[last].base];
      exponent = pool.make(cell_op::add, exponent, earlier.operands[earlier.arity - 1]);
      factors[last].halves = 0;
    }
    last = place;
    found.merged = found.merged || exponent != written;
    found.altered = found.altered || exponent != written;
    own = {base == 0 ? pool.make(cell_op::exp, exponent) : pool.make(cell_op::pow, base, exponent),
           2};
  }

  constexpr cell_index multiple(cell_index at, int halves) {
    if (halves < 0) {
      return pool.make(cell_op::neg, multiple(at, -halves));
    }
    return halves == 2 ? at : pool.make(cell_op::mul, numbers.half_of(halves), at);
  }

  std::uint32_t room_;
  cell_index root_ = 0;
  std::uint32_t budget_ = 0;
  // The state of the product that is being read. Its coefficient is kept as a fraction and divided
  // last, so that x / 49 * 49 is x.
  std::uint32_t first_ = 0;
  std::uint64_t above_ = 0;
  std::uint64_t below_ = 0;
  bool has_fixed_ = false;
  bool has_exponential_ = false;
};

} // namespace sinter::detail
