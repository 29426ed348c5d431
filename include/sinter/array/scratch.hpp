// The memory that one call works in: on the stack if it is small, and otherwise kept by the thread.
#pragma once

#include <sinter/array/array.hpp>
#include <sinter/array/region.hpp>
#include <sinter/core/bare_span.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

#if defined(__MINGW32__)
#include <cxxabi.h>
#endif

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

/// A buffer that is borrowed from those that the thread keeps, and returned when this is destroyed.
template <class Bytes = array<std::uint8_t>>
class borrowed_buffer {
public:
  borrowed_buffer() = default;
  borrowed_buffer(const borrowed_buffer&) = delete;
  borrowed_buffer& operator=(const borrowed_buffer&) = delete;

  ~borrowed_buffer() {
    if (own_ != nullptr && own_->bytes.size() <= most_kept_scratch) {
      own_->later = std::exchange(idle_list(), own_);
    } else {
      delete own_;
    }
  }

  /// It may be called once.
  [[gnu::noinline]] std::byte* borrow(std::size_t size) {
    buffer*& idle = idle_list();
    idle = idle == nullptr ? new buffer : idle;
    if (idle->bytes.size() < size) {
      idle->bytes = {};
      idle->bytes = {size, for_overwrite{}};
    }
    own_ = std::exchange(idle, idle->later);
    return reinterpret_cast<std::byte*>(own_->bytes.data());
  }

private:
  struct buffer {
    Bytes bytes;
    buffer* later = nullptr;
  };

  static void delete_all(buffer*& list) {
    while (list != nullptr) {
      delete std::exchange(list, list->later);
    }
  }

  /// A buffer leaves this list while it is in use, so a call from inside a routine gets another.
  /// The pointer has no destructor, so it is still good for a call from that of a static object.
  static buffer*& idle_list() {
#if defined(__MINGW32__)
    // MinGW frees a thread's variables before it runs their destructors, so the list is on the
    // heap.
    thread_local buffer* head = nullptr;
    if (head == nullptr) {
      const auto release = [](void* first) {
        head = static_cast<buffer*>(first);
        delete_all(head);
      };
      head = new buffer;
      abi::__cxa_thread_atexit(release, head, nullptr);
    }
    return head->later;
#else
    thread_local buffer* list = nullptr;
    struct owner {
      ~owner() { delete_all(list); }
    };
    thread_local const owner cleanup;
    return list;
#endif
  }

  buffer* own_ = nullptr;
};

template <std::size_t OnStack, class Buffer = borrowed_buffer<>>
class scratch : public bump_allocator {
public:
  // NOLINTNEXTLINE(*-member-init): every part is written before it is read
  explicit scratch(std::size_t size = 0) { reserve(size); }

  /// Gives memory to a scratch that was made without a size.
  std::byte* reserve(std::size_t size) {
    return next = size > OnStack ? kept_.borrow(size) : local_;
  }

private:
  Buffer kept_;
  alignas(64) std::byte local_[OnStack];
};

} // namespace sinter::detail::inline SINTER_ISA
