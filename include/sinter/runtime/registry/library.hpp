// The library's ops as a list, since a graph that is built from text may need any of them.
#pragma once

#include <sinter/ops/all.hpp>
#include <sinter/runtime/registry/products.hpp>

#include <cstddef>
#include <utility>

namespace sinter::detail::runtime {

/// after(x, earlier): x, once `earlier` has been computed.
struct after_op {
  static constexpr op_traits traits{.name = "after", .arity = 2, .typing = typing::like<0>};
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*earlier*/) {
    return slopes(g, no_slope);
  }
};

/// The casts come first, in the order of the dtypes.
template <std::size_t... I, std::size_t... K>
auto list_ops(std::index_sequence<I...>, std::index_sequence<K...>) -> mp_list<
    // clang-format off
    cast_op<static_cast<dtype>(I)>...,
    add_op, sub_op, mul_op, div_op, neg_op, sqrt_op, fma_op, muladd_op, mulsub_op, negmuladd_op,
    fmod_op, floor_div_op, mod_op, shift_left_op, shift_right_op,
    less_op, less_equal_op, equal_op, not_equal_op, and_op, or_op, xor_op, not_op,
    where_op, min_op, max_op, clip_op, abs_op, sign_op, copysign_op, isinf_op, isfinite_op,
    trunc_op, floor_op, ceil_op, rint_op, round_op,
    exp_op, exp_of_minus_op, exp2_op, expm1_op, log_op, log2_op, log10_op, log1p_op, pow_op, hypot_op, cbrt_op,
    sin_op, cos_op, tan_op, asin_op, acos_op, atan_op, atan2_op, deg2rad_op, rad2deg_op,
    sinh_op, cosh_op, tanh_op, asinh_op, acosh_op, atanh_op,
    erf_op, erfc_op, erfc_factor_op, erfcx_op, erfcx_slope_op, log_erfc_op,
    lgamma_op, digamma_op, trigamma_op, sigmoid_op, softplus_op, log1mexp_op, logaddexp_op,
    logit_op, ndtr_op, log_ndtr_op, normal_density_op, ndtri_op, erfinv_op, erfcinv_op,
    tgamma_op, lbeta_op, polygamma_op, lgamma_rise_op, polygamma_rise_op,
    gammainc_op, gammaincc_op, gammainc_slope_op, gamma_density_op,
    log_gamma_side_op, log_gamma_side_slope_op, gamma_hazard_op,
    betainc_op, betainc_in_a_op, betainc_in_b_op, beta_density_op,
    i0_op, i1_op, i0e_op, i1e_op, bessel_gap_op,
    sinc_op, sin_pi_op, cos_pi_op, exprel_op, xlogy_op, xlog1py_op, hyp0f1_op, exp_moment_op,
    better_op, provided_op, small_beside_op, with_limit_op, change_op, without_zeros_op,
    stated_op<0>, stated_op<1>, stated_op<secant_form>,
    pow1p_op, norm_op, gap_op, by_sign_op, decay_op, log1p_of_fraction_op, pow_log_op, pow1p_log_op, sech_squared_op,
    rarely_op, where_nan_op, is_normal_op, known_zero_op, recover_op, regrouped_op, root_of_op, with_slope_op,
    exact_sum_op, rounding_error_op, largest_term_op, top_exponent_op,
    shifted_op, rescaled_op, unscaled_op, half_scaled_op, scaled_op, exponent_shift_op,
    split_quotient_op, corrected_quotient_op,
    philox_op, unit_interval_op, step_count_op, unfinished_op,
    complex_op, real_op, imag_op, conj_op, angle_op,
    identity_op, stop_gradient_op, second_op, zeros_like_op, ones_like_op,
    diff_op, grad_op, arguments_op,
    state_op, carry_op, rewound_op, carries_op, loop_op, loop_result_op, implicit_op,
    common_zero_op, held_op, linked_op, scan_adjoint_op, after_op,
    array_op<static_cast<array_kind>(K + 1)>...
    // clang-format on
    >;

using library_ops = decltype(list_ops(
    std::make_index_sequence<std::size(dtypes)>{},
    std::make_index_sequence<static_cast<std::size_t>(array_kind::bucket) - 1>{}));

inline constexpr std::size_t library_size = mp_size<library_ops>::value;

template <class Op, std::size_t Position>
struct listed_op {};

template <class Ops, class Positions>
struct op_index;

template <class... Ops, std::size_t... I>
struct op_index<mp_list<Ops...>, std::index_sequence<I...>> : listed_op<Ops, I>... {};

using library_index = op_index<library_ops, std::make_index_sequence<library_size>>;

template <class Op, std::size_t Position>
mp_size_t<Position> position_in(const listed_op<Op, Position>* index);

template <class Op>
mp_size_t<library_size> position_in(const void* index);

/// The index of an op in `library_ops`, or `library_size` for any other op. Overload resolution
/// finds it, since `mp_find` would instantiate a class for each pair of ops.
template <class Op>
inline constexpr std::size_t library_position =
    decltype(position_in<Op>(std::declval<const library_index*>()))::value;

} // namespace sinter::detail::runtime
