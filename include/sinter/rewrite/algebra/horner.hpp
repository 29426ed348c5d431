// Writing a polynomial as cells: term by term, or with common factors taken out, which for one
// variable is Horner's form. Constants come out positive and negations outermost, as the rule
// library has them.
#pragma once

#include <sinter/rewrite/algebra/polynomial.hpp>

#include <cstdint>

namespace sinter::detail {

template <class Pool>
class polynomial_writer {
public:
  /// Whether to multiply by a reciprocal that the graph has, and whether that has been done.
  bool takes_reciprocals;
  bool took_reciprocal = false;

  /// Links the terms into a list, and merges the loop-invariant factors of each term into one.
  constexpr polynomial_writer(polynomial<Pool>& form, bool reciprocals)
      : takes_reciprocals(reciprocals), pool_(form.pool), numbers_(form.numbers),
        terms_(form.terms), factors_(form.factors), varying_(form.varying) {
    for (std::uint32_t i = form.size - 1; i > 0; --i) {
      monomial& term = terms_[i];
      if (term.key == 0 || numbers_.is_zero(term.coefficient)) {
        continue;
      }
      term.negative = numbers_.is_negative(term.coefficient);
      const auto size = term.negative ? numbers_.negated(term.coefficient) : term.coefficient;
      cell_index fixed = size == numbers_.one ? 0 : numbers_.constant(size);
      fixed = pool_.cells[fixed].payload == numbers_.one ? 0 : fixed;
      fixed = varying_ ? product(fixed, term, false) : fixed;
      factors_[term.first] = {fixed, fixed == 0 ? 0 : 2};
      term.next = head_;
      head_ = i;
    }
  }

  constexpr cell_index expanded() {
    if (head_ == 0) {
      return numbers_.constant(0);
    }
    for (std::uint32_t i = head_; i != 0; i = terms_[i].next) {
      terms_[i].next_group = terms_[i].next;
      terms_[i].shared_factor = 0;
    }
    return with_sign(sum_of_groups(head_, 0));
  }

  /// The polynomial with common factors taken out, or 0 if no two terms have one. It consumes the
  /// polynomial.
  constexpr cell_index factored() {
    return terms_[head_].next != 0 && group(head_) ? with_sign(sum_of_groups(head_, 0)) : 0;
  }

private:
  constexpr cell_index times(cell_index a, cell_index b) {
    return a == 0 || b == 0 ? a + b : pool_.make(cell_op::mul, a, b);
  }

  constexpr cell_index or_one(cell_index at) {
    return at != 0 ? at : numbers_.constant(numbers_.one);
  }

  // Products

  constexpr cell_index whole_power(cell_index base, std::uint32_t degree) {
    if (const cell_index known = degree == 0 ? 0 : pool_.known_power(base, degree);
        known != 0 || degree == 0) {
      return known;
    }
    for (std::uint32_t low = degree / 2; low > 0 && degree <= largest_degree; --low) {
      const cell_index high = pool_.known_power(base, degree - low);
      if (const cell_index rest = high == 0 ? 0 : pool_.known_power(base, low); rest != 0) {
        return times(high, rest);
      }
    }
    const cell_index part = whole_power(base, degree % 2 == 0 ? degree / 2 : degree - 1);
    return times(part, degree % 2 == 0 ? part : base);
  }

  /// The base of a factor, raised to the absolute value of its exponent.
  constexpr cell_index power(factor part) {
    const auto halves = static_cast<std::uint32_t>(part.halves < 0 ? -part.halves : part.halves);
    const cell_index whole = whole_power(part.base, halves / 2);
    return halves % 2 == 0 ? whole : times(whole, pool_.make(cell_op::sqrt, part.base));
  }

  /// The same factor with a positive exponent, if the graph has the reciprocal for that. An even
  /// power cannot use that of the root, which is NaN for a negative base.
  constexpr factor turned(factor part) {
    if (part.halves >= 0 || !takes_reciprocals) {
      return part;
    }
    const bool is_root = part.halves % 2 != 0;
    const cell_index divisor = is_root ? pool_.live(cell_op::sqrt, part.base) : part.base;
    const cell_index reciprocal = divisor == 0 ? 0 : pool_.live(cell_op::div, or_one(0), divisor);
    took_reciprocal = took_reciprocal || reciprocal != 0;
    return reciprocal == 0 ? part : factor{reciprocal, (is_root ? -2 : -1) * part.halves};
  }

  /// `fixed` times either the varying factors of a term, or the others. The single division is done
  /// early, which keeps magnitudes down and leaves a product last, to fuse with a sum.
  constexpr cell_index product(cell_index fixed, const monomial& term, bool varying) {
    cell_index below = 0;
    cell_index first = 0;
    cell_index rest = 0;
    for (std::uint32_t i = term.first + 1; i < term.last; ++i) {
      if (factors_[i].halves != 0 && pool_.cells[factors_[i].base].varying == varying) {
        const factor part = turned(factors_[i]);
        cell_index& above = first == 0 ? first : rest;
        cell_index& side = part.halves < 0 ? below : above;
        side = times(side, power(part));
      }
    }
    if (below != 0 && first == 0) {
      return pool_.make(cell_op::div, or_one(fixed), below);
    }
    return times(fixed, times(below == 0 ? first : pool_.make(cell_op::div, first, below), rest));
  }

  constexpr signed_cell value_of(const monomial& term) {
    if (term.written.at != 0 && pool_.cells[term.written.at].is != cell_op::div) {
      return term.written;
    }
    const factor fixed = factors_[term.first];
    return {or_one(product(fixed.halves == 0 ? 0 : fixed.base, term, varying_)), term.negative};
  }

  // Signs

  /// The negation of a cell, if a difference or an integer constant near its root can absorb the
  /// sign at no cost.
  constexpr cell_index opposite(cell_index index, int depth) {
    const auto& at = pool_.cells[index];
    if (at.is == cell_op::constant) {
      return numbers_.constant(numbers_.negated(at.payload));
    }
    if (at.is == cell_op::neg || at.is > cell_op::div || at.uses > 1 || depth == 0) {
      return at.is == cell_op::neg ? at.operands[0] : 0;
    }
    const cell_index a = at.operands[0];
    const cell_index b = at.operands[1];
    if (at.is == cell_op::sub) {
      return pool_.make(cell_op::sub, b, a);
    }
    const auto turn = [&](cell_index part) {
      const bool stays_positive = pool_.cells[part].is == cell_op::constant && !numbers_.is_whole;
      return stays_positive ? 0 : opposite(part, depth - 1);
    };
    const cell_op is = at.is == cell_op::add ? cell_op::sub : at.is;
    if (const cell_index left = turn(a); left != 0) {
      return pool_.make(is, left, b);
    }
    const cell_index right = turn(b);
    if (right == 0) {
      return 0;
    }
    return is == cell_op::sub ? pool_.make(is, right, a) : pool_.make(is, a, right);
  }

  constexpr cell_index with_sign(signed_cell x) {
    const cell_index cheap = x.negative ? opposite(x.at, 4) : x.at;
    return cheap != 0 ? cheap : pool_.make(cell_op::neg, x.at);
  }

  // Sums

  constexpr signed_cell plus(signed_cell a, signed_cell b) {
    if (a.at == 0 || b.at == 0) {
      return a.at == 0 ? b : a;
    }
    if (a.negative == b.negative) {
      return {pool_.make(cell_op::add, a.at, b.at), a.negative};
    }
    return {a.negative ? pool_.make(cell_op::sub, b.at, a.at)
                       : pool_.make(cell_op::sub, a.at, b.at),
            false};
  }

  /// The scratch counter for a factor. Each base has one for each sign of the exponent.
  constexpr std::uint32_t& mark_of(std::uint32_t place) {
    return pool_.cells[factors_[place].base].marks[factors_[place].halves < 0 ? 1 : 0];
  }

  /// Calls `visit` on the factors that could be taken out of a term. A lone constant is not one.
  constexpr void for_factors(const monomial& term, const auto& visit) {
    bool has_others = false;
    for (std::uint32_t i = term.last; i-- > term.first; ++pool_.work) {
      const bool is_first = i == term.first;
      if (factors_[i].halves != 0 &&
          (is_first ? has_others : pool_.cells[factors_[i].base].varying == varying_)) {
        has_others = true;
        visit(i);
      }
    }
  }

  /// Sets the `shared_factor` of each term in a list to the factor that it shares with most other
  /// terms, counted from 1.
  constexpr void choose_factors(std::uint32_t head) {
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      for_factors(terms_[i], [&](std::uint32_t place) { mark_of(place) = 0; });
    }
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      for_factors(terms_[i], [&](std::uint32_t place) { ++mark_of(place); });
    }
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      std::uint64_t best = 0;
      terms_[i].shared_factor = 0;
      for_factors(terms_[i], [&](std::uint32_t place) {
        // A divisor saves most, and a coefficient least. Ties go the same way in every term.
        const std::uint64_t saving = (mark_of(place) - 1) * (factors_[place].halves < 0 ? 8U : 2U);
        const std::uint64_t score =
            (saving + (place == terms_[i].first ? 0 : 1)) << 32 | ~factors_[place].base;
        if (saving != 0 && score > best) {
          best = score;
          terms_[i].shared_factor = place + 1;
        }
      });
    }
  }

  /// Splits a list into groups with a factor in common. False if each has only one term.
  constexpr bool group(std::uint32_t head) {
    choose_factors(head);
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      if (terms_[i].shared_factor != 0) {
        mark_of(terms_[i].shared_factor - 1) = 0;
      }
    }
    bool is_shared = false;
    for (std::uint32_t i = head, last_group = 0, next = 0; i != 0; i = next) {
      next = terms_[i].next;
      terms_[i].next = terms_[i].next_group = 0;
      std::uint32_t alone = 0;
      std::uint32_t& last =
          terms_[i].shared_factor == 0 ? alone : mark_of(terms_[i].shared_factor - 1);
      if (last == 0) {
        terms_[last_group].next_group = i;
        last_group = i;
      } else {
        terms_[last].next = i;
        is_shared = true;
      }
      last = i;
    }
    return is_shared;
  }

  /// The highest power that divides each term of a group, times the sum of what is left.
  constexpr signed_cell value_of_group(std::uint32_t head, std::uint32_t depth) {
    factor common = factors_[terms_[head].shared_factor - 1];
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      const int halves = factors_[terms_[i].shared_factor - 1].halves;
      common.halves = (halves < common.halves) == (halves > 0) ? halves : common.halves;
    }
    for (std::uint32_t i = head; i != 0; i = terms_[i].next) {
      factors_[terms_[i].shared_factor - 1].halves -= common.halves;
      terms_[i].written = {};
      terms_[i].next_group = terms_[i].next;
      terms_[i].shared_factor = 0;
    }
    if (depth < largest_degree) {
      group(head);
    }
    const signed_cell inner = sum_of_groups(head, depth + 1);
    common = turned(common);
    return {pool_.make(common.halves < 0 ? cell_op::div : cell_op::mul, inner.at, power(common)),
            inner.negative};
  }

  /// What does not vary is added first, so that it leaves the loop, and products last, so that each
  /// can fuse with an addition.
  constexpr signed_cell sum_of_groups(std::uint32_t head, std::uint32_t depth) {
    signed_cell fixed{};
    signed_cell total{};
    std::uint32_t products = 0;
    for (std::uint32_t i = head, last = 0, next = 0; i != 0; i = next) {
      monomial& term = terms_[i];
      next = term.next_group;
      const signed_cell value =
          term.shared_factor != 0 && term.next != 0 ? value_of_group(i, depth) : value_of(term);
      const auto& at = pool_.cells[value.at];
      if (at.is == cell_op::mul && at.varying == varying_) {
        term.value = value;
        term.next_group = 0;
        (last == 0 ? products : terms_[last].next_group) = i;
        last = i;
      } else {
        signed_cell& side = at.varying ? total : fixed;
        side = plus(side, value);
      }
    }
    total = plus(fixed, total);
    for (; products != 0; products = terms_[products].next_group) {
      total = plus(total, terms_[products].value);
    }
    return total;
  }

  Pool& pool_;
  coefficients<Pool> numbers_;
  monomial* terms_;
  factor* factors_;
  bool varying_;
  std::uint32_t head_ = 0;
};

} // namespace sinter::detail
