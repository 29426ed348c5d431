// Rules that mend cancellation and overflow. They run before differentiation, so that slopes are as
// good as values.
#pragma once

#include <sinter/rules/exact.hpp>

namespace sinter::detail::rules {

inline constexpr auto stabilizing = family<"stabilizing">(
    // clang-format off
    rule<"log_one_plus">      (log(1_c + a),             log1p(a)),
    rule<"log_one_minus">     (log(1_c - a),             log1p(-a)),
    rule<"exp_minus_one">     (exp(a) - 1_c,             expm1(a)),
    rule<"one_minus_exp">     (1_c - exp(a),             -expm1(a)),
    rule<"softplus">          (log1p(exp(a)),            softplus(a)),
    rule<"exp_ratio">         (exp(a) / (1_c + exp(a)),  sigmoid(a)),
    rule<"sigmoid">           (b / (1_c + exp(a)),       b * sigmoid(-a)),
    rule<"one_minus_sigmoid"> (1_c - sigmoid(a),         sigmoid(-a)),
    rule<"log_sigmoid">       (log(sigmoid(a)),          -softplus(-a)),
    rule<"log1p_sigmoid">     (log1p(-sigmoid(a)),       -softplus(a)),
    rule<"one_plus_tanh">     (1_c + tanh(a),            2_c * sigmoid(2_c * a)),
    rule<"one_minus_tanh">    (1_c - tanh(a),            2_c * sigmoid(-2_c * a)),
    rule<"one_plus_erf">      (1_c + erf(a),             erfc(-a)),
    rule<"one_minus_erf">     (1_c - erf(a),             erfc(a)),
    rule<"erf_minus_one">     (erf(a) - 1_c,             -erfc(a)),
    rule<"one_minus_erfc">    (1_c - erfc(a),            erf(a))
    // clang-format on
);

} // namespace sinter::detail::rules
