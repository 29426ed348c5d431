#include "support/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <future>
#include <new>
#include <utility>

namespace {

// Relaxed, or they would order threads, and hide races from ThreadSanitizer.
constexpr std::memory_order relaxed = std::memory_order_relaxed;
std::atomic<std::size_t> made;
std::atomic<std::size_t> freed;
std::atomic<std::size_t> bytes;

/// The allocation that takes it to 0 fails.
thread_local std::size_t countdown = 0;
thread_local bool failed = false;

#if defined(_WIN32)
void* obtain(std::size_t size, std::size_t alignment) { return ::_aligned_malloc(size, alignment); }
void give_back(void* memory) { ::_aligned_free(memory); }
#else
void* obtain(std::size_t size, std::size_t alignment) {
  void* memory = nullptr;
  return ::posix_memalign(&memory, alignment, size) == 0 ? memory : nullptr;
}
void give_back(void* memory) { std::free(memory); }
#endif

void* allocate(std::size_t size, std::align_val_t alignment = {}) noexcept {
  if (std::exchange(countdown, countdown == 0 ? 0 : countdown - 1) == 1) {
    failed = true;
    return nullptr;
  }
  void* const memory =
      obtain(size, std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
  if (memory != nullptr) {
    made.fetch_add(1, relaxed);
    bytes.fetch_add(size, relaxed);
  }
  return memory;
}

void* required(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

void release(void* memory) noexcept {
  freed.fetch_add(memory != nullptr ? 1 : 0, relaxed);
  give_back(memory);
}

std::size_t growth_of(const std::atomic<std::size_t>& count, const std::function<void()>& action,
                      const std::function<void()>& preparation) {
  const auto measure = [&] {
    if (preparation) {
      preparation();
    }
    const std::size_t before = count;
    action();
    return count - before;
  };
  return std::async(std::launch::async, measure).get();
}

} // namespace

namespace test {

std::size_t allocations_in(const std::function<void()>& action,
                           const std::function<void()>& preparation) {
  return growth_of(made, action, preparation);
}

std::size_t bytes_allocated_in(const std::function<void()>& action) {
  return growth_of(bytes, action, {});
}

std::size_t live_allocations() { return made - freed; }

failing_allocation::failing_allocation(std::size_t after) {
  countdown = after + 1;
  failed = false;
}

failing_allocation::~failing_allocation() { countdown = 0; }

bool failing_allocation::has_failed() { return failed; }

} // namespace test

// A sanitizer has all of these, so that none falls back on another.
// NOLINTBEGIN(readability-named-parameter)
void* operator new(std::size_t size) { return required(allocate(size)); }
void* operator new[](std::size_t size) { return required(allocate(size)); }
void* operator new(std::size_t size, std::align_val_t unit) {
  return required(allocate(size, unit));
}
void* operator new[](std::size_t size, std::align_val_t unit) {
  return required(allocate(size, unit));
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }

void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
// NOLINTEND(readability-named-parameter)
