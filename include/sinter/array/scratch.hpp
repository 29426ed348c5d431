// The memory that one call works in: on the stack if it is small, and otherwise kept by the thread.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/array/region.hpp>

#include <cstddef>
#include <cstdint>
#include <sinter/core/bare_span.hpp>
#include <utility>

namespace sinter::detail::inline SINTER_ISA {

/// A thread keeps no buffer that is larger.
inline constexpr std::size_t most_kept_scratch = std::size_t{64} << 20;

template <class T>
constexpr std::size_t room_for(std::size_t count) {
  return whole_lines(count * sizeof(T)); // NOLINT(*-sizeof-expression): T may be a pointer
}

/// Hands out consecutive parts of some memory, uninitialized and each on a cache line.
struct bump_allocator {
  std::byte* next = nullptr;

  template <class T>
  bare_span<T> take(std::size_t count) {
    return {reinterpret_cast<T*>(std::exchange(next, next + room_for<T>(count))), count};
  }
};

template <std::size_t OnStack>
class scratch : public bump_allocator {
public:
  // NOLINTNEXTLINE(*-member-init): every part is written before it is read
  explicit scratch(std::size_t size = 0) { reserve(size); }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;

  ~scratch() {
    if (borrowed_ != nullptr && borrowed_->bytes.size() <= most_kept_scratch) {
      borrowed_->later = std::exchange(idle, borrowed_);
    } else {
      delete borrowed_;
    }
  }

  /// Gives memory to a scratch that was made without a size.
  std::byte* reserve(std::size_t size) {
    next = local_;
    if (size > OnStack) {
      borrow(size);
    }
    return next;
  }

private:
  struct buffer {
    array<std::uint8_t> bytes;
    buffer* later = nullptr;
  };

  /// A buffer leaves this list while it is in use, so a call from inside a routine gets another.
  /// The pointer has no destructor, so it is still good for a call from that of a static object.
  static inline thread_local buffer* idle = nullptr;

  struct idle_owner {
    ~idle_owner() {
      while (idle != nullptr) {
        delete std::exchange(idle, idle->later);
      }
    }
  };

  [[gnu::noinline]] void borrow(std::size_t size) {
    thread_local const idle_owner owner;
    idle = idle == nullptr ? new buffer : idle;
    if (idle->bytes.size() < size) {
      idle->bytes = {};
      idle->bytes = {size, for_overwrite{}};
    }
    borrowed_ = std::exchange(idle, idle->later);
    next = reinterpret_cast<std::byte*>(borrowed_->bytes.data());
  }

  alignas(64) std::byte local_[OnStack];
  buffer* borrowed_ = nullptr;
};

} // namespace sinter::detail::inline SINTER_ISA
