// Arithmetic on small vectors and matrices. It is all written out in scalar ops, so rules and
// derivatives see every component.
#pragma once

#include <sinter/expr/vec.hpp>
#include <sinter/ops/arithmetic.hpp>
#include <sinter/ops/indexing.hpp>
#include <sinter/ops/reductions.hpp>
#include <sinter/ops/selection.hpp>

#include <cstddef>
#include <type_traits>

namespace sinter {
namespace detail {

template <class T>
using is_tensor = mp_bool<tensor<T>>;

/// At least one is a vec or a mat, and the others may be single values.
template <class... Xs>
concept tensor_operands = (one_output<Xs> && ...) && (tensor<Xs> || ...);

template <class T>
concept matrix = tensor<T> && std::extent_v<decltype(T::extents)> == 2;

/// A single value stands for each component. Another shape is an error of the conversion.
template <class Result, class X>
constexpr auto in_shape_of(const X& x) {
  if constexpr (!tensor<X>) {
    Result all;
    for (std::size_t k = 0; k < Result::size(); ++k) {
      all.component(k) = x;
    }
    return all;
  } else if constexpr (matrix<X> == matrix<Result>) {
    return Result(x);
  } else {
    static_assert(agreeing < matrix<X> ? 2 : 1, matrix<Result> ? 2 : 1 >);
    return Result();
  }
}

template <std::size_t Rows, std::size_t Columns>
struct small_square {
  static_assert(Rows == Columns && Rows <= 4,
                "sinter: det, inverse and solve need a square mat, of at most 4 x 4.");
};

/// The determinant of the rows from `row` on, in the columns whose bits are set, by cofactors.
/// Equal minors merge.
template <std::size_t R, std::size_t C>
constexpr var minor_of(const mat<R, C>& a, std::size_t row, unsigned columns) {
  var total;
  for (std::size_t j = 0, seen = 0; j < C; ++j) {
    if (const unsigned rest = columns & ~(1U << j); rest != columns) {
      const var term = row + 1 == R ? a(row, j) : a(row, j) * minor_of(a, row + 1, rest);
      if (seen++ == 0) {
        total = term;
      } else {
        total = seen % 2 == 0 ? total - term : total + term;
      }
    }
  }
  return total;
}

template <std::size_t N>
constexpr void swap_where(const var& condition, vec<N>& a, vec<N>& b) {
  const vec<N> first = a;
  a = where(condition, b, first);
  b = where(condition, first, b);
}

} // namespace detail

/// Applies a function to the components of vecs or mats of one shape, and to any single values.
template <class Function, class... Xs>
  requires detail::tensor_operands<Xs...>
constexpr auto componentwise(Function function, const Xs&... xs) {
  using namespace detail;
  using result = mp_front<mp_filter<is_tensor, mp_list<Xs...>>>;
  return [&](const auto&... spread) {
    result all;
    for (std::size_t k = 0; k < result::size(); ++k) {
      all.component(k) = function(spread.component(k)...);
    }
    return all;
  }(in_shape_of<result>(xs)...);
}

template <class X, class Y>
  requires detail::tensor_operands<X, Y>
constexpr auto operator+(const X& x, const Y& y) {
  return componentwise([](const auto& a, const auto& b) { return a + b; }, x, y);
}

template <class X, class Y>
  requires detail::tensor_operands<X, Y>
constexpr auto operator-(const X& x, const Y& y) {
  return componentwise([](const auto& a, const auto& b) { return a - b; }, x, y);
}

template <detail::tensor X>
constexpr X operator-(const X& x) {
  return componentwise([](const auto& a) { return -a; }, x);
}

/// Two vecs are multiplied component by component.
template <class X, class Y>
  requires detail::tensor_operands<X, Y> &&
           (operand<X> || operand<Y> || !(detail::matrix<X> || detail::matrix<Y>))
constexpr auto operator*(const X& x, const Y& y) {
  return componentwise([](const auto& a, const auto& b) { return a * b; }, x, y);
}

template <class X, class Y>
  requires detail::tensor_operands<X, Y> && (!detail::matrix<Y>)
constexpr auto operator/(const X& x, const Y& y) {
  return componentwise([](const auto& a, const auto& b) { return a / b; }, x, y);
}

// clang-format off
template <detail::tensor X, detail::one_output Y> constexpr X& operator+=(X& x, const Y& y) { return x = x + y; }
template <detail::tensor X, detail::one_output Y> constexpr X& operator-=(X& x, const Y& y) { return x = x - y; }
template <detail::tensor X, detail::one_output Y> constexpr X& operator*=(X& x, const Y& y) { return x = x * y; }
template <detail::tensor X, detail::one_output Y> constexpr X& operator/=(X& x, const Y& y) { return x = x / y; }
// clang-format on

template <class Condition, class X, class Y>
  requires detail::tensor_operands<Condition, X, Y>
constexpr auto where(const Condition& condition, const X& x, const Y& y) {
  return componentwise([](const auto&... all) { return where(all...); }, condition, x, y);
}

/// Adds each component up over the elements of the arrays, and not the components to each other.
template <detail::tensor X>
constexpr X sum(const X& x) {
  return componentwise([](const auto& a) { return sum(a); }, x);
}

template <detail::tensor X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr X sum(const X& x, detail::axis_set axes, Keep... keep) {
  return componentwise([=](const auto& a) { return sum(a, axes, keep...); }, x);
}

template <detail::tensor X>
constexpr X mean(const X& x) {
  return componentwise([](const auto& a) { return mean(a); }, x);
}

template <detail::tensor X, class... Keep>
  requires detail::keeping_axes<Keep...>
constexpr X mean(const X& x, detail::axis_set axes, Keep... keep) {
  return componentwise([=](const auto& a) { return mean(a, axes, keep...); }, x);
}

/// The vectors or matrices at these indices, along an axis of the elements.
template <detail::tensor X>
constexpr X gather(const X& x, const var& indices, detail::signed_index axis = 0) {
  return componentwise([&](const auto& a) { return gather(a, indices, axis); }, x);
}

/// From the first component to the last. It conjugates nothing.
template <std::size_t N, std::size_t M>
constexpr var dot(const vec<N>& a, const vec<M>& b) {
  const vec<N> products = a * b;
  var total = products[0];
  for (std::size_t i = 1; i < N; ++i) {
    total += products[i];
  }
  return total;
}

template <std::size_t N, std::size_t M>
constexpr auto cross(const vec<N>& first, const vec<M>& second) {
  using space = vec<3 + 0 * N>;
  const space a = first;
  const space b = second;
  return space{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The Euclidean length.
template <std::size_t N>
constexpr var norm(const vec<N>& a) {
  const vec<N> sizes = componentwise([](const auto& x) { return abs(x); }, a);
  return sqrt(dot(sizes, sizes));
}

template <std::size_t R, std::size_t C>
constexpr mat<R, C> outer(const vec<R>& a, const vec<C>& b) {
  mat<R, C> all;
  for (std::size_t i = 0; i < R; ++i) {
    all[i] = a[i] * b;
  }
  return all;
}

template <std::size_t R, std::size_t C>
constexpr mat<C, R> transpose(const mat<R, C>& a) {
  mat<C, R> all;
  for (std::size_t j = 0; j < C; ++j) {
    all[j] = a.column(j);
  }
  return all;
}

template <std::size_t R, std::size_t C, std::size_t N>
constexpr vec<R> operator*(const mat<R, C>& a, const vec<N>& x) {
  vec<R> all;
  for (std::size_t i = 0; i < R; ++i) {
    all[i] = dot(a[i], x);
  }
  return all;
}

template <std::size_t N, std::size_t R, std::size_t C>
constexpr vec<C> operator*(const vec<N>& x, const mat<R, C>& a) {
  return transpose(a) * x;
}

template <std::size_t R, std::size_t K, std::size_t N, std::size_t C>
constexpr mat<R, C> operator*(const mat<R, K>& a, const mat<N, C>& b) {
  mat<R, C> all;
  for (std::size_t i = 0; i < R; ++i) {
    all[i] = a[i] * b;
  }
  return all;
}

/// By cofactors, so that its derivatives are right at a singular matrix too.
template <std::size_t R, std::size_t C>
constexpr var det(const mat<R, C>& a) {
  static_assert(detail::voiced<detail::small_square<R, C>>);
  return R == C && R <= 4 ? detail::minor_of(a, 0, (1U << C) - 1) : var();
}

/// The x for which a * x = b, by Gaussian elimination. Each element chooses its own pivots.
template <std::size_t R, std::size_t C, std::size_t N, std::size_t K>
constexpr mat<C, K> solve(mat<R, C> a, const mat<N, K>& b) {
  static_assert(detail::voiced<detail::small_square<R, C>>);
  mat<C, K> x;
  if constexpr (R == C && R <= 4) {
    x = b;
    for (std::size_t j = 0; j < C; ++j) {
      for (std::size_t i = j + 1; i < R; ++i) {
        const var is_larger = abs(a(i, j)) > abs(a(j, j));
        detail::swap_where(is_larger, a[i], a[j]);
        detail::swap_where(is_larger, x[i], x[j]);
      }
      for (std::size_t i = j + 1; i < R; ++i) {
        const var factor = a(i, j) / a(j, j);
        a[i] -= factor * a[j];
        x[i] -= factor * x[j];
      }
    }
    for (std::size_t i = R; i-- > 0;) {
      for (std::size_t j = i + 1; j < C; ++j) {
        x[i] -= a(i, j) * x[j];
      }
      x[i] /= a(i, i);
    }
  }
  return x;
}

template <std::size_t R, std::size_t C, std::size_t N>
constexpr vec<C> solve(const mat<R, C>& a, const vec<N>& b) {
  return solve(a, transpose(mat<1, N>(b))).column(0);
}

template <std::size_t R, std::size_t C>
constexpr mat<C, R> inverse(const mat<R, C>& a) {
  return solve(a, mat<R, R>::identity());
}

} // namespace sinter
