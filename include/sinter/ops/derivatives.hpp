// Derivatives in several variables, and of and in vectors. Those of one value share one reverse
// sweep.
#pragma once

#include <sinter/ops/linear_algebra.hpp>

#include <cstddef>

namespace sinter {
namespace detail {

/// A vec or a mat, and one value.
template <class E, class X>
concept tensor_and_value = (tensor<E> && expression<X>) || (operand<E> && tensor<X>);

} // namespace detail

/// The derivatives of a vec or mat in one variable, or of one value in each component of one.
template <class E, class X>
  requires detail::tensor_and_value<E, X>
constexpr auto diff(const E& e, const X& x) {
  return componentwise([](const auto& of, const auto& in) { return diff(of, in); }, e, x);
}

template <expression E, detail::tensor X>
constexpr X grad(const E& cost, const X& x) {
  return componentwise([&](const auto& in) { return grad(cost, in); }, x);
}

/// The first derivative in each of several variables, as `outputs`.
template <detail::one_output E, class... Xs>
constexpr auto diff(const E& e, const detail::output_list<Xs...>& xs) {
  return detail::transformed(xs, [&](const auto& x) { return diff(e, x); });
}

template <detail::one_output E, detail::one_output... Xs>
  requires(sizeof...(Xs) > 1)
constexpr auto diff(const E& e, const Xs&... xs) {
  return outputs(diff(e, xs)...);
}

template <expression E, class... Xs>
constexpr auto grad(const E& cost, const detail::output_list<Xs...>& xs) {
  return detail::transformed(xs, [&](const auto& x) { return grad(cost, x); });
}

template <expression E, detail::one_output... Xs>
  requires(sizeof...(Xs) > 1)
constexpr auto grad(const E& cost, const Xs&... xs) {
  return outputs(grad(cost, xs)...);
}

/// Row i has the derivatives of y[i].
template <std::size_t R, std::size_t C>
constexpr mat<R, C> jacobian(const vec<R>& y, const vec<C>& x) {
  mat<R, C> all;
  for (std::size_t i = 0; i < R; ++i) {
    all[i] = diff(y[i], x);
  }
  return all;
}

template <class Y, class X>
  requires detail::tensor_and_value<Y, X>
constexpr auto jacobian(const Y& y, const X& x) {
  return diff(y, x);
}

/// The second derivatives. It is exactly symmetric, as only one triangle is computed.
template <operand Y, std::size_t N>
constexpr mat<N, N> hessian(const Y& y, const vec<N>& x) {
  const vec<N> first = diff(y, x);
  mat<N, N> all;
  for (std::size_t i = 0; i < N; ++i) {
    for (std::size_t j = i; j < N; ++j) {
      all(j, i) = all(i, j) = diff(first[i], x[j]);
    }
  }
  return all;
}

} // namespace sinter
