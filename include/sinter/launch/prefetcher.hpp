// Memory that is needed soon. Loops ask for it bit by bit, so that it arrives during their work.
#pragma once

#include <sinter/core/isa.hpp>

#include <algorithm>
#include <cstddef>

namespace sinter::detail::inline SINTER_ISA {

class prefetcher {
public:
  /// Over so many loops, each of about as many elements as each array has.
  explicit prefetcher(std::size_t loops = 1) : loops_(loops) {}

  /// It keeps only the first few.
  void expect(const std::byte* data, std::size_t elements, std::size_t width) {
    if (count_ < most) {
      arrays_[count_++] = {data, elements * width, width};
    }
  }

  void advance(std::size_t elements) {
    for (std::size_t i = 0; i < count_; ++i) {
      auto& [next, bytes, width] = arrays_[i];
      const std::size_t share = std::min(bytes, (elements * width / loops_ / line + 1) * line);
      for (std::size_t offset = 0; offset < share; offset += line) {
        __builtin_prefetch(next + offset, 0, 2);
      }
      next += share;
      bytes -= share;
    }
  }

private:
  static constexpr std::size_t most = 8;
  static constexpr std::size_t line = 64;

  struct rest {
    const std::byte* next;
    std::size_t bytes;
    std::size_t width;
  };

  std::size_t loops_;
  rest arrays_[most]{};
  std::size_t count_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
