// Identities that hold bit for bit, signed zeros, infinities and NaN included.
// `x + 0` is not among them: it turns -0 into +0.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail::rules {

/// Whether 1 / x is exact, in float as well as in double.
constexpr bool has_exact_reciprocal(wide x) {
  return x.is_power_of_two() && x.exponent() >= -126 && x.exponent() <= 126;
}

constexpr bool is_number_value(wide x) { return !x.is_nan(); }

// clang-format off

/// Negations move outwards, until a sum or an even function absorbs them. So other rules need not
/// spell out negated forms, and `f(x * y)` merges with `f(-x * -y)`.
inline constexpr auto signs = library(
  lazy_rules<one_of<neg_op, add_op, sub_op, mul_op, div_op, abs_op>, one_of<neg_op>>([](auto a, auto b) { return family<"exact">(
    rule<"double_negation">   (-(-a),   a),
    rule<"add_negated">       (a + -b,  a - b),
    rule<"subtract_negated">  (a - -b,  a + b),
    rule<"negated_factor">    (-a * b,  -(a * b)),
    rule<"negated_dividend">  (-a / b,  -(a / b)),
    rule<"negated_divisor">   (a / -b,  -(a / b)),
    rule<"even_abs">          (abs(-a), abs(a))); }),

  lazy_rules<one_of<add_op, sub_op, mul_op, div_op>, one_of<constant_head>>([](auto a) { return family<"exact">(
    rule<"negative_factor">     (k * a, -(-k * a)).when(satisfies<negative>(k)),
    rule<"negative_dividend">   (k / a, -(-k / a)).when(satisfies<negative>(k)),
    rule<"negative_divisor">    (a / k, -(a / -k)).when(satisfies<negative>(k)),
    rule<"negative_term">       (k + a, a - -k).when(satisfies<negative>(k)),
    rule<"negative_subtrahend"> (a - k, -k + a).when(satisfies<negative>(k))); }));

inline constexpr auto symmetries = library(
  lazy_rules<one_of<sin_op, cos_op, tan_op, asin_op, atan_op, deg2rad_op, rad2deg_op>, one_of<neg_op, abs_op>>([](auto a) { return family<"exact">(
    rule<"even_cos">    (cos(-a),     cos(a)),
    rule<"cos_of_abs">  (cos(abs(a)), cos(a)),
    rule<"odd_sin">     (sin(-a),     -sin(a)),
    rule<"odd_tan">     (tan(-a),     -tan(a)),
    rule<"odd_asin">    (asin(-a),    -asin(a)),
    rule<"odd_atan">    (atan(-a),    -atan(a)),
    rule<"odd_deg2rad"> (deg2rad(-a), -deg2rad(a)),
    rule<"odd_rad2deg"> (rad2deg(-a), -rad2deg(a))); }),

  lazy_rules<one_of<sinh_op, cosh_op, tanh_op, asinh_op, atanh_op, erf_op, cbrt_op, hypot_op>, one_of<neg_op, abs_op>>([](auto a, auto b) { return family<"exact">(
    rule<"even_cosh">    (cosh(-a),         cosh(a)),
    rule<"cosh_of_abs">  (cosh(abs(a)),     cosh(a)),
    rule<"even_hypot">   (hypot(-a, b),     hypot(a, b)),
    rule<"hypot_of_abs"> (hypot(abs(a), b), hypot(a, b)),
    rule<"odd_sinh">     (sinh(-a),         -sinh(a)),
    rule<"odd_tanh">     (tanh(-a),         -tanh(a)),
    rule<"odd_asinh">    (asinh(-a),        -asinh(a)),
    rule<"odd_atanh">    (atanh(-a),        -atanh(a)),
    rule<"odd_erf">      (erf(-a),          -erf(a)),
    rule<"odd_cbrt">     (cbrt(-a),         -cbrt(a))); }));

inline constexpr auto units = library(
  lazy_rules<one_of<add_op, sub_op, mul_op, div_op>, one_of<constant_head>>([](auto a) { return family<"exact", ordered_numbers>(
    rule<"times_one">        (1_c * a, a),
    rule<"minus_zero">       (a - 0_c, a),
    rule<"plus_minus_zero">  (-0.0_c + a, a).when(is_real(a)),
    rule<"exact_reciprocal"> (a / k,   (1_c / k) * a).when(satisfies<has_exact_reciprocal>(k))); }),

  lazy_rules<one_of<pow_op>, one_of<constant_head>>([](auto a) { return family<"exact", ordered_numbers>(
    rule<"power_zero">   (pow(a, 0_c), 1_c),
    rule<"power_one">    (pow(a, 1_c), a),
    rule<"even_pow">     (pow(abs(a), k), pow(a, k)).when(is_real(a) && satisfies<is_even>(k)),
    rule<"power_of_one"> (pow(1_c, a), 1_c)); }));

inline constexpr auto magnitudes = library(
  lazy_rules<one_of<abs_op, sign_op>, one_of<abs_op, sign_op, mul_op>>([](auto a) { return family<"exact">(
    rule<"abs_of_abs">    (abs(abs(a)),   abs(a)),
    rule<"abs_of_square"> (abs(a * a),    a * a),
    rule<"sign_of_sign">  (sign(sign(a)), sign(a))); }),

  lazy_rules<one_of<abs_op>>([](auto a, auto b) { return family<"exact">(
    rule<"abs_of_positive"> (abs(a),          a).when(holds<is_unsigned_term>(a)),
    rule<"abs_of_factor">   (abs(abs(a) * b), abs(a * b)),
    rule<"abs_of_dividend"> (abs(abs(a) / b), abs(a / b))); }),

  lazy_rules<one_of<mul_op>, one_of<abs_op>>([](auto a) { return family<"exact">(
    rule<"square_of_abs"> (abs(a) * abs(a), a * a)); }),
  // A norm has a kink at the origin, and its square has none.
  lazy_rules<one_of<mul_op, pow_op>, one_of<hypot_op, norm_op>>([](auto a, auto b) {
    const auto squared = [=](auto length) { return with_slope_of(strictly(length * length), a * a + b * b); };
    const auto norm = apply_op<norm_op>(a, b);
    return family<"exact", reals, paired>(
    rule<"square_of_hypot">  (hypot(a, b) * hypot(a, b), squared(hypot(a, b))),
    rule<"hypot_squared">    (pow(hypot(a, b), 2_c),     squared(hypot(a, b))),
    rule<"square_of_length"> (norm * norm,               squared(norm))); }),

  lazy_rules<one_of<min_op, max_op>>([](auto a, auto b) { return family<"exact", ordered_numbers>(
    rule<"min_of_itself"> (min(a, a),         a),
    rule<"max_of_itself"> (max(a, a),         a),
    rule<"min_again">     (min(a, min(a, b)), min(a, b)),
    rule<"max_again">     (max(a, max(a, b)), max(a, b))); }));

inline constexpr auto comparisons = library(
  lazy_rules<one_of<less_op, less_equal_op, equal_op, not_equal_op>>([](auto a, auto b) { return family<"exact", ordered_numbers>(
    rule<"less_than_itself">  (a < a,    no),
    rule<"never_negative">    (a < 0_c,  no).when(is_nonnegative(a)),
    rule<"at_most_itself">    (a <= a,   yes).when(is_integer(a)),
    rule<"equal_to_itself">   (a == a,   yes).when(is_integer(a)),
    rule<"unequal_to_itself"> (a != a,   no).when(is_integer(a)),
    rule<"negated_less">      (-a < -b,  b < a).when(is_real(a)),
    rule<"negated_at_most">   (-a <= -b, b <= a).when(is_real(a))); }),

  lazy_rules<one_of<not_op>, one_of<equal_op, not_equal_op>>([](auto a, auto b) { return family<"exact", anything>(
    rule<"not_equal">   (~(a == b), a != b),
    rule<"not_unequal"> (~(a != b), a == b)); }));

inline constexpr auto choices = library(
  lazy_rules<one_of<where_op>>([](auto a, auto b, auto c, auto d) { return family<"exact", anything>(
    rule<"where_true">      (where(yes, a, b),            a),
    rule<"where_false">     (where(no, a, b),             b),
    rule<"where_same">      (where(c, a, a),              a),
    rule<"where_not">       (where(~c, a, b),             where(c, b, a)),
    rule<"where_still">     (where(c, where(c, a, b), d), where(c, a, d)),
    rule<"where_still_not"> (where(c, a, where(c, b, d)), where(c, a, d))); }),

  lazy_rules<one_of<known_zero_op>, one_of<constant_head>>([](auto a) { return family<"exact", anything>(
    rule<"not_known_to_be_zero"> (known_zero(no, a), a),
    rule<"no_nan_to_replace">    (known_zero(a, k),  k).when(satisfies<is_number_value>(k))); }),
  lazy_rules<one_of<not_op, and_op, or_op, xor_op>>([](auto a, auto b) { return family<"exact", booleans>(
    rule<"double_not">      (~~a,         a),
    rule<"and_true">        (yes & a,     a),
    rule<"and_false">       (no & a,      no),
    rule<"and_same">        (a & a,       a),
    rule<"contradiction">   (a & ~a,      no),
    rule<"and_absorbs">     (a & (a | b), a),
    rule<"or_true">         (yes | a,     yes),
    rule<"or_false">        (no | a,      a),
    rule<"or_same">         (a | a,       a),
    rule<"excluded_middle"> (a | ~a,      yes),
    rule<"or_absorbs">      (a | (a & b), a),
    rule<"xor_true">        (yes ^ a,     ~a),
    rule<"xor_false">       (no ^ a,      a),
    rule<"xor_same">        (a ^ a,       no)); }));

inline constexpr auto parts = library(
  lazy_rules<one_of<real_op, imag_op>>([](auto a, auto b) { return family<"exact">(
    rule<"real_part">      (real(make_complex(a, b)), a),
    rule<"imaginary_part"> (imag(make_complex(a, b)), b),
    rule<"real_of_real">   (real(a),                  a),
    rule<"imag_of_real">   (imag(a),                  0_c)); }));

// clang-format on

/// Plain numbers are converted before the loop chooses between them, and not after.
template <class Cast, class A, class B = variable<1>, class C = variable<2>>
using where_in = pattern_rule<"where_in_type", pattern<Cast, pattern<where_op, C, A, B>>,
                              pattern<where_op, C, pattern<Cast, A>, pattern<Cast, B>>,
                              fact<weak_term, A>, named<"exact">, own_rule>;

template <std::size_t... I>
auto list_casts(std::index_sequence<I...>)
    -> one_of<cast_op<dtype::weak_int64>, cast_op<static_cast<dtype>(1 + I)>...>;

/// The casts to the types that differ from double, which is how plain numbers are held.
using narrow_casts = decltype(list_casts(std::make_index_sequence<index_of(dtype::float32)>{}));

template <class A, class... Casts>
auto where_in_each(one_of<Casts...>*) -> mp_list<where_in<Casts, A>...>;

/// Removes a cast to a type that holds every value, followed by a cast back. It does not apply to
/// float16, which the cast back would round.
struct round_trip : builtin_rule<"cast_there_and_back", narrow_casts> {
  using tags = mp_list<named<"exact">>;
  using ops = mp_list<>;

  static constexpr rewrite_template template_for(const term& node) {
    const term& wider = *node.operands[0];
    rewrite_template steps;
    if (wider.arity == 1 && wider.op->is_cast && !wider.op->is_strict &&
        wider.operands[0]->type == node.type && node.type != dtype::float16 &&
        !is_weak(wider.type) && about(node.type).width < about(wider.type).width &&
        promote(node.type, wider.type) == wider.type) {
      steps.part(operand_path(operand_path(the_node, 0), 0));
    }
    return steps;
  }
};

inline constexpr auto conversions =
    library(lazy_rules<narrow_casts, one_of<where_op>>([]<class A>(A) {
              return decltype(where_in_each<A>(static_cast<narrow_casts*>(nullptr))){};
            }),
            round_trip{});

} // namespace sinter::detail::rules
