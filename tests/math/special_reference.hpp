// The special functions that MPFR lacks, from their definitions, at the precision of `real`.
#pragma once

#include "math/reference.hpp"

#include <cmath>
#include <limits>

namespace test::reference {

inline real half_turn() { return real::of(mpfr_const_pi); }
inline real tgamma(const real& x) { return real::of(mpfr_gamma, x); }
inline real undefined() { return std::numeric_limits<long double>::quiet_NaN(); }

/// Sets the precision while it lives.
struct working_precision {
  mpfr_prec_t before = real::precision;

  explicit working_precision(mpfr_prec_t bits) { real::precision = bits; }
  working_precision(const working_precision&) = delete;
  working_precision& operator=(const working_precision&) = delete;
  ~working_precision() { real::precision = before; }
};

/// Whether adding a term to a sum would change nothing.
inline bool is_negligible(const real& term, const real& sum) {
  return mpfr_regular_p(term.digits()) == 0 ||
         (mpfr_regular_p(sum.digits()) != 0 &&
          mpfr_get_exp(term.digits()) < mpfr_get_exp(sum.digits()) - real::precision);
}

/// 1 + r(1) + r(1) r(2) + ...
real hypergeometric_sum(auto ratio) {
  real term = 1;
  real sum = 1;
  for (long double n = 1; !is_negligible(term, sum); ++n) {
    term = term * ratio(n);
    sum = sum + term;
  }
  return sum;
}

inline real ndtr(const real& x) { return erfc(-x / sqrt(real(2))) / 2; }

inline real log_ndtr(const real& x) {
  return x.value() > 0 ? log1p(-ndtr(-x)) : log_erfc(-x / sqrt(real(2))) - log(real(2));
}

/// Newton's method on the logarithm, which is concave, so that it converges from any start.
inline real erfcinv(const real& q) {
  if (q.value() > 1) {
    return -erfcinv(2 - q);
  }
  real x = sqrt(-log(q));
  for (int step = 0; step < 9; ++step) {
    x = x + (log_erfc(x) - log(q)) * erfcx(x) * sqrt(half_turn()) / 2;
  }
  return x;
}

inline real erfinv(const real& y) {
  return std::abs(y.value()) < 0x1p-40L ? y * sqrt(half_turn()) / 2 : erfcinv(1 - y);
}

inline real logit(const real& p) { return log(p / (1 - p)); }
inline real exprel(const real& x) { return expm1(x) / x; }
inline real xlogy(const real& x, const real& y) { return x * log(y); }
inline real xlog1py(const real& x, const real& y) { return x * log1p(y); }

inline real sinc(const real& x) {
  const real turns = real::of(mpfr_fmod, x, real(2));
  return mpfr_integer_p(x.digits()) != 0 ? real() : sin(half_turn() * turns) / (half_turn() * x);
}

/// It takes as many more bits as the terms can cancel.
inline real lbeta(const real& a, const real& b) {
  const long double ratio = std::abs(std::log2(std::abs(a.value() / b.value())));
  const working_precision raised(real::precision + (ratio < 3000 ? std::lround(ratio) : 0));
  return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/// exp(-|x|) times the modified Bessel function of order 0 or 1. From 200 on, 40 terms of the
/// asymptotic series are good to 100 bits.
inline real scaled_bessel(int order, const real& x) {
  const real size = real::of(mpfr_abs, x);
  if (size.value() < 200) {
    const real sum =
        hypergeometric_sum([&](long double n) { return x * x / (4 * n * (n + order)); });
    return (order == 0 ? sum : sum * x / 2) * exp(-size);
  }
  const real sum = hypergeometric_sum([&](long double n) {
    return n > 40 ? real() : ((2 * n - 1) * (2 * n - 1) - 4 * order) / (8 * n * size);
  });
  return (order == 1 && x.value() < 0 ? -sum : sum) / sqrt(2 * half_turn() * size);
}

inline real i0e(const real& x) { return scaled_bessel(0, x); }
inline real i1e(const real& x) { return scaled_bessel(1, x); }
inline real i0(const real& x) { return i0e(x) * exp(real::of(mpfr_abs, x)); }
inline real i1(const real& x) { return i1e(x) * exp(real::of(mpfr_abs, x)); }

/// From the sum of (x + k)^-(n + 1), whose tail is taken from the Euler-Maclaurin formula once that
/// converges quickly. It is for x > -1000.
inline real polygamma(const real& order, const real& x) {
  const long double n = order.value();
  if (n == 0) {
    return digamma(x);
  }
  real sum = 0;
  real at = x;
  for (; at.value() < n + static_cast<long double>(real::precision); at = at + 1) {
    sum = sum + pow(at, -n - 1);
  }
  real term = pow(at, -n) / n;
  sum = sum + term + term * n / (2 * at);
  const real scale = 4 * half_turn() * half_turn() * at * at;
  for (long double k = 2; !is_negligible(term, sum); k += 2) {
    term = -(term * ((n + k - 2) * (n + k - 1)) / scale);
    sum = sum - 2 * term * real::of(mpfr_zeta, real(k));
  }
  return (std::fmod(n, 2) == 0 ? -sum : sum) * tgamma(n + 1);
}

/// A series of positive terms. A small upper side needs as many more bits as it has zeros.
inline real gammainc(const real& a, const real& x) {
  return exp(a * log(x) - x - lgamma(a + 1)) *
         hypergeometric_sum([&](long double n) { return x / (a + n); });
}

inline real gammaincc(const real& a, const real& x) { return 1 - gammainc(a, x); }

/// The same, from the nearer end.
inline real betainc(const real& a, const real& b, const real& x) {
  if (x.value() > 0.5L) {
    return 1 - betainc(b, a, 1 - x);
  }
  return exp(a * log(x) + b * log1p(-x) - lbeta(a, b)) / a *
         hypergeometric_sum([&](long double n) { return (a + b + (n - 1)) * x / (a + n); });
}

/// A central difference, with a step that is 2^-60 of the variable.
real slope_of(auto f, const real& x) {
  const real step = x.value() == 0 ? real(0x1p-60L) : x * 0x1p-60L;
  return (f(x + step) - f(x - step)) / (2 * step);
}

} // namespace test::reference
