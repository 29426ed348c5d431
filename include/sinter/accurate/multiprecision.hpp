// MPFR's numbers, which can enclose the exact value of a primitive as closely as is wanted.
#pragma once

#include <sinter/accurate/extended.hpp>

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace sinter::detail::accuracy {

class big_float {
public:
  big_float(double value, mpfr_prec_t bits) { // NOLINT(*-member-init): MPFR does that
    mpfr_init2(digits_, bits);
    mpfr_set_d(digits_, value, MPFR_RNDN);
  }
  big_float(const big_float& other) : big_float(0, mpfr_get_prec(other.digits_)) {
    mpfr_set(digits_, other.digits_, MPFR_RNDN);
  }
  big_float& operator=(big_float other) noexcept {
    mpfr_swap(digits_, other.digits_);
    return *this;
  }
  ~big_float() { mpfr_clear(digits_); }

  [[nodiscard]] mpfr_srcptr digits() const { return digits_; }
  [[nodiscard]] mpfr_ptr digits() { return digits_; }

  friend bool operator<(const big_float& x, const big_float& y) {
    return mpfr_less_p(x.digits_, y.digits_) != 0;
  }
  friend bool operator==(const big_float& x, const big_float& y) {
    return mpfr_equal_p(x.digits_, y.digits_) != 0;
  }
  friend big_float operator-(big_float x) {
    mpfr_neg(x.digits_, x.digits_, MPFR_RNDN);
    return x;
  }

private:
  mpfr_t digits_;
};

/// While it lives, MPFR has its widest range of exponents on this thread. The caller's range and
/// flags come back afterwards.
class widest_range {
public:
  widest_range() {
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    mpfr_clear_flags();
  }
  widest_range(const widest_range&) = delete;
  widest_range& operator=(const widest_range&) = delete;
  ~widest_range() {
    mpfr_set_emin(least_);
    mpfr_set_emax(most_);
    mpfr_flags_restore(flags_, MPFR_FLAGS_ALL);
  }

  [[nodiscard]] static bool is_left() {
    return mpfr_flags_test(MPFR_FLAGS_OVERFLOW | MPFR_FLAGS_UNDERFLOW) != 0;
  }

private:
  mpfr_exp_t least_ = mpfr_get_emin();
  mpfr_exp_t most_ = mpfr_get_emax();
  mpfr_flags_t flags_ = mpfr_flags_save();
};

struct big_arithmetic {
  using number = big_float;

  mpfr_prec_t bits;

  [[nodiscard]] number of(double x) const { return {x, bits}; }

  /// It keeps the sign, and is 0 or infinite only if x is.
  static long double value_of(const number& x) {
    using limits = std::numeric_limits<long double>;
    if (mpfr_regular_p(x.digits()) == 0) {
      return mpfr_get_d(x.digits(), MPFR_RNDN);
    }
    // On AArch64, mpfr_get_ld gives 0 for a number that rounds beyond MPFR's own range.
    const long double size = mpfr_get_exp(x.digits()) > limits::max_exponent
                                 ? limits::max()
                                 : std::abs(mpfr_get_ld(x.digits(), MPFR_RNDN));
    const long double in_range = std::clamp(size, limits::denorm_min(), limits::max());
    return mpfr_signbit(x.digits()) != 0 ? -in_range : in_range;
  }

  /// With more bits, one value of these would take seconds.
  [[nodiscard]] bool has(primitive op) const {
    return bits <= 4096 || extended_arithmetic::has(op);
  }

  /// Nothing for an angle whose reduction would take too long.
  [[nodiscard]] std::optional<interval<number>> enclose(primitive op, const number& x,
                                                        const number& y) const {
    if (op >= primitive::sin && op <= primitive::tan && mpfr_regular_p(x.digits()) != 0 &&
        mpfr_get_exp(x.digits()) > 65536) {
      return std::nullopt;
    }
    if (op == primitive::erfcx) {
      return around_erfcx(x);
    }
    interval<number> result{of(0), of(0)};
    const int excess = upwards(op, result.high.digits(), x.digits(), y.digits());
    mpfr_set(result.low.digits(), result.high.digits(), MPFR_RNDN);
    if (excess != 0) {
      mpfr_nextbelow(result.low.digits());
    }
    return result;
  }

private:
  /// MPFR lacks it, so it is computed with more bits: from its definition, or where exp(x^2) would
  /// leave the range, from the asymptotic series, whose error is less than its next term.
  [[nodiscard]] interval<number> around_erfcx(const number& x) const {
    const mpfr_prec_t more = bits + 128;
    number square(0, more);
    number term(1, more);
    number value(1, more);
    mpfr_sqr(square.digits(), x.digits(), MPFR_RNDN);
    if (of(0x1p28) < x) {
      for (long odd = 1; mpfr_regular_p(term.digits()) != 0 && mpfr_get_exp(term.digits()) > -more;
           odd += 2) {
        mpfr_mul_d(term.digits(), term.digits(), -0.5 * static_cast<double>(odd), MPFR_RNDN);
        mpfr_div(term.digits(), term.digits(), square.digits(), MPFR_RNDN);
        mpfr_add(value.digits(), value.digits(), term.digits(), MPFR_RNDN);
      }
      mpfr_const_pi(term.digits(), MPFR_RNDN);
      mpfr_rec_sqrt(term.digits(), term.digits(), MPFR_RNDN);
      mpfr_div(term.digits(), term.digits(), x.digits(), MPFR_RNDN);
    } else {
      mpfr_erfc(value.digits(), x.digits(), MPFR_RNDN);
      mpfr_exp(term.digits(), square.digits(), MPFR_RNDN);
    }
    interval<number> result{of(0), of(0)};
    mpfr_mul(result.low.digits(), value.digits(), term.digits(), MPFR_RNDN);
    result.high = result.low;
    if (mpfr_regular_p(x.digits()) != 0) {
      mpfr_nextbelow(result.low.digits());
      mpfr_nextabove(result.high.digits());
    }
    return result;
  }

  /// Returns 0 if the result is exact.
  static int upwards(primitive op, mpfr_ptr to, mpfr_srcptr x, mpfr_srcptr y) {
    int sign = 0;
    switch (op) {
      // clang-format off
    case primitive::add:     return mpfr_add(to, x, y, MPFR_RNDU);
    case primitive::sub:     return mpfr_sub(to, x, y, MPFR_RNDU);
    case primitive::mul:     return mpfr_mul(to, x, y, MPFR_RNDU);
    case primitive::div:     return mpfr_div(to, x, y, MPFR_RNDU);
    case primitive::pow:     return mpfr_pow(to, x, y, MPFR_RNDU);
    case primitive::hypot:   return mpfr_hypot(to, x, y, MPFR_RNDU);
    case primitive::atan2:   return mpfr_atan2(to, x, y, MPFR_RNDU);
    case primitive::sqrt:    return mpfr_sqrt(to, x, MPFR_RNDU);
    case primitive::cbrt:    return mpfr_cbrt(to, x, MPFR_RNDU);
    case primitive::exp:     return mpfr_exp(to, x, MPFR_RNDU);
    case primitive::exp2:    return mpfr_exp2(to, x, MPFR_RNDU);
    case primitive::expm1:   return mpfr_expm1(to, x, MPFR_RNDU);
    case primitive::log:     return mpfr_log(to, x, MPFR_RNDU);
    case primitive::log2:    return mpfr_log2(to, x, MPFR_RNDU);
    case primitive::log10:   return mpfr_log10(to, x, MPFR_RNDU);
    case primitive::log1p:   return mpfr_log1p(to, x, MPFR_RNDU);
    case primitive::sin:     return mpfr_sin(to, x, MPFR_RNDU);
    case primitive::cos:     return mpfr_cos(to, x, MPFR_RNDU);
    case primitive::tan:     return mpfr_tan(to, x, MPFR_RNDU);
    case primitive::asin:    return mpfr_asin(to, x, MPFR_RNDU);
    case primitive::acos:    return mpfr_acos(to, x, MPFR_RNDU);
    case primitive::atan:    return mpfr_atan(to, x, MPFR_RNDU);
    case primitive::sinh:    return mpfr_sinh(to, x, MPFR_RNDU);
    case primitive::cosh:    return mpfr_cosh(to, x, MPFR_RNDU);
    case primitive::tanh:    return mpfr_tanh(to, x, MPFR_RNDU);
    case primitive::asinh:   return mpfr_asinh(to, x, MPFR_RNDU);
    case primitive::acosh:   return mpfr_acosh(to, x, MPFR_RNDU);
    case primitive::atanh:   return mpfr_atanh(to, x, MPFR_RNDU);
    case primitive::erf:     return mpfr_erf(to, x, MPFR_RNDU);
    case primitive::erfc:    return mpfr_erfc(to, x, MPFR_RNDU);
    case primitive::digamma: return mpfr_digamma(to, x, MPFR_RNDU);
    case primitive::lgamma:  return mpfr_lgamma(to, &sign, x, MPFR_RNDU);
    case primitive::tgamma:  return mpfr_gamma(to, x, MPFR_RNDU);
    case primitive::floor:   return mpfr_rint_floor(to, x, MPFR_RNDU);
    case primitive::ceil:    return mpfr_rint_ceil(to, x, MPFR_RNDU);
    case primitive::trunc:   return mpfr_rint_trunc(to, x, MPFR_RNDU);
    case primitive::rint:    return mpfr_rint_roundeven(to, x, MPFR_RNDU);
    default:                 return mpfr_rint_round(to, x, MPFR_RNDU);
      // clang-format on
    }
  }
};

} // namespace sinter::detail::accuracy
