// The C library's functions, as a judge of ours. MinGW's are too inexact for that, so there those
// of libquadmath take their place.
#pragma once

#include <cmath>
#include <complex>

#if defined(__MINGW32__)
#include <quadmath.h>
#endif

namespace test::libm {

#if defined(__MINGW32__)
template <auto Real, auto Complex>
struct in_quadruple {
  template <class T>
  T operator()(T x) const {
    return static_cast<T>(Real(x));
  }

  std::complex<long double> operator()(std::complex<long double> z) const {
    const __complex128 value = Complex(__complex128{z.real(), z.imag()});
    return {static_cast<long double>(__real__ value), static_cast<long double>(__imag__ value)};
  }
};

inline constexpr in_quadruple<acosq, cacosq> acos;
inline constexpr in_quadruple<acoshq, cacoshq> acosh;
inline constexpr in_quadruple<asinq, casinq> asin;
inline constexpr in_quadruple<asinhq, casinhq> asinh;
inline constexpr in_quadruple<atanq, catanq> atan;
inline constexpr in_quadruple<atanhq, catanhq> atanh;
inline constexpr in_quadruple<cosq, ccosq> cos;
inline constexpr in_quadruple<coshq, ccoshq> cosh;
inline constexpr in_quadruple<expq, cexpq> exp;
inline constexpr in_quadruple<logq, clogq> log;
inline constexpr in_quadruple<log10q, clog10q> log10;
inline constexpr in_quadruple<sinq, csinq> sin;
inline constexpr in_quadruple<sinhq, csinhq> sinh;
inline constexpr in_quadruple<sqrtq, csqrtq> sqrt;
inline constexpr in_quadruple<tanq, ctanq> tan;
inline constexpr in_quadruple<tanhq, ctanhq> tanh;

inline long double pow(long double x, long double y) {
  return static_cast<long double>(powq(x, y));
}
#else
using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atanh, std::cos, std::cosh,
    std::exp, std::log, std::log10, std::pow, std::sin, std::sinh, std::sqrt, std::tan, std::tanh;
#endif

} // namespace test::libm
