// Machine code where this build can make it: on x86-64, with Xbyak.
#pragma once

#include <sinter/runtime/jit/request.hpp>

#if defined(__x86_64__) && !defined(SINTER_NO_MACHINE_CODE) && __has_include(<xbyak/xbyak.h>)
#define SINTER_HAS_MACHINE_CODE 1
#include <sinter/runtime/jit/generator.hpp>
#else
#define SINTER_HAS_MACHINE_CODE 0
#endif

#include <cstdint>
#include <span>
#include <string>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

inline machine_code machine_code_for([[maybe_unused]] const arena& nodes,
                                     std::span<const loop_request> loops,
                                     [[maybe_unused]] bool allows_avx512) {
#if SINTER_HAS_MACHINE_CODE
  const std::uint32_t register_size = widest_register(allows_avx512);
  if (register_size == 0) {
    return machine_code::none(loops.size(), "machine code needs a processor with AVX2 and FMA");
  }
  try {
    return generator(nodes, register_size).generate(loops);
  } catch (const Xbyak::Error& error) {
    return machine_code::none(loops.size(), std::string("Xbyak failed: ") + error.what());
  }
#elif defined(SINTER_NO_MACHINE_CODE)
  return machine_code::none(loops.size(), "the program was built with SINTER_NO_MACHINE_CODE");
#elif defined(__x86_64__)
  return machine_code::none(loops.size(), "the program was built without Xbyak");
#else
  return machine_code::none(loops.size(), "there is machine code only for x86-64");
#endif
}

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
