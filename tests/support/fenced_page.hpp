// A page of memory between two that cannot be touched.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

#if defined(_WIN32)
// Without the macros that would replace the tests' own names.
#include <sinter/core/prologue.hpp>

#include <windows.h>

#include <sinter/core/epilogue.hpp>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace test {

class fenced_page {
public:
  fenced_page() {
    if (!open_middle()) {
      throw std::runtime_error("cannot map a page");
    }
  }
  fenced_page(const fenced_page&) = delete;
  fenced_page& operator=(const fenced_page&) = delete;
  ~fenced_page() { release(); }

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(start_ + size_), size_ / sizeof(T)};
  }

  template <class T>
  [[nodiscard]] std::span<T> elements(std::size_t count, bool at_end) const {
    return at_end ? as<T>().last(count) : as<T>().first(count);
  }

private:
#if defined(_WIN32)
  bool open_middle() { return VirtualAlloc(start_ + size_, size_, MEM_COMMIT, PAGE_READWRITE); }
  void release() { VirtualFree(start_, 0, MEM_RELEASE); }

  std::size_t size_ = 4096;
  char* start_ = static_cast<char*>(VirtualAlloc(nullptr, 3 * size_, MEM_RESERVE, PAGE_NOACCESS));
#else
  bool open_middle() {
    return start_ != MAP_FAILED && mprotect(start_ + size_, size_, PROT_READ | PROT_WRITE) == 0;
  }
  void release() { munmap(start_, 3 * size_); }

  std::size_t size_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  char* start_ =
      static_cast<char*>(mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
#endif
};

} // namespace test
