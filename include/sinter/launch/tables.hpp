// The stages that work on a table: the binary search, and the equations of a spline.
#pragma once

#include <sinter/array/runs.hpp>
#include <sinter/launch/kernel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

template <class T, bool Right>
class sorted_table {
public:
  static void search(const whole_arrays& all) {
    const sorted_table table(all.first);
    for_each_run(std::array{all.result, all.second},
                 [&](std::ptrdiff_t count, const std::array<run, 2>& runs) {
                   std::ptrdiff_t i = 0;
                   for (; i + group <= count; i += group) {
                     table.find<group>(runs[0], runs[1], i);
                   }
                   for (; i < count; ++i) {
                     table.find<1>(runs[0], runs[1], i);
                   }
                 });
  }

private:
  /// So many searches go in step, without branches, to hide the latency of their loads.
  static constexpr std::ptrdiff_t group = 32;

  /// Throws unless the entries ascend.
  explicit sorted_table(const region& all)
      : entries_{all.data, all.strides[0]}, size_(static_cast<std::ptrdiff_t>(all.extents[0])),
        numbers_(size_) {
    while (numbers_ != 0 && at(numbers_ - 1) != at(numbers_ - 1)) {
      --numbers_;
    }
    for (std::ptrdiff_t i = 1; i < numbers_; ++i) {
      if (!(at(i - 1) <= at(i))) {
        refuse(
            "the entries of a table that is searched must ascend, and entries %td and %td do not",
            i - 1, i);
      }
    }
  }

  [[nodiscard]] T at(std::ptrdiff_t index) const { return entries_.get<T>(index); }

  /// Both tests hold for a value that is NaN.
  static bool goes_after(T value, T entry) { return Right ? !(value < entry) : !(value <= entry); }

  template <std::ptrdiff_t Count>
  void find(run to, run from, std::ptrdiff_t first) const {
    T values[Count];
    std::int64_t found[Count]{};
    for (std::ptrdiff_t k = 0; k < Count; ++k) {
      values[k] = from.get<T>(first + k);
    }
    // The answer is one of `left` positions from `found` on.
    for (std::ptrdiff_t left = numbers_ + 1; left > 1; left -= left / 2) {
      for (std::ptrdiff_t k = 0; k < Count; ++k) {
        found[k] += left / 2 & -std::int64_t{goes_after(values[k], at(found[k] + left / 2 - 1))};
      }
    }
    for (std::ptrdiff_t k = 0; k < Count; ++k) {
      to.set<std::int64_t>(Right && values[k] != values[k] ? size_ : found[k], first + k);
    }
  }

  run entries_;
  std::ptrdiff_t size_;
  /// The entries before the first NaN.
  std::ptrdiff_t numbers_;
};

/// Solves the system of ops/interpolation.hpp by elimination. It is diagonally dominant, and so
/// needs no pivoting. An unknown that is in no equation is 0.
template <class T>
void solve_spline(const whole_arrays& all) {
  const auto size = static_cast<std::ptrdiff_t>(all.result.extents[0]);
  const run weights{all.first.data, all.first.strides[0]};
  const run sides{all.second.data, all.second.strides[0]};
  const run unknowns{all.result.data, all.result.strides[0]};
  const run ratios{all.workspace, sizeof(T)};
  // A compiler could fuse a product with a sum in one engine, and not in the other.
  const auto product = [](T x, T y) -> T {
    const volatile T rounded = x * y;
    return rounded;
  };
  T before = 0;
  T ratio = 0;
  T unknown = 0;
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    const T after = i + 1 == size ? 0 : weights.get<T>(i + 1);
    const T pivot = 2 * (before + after) - product(before, ratio);
    ratio = pivot == 0 ? 0 : after / pivot;
    unknown = pivot == 0 ? 0 : (sides.get<T>(i) - product(before, unknown)) / pivot;
    ratios.set(ratio, i);
    unknowns.set(unknown, i);
    before = after;
  }
  for (std::ptrdiff_t i = size - 1; i-- > 0;) {
    unknown = unknowns.get<T>(i) - product(ratios.get<T>(i), unknown);
    unknowns.set(unknown, i);
  }
}

} // namespace sinter::detail::inline SINTER_ISA
