// The kernels that every contestant implements.
#pragma once

#include <cstddef>

namespace bench {

inline constexpr std::size_t kernel_count = 3;

/// A kernel uses as many of these as it needs.
template <class T>
struct job {
  std::size_t size;
  const T* in[3];
  T* out[2];
  T rate;
  T volatility;
};

/// In order: Black-Scholes call and put; GELU; the logistic loss and its slope.
template <class T>
struct kernels {
  void (*run[kernel_count])(const job<T>&);
};

struct contestant {
  const char* name;
  kernels<float> singles;
  kernels<double> doubles;
};

contestant plain_loops();
contestant fast_math_loops();
contestant eigen();
contestant sinter_stable();
contestant sinter_fast();

} // namespace bench
