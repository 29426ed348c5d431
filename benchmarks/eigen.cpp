// The kernels in Eigen, as an expert writes them: scalars hoisted, Horner form, and shared terms in
// temporaries that are allocated once.
#include "kernels.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include <numbers>

namespace bench {
namespace {

template <class T>
struct with_eigen {
  using array = Eigen::Array<T, Eigen::Dynamic, 1>;

  static Eigen::Map<const array> in(const job<T>& work, int index) {
    return {work.in[index], static_cast<Eigen::Index>(work.size)};
  }
  static Eigen::Map<array> out(const job<T>& work, int index) {
    return {work.out[index], static_cast<Eigen::Index>(work.size)};
  }

  static void black_scholes(const job<T>& work) {
    static array spread;
    static array d1;
    static array e1;
    static array e2;
    static array discounted;
    const auto spot = in(work, 0);
    const auto strike = in(work, 1);
    const auto years = in(work, 2);
    const T drift = work.rate + work.volatility * work.volatility / 2;
    const T scale = 1 / std::numbers::sqrt2_v<T>;
    spread = work.volatility * years.sqrt();
    d1 = ((spot / strike).log() + drift * years) / spread;
    e1 = (d1 * scale).erf();
    e2 = ((d1 - spread) * scale).erf();
    discounted = strike * (-work.rate * years).exp();
    out(work, 0) = T{0.5} * (spot * (1 + e1) - discounted * (1 + e2));
    out(work, 1) = T{0.5} * (discounted * (1 - e2) - spot * (1 - e1));
  }

  static void gelu(const job<T>& work) {
    const auto x = in(work, 0);
    const T linear = std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
    const T cubic = linear * static_cast<T>(0.044715);
    out(work, 0) = T{0.5} * x * (1 + (x * (linear + cubic * x.square())).tanh());
  }

  static void logistic(const job<T>& work) {
    static array p;
    const auto y = in(work, 1);
    p = in(work, 0).logistic();
    out(work, 0) = -(y * p.log() + (1 - y) * (1 - p).log());
    out(work, 1) = p - y;
  }

  static constexpr kernels<T> all{black_scholes, gelu, logistic};
};

} // namespace

contestant eigen() { return {"Eigen", with_eigen<float>::all, with_eigen<double>::all}; }

} // namespace bench
