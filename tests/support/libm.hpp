// The C library's functions, as a judge of ours. MinGW's are too inexact for that, so there those
// of libquadmath take their place.
#pragma once

#include <cmath>
#include <complex>

#if defined(__MINGW32__)
#include <quadmath.h>
#endif

namespace test::libm {

// Those in libc++'s <numbers> have only the digits of a double.
// NOLINTBEGIN(modernize-use-std-numbers)
inline constexpr long double pi = 3.14159265358979323846264338327950288L;
inline constexpr long double inv_sqrtpi = 0.564189583547756286948079451560772586L;
inline constexpr long double sqrt2 = 1.41421356237309504880168872420969808L;
inline constexpr long double ln2 = 0.693147180559945309417232121458176568L;
inline constexpr long double ln10 = 2.30258509299404568401799145468436421L;
// NOLINTEND(modernize-use-std-numbers)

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

// The complex functions of libc++ are not the C library's, and are naive.
using complex = std::complex<long double>;
__extension__ using in_c = _Complex long double;

inline in_c to_c(complex z) { return __extension__ in_c{z.real(), z.imag()}; }
inline complex from_c(in_c z) { return {__real__ z, __imag__ z}; }

inline complex acos(complex z) { return from_c(__builtin_cacosl(to_c(z))); }
inline complex acosh(complex z) { return from_c(__builtin_cacoshl(to_c(z))); }
inline complex asin(complex z) { return from_c(__builtin_casinl(to_c(z))); }
inline complex asinh(complex z) { return from_c(__builtin_casinhl(to_c(z))); }
inline complex atan(complex z) { return from_c(__builtin_catanl(to_c(z))); }
inline complex atanh(complex z) { return from_c(__builtin_catanhl(to_c(z))); }
inline complex cos(complex z) { return from_c(__builtin_ccosl(to_c(z))); }
inline complex cosh(complex z) { return from_c(__builtin_ccoshl(to_c(z))); }
inline complex exp(complex z) { return from_c(__builtin_cexpl(to_c(z))); }
inline complex log(complex z) { return from_c(__builtin_clogl(to_c(z))); }
inline complex sin(complex z) { return from_c(__builtin_csinl(to_c(z))); }
inline complex sinh(complex z) { return from_c(__builtin_csinhl(to_c(z))); }
inline complex sqrt(complex z) { return from_c(__builtin_csqrtl(to_c(z))); }
inline complex tan(complex z) { return from_c(__builtin_ctanl(to_c(z))); }
inline complex tanh(complex z) { return from_c(__builtin_ctanhl(to_c(z))); }
inline complex log10(complex z) { return libm::log(z) / ln10; }
#endif

} // namespace test::libm
