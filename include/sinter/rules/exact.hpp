// Identities that hold bit for bit, signed zeros, infinities and NaN included.
// `x + 0` is not among them: it turns -0 into +0.
#pragma once

#include <sinter/rules/meaning.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail::rules {

// A table holds for reals, or for one of these sets of kinds.
inline constexpr unsigned ordered_numbers = integers | reals;
inline constexpr unsigned numbers = ordered_numbers | complexes;
inline constexpr unsigned anything = numbers | booleans;

constexpr bool negative(wide x) { return x < 0; }

/// In float as well as in double.
constexpr bool has_exact_reciprocal(wide x) {
  return x.is_power_of_two() && x.exponent() >= -126 && x.exponent() <= 126;
}

/// Negations move outwards, until a sum or an even function absorbs them. So other rules need not
/// spell out negated forms, and `f(x * y)` merges with `f(-x * -y)`.
inline constexpr auto signs = family<"exact">(
    // clang-format off
    rule<"double_negation">   (-(-a),    a),
    rule<"add_negated">       (a + -b,   a - b),
    rule<"subtract_negated">  (a - -b,   a + b),
    rule<"negated_factor">    (-a * b,   -(a * b)),
    rule<"negated_dividend">  (-a / b,   -(a / b)),
    rule<"negated_divisor">   (a / -b,   -(a / b)),
    rule<"negative_factor">   (k * a,    -(-k * a)).when(satisfies<negative>(k)),
    rule<"negative_dividend"> (k / a,    -(-k / a)).when(satisfies<negative>(k)),
    rule<"negative_divisor">  (a / k,    -(a / -k)).when(satisfies<negative>(k)),
    rule<"negative_term">     (k + a,    a - -k).when(satisfies<negative>(k)),
    rule<"even_abs">          (abs(-a),  abs(a)),
    rule<"even_cos">          (cos(-a),  cos(a)),
    rule<"odd_sin">           (sin(-a),  -sin(a)),
    rule<"odd_tanh">          (tanh(-a), -tanh(a)),
    rule<"odd_erf">           (erf(-a),  -erf(a))
    // clang-format on
);

inline constexpr auto units = family<"exact", ordered_numbers>(
    // clang-format off
    rule<"times_one">        (1_c * a,      a),
    rule<"minus_zero">       (a - 0_c,      a),
    rule<"exact_reciprocal"> (a / k,        (1_c / k) * a).when(satisfies<has_exact_reciprocal>(k)),
    rule<"power_zero">       (pow(a, 0_c),  1_c),
    rule<"power_one">        (pow(a, 1_c),  a),
    rule<"abs_of_abs">       (abs(abs(a)),  abs(a))
    // clang-format on
);

inline constexpr truth<true> yes{};
inline constexpr truth<false> no{};

inline constexpr auto choices = family<"exact", anything>(
    // clang-format off
    rule<"where_true">  (where(yes, a, b), a),
    rule<"where_false"> (where(no, a, b),  b),
    rule<"where_same">  (where(c, a, a),   a),
    rule<"where_not">   (where(~c, a, b),  where(c, b, a))
    // clang-format on
);

inline constexpr auto conditions = family<"exact", booleans>(
    // clang-format off
    rule<"double_not">      (~~c,     c),
    rule<"and_true">        (yes & c, c),
    rule<"and_false">       (no & c,  no),
    rule<"and_same">        (c & c,   c),
    rule<"or_true">         (yes | c, yes),
    rule<"or_false">        (no | c,  c),
    rule<"or_same">         (c | c,   c),
    rule<"excluded_middle"> (c | ~c,  yes)
    // clang-format on
);

inline constexpr auto parts = family<"exact">(
    // clang-format off
    rule<"real_part">      (real(make_complex(a, b)), a),
    rule<"imaginary_part"> (imag(make_complex(a, b)), b),
    rule<"real_of_real">   (real(a),                  a),
    rule<"imag_of_real">   (imag(a),                  0_c)
    // clang-format on
);

/// Plain numbers are converted before the loop chooses between them, and not after.
template <dtype Type, class Cast = cast_op<Type>, class A = variable<0>, class B = variable<1>,
          class C = variable<2>>
using where_in = pattern_rule<"where_in_type", pattern<Cast, pattern<where_op, C, A, B>>,
                              pattern<where_op, C, pattern<Cast, A>, pattern<Cast, B>>,
                              fact<weak_term, A>, named<"exact">>;

template <std::size_t... I>
auto where_in_each(std::index_sequence<I...>)
    -> mp_list<where_in<dtype::weak_int64>, where_in<static_cast<dtype>(1 + I)>...>;

/// For the types that differ from a double, in which plain numbers are held.
inline constexpr decltype(where_in_each(
    std::make_index_sequence<index_of(dtype::float32)>{})) conversions{};

} // namespace sinter::detail::rules
