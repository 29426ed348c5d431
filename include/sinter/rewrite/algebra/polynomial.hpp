// The normal form of the algebra: a sum of monomials, no two of which are alike.
//
// A shallow reading expands only the cells that have no other use. A deep one also expands a few
// shared cells, and multiplies out, in the hope that something cancels. Neither sorts: like terms
// and like factors are found through the cells' marks, and stay in their written order.
#pragma once

#include <sinter/rewrite/algebra/monomial.hpp>

#include <cstdint>

namespace sinter::detail {

struct signed_cell {
  cell_index at;
  bool negative;
};

struct monomial {
  std::uint64_t coefficient;
  /// The range of its factors. The first entry is reserved for the writer, which puts the
  /// loop-invariant part there.
  std::uint32_t first;
  std::uint32_t last;
  /// Terms with the same factors have the same key. A term that has been multiplied out has none.
  cell_index key;
  /// A cell with its value, if one is known.
  signed_cell written;

  // The other members are scratch space for `polynomial_writer`.
  bool negative;
  signed_cell value;
  std::uint32_t next;
  std::uint32_t next_group;
  std::uint32_t shared_factor;
};

template <class Pool>
class polynomial : public monomial_reader<Pool> {
public:
  /// The terms start at index 1. Term 0 is the constant 1, and index 0 ends a list.
  monomial* terms;
  std::uint32_t size = 0;

  constexpr polynomial(Pool& cells, monomial* all, factor* parts, pending_cell* stack,
                       std::uint32_t room)
      : monomial_reader<Pool>(cells, parts, stack, room), terms(all) {}

  /// Reads the expression under a root, and expands at most `budget` cells.
  constexpr void read(cell_index root, std::uint32_t budget, bool deep) {
    this->start(root, budget, deep);
    terms[0] = {this->numbers.one, 0, 0, 0, {}, false, {}, 0, 0, 0};
    size = 1;
    is_sum_ = false;
    for (this->push(root, 1); this->top_ != 0;) {
      const pending_cell next = this->stack_[--this->top_];
      const auto& at = this->pool.cells[next.at];
      if (at.is > cell_op::neg || !this->opens(next.at)) {
        read_term(next);
      } else if (at.is == cell_op::neg) {
        this->push(at.operands[0], -next.times, next.outer);
      } else {
        is_sum_ = true;
        this->push(at.operands[1], at.is == cell_op::sub ? -next.times : next.times, next.outer);
        this->push(at.operands[0], next.times, next.outer);
      }
    }
  }

  /// A key that is the same for every order and grouping of the same terms and factors.
  [[nodiscard]] constexpr auto key() const {
    digest sum{0, 0};
    for (std::uint32_t i = 1; i < size; ++i) {
      const auto& alike = this->pool.cells[terms[i].key];
      const std::uint64_t low = std::uint64_t{alike.operands[1]} << 32 | alike.operands[0];
      sum = {sum.high + scramble(alike.payload ^ terms[i].coefficient),
             sum.low + scramble(low + terms[i].coefficient)};
    }
    return Pool::key(1, this->numbers.type, sum.high, sum.low);
  }

private:
  static constexpr std::uint32_t most_distributed_factors = 8;

  constexpr void read_term(const pending_cell& next) {
    if (!this->has_room(size) || !this->has_room(this->used_)) {
      return;
    }
    const monomial& outer = terms[next.outer];
    const bool negative = next.times < 0;
    const std::uint32_t first = this->used_;
    const std::uint64_t coefficient = this->read_product(
        next.at, negative ? this->numbers.negated(outer.coefficient) : outer.coefficient,
        outer.first + 1, outer.last);
    const cell_index written = is_sum_ && next.outer == 0 ? next.at : 0;
    terms[size] = {coefficient, first, this->used_, 0, {written, negative}, false, {}, 0, 0, 0};
    if (this->numbers.is_zero(coefficient)) {
      this->found.cancelled = this->found.altered = true;
    } else if (multiply_out(next.outer != 0) || !join_alike()) {
      ++size;
    }
  }

  /// Distributes the new term over a sum among its factors, by queueing that sum to be read. A
  /// product of real sums is left alone, since it is the accurate form of a polynomial near a root.
  constexpr bool multiply_out(bool is_nested) {
    const monomial& term = terms[size];
    std::uint32_t chosen = 0;
    std::uint32_t sums = is_nested ? 1 : 0;
    for (std::uint32_t i = term.first + 1; i < term.last; ++i) {
      const factor& part = this->factors[i];
      const auto& base = this->pool.cells[part.base];
      if (part.halves > 0 && base.is <= cell_op::sub && base.varying == this->varying) {
        ++sums;
        chosen = part.halves == 2 || this->numbers.is_whole ? i : chosen;
      }
    }
    if (chosen == 0 || (sums > 1 && !this->numbers.is_whole) ||
        term.last - term.first > most_distributed_factors ||
        !this->opens(this->factors[chosen].base, true)) {
      return false;
    }
    this->factors[chosen].halves -= 2;
    this->push(this->factors[chosen].base, 1, size);
    return true;
  }

  /// Adds the new term to an earlier one with the same factors, if there is one.
  constexpr bool join_alike() {
    monomial& term = terms[size];
    digest sum{0, 0};
    for (std::uint32_t i = term.first + 1; i < term.last; ++i) {
      if (const factor& part = this->factors[i]; part.halves != 0) {
        const std::uint64_t hash =
            scramble(std::uint64_t{part.base} << 32 | static_cast<std::uint32_t>(part.halves));
        sum = {sum.high + hash, sum.low + scramble(hash)};
      }
    }
    term.key = this->pool.intern(Pool::key(2, this->numbers.type, sum.high, sum.low));
    std::uint32_t& place = this->pool.cells[term.key].marks[0];
    if (place == 0 || place >= size || terms[place].key != term.key) {
      place = size;
      return false;
    }
    terms[place].coefficient = this->numbers.plus(terms[place].coefficient, term.coefficient);
    terms[place].written = {};
    this->found.merged = this->found.altered = true;
    this->found.cancelled =
        this->found.cancelled || this->numbers.is_zero(terms[place].coefficient);
    this->used_ = term.first;
    return true;
  }

  bool is_sum_ = false;
};

} // namespace sinter::detail
