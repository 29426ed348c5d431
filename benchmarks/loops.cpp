// Compiled twice: as plain_loops, and under -ffast-math as fast_math_loops.
#include "loops.hpp"

#include "kernels.hpp"

bench::contestant bench::LOOPS() {
#if defined(__FAST_MATH__)
  const char* const name = "fast-math";
#else
  const char* const name = "plain";
#endif
  return {name, loops<float, LOOPS>::all, loops<double, LOOPS>::all};
}
