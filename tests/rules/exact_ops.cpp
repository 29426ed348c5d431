// Defines what exact_ops.hpp declares.
#include "rules/exact_ops.hpp"

#include "math/special_reference.hpp"

#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace test::inline accuracy {
namespace {

using reference::half_turn;
using reference::real;

real truth(bool holds) { return holds ? 1 : 0; }
bool is_less(const real& x, const real& y) { return mpfr_less_p(x.digits(), y.digits()) != 0; }
real least(const real& x, const real& y) { return is_nan(x) || is_less(x, y) ? x : y; }
real greatest(const real& x, const real& y) { return is_nan(x) || is_less(y, x) ? x : y; }
real floor(const real& x) { return real::of(mpfr_rint_floor, x); }
real size_of(const real& x) { return real::of(mpfr_copysign, x, real(1)); }

real pow1p(const real& x, const real& y) {
  return is_true(x) && is_less(size_of(x), 0.5) ? exp(y * log1p(x)) : pow(1 + x, y);
}

/// Reducing a huge angle takes time in proportion to its exponent.
real angle(const real& x) {
  if (mpfr_regular_p(x.digits()) != 0 && mpfr_get_exp(x.digits()) > 5000) {
    mpfr_set_overflow();
    return std::numeric_limits<long double>::quiet_NaN();
  }
  return x;
}

real near_zero(const real& z, auto ratio) {
  return is_less(size_of(z), 2) ? reference::hypergeometric_sum(ratio) : reference::undefined();
}

/// The reference is only for moderate operands. Others count as out of MPFR's range.
real gamma_side(const real& a, const real& x, bool upper) {
  if (!is_less(1e-30L, a) || !is_less(a, 100) || !is_less(0, x) || !is_less(x, 100)) {
    mpfr_set_overflow();
    return reference::undefined();
  }
  return upper ? gammaincc(a, x) : gammainc(a, x);
}

} // namespace

real apply(std::string_view op, operands given) {
  // clang-format off
  static const std::map<std::string_view, real (*)(const real&)> unary{
      {"sqrt", reference::sqrt},   {"cbrt", reference::cbrt},   {"exp", reference::exp},
      {"exp2", reference::exp2},   {"expm1", reference::expm1}, {"log", reference::log},
      {"log2", reference::log2},   {"log10", reference::log10}, {"log1p", reference::log1p},
      {"asin", reference::asin},   {"acos", reference::acos},   {"atan", reference::atan},
      {"sinh", reference::sinh},   {"cosh", reference::cosh},   {"tanh", reference::tanh},
      {"asinh", reference::asinh}, {"acosh", reference::acosh}, {"atanh", reference::atanh},
      {"erf", reference::erf},     {"erfc", reference::erfc},   {"erfcx", reference::erfcx},
      {"log_erfc", reference::log_erfc}, {"lgamma", reference::lgamma},
      {"digamma", reference::digamma},   {"sigmoid", reference::sigmoid},
      {"softplus", reference::softplus}, {"log1mexp", reference::log1mexp},
      {"ndtr", reference::ndtr},         {"log_ndtr", reference::log_ndtr},
      {"tgamma", reference::tgamma},     {"i0", reference::i0},   {"i0e", reference::i0e},
      {"floor", floor},            {"abs", size_of}};
  static const std::map<std::string_view, real (*)(operands)> others{
      {"add",        [](operands x) { return *x[0] + *x[1]; }},
      {"sub",        [](operands x) { return *x[0] - *x[1]; }},
      {"gap",        [](operands x) { return *x[0] - *x[1]; }},
      {"mul",        [](operands x) { return *x[0] * *x[1]; }},
      {"div",        [](operands x) { return *x[0] / *x[1]; }},
      {"div_by_split_reciprocal", [](operands x) { return *x[0] / *x[1]; }},
      {"div_by_corrected_reciprocal", [](operands x) { return *x[0] / *x[1]; }},
      {"neg",        [](operands x) { return -*x[0]; }},
      {"fma",        [](operands x) { return real::of(mpfr_fma, *x[0], *x[1], *x[2]); }},
      {"muladd",     [](operands x) { return real::of(mpfr_fma, *x[0], *x[1], *x[2]); }},
      {"mulsub",     [](operands x) { return real::of(mpfr_fms, *x[0], *x[1], *x[2]); }},
      {"negmuladd",  [](operands x) { return real::of(mpfr_fma, -*x[0], *x[1], *x[2]); }},
      {"pow",        [](operands x) { return pow(*x[0], *x[1]); }},
      {"pow1p",      [](operands x) { return pow1p(*x[0], *x[1]); }},
      {"root_sum_square", [](operands x) { return sqrt(*x[0] * *x[0] + *x[1] * *x[1]); }},
      {"difference_of_sums", [](operands x) { return *x[0] - *x[1]; }},
      {"sum_without_rounding", [](operands x) { return *x[0] + *x[1]; }},
      {"pow_times_log", [](operands x) { return is_true(pow(*x[0], *x[1])) ? pow(*x[0], *x[1]) * log(*x[0]) : real(); }},
      {"zero_for_nan_where", [](operands x) { return is_true(*x[0]) && is_nan(*x[1]) ? real() : *x[1]; }},
      {"where_rarely", [](operands x) { return is_true(*x[0]) ? *x[1] : *x[2]; }},
      {"is_normal_float", [](operands x) { return truth(mpfr_regular_p(x[0]->digits()) != 0); }},
      {"largest_term_of", [](operands x) { return size_of(*x[0]); }},
      {"with_slope_of", [](operands x) { return *x[0]; }},
      {"shift_of_exponents", [](operands /*x*/) { return real(); }},
      {"squared_sech_of", [](operands x) { return 1 / (cosh(*x[0]) * cosh(*x[0])); }},
      {"stop_gradient", [](operands x) { return *x[0]; }},
      {"zeros_like", [](operands /*x*/) { return real(); }},
      {"erfcx_slope", [](operands x) { return 2 * *x[0] * *x[1] - 2 / sqrt(half_turn()); }},
      {"better_or_written", [](operands x) { return is_true(*x[2]) && mpfr_regular_p(x[0]->digits()) != 0 ? *x[0] : *x[1]; }},
      {"or_nan_unless", [](operands x) { return is_true(*x[1]) ? *x[0] : reference::undefined(); }},
      {"is_small_beside", [](operands x) { return truth(is_less(2 * size_of(*x[0]), size_of(*x[1]))); }},
      {"normal_density", [](operands x) { return exp(*x[0] * *x[0] / -2) / sqrt(2 * half_turn()); }},
      {"polygamma_rise", [](operands x) { return is_true(*x[0]) ? reference::undefined() : digamma(*x[1] + *x[2]) - digamma(*x[1]); }},
      {"lbeta",      [](operands x) { return lbeta(*x[0], *x[1]); }},
      {"lgamma_rise", [](operands x) { return lgamma(*x[0] + *x[1]) - lgamma(*x[0]); }},
      {"hyp0f1_near_zero", [](operands x) { return near_zero(*x[1], [&](long double n) { return *x[1] / (n * (*x[0] + (n - 1))); }); }},
      {"exp_moment_near_zero", [](operands x) { return near_zero(*x[1], [&](long double n) { return *x[1] / n * (*x[0] + (n - 1)) / (*x[0] + n); }) / *x[0]; }},
      {"gammainc",   [](operands x) { return gamma_side(*x[0], *x[1], false); }},
      {"gammaincc",  [](operands x) { return gamma_side(*x[0], *x[1], true); }},
      {"log_gamma_side", [](operands x) { return log(gamma_side(*x[0], *x[1], is_true(*x[2]))); }},
      {"hypot",      [](operands x) { return hypot(*x[0], *x[1]); }},
      {"logaddexp",  [](operands x) { return logaddexp(*x[0], *x[1]); }},
      {"sin",        [](operands x) { return sin(angle(*x[0])); }},
      {"cos",        [](operands x) { return cos(angle(*x[0])); }},
      {"tan",        [](operands x) { return tan(angle(*x[0])); }},
      {"atan2",      [](operands x) { return atan2(*x[0], *x[1]); }},
      {"deg2rad",    [](operands x) { return *x[0] * half_turn() / 180; }},
      {"rad2deg",    [](operands x) { return *x[0] * 180 / half_turn(); }},
      {"floor_div",  [](operands x) { return floor(*x[0] / *x[1]); }},
      {"mod",        [](operands x) { return *x[0] - *x[1] * floor(*x[0] / *x[1]); }},
      {"fmod",       [](operands x) { return real::of(mpfr_fmod, angle(*x[0]), *x[1]); }},
      {"trunc",      [](operands x) { return real::of(mpfr_rint_trunc, *x[0]); }},
      {"ceil",       [](operands x) { return real::of(mpfr_rint_ceil, *x[0]); }},
      {"round",      [](operands x) { return real::of(mpfr_rint_round, *x[0]); }},
      {"rint",       [](operands x) { return real::of(mpfr_rint, *x[0]); }},
      {"copysign",   [](operands x) { return is_nan(*x[1]) ? *x[1] : real::of(mpfr_copysign, *x[0], *x[1]); }},
      {"sign",       [](operands x) { return is_nan(*x[0]) ? *x[0] : real(mpfr_sgn(x[0]->digits())); }},
      {"min",        [](operands x) { return least(*x[0], *x[1]); }},
      {"max",        [](operands x) { return greatest(*x[0], *x[1]); }},
      {"clip",       [](operands x) { return least(greatest(*x[0], *x[1]), *x[2]); }},
      {"where",      [](operands x) { return is_true(*x[0]) ? *x[1] : *x[2]; }},
      {"less",       [](operands x) { return truth(is_less(*x[0], *x[1])); }},
      {"less_equal", [](operands x) { return truth(is_less(*x[0], *x[1]) || is_equal(*x[0], *x[1])); }},
      {"equal",      [](operands x) { return truth(is_equal(*x[0], *x[1])); }},
      {"not_equal",  [](operands x) { return truth(!is_equal(*x[0], *x[1])); }},
      {"isinf",      [](operands x) { return truth(mpfr_inf_p(x[0]->digits()) != 0); }},
      {"isfinite",   [](operands x) { return truth(mpfr_number_p(x[0]->digits()) != 0); }},
      {"and",        [](operands x) { return truth(is_true(*x[0]) && is_true(*x[1])); }},
      {"or",         [](operands x) { return truth(is_true(*x[0]) || is_true(*x[1])); }},
      {"xor",        [](operands x) { return truth(is_true(*x[0]) != is_true(*x[1])); }},
      {"not",        [](operands x) { return truth(!is_true(*x[0])); }},
      {"bool",       [](operands x) { return truth(is_true(*x[0])); }}};
  // clang-format on
  if (const auto found = unary.find(op); found != unary.end()) {
    return found->second(*given[0]);
  }
  if (const auto found = others.find(op); found != others.end()) {
    return found->second(given);
  }
  throw std::logic_error("tests/rules/exact_ops.cpp does not define " + std::string(op));
}

} // namespace test::inline accuracy
