// logsumexp, softmax and log_softmax. They subtract the greatest element first, so they stay in
// range under every optimizer.
#pragma once

#include <sinter/ops/reductions.hpp>

namespace sinter {
namespace detail {

constexpr auto kept_shape(auto x, axis_set axes) {
  return apply_array<array_kind::kept>(x, axes.code);
}

/// x as a real number. A difference of integers could wrap.
constexpr auto as_real(auto x) { return x / 1_c; }

/// The greatest element, or 0 if that is not finite. The results do not depend on it, so it has no
/// derivative.
constexpr auto exponent_shift(auto x, auto to) {
  const auto top = stop_gradient(apply_array<array_kind::max>(pinned(as_real(x), x), to));
  return where(isfinite(top), top, 0_c);
}

/// The exponentials are strict, so that no rule guards their sum again.
constexpr auto shifted_exp(auto exponent) { return apply_op<strict_op<exp_op>>(exponent); }

/// log(sum(exp(exponent))), where the greatest exponent is 0. Its term is left out of the sum,
/// which would round the others away.
constexpr auto log_of_shifted_sum(auto exponent, auto x, auto to) {
  const auto terms = shifted_exp(exponent);
  const auto total = [=](auto each) { return sum_to(pinned(each, x), to); };
  const auto is_top = exponent == 0_c;
  const auto others = total(where(is_top, 0_c, terms)) + (total(where(is_top, terms, 0_c)) - 1_c);
  return with_slope_of(log1p(others), log(total(terms)));
}

constexpr auto logsumexp_to(auto x, auto to) {
  const auto shift = exponent_shift(x, to);
  return shift + log_of_shifted_sum(as_real(x) - shift, x, to);
}

constexpr auto log_softmax_to(auto x, auto to) {
  const auto exponent = as_real(x) - exponent_shift(x, to);
  return exponent - log_of_shifted_sum(exponent, x, to);
}

constexpr auto softmax_to(auto x, auto to) {
  const auto terms = shifted_exp(as_real(x) - exponent_shift(x, to));
  return terms / sum_to(pinned(terms, x), to);
}

} // namespace detail

/// log(sum(exp(x)))
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto logsumexp(Xs... x) {
  return detail::logsumexp_to(x..., detail::no_axes{});
}

template <expression X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr auto logsumexp(X x, detail::axis_set axes, Keep... keep) {
  return detail::keeping_or_dropping(detail::logsumexp_to(x, detail::kept_shape(x, axes)), x,
                                     axes.code, keep...);
}

/// exp(x) / sum(exp(x))
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto softmax(Xs... x) {
  return detail::softmax_to(x..., detail::no_axes{});
}

template <expression X>
constexpr auto softmax(X x, detail::axis_set axes) {
  return detail::softmax_to(x, detail::kept_shape(x, axes));
}

/// x - logsumexp(x)
template <class... Xs>
  requires detail::so_many_operands<1, Xs...>
constexpr auto log_softmax(Xs... x) {
  return detail::log_softmax_to(x..., detail::no_axes{});
}

template <expression X>
constexpr auto log_softmax(X x, detail::axis_set axes) {
  return detail::log_softmax_to(x, detail::kept_shape(x, axes));
}

} // namespace sinter
