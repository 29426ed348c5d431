// The kernels in Sinter, as the textbook has them: powers as pow, and repeated terms left in.
#include "kernels.hpp"

#include <sinter/sinter.hpp>

#include <span>

namespace bench {
namespace {

constexpr auto sigma = [](auto z) { return 1 / (1 + exp(-z)); };
constexpr auto normal_cdf = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };

constexpr auto black_scholes_formula = [](auto S, auto K, auto T, auto r, auto v) {
  auto d1 = (log(S / K) + (r + pow(v, 2) / 2) * T) / (v * sqrt(T));
  auto d2 = d1 - v * sqrt(T);
  return sinter::outputs(S * normal_cdf(d1) - K * exp(-r * T) * normal_cdf(d2),
                         K * exp(-r * T) * normal_cdf(-d2) - S * normal_cdf(-d1));
};

constexpr auto gelu_formula = [](auto x) {
  return 0.5 * x * (1 + tanh(sqrt(2 / sinter::pi) * (x + 0.044715 * pow(x, 3))));
};

constexpr auto logistic_formula = [](auto z, auto y) {
  return sinter::outputs(-(y * log(sigma(z)) + (1 - y) * log(1 - sigma(z))), sigma(z) - y);
};

template <class T, auto Optimizer>
struct with_sinter {
  static std::span<const T> in(const job<T>& work, int index) {
    return {work.in[index], work.size};
  }
  static std::span<T> out(const job<T>& work, int index) { return {work.out[index], work.size}; }

  static void black_scholes(const job<T>& work) {
    sinter::fuse(black_scholes_formula, Optimizer)
        .into(out(work, 0), out(work, 1))(in(work, 0), in(work, 1), in(work, 2), work.rate,
                                          work.volatility);
  }

  static void gelu(const job<T>& work) {
    sinter::fuse(gelu_formula, Optimizer).into(out(work, 0))(in(work, 0));
  }

  static void logistic(const job<T>& work) {
    sinter::fuse(logistic_formula, Optimizer)
        .into(out(work, 0), out(work, 1))(in(work, 0), in(work, 1));
  }

  static constexpr kernels<T> all{black_scholes, gelu, logistic};
};

} // namespace

contestant sinter_stable() {
  return {"stable", with_sinter<float, sinter::stable>::all,
          with_sinter<double, sinter::stable>::all};
}

contestant sinter_fast() {
  return {"fast", with_sinter<float, sinter::fast>::all, with_sinter<double, sinter::fast>::all};
}

} // namespace bench
