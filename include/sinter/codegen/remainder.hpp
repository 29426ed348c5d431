// Buffers for the last elements of a call, which do not fill a whole pack.
#pragma once

#include <sinter/core/isa.hpp>

#include <cstddef>
#include <cstring>

namespace sinter::detail::inline SINTER_ISA {

/// If GCC knew a bound on the size, it would use an instruction that is slow to start.
[[gnu::noinline]] inline void copy_bytes(void* to, const void* from, std::size_t size) {
  asm("" : "+r"(size));
  std::memcpy(to, from, size);
}

/// A partial pack of an argument, padded with its first element: any other padding could send a
/// valid lane's neighbours down a slow path.
template <class Source, std::size_t Lanes>
struct padded {
  Source source;
  padded(Source number, std::size_t /*count*/) : source(number) {}
};

template <class T, std::size_t Lanes>
struct padded<const T*, Lanes> {
  alignas(64) T lanes[Lanes];
  const T* source = lanes;

  // NOLINTNEXTLINE(*-member-init): filled below
  [[gnu::noinline]] padded(const T* from, std::size_t count) {
    T first; // NOLINT(*-member-init): filled below
    std::memcpy(&first, from, sizeof(T));
    for (T& lane : lanes) {
      lane = first;
    }
    copy_bytes(lanes, from, count * sizeof(T));
  }
};

/// Room for a partial pack of an output.
template <class T, std::size_t Lanes>
struct spill {
  alignas(64) T lanes[Lanes];

  spill() {} // NOLINT(*-member-init,*-use-equals-default): the loop fills it
};

} // namespace sinter::detail::inline SINTER_ISA
