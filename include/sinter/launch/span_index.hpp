// Finds the ranges of memory that overlap a given one, without comparing each with each.
#pragma once

#include <sinter/array/scratch.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

class span_index {
public:
  static std::size_t room(std::size_t count) { return room_for<entry>(count); }

  /// Indexes `span_at(i)` for each i below `count`.
  span_index(bump_allocator& memory, std::size_t count, const auto& span_at)
      : entries_(memory.take<entry>(count).data()), count_(count) {
    for (std::size_t i = 0; i < count; ++i) {
      entries_[i] = {span_at(i), i, UINTPTR_MAX};
    }
    if (count > most_unsorted) {
      sort();
    }
  }

  /// Whether `test(i)` holds for any that meets this one.
  [[nodiscard]] bool any_meeting(byte_span span, const auto& test) const {
    std::size_t end = count_;
    for (std::size_t first = count_ > most_unsorted ? 0 : end; first < end;) {
      const std::size_t middle = (first + end) / 2;
      (void)(entries_[middle].span.first < span.end ? first = middle + 1 : end = middle);
    }
    for (; end > 0 && entries_[end - 1].reach > span.first; --end) {
      if (const entry& each = entries_[end - 1]; each.span.meets(span) && test(each.position)) {
        return true;
      }
    }
    return false;
  }

private:
  static constexpr std::size_t most_unsorted = 16;

  struct entry {
    byte_span span;
    std::size_t position;
    /// No entry up to this one ends later.
    std::uintptr_t reach;
  };

  /// A heap sort compiles to much less code than std::sort.
  [[gnu::cold]] void sort() {
    const auto starts_earlier = [](const auto& a, const auto& b) {
      return a.span.first < b.span.first;
    };
    std::make_heap(entries_, entries_ + count_, starts_earlier);
    std::sort_heap(entries_, entries_ + count_, starts_earlier);
    for (std::size_t i = 0; i < count_; ++i) {
      entries_[i].reach = std::max(entries_[i].span.end, i == 0 ? 0 : entries_[i - 1].reach);
    }
  }

  entry* entries_;
  std::size_t count_;
};

} // namespace sinter::detail::inline SINTER_ISA
