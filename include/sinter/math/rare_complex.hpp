// Complex functions for the rare lanes of a pack: those with huge, tiny, infinite or NaN parts.
#pragma once

#include <sinter/math/c_library.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>

// Each function is the C library's if that can be trusted, or if a part is not finite. Otherwise it
// is the pack's own formula in the x87's long double, whose exponent has room for the square of any
// double. Those of std::complex would not do, as libc++'s overflow and cancel.
namespace sinter::detail::c_library {

template <bool IsTrusted = is_accurate>
struct rare_complex {
  using real = long double;
  using result = std::complex<real>;
  __extension__ using in_c = _Complex double;

  static auto exp(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_cexp(w); },
        [](real x, real y) { return std::exp(bounded(x)) * result(cos(y), sin(y)); });
  }

  static auto sinh(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_csinh(w); },
        [](real x, real y) {
          return result(std::sinh(bounded(x)) * cos(y), std::cosh(bounded(x)) * sin(y));
        });
  }

  static auto cosh(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_ccosh(w); },
        [](real x, real y) {
          return result(std::cosh(bounded(x)) * cos(y), std::sinh(bounded(x)) * sin(y));
        });
  }

  static auto tanh(auto z) {
    if (!IsTrusted && z.real() == 0 && !std::isfinite(z.imag())) {
      return decltype(z)(z.real(), z.imag() * 0); // C17 keeps the zero.
    }
    return choose(
        z, [](in_c w) { return __builtin_ctanh(w); },
        [](real x, real y) {
          const real s = std::sinh(bounded(x));
          return result(s * std::cosh(bounded(x)), sin(y) * cos(y)) / (s * s + cos(y) * cos(y));
        });
  }

  /// For a z that is not near the unit circle.
  static auto log(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_clog(w); },
        [](real x, real y) { return result(std::log(size(x, y)), std::atan2(y, x)); });
  }

  /// For a z that is not 0.
  static auto sqrt(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_csqrt(w); },
        [](real x, real y) {
          const real larger = std::sqrt((std::abs(x) + size(x, y)) / 2);
          const real smaller = std::abs(y) / (2 * larger);
          return x < 0 ? result(smaller, std::copysign(larger, y))
                       : result(larger, std::copysign(smaller, y));
        });
  }

  /// This and the next are for a huge z.
  static auto asin(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_casin(w); },
        [](real x, real y) {
          return result(std::atan2(x, std::abs(y)), std::copysign(std::log(2 * size(x, y)), y));
        });
  }

  static auto acos(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_cacos(w); },
        [](real x, real y) {
          return result(std::atan2(std::abs(y), x), std::copysign(std::log(2 * size(x, y)), -y));
        });
  }

  static auto atanh(auto z) {
    return choose(
        z, [](in_c w) { return __builtin_catanh(w); },
        [](real x, real y) {
          const real gap = 1 - std::abs(x);
          return result(std::copysign(std::log1p(4 * std::abs(x) / (gap * gap + y * y)) / 4, x),
                        std::atan2(2 * y, gap * (1 + std::abs(x)) - y * y) / 2);
        });
  }

private:
  template <class Z>
  static Z choose(Z z, auto from_library, auto own) {
    if constexpr (!IsTrusted) {
      if (std::isfinite(z.real()) && std::isfinite(z.imag())) {
        return static_cast<Z>(own(z.real(), z.imag()));
      }
    }
    const auto value = from_library(std::bit_cast<in_c>(std::complex<double>(z)));
    return static_cast<Z>(std::bit_cast<std::complex<double>>(value));
  }

  static real size(real x, real y) { return std::sqrt(x * x + y * y); }

  /// Beyond this exponent, even a product with the smallest double overflows.
  static real bounded(real x) { return std::clamp(x, -2000.0L, 2000.0L); }

  static real sin(real x) {
    return std::abs(x) < 1 ? std::sin(x) : shifted_sin(static_cast<double>(x), 0);
  }

  static real cos(real x) {
    return std::abs(x) < 1 ? std::cos(x) : shifted_sin(static_cast<double>(x), 1);
  }
};

} // namespace sinter::detail::c_library
