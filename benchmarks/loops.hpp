// The kernels as hand-written loops. In long double they are also the reference.
#pragma once

#include "kernels.hpp"

#include <cmath>
#include <cstddef>
#include <numbers>

namespace bench {

/// `Build` keeps apart the copies that are compiled with different flags.
template <class T, auto Build>
struct loops {
  static void black_scholes(const job<T>& work) {
    const T* __restrict spot = work.in[0];
    const T* __restrict strike = work.in[1];
    const T* __restrict years = work.in[2];
    T* __restrict call = work.out[0];
    T* __restrict put = work.out[1];
    const T r = work.rate;
    const T v = work.volatility;
    const T drift = r + v * v / 2;
    const T scale = 1 / std::numbers::sqrt2_v<T>;
    for (std::size_t i = 0, size = work.size; i < size; ++i) {
      const T spread = v * std::sqrt(years[i]);
      const T d1 = (std::log(spot[i] / strike[i]) + drift * years[i]) / spread;
      const T e1 = std::erf(d1 * scale);
      const T e2 = std::erf((d1 - spread) * scale);
      const T discounted = strike[i] * std::exp(-r * years[i]);
      call[i] = (spot[i] * (1 + e1) - discounted * (1 + e2)) / 2;
      put[i] = (discounted * (1 - e2) - spot[i] * (1 - e1)) / 2;
    }
  }

  static void gelu(const job<T>& work) {
    const T* __restrict x = work.in[0];
    T* __restrict y = work.out[0];
    const T scale = std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
    const auto cubic = static_cast<T>(0.044715);
    for (std::size_t i = 0, size = work.size; i < size; ++i) {
      y[i] = x[i] / 2 * (1 + std::tanh(scale * x[i] * (1 + cubic * x[i] * x[i])));
    }
  }

  static void logistic(const job<T>& work) {
    const T* __restrict z = work.in[0];
    const T* __restrict y = work.in[1];
    T* __restrict loss = work.out[0];
    T* __restrict slope = work.out[1];
    for (std::size_t i = 0, size = work.size; i < size; ++i) {
      const T p = 1 / (1 + std::exp(-z[i]));
      loss[i] = -(y[i] * std::log(p) + (1 - y[i]) * std::log(1 - p));
      slope[i] = p - y[i];
    }
  }

  static constexpr kernels<T> all{black_scholes, gelu, logistic};
};

} // namespace bench
