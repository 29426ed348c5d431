// MPFR's numbers, with the function names that formulas use.
#pragma once

#include <mpfr.h>

namespace test::reference {

class real {
public:
  /// The bits of the numbers that are made from now on.
  static inline mpfr_prec_t precision = 128;

  real(long double value = 0) { // NOLINT(*-member-init): MPFR does that
    mpfr_init2(digits_, precision);
    mpfr_set_ld(digits_, value, MPFR_RNDN);
  }
  real(const real& other) : real() { mpfr_set(digits_, other.digits_, MPFR_RNDN); }
  /// It keeps its own precision.
  real&
  operator=(const real& other) { // NOLINT(*-self-assignment, cert-oop54-cpp): MPFR allows that
    mpfr_set(digits_, other.digits_, MPFR_RNDN);
    return *this;
  }
  ~real() { mpfr_clear(digits_); }

  [[nodiscard]] long double value() const { return mpfr_get_ld(digits_, MPFR_RNDN); }
  [[nodiscard]] mpfr_srcptr digits() const { return digits_; }

  static real of(auto function, const auto&... operands) {
    real result;
    function(result.digits_, operands.digits_..., MPFR_RNDN);
    return result;
  }

private:
  mpfr_t digits_;
};

// clang-format off
inline real operator-(const real& x)                { return real::of(mpfr_neg, x); }
inline real operator+(const real& x, const real& y) { return real::of(mpfr_add, x, y); }
inline real operator-(const real& x, const real& y) { return real::of(mpfr_sub, x, y); }
inline real operator*(const real& x, const real& y) { return real::of(mpfr_mul, x, y); }
inline real operator/(const real& x, const real& y) { return real::of(mpfr_div, x, y); }
inline real pow(const real& x, const real& y)       { return real::of(mpfr_pow, x, y); }
inline real hypot(const real& x, const real& y)     { return real::of(mpfr_hypot, x, y); }
inline real atan2(const real& y, const real& x)     { return real::of(mpfr_atan2, y, x); }

inline real sqrt(const real& x)    { return real::of(mpfr_sqrt, x); }
inline real cbrt(const real& x)    { return real::of(mpfr_cbrt, x); }
inline real exp(const real& x)     { return real::of(mpfr_exp, x); }
inline real exp2(const real& x)    { return real::of(mpfr_exp2, x); }
inline real expm1(const real& x)   { return real::of(mpfr_expm1, x); }
inline real log(const real& x)     { return real::of(mpfr_log, x); }
inline real log2(const real& x)    { return real::of(mpfr_log2, x); }
inline real log10(const real& x)   { return real::of(mpfr_log10, x); }
inline real log1p(const real& x)   { return real::of(mpfr_log1p, x); }
inline real sin(const real& x)     { return real::of(mpfr_sin, x); }
inline real cos(const real& x)     { return real::of(mpfr_cos, x); }
inline real tan(const real& x)     { return real::of(mpfr_tan, x); }
inline real asin(const real& x)    { return real::of(mpfr_asin, x); }
inline real acos(const real& x)    { return real::of(mpfr_acos, x); }
inline real atan(const real& x)    { return real::of(mpfr_atan, x); }
inline real sinh(const real& x)    { return real::of(mpfr_sinh, x); }
inline real cosh(const real& x)    { return real::of(mpfr_cosh, x); }
inline real tanh(const real& x)    { return real::of(mpfr_tanh, x); }
inline real asinh(const real& x)   { return real::of(mpfr_asinh, x); }
inline real acosh(const real& x)   { return real::of(mpfr_acosh, x); }
inline real atanh(const real& x)   { return real::of(mpfr_atanh, x); }
inline real erf(const real& x)     { return real::of(mpfr_erf, x); }
inline real erfc(const real& x)    { return real::of(mpfr_erfc, x); }
inline real digamma(const real& x) { return real::of(mpfr_digamma, x); }
// clang-format on

inline real lgamma(const real& x) {
  int sign = 0;
  return real::of([&](auto to, auto from, auto mode) { mpfr_lgamma(to, &sign, from, mode); }, x);
}

// MPFR lacks the rest. Each takes a form that neither cancels nor leaves MPFR's range.

/// From 10^4 on, four terms of the asymptotic series are good to 100 bits.
inline real erfcx(const real& x) {
  if (x.value() > 1e4L) {
    const real t = 1 / (2 * x * x);
    return (1 - t * (1 - 3 * t * (1 - 5 * t))) / (x * sqrt(real::of(mpfr_const_pi)));
  }
  return exp(x * x) * erfc(x);
}

inline real log_erfc(const real& x) {
  return x.value() < 1 ? log1p(0 - erf(x)) : log(erfcx(x)) - x * x;
}

inline real sigmoid(const real& x) { return 1 / (1 + exp(-x)); }

inline real log1mexp(const real& x) { return x.value() < -1 ? log1p(-exp(x)) : log(-expm1(x)); }

inline real logaddexp(const real& x, const real& y) {
  if (x.value() < y.value()) {
    return logaddexp(y, x);
  }
  return x + log1p(exp(x.value() == y.value() ? real() : y - x));
}

inline real softplus(const real& x) { return logaddexp(x, 0); }

} // namespace test::reference
