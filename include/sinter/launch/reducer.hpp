// A reduction that takes the elements of its operand in row-major order, in blocks of any length.
//
// The order of its operations follows from the two shapes alone: leaves of a fixed size, and over
// them a binary tree that is complete on the left. So the error is that of pairwise summation, and
// the bits depend neither on the blocks nor on the threads, which each take whole subtrees.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/reduction_kernel.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// Reduces a sequence of `length` arrays of `size` elements, pairwise and element by element. A
/// leaf of the tree is `group` consecutive arrays.
template <class Kernel = reduction_kernel>
struct cascade {
  const Kernel* loops = nullptr;
  std::size_t size = 0;
  std::size_t length = 1;
  std::size_t group = 1;
  std::byte* target = nullptr;
  /// Memory for the current leaf, and then for one finished subtree of each height.
  std::byte* levels = nullptr;

  [[nodiscard]] std::size_t room() const {
    const auto height = static_cast<std::size_t>(std::bit_width((length - 1) / group));
    return height == 0 ? 0 : whole_lines((1 + height) * size * loops->width);
  }

  /// Takes `count` elements from `offset` on, of each of `rows` arrays that are in one leaf.
  void add(const std::byte* from, std::size_t position, std::size_t rows, std::size_t offset,
           std::size_t count) const {
    const auto level = [&](std::size_t i) { return levels + (i * size + offset) * loops->width; };
    const std::size_t bytes = count * loops->width;
    const std::size_t leaf = position / group;
    const bool is_last = (leaf + 1) * group >= length;
    const std::size_t end = position + rows;
    std::byte* const totals = is_last ? target + offset * loops->width : level(0);
    if (position == leaf * group) {
      loops->combine(totals, from, from + bytes, count, rows - 1);
    } else {
      loops->combine(totals, totals, from, count, rows);
    }
    if (end != (leaf + 1) * group && end != length) {
      return;
    }
    std::size_t height = 0;
    for (; is_last ? leaf >> height != 0 : (leaf >> height & 1) != 0; ++height) {
      if ((leaf >> height & 1) != 0) {
        loops->combine(totals, totals, level(1 + height), count, 1);
      }
    }
    if (!is_last) {
      std::memcpy(level(1 + height), totals, bytes);
    }
  }
};

/// Neighbouring axes that are all kept, or all reduced, count as one.
template <class Kernel = reduction_kernel>
class reducer {
public:
  reducer() = default;

  /// The two shapes have the same rank, and are not empty.
  reducer(const Kernel& loops, const shape& from, const shape& to) : loops_(&loops) {
    for (std::size_t axis = from.rank(); axis-- > 0;) {
      const std::size_t is_reduced = to[axis] == 1 ? 1 : 0;
      if (from[axis] == 1) {
        continue;
      }
      if (runs_ == 0 && is_reduced == 1) {
        row_ *= from[axis];
      } else if (runs_ % 2 == is_reduced) {
        extents_[runs_++] = from[axis];
      } else {
        extents_[runs_ - 1] *= from[axis];
      }
    }
  }

  /// Whether the outermost axis is reduced, so that each thread's part adds to every result.
  [[nodiscard]] bool needs_partials() const { return runs_ % 2 == 0; }

  /// A thread's part is a multiple of this many elements, by a power of two if it `needs_partials`.
  /// It is 0 if the operand cannot be split.
  [[nodiscard]] std::size_t granule() const {
    if (runs_ == 0 || runs_ == 2) {
      return runs_ == 0 ? leaf_length : rows_in_leaf * inner();
    }
    return needs_partials() ? 0 : inner();
  }

  [[nodiscard]] const Kernel& kernel() const { return *loops_; }

  /// Whether its rows have whole leaves, which it would have to copy out of shorter blocks.
  [[nodiscard]] bool has_leaves() const { return row_ >= leaf_length; }

  /// How many consecutive elements make each result, if there are several results and that is so.
  [[nodiscard]] std::size_t run_per_result() const { return runs_ == 1 ? row_ : 0; }

  /// Where one short axis is reduced between two that are kept, the elements of that axis and the
  /// last form a group, which is quickest to take whole. Otherwise it is 0.
  [[nodiscard]] std::size_t group() const {
    return runs_ == 3 && extents_[1] <= rows_in_leaf ? extents_[0] * extents_[1] : 0;
  }

  /// How many results the first elements of the operand complete, if they are whole parts.
  [[nodiscard]] std::size_t results_in(std::size_t count) const {
    return needs_partials() ? 0 : count / (row_ * product(1));
  }

  /// The bytes that it works in, for a part of so many elements.
  [[nodiscard]] std::size_t room(std::size_t count) const {
    reducer part = *this;
    part.limit_to(count);
    return part.staging_room() + part.levels_room() + part.in_columns().room();
  }

  /// Gets ready for a part of so many elements, whose results go to the target.
  void begin(std::size_t count, std::byte* target, std::byte* memory) {
    limit_to(count);
    staging_ = memory;
    columns_ = in_columns();
    columns_.target = target;
    columns_.levels = memory + staging_room() + levels_room();
  }

  void take(const std::byte* from, std::size_t count) {
    const std::size_t width = loops_->width;
    alignas(16) std::byte totals[rows_at_once * 16];
    while (row_ != 1 && count != 0) {
      std::size_t taken = 0;
      if (along_ == 0 && row_ <= std::min(count, leaf_length)) {
        const std::size_t rows = std::min(count / row_, rows_at_once);
        loops_->fold(totals, from, row_, rows);
        take_totals(totals, rows);
        taken = rows * row_;
      } else {
        taken = take_in_row(from, count);
      }
      from += taken * width;
      count -= taken;
    }
    take_totals(from, count);
  }

private:
  static constexpr std::size_t rows_in_leaf = 16;
  static constexpr std::size_t rows_at_once = 64;

  [[nodiscard]] std::size_t product(std::size_t first) const {
    std::size_t all = 1;
    for (std::size_t run = first; run < runs_; run += 2) {
      all *= extents_[run];
    }
    return all;
  }
  void limit_to(std::size_t count) {
    if (runs_ == 0) {
      row_ = count;
    } else {
      extents_[runs_ - 1] = count / inner();
    }
  }
  [[nodiscard]] std::size_t inner() const {
    std::size_t all = row_;
    for (std::size_t run = 0; run + 1 < runs_; ++run) {
      all *= extents_[run];
    }
    return all;
  }

  [[nodiscard]] std::size_t staging_room() const {
    return whole_lines(std::min(row_, leaf_length) * loops_->width);
  }
  [[nodiscard]] std::size_t levels_room() const {
    return row_ == 1 ? 0 : room_of_leaves(row_, loops_->width);
  }
  [[nodiscard]] cascade<Kernel> in_columns() const {
    return {loops_, product(0), product(1), rows_in_leaf};
  }

  /// Takes elements up to the end of some leaf. A leaf that comes in pieces is first put together.
  std::size_t take_in_row(const std::byte* from, std::size_t count) {
    const std::size_t filled = along_ % leaf_length;
    const std::size_t rest = row_ - along_;
    const std::size_t length = std::min(leaf_length, filled + rest);
    std::byte* const levels = staging_ + staging_room();
    alignas(16) std::byte total[16];
    std::size_t taken = std::min(count, length - filled);
    if (taken == length) {
      taken = count >= rest ? rest : count / leaf_length * leaf_length;
      loops_->add_leaves(total, levels, from, along_ / leaf_length, taken, leaf_length);
    } else {
      std::memcpy(staging_ + filled * loops_->width, from, taken * loops_->width);
      if (filled + taken == length) {
        loops_->add_leaves(total, levels, staging_, along_ / leaf_length, length, leaf_length);
      }
    }
    along_ += taken;
    if (along_ == row_) {
      along_ = 0;
      take_totals(total, 1);
    }
    return taken;
  }

  /// A group that arrives whole needs no bookkeeping. Returns how many elements it has taken.
  std::size_t take_whole_groups(const std::byte* from, std::size_t count) {
    const std::size_t group = this->group();
    if (group == 0 || count < group || done_ % group != 0) {
      return 0;
    }
    const std::size_t bytes = extents_[0] * loops_->width;
    std::byte* to = columns_.target + done_ / group * bytes;
    std::size_t taken = 0;
    for (; taken + group <= count; taken += group, to += bytes, from += extents_[1] * bytes) {
      loops_->combine(to, from, from + bytes, extents_[0], extents_[1] - 1);
    }
    done_ += taken;
    return taken;
  }

  /// Takes the totals of the next rows, or the elements themselves if the last axis is kept.
  void take_totals(const std::byte* from, std::size_t count) {
    if (runs_ < 2 && count != 0) {
      std::memcpy(columns_.target + done_ * loops_->width, from, count * loops_->width);
      done_ += count;
      return;
    }
    while (count != 0) {
      if (const std::size_t taken = take_whole_groups(from, count); taken != 0) {
        from += taken * loops_->width;
        count -= taken;
        continue;
      }
      // The element's index among the results, and among those that make its result.
      std::size_t places[2]{};
      std::size_t units[2]{1, 1};
      for (std::size_t run = 0, rest = done_; run < runs_; rest /= extents_[run++]) {
        places[run % 2] += rest % extents_[run] * units[run % 2];
        units[run % 2] *= extents_[run];
      }
      const std::size_t length = std::min(count, extents_[0] - places[0] % extents_[0]);
      const std::size_t rows =
          length != extents_[0] ? 1
                                : std::min({count / length, rows_in_leaf - places[1] % rows_in_leaf,
                                            extents_[1] - places[1] % extents_[1]});
      columns_.add(from, places[1], rows, places[0], length);
      from += rows * length * loops_->width;
      count -= rows * length;
      done_ += rows * length;
    }
  }

  const Kernel* loops_ = nullptr;
  /// The extent of the last axis if that is reduced, and then the others from the last: one that is
  /// kept, one that is reduced, and so on.
  std::size_t row_ = 1;
  std::size_t extents_[max_rank]{};
  std::size_t runs_ = 0;

  std::size_t along_ = 0;
  std::size_t done_ = 0;
  std::byte* staging_ = nullptr;
  cascade<Kernel> columns_{};
};

} // namespace sinter::detail::inline SINTER_ISA
