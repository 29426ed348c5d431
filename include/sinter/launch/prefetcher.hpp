// Prefetches memory that is needed next, bit by bit, so that it arrives during the work at hand.
#pragma once

#include <sinter/core/isa.hpp>

#include <algorithm>
#include <cstddef>

namespace sinter::detail::inline SINTER_ISA {

class prefetcher {
public:
  /// `work` is the sum of what `advance` will be given.
  explicit prefetcher(std::size_t work = 1) : work_(std::max<std::size_t>(work, 1)) {}

  /// It keeps only the first few ranges, and each once.
  void expect(const std::byte* data, std::size_t bytes) {
    const auto is_same = [&](const range& other) { return other.next == data; };
    if (count_ < most && std::none_of(ranges_, ranges_ + count_, is_same)) {
      ranges_[count_++] = {data, bytes, (bytes << 8) / work_ + 1};
    }
  }

  void advance(std::size_t work) {
    for (std::size_t i = 0; i < count_; ++i) {
      auto& [next, bytes, rate] = ranges_[i];
      const std::size_t share = std::min(bytes, ((work * rate >> 8) / line + 1) * line);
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

  struct range {
    const std::byte* next;
    std::size_t bytes;
    /// The bytes for 256 units of work.
    std::size_t rate;
  };

  std::size_t work_;
  range ranges_[most]{};
  std::size_t count_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
