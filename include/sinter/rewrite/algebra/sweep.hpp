// The algebra of sums and products: one sweep from a tape to cells, which both engines call.
//
// Each step is copied, and at the top of each sum and product the normal form is written out in a
// few ways. One is kept only if the graph as a whole gets cheaper. So sharing is never undone at a
// loss, nothing is regrouped for no gain, and repeated sweeps come to an end.
#pragma once

#include <sinter/rewrite/algebra/horner.hpp>
#include <sinter/rewrite/algebra/survey.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

struct sweep_progress {
  cell_index cells = 1;
  step_index steps = 0;
  /// A bit for each `algebra_step`.
  unsigned fired = 0;
};

// The sizes of a sweep's arrays. What does not fit is left for the next sweep, in the same way in
// both engines.
constexpr std::uint32_t cell_room(std::uint32_t steps) { return 5 * steps + 256; }
constexpr std::uint32_t scratch_room(std::uint32_t steps) { return 2 * steps + 256; }

/// Buckets and facts start as zeros. The last three arrays are scratch space, and need not be kept
/// between calls of `advance`.
struct sweep_memory {
  cell* cells;
  cell_index* buckets;
  step_facts* facts;
  monomial* terms;
  factor* factors;
  pending_cell* stack;
};

/// After the sweep, the cells that have uses are the new graph, each after its operands.
template <class Pool = cell_pool<cell>>
class algebra_sweep {
public:
  constexpr algebra_sweep(const step* steps, step_index size, unsigned enabled,
                          const sweep_memory& memory, sweep_progress& progress)
      : steps_(steps), size_(size), enabled_(enabled), facts_(memory.facts), progress_(progress),
        pool_{memory.cells, memory.buckets, table_size(size) - 1, progress.cells},
        form_(pool_, memory.terms, memory.factors, memory.stack, scratch_room(size)) {}

  /// Continues the sweep until it ends, or has done about this much work.
  constexpr void advance(std::size_t work) {
    if (progress_.steps == 0) {
      pool_.cells[0] = Pool::key(0, {}, 0, 0);
    }
    for (; progress_.steps < size_ && pool_.work < work; ++progress_.steps) {
      visit(progress_.steps);
    }
    for (step_index i = 0; progress_.steps == size_ && i < size_; ++i) {
      if (facts_[i].reciprocal != 0) {
        pool_.use(facts_[i].reciprocal, -1);
      }
    }
    progress_.cells = pool_.size;
  }

private:
  constexpr void visit(step_index i) {
    step_facts& own = facts_[i];
    pool_.source = i;
    pool_.limit = cell_room(size_) - (size_ - i); // Each later step has room for its copy.
    uses_ = steps_[i].uses;
    best_ = copy(i);
    if (pool_.is_power(best_)) {
      shorten_chain();
    }
    if (own.family != cell_op::opaque && !own.is_inner && !is_plain(pool_.cells[best_])) {
      rewrite(own.extent);
    }
    own.image = best_;
    // No single division would pay for the reciprocal, so it gets an extra use until the sweep
    // ends.
    if (own.is_shared_divisor && pool_.cells[best_].varying &&
        (enabled_ & shared_reciprocal::bit) != 0) {
      const coefficients<Pool> numbers(pool_, pool_.cells[best_].type);
      pool_.spoiled = false;
      const cell_index reciprocal = pool_.make(cell_op::div, numbers.constant(numbers.one), best_);
      if (!pool_.spoiled) {
        pool_.use(own.reciprocal = reciprocal, 1);
      }
    }
  }

  /// Copies a step to a cell. That cell starts with one use for each user on the tape, and each
  /// user's cell takes its use over when it is made.
  constexpr cell_index copy(step_index i) {
    const term& node = *steps_[i].node;
    cell made{node.arity == 0 ? i : node.op->id.low + node.payload,
              {},
              cell_op::opaque,
              node.type,
              node.arity,
              0,
              node.arity == 0 && node.varying,
              true,
              0,
              0,
              0,
              {}};
    for (std::size_t slot = 0; slot < node.arity; ++slot) {
      const step_index from = steps_[i].operands[slot];
      const cell& operand = pool_.cells[made.operands[slot] = facts_[from].image];
      made.varying = made.varying || operand.varying;
      made.is_old = made.is_old && operand.is_old && operand.source == from;
      made.price = node.op->lengthy ? 64 : 4;
    }
    cell_index index = 0;
    if (node.kind == role::constant) {
      index = pool_.constant(node.type, node.payload);
    } else if (facts_[i].is == cell_op::opaque || is_shared_with_erfc(i)) {
      index = pool_.intern(made);
    } else {
      index = pool_.make(facts_[i].is, made.operands[0], made.operands[1]);
    }
    cell& at = pool_.cells[index];
    for (std::size_t slot = 0; at.uses != 0 && slot < node.arity; ++slot) {
      --pool_.cells[made.operands[slot]].uses;
    }
    at.uses += uses_;
    at.is_old = at.is_old || made.is_old;
    at.source = made.is_old ? i : at.source;
    return index;
  }

  /// erfc(x) lowers to a form with exp(-(x * x)), so that exponential is free as long as the
  /// algebra does not rewrite it.
  [[nodiscard]] constexpr bool is_shared_with_erfc(step_index i) const {
    const step_index negation = steps_[i].operands[0];
    return facts_[i].is == cell_op::exp && facts_[negation].is == cell_op::neg &&
           facts_[facts_[steps_[negation].operands[0]].base].is_in_erfc;
  }

  /// Whether there is clearly nothing to simplify. Most sums and products have two unrelated
  /// operands, and are skipped by this test.
  [[nodiscard]] constexpr bool is_plain(const cell& at) const {
    const cell& a = pool_.cells[at.operands[0]];
    const cell& b = pool_.cells[at.operands[1]];
    return at.is > cell_op::pow || (at.is == cell_op::neg && a.is == cell_op::opaque) ||
           (at.is < cell_op::div && (at.is == cell_op::mul || &a != &b) &&
            (a.is == cell_op::opaque ? is_inert(b) : b.is == cell_op::opaque && is_inert(a)));
  }

  /// Whether an operand offers the algebra nothing to do. The rules have already simplified a real
  /// 1 and a negative factor, but not 0.
  static constexpr bool is_inert(const cell& at) {
    return at.is == cell_op::opaque ||
           (at.is == cell_op::constant && at.type >= dtype::float16 && at.payload << 1 != 0);
  }

  /// Takes a cell in place of the best so far, if that saves more than the margin.
  template <class Step>
  constexpr void offer(cell_index candidate, std::int64_t margin = 0) {
    const bool is_whole = pool_.cells[best_].type < dtype::float16;
    const unsigned bit = is_whole ? integer_algebra::bit : Step::bit;
    if (candidate != 0 && candidate != best_ && !pool_.spoiled && (enabled_ & bit) != 0) {
      const std::int64_t added = pool_.use(candidate, uses_);
      if (pool_.use(best_, -std::int64_t{uses_}) > added + margin) {
        best_ = candidate;
        progress_.fired |= bit;
        kept_ = pool_.size;
        return;
      }
      pool_.use(best_, uses_);
      pool_.use(candidate, -std::int64_t{uses_});
    }
    pool_.roll_back(kept_ > needed_ ? kept_ : needed_);
  }

  /// A power may be the product of two that the graph needs anyway.
  constexpr void shorten_chain() {
    const cell_index base = pool_.cells[best_].operands[2];
    const std::uint64_t degree = pool_.cells[best_].payload;
    pool_.spoiled = false;
    kept_ = needed_ = pool_.size;
    offer<power_chain>(pool_.known_power(base, degree));
    for (std::uint64_t low = degree / 2; low > 0 && degree > 3; --low) {
      const cell_index high = pool_.known_power(base, degree - low);
      const cell_index rest = high == 0 ? 0 : pool_.known_power(base, low);
      offer<power_chain>(rest == 0 ? 0 : pool_.make(cell_op::mul, high, rest));
    }
    pool_.enter(pool_.power_key(base, degree), best_);
  }

  constexpr void rewrite(std::uint32_t extent) {
    const cell_index start = kept_ = pool_.size;
    form_.read(best_, 2 * extent + 8, false);
    const bool is_regrouped = !form_.found.altered && !pool_.spoiled && extent > 1;
    const cell key = is_regrouped ? form_.key() : cell{};
    write_shallow(is_regrouped ? pool_.recall(key) : 0);
    if (form_.found.closed) {
      pool_.roll_back(kept_);
      form_.read(best_, 2 * extent + 16, true);
      write_deep(form_.found);
    }
    pool_.roll_back(kept_);
    for (cell_index at = start; at < kept_; ++at) {
      if (pool_.is_power(at) && pool_.cells[at].uses != 0) {
        pool_.enter(pool_.power_key(pool_.cells[at].operands[2], pool_.cells[at].payload), at);
      }
    }
    if (is_regrouped) {
      pool_.enter(key, best_);
    }
  }

  /// `twin` is an earlier cell with the same normal form.
  constexpr void write_shallow(cell_index twin) {
    polynomial_writer<Pool> writer(form_, (enabled_ & shared_reciprocal::bit) != 0);
    needed_ = pool_.size;
    const cell_index expanded = writer.expanded();
    if (writer.took_reciprocal) {
      offer<shared_reciprocal>(expanded);
      writer.takes_reciprocals = false;
      offer<collection>(writer.expanded());
      writer.takes_reciprocals = true;
    } else {
      offer<collection>(expanded);
    }
    offer<extraction>(writer.factored());
    offer<collection>(twin);
  }

  /// Offers the forms from a deep reading, which must save a whole op. Otherwise a mere chance to
  /// fuse would turn (x - a) * b, which is exact near a, into x * b - a * b.
  constexpr void write_deep(findings found) {
    if (found.cancelled || (found.merged && !found.stretched)) {
      const std::int64_t margin = form_.varying ? 7 * loop_weight / 2 : 3;
      polynomial_writer<Pool> writer(form_, (enabled_ & shared_reciprocal::bit) != 0);
      needed_ = pool_.size;
      offer<distribution>(writer.expanded(), margin);
      offer<distribution>(writer.factored(), margin);
    }
  }

  const step* steps_;
  step_index size_;
  unsigned enabled_;
  step_facts* facts_;
  sweep_progress& progress_;
  Pool pool_;
  polynomial<Pool> form_;

  // For the current step: its cheapest cell so far, its uses, and the sizes of the pool that are
  // needed to keep that cell and the normal form.
  cell_index best_ = 0;
  std::uint32_t uses_ = 0;
  cell_index kept_ = 0;
  cell_index needed_ = 0;
};

} // namespace sinter::detail
