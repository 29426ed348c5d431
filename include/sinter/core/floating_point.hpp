// Stops the build under floating-point flags that would make results wrong.
#pragma once

// GCC reveals each flag that departs from IEEE 754. Clang reveals only these two groups.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error                                                                                             \
    "sinter: compile this file without -ffast-math or any part of it, and use fuse(f, sinter::fast) instead."
#elif (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0) ||                                            \
    (__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16)
#error                                                                                             \
    "sinter: compile this file without -ffast-math, any part of it, or another flag that changes the precision of arithmetic."
#endif

// Under Clang, core/prologue.hpp turns reassociation, reciprocals and the loss of signed zeros off
// for Sinter's code. That does not reach intrinsics that the user's file has included already.
#if defined(__clang__) && (defined(__x86_64__) || __clang_major__ >= 17) &&                        \
    !defined(__XMMINTRIN_H) && !defined(__ARM_NEON_H)
#define SINTER_CONTROLS_FLOATS 1
#else
#define SINTER_CONTROLS_FLOATS 0
#endif

namespace sinter::detail {

[[gnu::error("sinter: compile this file without -ffast-math or any part of it, and use "
             "fuse(f, sinter::fast) instead.")]] void
refuse_fast_math();

/// Finds the flags and pragmas that no macro reveals, by what the optimizer concludes under them.
/// Nothing calls it. Each file compiles its own, and a call that is left in it is an error.
[[gnu::used]] static void detect_fast_math(double x) {
  using bits = unsigned long long;
  const bool is_unchanged = __builtin_bit_cast(bits, x + 0.0) == __builtin_bit_cast(bits, x);
  const bool is_product =
      __builtin_bit_cast(bits, x / 3) == __builtin_bit_cast(bits, x * (1.0 / 3));
  const bool is_nan = __builtin_isnan(x) != 0;
  const bool is_infinite = __builtin_isinf(x) != 0;
  if (__builtin_constant_p(is_nan) != 0 || __builtin_constant_p(is_infinite) != 0 ||
      (SINTER_CONTROLS_FLOATS == 0 &&
       (__builtin_constant_p(is_unchanged) != 0 || __builtin_constant_p(is_product) != 0))) {
    refuse_fast_math();
  }
}

} // namespace sinter::detail
