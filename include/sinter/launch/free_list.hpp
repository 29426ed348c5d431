// First-fit allocation of offsets in a buffer whose size is not yet known.
#pragma once

#include <sinter/array/shape.hpp>
#include <sinter/core/isa.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

struct memory_gap {
  std::size_t first;
  std::size_t end;
};

/// It keeps the gaps and not the parts in use, since a long graph has many values but few gaps.
template <class Gap = memory_gap>
class free_list {
public:
  /// The size that the buffer needs.
  std::size_t peak = 0;

  /// There is room for one more gap than there will be parts.
  explicit free_list(Gap* gaps) : gaps_(gaps), end_(gaps + 1) { *gaps = {0, PTRDIFF_MAX / 2}; }

  std::size_t take(std::size_t bytes) {
    Gap* found = gaps_;
    while (found != end_ && found->end - found->first < bytes) {
      ++found;
    }
    if (found == end_) {
      refuse("this call would need more memory than can be addressed");
    }
    const std::size_t offset = found->first;
    found->first += bytes;
    peak = std::max(peak, found->first);
    if (found->first == found->end && found + 1 != end_) {
      end_ = std::copy(found + 1, end_, found);
    }
    return offset;
  }

  void give_back(std::size_t offset, std::size_t bytes) {
    if (bytes == 0) {
      return;
    }
    Gap* const next =
        std::partition_point(gaps_, end_, [&](const Gap& each) { return each.first < offset; });
    const bool joins_previous = next != gaps_ && next[-1].end == offset;
    if (next->first == offset + bytes && joins_previous) {
      next[-1].end = next->end;
      end_ = std::copy(next + 1, end_, next);
    } else if (next->first == offset + bytes) {
      next->first = offset;
    } else if (joins_previous) {
      next[-1].end += bytes;
    } else {
      std::copy_backward(next, end_, end_ + 1);
      ++end_;
      *next = {offset, offset + bytes};
    }
  }

private:
  /// In the order of their offsets. The last is the rest of the address space.
  Gap* gaps_;
  Gap* end_;
};

} // namespace sinter::detail::inline SINTER_ISA
