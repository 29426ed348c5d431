// Values of a runtime graph as the scalars of Eigen's matrices.
#pragma once

#include <Eigen/Core>

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>

#include <type_traits>

namespace sinter::detail {

template <class X>
using eigen_scalar = typename Eigen::internal::traits<std::remove_cvref_t<X>>::Scalar;

template <class X>
concept holds_values = std::is_same_v<std::remove_const_t<eigen_scalar<X>>, graph::value>;

} // namespace sinter::detail

/// A graph is compiled for any dtype, so these describe a double. The costs have Eigen compute a
/// shared term once, and leave its loops rolled.
template <>
struct Eigen::NumTraits<sinter::graph::value> : Eigen::NumTraits<double> {
  using Real = sinter::graph::value;
  using NonInteger = Real;
  using Nested = Real;
  using Literal = Real;

  // NOLINTBEGIN(*-identifier-naming): the names are Eigen's
  static constexpr int RequireInitialization = 1;
  static constexpr int ReadCost = 1;
  static constexpr int AddCost = 100;
  static constexpr int MulCost = 100;
  // NOLINTEND(*-identifier-naming)
};

/// A matrix of doubles may be combined with one of values.
template <class Op>
struct Eigen::ScalarBinaryOpTraits<sinter::graph::value, double, Op> {
  using ReturnType = sinter::graph::value;
};

template <class Op>
struct Eigen::ScalarBinaryOpTraits<double, sinter::graph::value, Op> {
  using ReturnType = sinter::graph::value;
};

/// Eigen's blocked kernels compare scalars, and gain nothing where the product is only recorded.
/// So a product of any size is written out entry by entry.
template <class Lhs, class Rhs>
  requires sinter::detail::holds_values<Lhs> || sinter::detail::holds_values<Rhs>
struct Eigen::internal::product_type<Lhs, Rhs> {
  static constexpr bool is_inner = traits<std::remove_cvref_t<Lhs>>::RowsAtCompileTime == 1 &&
                                   traits<std::remove_cvref_t<Rhs>>::ColsAtCompileTime == 1;
  static constexpr int value = is_inner ? InnerProduct : CoeffBasedProductMode;
  static constexpr int ret = value;
};

#include <sinter/core/epilogue.hpp>
