// Values of a runtime graph as the scalars of Eigen's matrices.
#pragma once

#include <Eigen/Core>

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>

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

#include <sinter/core/epilogue.hpp>
