#include "ops/definitions.hpp"

#include "support/libm.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string>

namespace test {
namespace {

using sinter::dtype;
using sinter::detail::about;
using sinter::detail::int128;
using sinter::detail::uint128;
using real = long double;

template <class T, class Result = T>
using table = std::map<std::string, Result (*)(T, T, T)>;

constexpr real pi = libm::pi;
constexpr real not_a_number = std::numeric_limits<real>::quiet_NaN();

bool is_nan(scalar x) { return std::isnan(x.real()) || std::isnan(x.imag()); }
bool is_finite(scalar x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

bool below(scalar x, scalar y) {
  return !is_nan(x) && !is_nan(y) && std::pair(x.real(), x.imag()) < std::pair(y.real(), y.imag());
}
bool at_most(scalar x, scalar y) { return below(x, y) || x == y; }

real least(real x, real y) { return std::isnan(x) || x < y || (x == y && std::signbit(x)) ? x : y; }
real greatest(real x, real y) { return -least(-x, -y); }

int128 floored(int128 x, int128 y) { return y == 0 ? 0 : (x - (x % y + y) % y) / y; }

int128 product(int128 x, int128 y) { return static_cast<int128>(uint128(x) * uint128(y)); }

int128 power(int128 x, int128 n) {
  if (n < 0) {
    return x == 1 || x == -1 ? power(x, -n) : 0;
  }
  return n == 0 ? 1 : product(power(product(x, x), n / 2), n % 2 == 0 ? 1 : x);
}

/// glibc's powl takes -2^63 for a positive exponent of an infinity.
real real_power(real x, real y) {
  return std::isinf(x) ? std::pow(static_cast<double>(x), static_cast<double>(y)) : libm::pow(x, y);
}

real modulo(real x, real y) {
  const real rest = std::fmod(x, y);
  return std::copysign(rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest, y);
}

real floor_divide(real x, real y) {
  const real rest = std::fmod(x, y);
  const real below = std::round((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  return y == 0 ? x / y : std::copysign(below, x / y);
}

real digamma(real x) {
  if (x < 200) {
    return x <= 0 && x == std::floor(x) ? not_a_number : digamma(x + 1) - 1 / x;
  }
  const real z = 1 / (x * x);
  return libm::log(x) - 0.5L / x - z * (1.0L / 12 - z * (1.0L / 120 - z / 252));
}

scalar log_one_plus(scalar z) {
  const real x = z.real();
  return {std::abs(z) < 0.5 ? std::log1p(x * (2 + x) + z.imag() * z.imag()) / 2
                            : libm::log(std::abs(scalar(1 + x, z.imag()))),
          std::atan2(z.imag(), 1 + x)};
}

scalar exp_less_one(scalar z) {
  return std::abs(z) < 0.5 ? 2.0L * libm::exp(z / 2.0L) * libm::sinh(z / 2.0L)
                           : libm::exp(z) - 1.0L;
}

// clang-format off

const table<scalar> for_all{
    {"less",           [](auto x, auto y, auto) -> scalar { return below(x, y); }},
    {"less_equal",     [](auto x, auto y, auto) -> scalar { return at_most(x, y); }},
    {"greater",        [](auto x, auto y, auto) -> scalar { return below(y, x); }},
    {"greater_equal",  [](auto x, auto y, auto) -> scalar { return at_most(y, x); }},
    {"equal",          [](auto x, auto y, auto) -> scalar { return x == y; }},
    {"not_equal",      [](auto x, auto y, auto) -> scalar { return x != y; }},
    {"in_closed",      [](auto x, auto y, auto z) -> scalar { return at_most(y, x) && at_most(x, z); }},
    {"in_open",        [](auto x, auto y, auto z) -> scalar { return below(y, x) && below(x, z); }},
    {"in_closed_open", [](auto x, auto y, auto z) -> scalar { return at_most(y, x) && below(x, z); }},
    {"in_open_closed", [](auto x, auto y, auto z) -> scalar { return below(y, x) && at_most(x, z); }},
    {"logical_not",    [](auto x, auto, auto) -> scalar { return x == 0.0L; }},
    {"logical_and",    [](auto x, auto y, auto) -> scalar { return x != 0.0L && y != 0.0L; }},
    {"logical_or",     [](auto x, auto y, auto) -> scalar { return x != 0.0L || y != 0.0L; }},
    {"bool",           [](auto x, auto, auto) -> scalar { return x != 0.0L; }},
    {"isnan",          [](auto x, auto, auto) -> scalar { return is_nan(x); }},
    {"isinf",          [](auto x, auto, auto) -> scalar { return std::isinf(x.real()) || std::isinf(x.imag()); }},
    {"isfinite",       [](auto x, auto, auto) -> scalar { return is_finite(x); }},
    {"where",          [](auto x, auto y, auto z) { return x != 0.0L ? y : z; }},
    {"identity",       [](auto x, auto, auto) { return x; }},
    {"stop_gradient",  [](auto x, auto, auto) { return x; }},
    {"second",         [](auto, auto y, auto) { return y; }},
    {"zeros_like",     [](auto, auto, auto) -> scalar { return 0; }},
    {"ones_like",      [](auto, auto, auto) -> scalar { return 1; }},
    {"real",           [](auto x, auto, auto) -> scalar { return x.real(); }},
    {"imag",           [](auto x, auto, auto) -> scalar { return x.imag(); }},
    {"conj",           [](auto x, auto, auto) { return std::conj(x); }},
    {"complex",        [](auto x, auto y, auto) { return scalar(x.real(), y.real()); }},
    {"float16",        [](auto x, auto, auto) { return x; }},
    {"float32",        [](auto x, auto, auto) { return x; }},
    {"float64",        [](auto x, auto, auto) { return x; }},
    {"complex64",      [](auto x, auto, auto) { return x; }},
    {"complex128",     [](auto x, auto, auto) { return x; }}};

/// Before wrapping.
const table<int128> for_integers{
    {"add",          [](auto x, auto y, auto) { return x + y; }},
    {"add3",         [](auto x, auto y, auto z) { return x + y + z; }},
    {"subtract",     [](auto x, auto y, auto) { return x - y; }},
    {"multiply",     [](auto x, auto y, auto) { return product(x, y); }},
    {"multiply3",    [](auto x, auto y, auto z) { return product(product(x, y), z); }},
    {"square",       [](auto x, auto, auto) { return product(x, x); }},
    {"negative",     [](auto x, auto, auto) { return -x; }},
    {"floor_divide", [](auto x, auto y, auto) { return floored(x, y); }},
    {"mod",          [](auto x, auto y, auto) { return y == 0 ? 0 : x - floored(x, y) * y; }},
    {"fmod",         [](auto x, auto y, auto) { return y == 0 ? 0 : x % y; }},
    {"pow",          [](auto x, auto y, auto) { return power(x, y); }},
    {"bitwise_and",  [](auto x, auto y, auto) { return x & y; }},
    {"bitwise_or",   [](auto x, auto y, auto) { return x | y; }},
    {"bitwise_xor",  [](auto x, auto y, auto) { return x ^ y; }},
    {"invert",       [](auto x, auto, auto) { return ~x; }},
    {"left_shift",   [](auto x, auto y, auto) { return y < 0 ? 0 : product(x, power(2, y)); }},
    {"right_shift",  [](auto x, auto y, auto) { return floored(x, power(2, y < 0 || y > 70 ? 70 : y)); }}};

const table<real> exact_for_reals{
    {"add",        [](auto x, auto y, auto) { return x + y; }},
    {"subtract",   [](auto x, auto y, auto) { return x - y; }},
    {"multiply",   [](auto x, auto y, auto) { return x * y; }},
    {"divide",     [](auto x, auto y, auto) { return x / y; }},
    {"square",     [](auto x, auto, auto) { return x * x; }},
    {"reciprocal", [](auto x, auto, auto) { return 1 / x; }},
    {"negative",   [](auto x, auto, auto) { return -x; }},
    {"sqrt",       [](auto x, auto, auto) { return libm::sqrt(x); }},
    {"fma",        [](auto x, auto y, auto z) { return std::fma(x, y, z); }},
    {"mod",        [](auto x, auto y, auto) { return modulo(x, y); }},
    {"fmod",       [](auto x, auto y, auto) { return std::fmod(x, y); }},
    {"minimum",    [](auto x, auto y, auto) { return least(x, y); }},
    {"maximum",    [](auto x, auto y, auto) { return greatest(x, y); }},
    {"clip",       [](auto x, auto y, auto z) { return least(greatest(x, y), z); }},
    {"abs",        [](auto x, auto, auto) { return std::abs(x); }},
    {"sign",       [](auto x, auto, auto) { return x == 0 || std::isnan(x) ? std::abs(x) : std::copysign(1.0L, x); }},
    {"copysign",   [](auto x, auto y, auto) { return std::copysign(x, y); }},
    {"floor",      [](auto x, auto, auto) { return std::floor(x); }},
    {"ceil",       [](auto x, auto, auto) { return std::ceil(x); }},
    {"trunc",      [](auto x, auto, auto) { return std::trunc(x); }},
    {"rint",       [](auto x, auto, auto) { return std::rint(x); }},
    {"round",      [](auto x, auto, auto) { return std::round(x); }}};

const table<real> near_for_reals{
    {"floor_divide", [](auto x, auto y, auto) { return floor_divide(x, y); }},
    {"deg2rad",      [](auto x, auto, auto) { return x * pi / 180; }},
    {"rad2deg",      [](auto x, auto, auto) { return x * 180 / pi; }},
    {"angle",        [](auto x, auto, auto) { return std::atan2(0.0L, x); }},
    {"pow",          [](auto x, auto y, auto) { return real_power(x, y); }},
    {"atan2",        [](auto x, auto y, auto) { return std::atan2(x, y); }},
    {"hypot",        [](auto x, auto y, auto) { return std::hypot(x, y); }},
    {"cbrt",         [](auto x, auto, auto) { return std::cbrt(x); }},
    {"exp2",         [](auto x, auto, auto) { return std::exp2(x); }},
    {"expm1",        [](auto x, auto, auto) { return std::expm1(x); }},
    {"log2",         [](auto x, auto, auto) { return std::log2(x); }},
    {"log1p",        [](auto x, auto, auto) { return std::log1p(x); }},
    {"erf",          [](auto x, auto, auto) { return std::erf(x); }},
    {"erfc",         [](auto x, auto, auto) { return std::erfc(x); }},
    {"sigmoid",      [](auto x, auto, auto) { return 1 / (1 + libm::exp(-x)); }},
    {"softplus",     [](auto x, auto, auto) { return std::max(x, 0.0L) + std::log1p(libm::exp(-std::abs(x))); }}};

/// As written here they only hold for moderate operands, and lose digits near their zeros.
const table<real> rough_for_reals{
    {"erfcx",     [](auto x, auto, auto) { return libm::exp(x * x) * std::erfc(x); }},
    {"log_erfc",  [](auto x, auto, auto) { return libm::log(std::erfc(x)); }},
    {"lgamma",    [](auto x, auto, auto) { return std::lgamma(x); }},
    {"digamma",   [](auto x, auto, auto) { return digamma(x); }},
    {"log1mexp",  [](auto x, auto, auto) { return libm::log(-std::expm1(x)); }},
    {"logaddexp", [](auto x, auto y, auto) { return libm::log(libm::exp(x) + libm::exp(y)); }}};

template <class T>
const table<T> standard{
    {"exp",   [](auto x, auto, auto) { return libm::exp(x); }},
    {"log",   [](auto x, auto, auto) { return libm::log(x); }},
    {"log10", [](auto x, auto, auto) { return libm::log10(x); }},
    {"sqrt",  [](auto x, auto, auto) { return libm::sqrt(x); }},
    {"sin",   [](auto x, auto, auto) { return libm::sin(x); }},
    {"cos",   [](auto x, auto, auto) { return libm::cos(x); }},
    {"tan",   [](auto x, auto, auto) { return libm::tan(x); }},
    {"asin",  [](auto x, auto, auto) { return libm::asin(x); }},
    {"acos",  [](auto x, auto, auto) { return libm::acos(x); }},
    {"atan",  [](auto x, auto, auto) { return libm::atan(x); }},
    {"sinh",  [](auto x, auto, auto) { return libm::sinh(x); }},
    {"cosh",  [](auto x, auto, auto) { return libm::cosh(x); }},
    {"tanh",  [](auto x, auto, auto) { return libm::tanh(x); }},
    {"asinh", [](auto x, auto, auto) { return libm::asinh(x); }},
    {"acosh", [](auto x, auto, auto) { return libm::acosh(x); }},
    {"atanh", [](auto x, auto, auto) { return libm::atanh(x); }}};

/// For finite operands. tests/data/ops.tsv has the others.
const table<scalar> for_complex{
    {"add",        [](auto x, auto y, auto) { return x + y; }},
    {"subtract",   [](auto x, auto y, auto) { return x - y; }},
    {"negative",   [](auto x, auto, auto) { return -x; }},
    {"multiply",   [](auto x, auto y, auto) { return x * y; }},
    {"square",     [](auto x, auto, auto) { return x * x; }},
    {"divide",     [](auto x, auto y, auto) { return x / y; }},
    {"reciprocal", [](auto x, auto, auto) { return 1.0L / x; }},
    {"minimum",    [](auto x, auto y, auto) { return below(x, y) ? x : y; }},
    {"maximum",    [](auto x, auto y, auto) { return below(x, y) ? y : x; }},
    {"abs",        [](auto x, auto, auto) -> scalar { return std::abs(x); }},
    {"angle",      [](auto x, auto, auto) -> scalar { return std::arg(x); }},
    {"exp2",       [](auto x, auto, auto) { return libm::exp(x * libm::ln2); }},
    {"expm1",      [](auto x, auto, auto) { return exp_less_one(x); }},
    {"log2",       [](auto x, auto, auto) { return libm::log(x) / libm::ln2; }},
    {"log1p",      [](auto x, auto, auto) { return log_one_plus(x); }},
    {"pow",        [](auto x, auto y, auto) { return y == 0.0L ? 1 : libm::exp(y * libm::log(x)); }}};

// clang-format on

real lowest(dtype type) {
  return sinter::detail::is_unsigned(type)
             ? 0
             : -std::ldexp(0.5L, 8 * static_cast<int>(about(type).width));
}

real wrapped(int128 x, dtype type) {
  const int128 span = int128{1} << (8 * about(type).width);
  const auto low = static_cast<int128>(lowest(type));
  return static_cast<real>(low + static_cast<int128>((uint128(x) - uint128(low)) % uint128(span)));
}

/// Of an op whose result is an integer or a bool.
real discrete_value(const std::string& op, dtype operands, dtype result, real x, real y, real z) {
  if (op == about(result).name && sinter::detail::is_inexact(operands)) {
    const real highest = wrapped(static_cast<int128>(lowest(result)) - 1, result);
    return std::isnan(x) ? 0 : std::clamp(std::trunc(x), lowest(result), highest);
  }
  auto value = static_cast<int128>(x);
  if (for_integers.contains(op)) {
    value = for_integers.at(op)(value, static_cast<int128>(y), static_cast<int128>(z));
  } else if (op != about(result).name) {
    value = static_cast<int128>(exact_for_reals.at(op)(x, y, z));
  }
  if (result == dtype::boolean) {
    return static_cast<real>(op == "invert" ? x == 0 : value != 0);
  }
  return wrapped(value, result);
}

std::optional<expectation> complex_value(const std::string& op, dtype result, scalar x, scalar y,
                                         scalar z) {
  if (standard<scalar>.contains(op)) {
    // C leaves some signs open beside an infinity or a NaN.
    return is_finite(x) ? std::optional(expectation{standard<scalar>.at(op)(x, y, z), 8})
                        : std::nullopt;
  }
  const scalar value = for_complex.at(op)(x, y, z);
  if (!is_finite(x) || !is_finite(y) || !is_finite(in_dtype({value}, result)[0])) {
    return {};
  }
  // The rounding of an exponent is an error in the result.
  const std::map<std::string, real> exponents{
      {"exp2", std::abs(x.imag())},
      {"pow", 4 * std::abs(y) + std::abs(y.imag() * libm::log(std::abs(x)))}};
  const real exponent = exponents.contains(op) ? exponents.at(op) : 0;
  return exponent < 1e3 ? std::optional(expectation{value, static_cast<double>(8 + 4 * exponent)})
                        : std::nullopt;
}

} // namespace

std::optional<expectation> define(const std::string& op, dtype operands, dtype result, scalar x,
                                  scalar y, scalar z) {
  if (for_all.contains(op)) {
    return expectation{for_all.at(op)(x, y, z)};
  }
  if (sinter::detail::is_complex(operands)) {
    return complex_value(op, result, x, y, z);
  }
  const real a = x.real();
  const real b = y.real();
  if (!sinter::detail::is_inexact(result)) {
    return expectation{discrete_value(op, operands, result, a, b, z.real())};
  }
  if (op == "polar") {
    return expectation{{a * libm::cos(b), a * libm::sin(b)}, 5};
  }
  if (exact_for_reals.contains(op)) {
    return expectation{exact_for_reals.at(op)(a, b, z.real())};
  }
  if (rough_for_reals.contains(op)) {
    const bool moderate = std::abs(a) > 1e-3 && std::abs(a) < 20 && std::abs(b) < 20;
    return moderate ? std::optional(expectation{rough_for_reals.at(op)(a, b, 0), 8, 4})
                    : std::nullopt;
  }
  return expectation{
      (near_for_reals.contains(op) ? near_for_reals : standard<real>).at(op)(a, b, 0), 4};
}

} // namespace test
