// The Gauss-Legendre rule with five nodes, for the mean of a function over [0, 1].
#pragma once

namespace sinter::detail {

struct quadrature_point {
  double node;
  double weight;
};

/// Its error is 4e-13 times the tenth derivative.
inline constexpr quadrature_point gauss_rule[] = {{0.046910077030668004, 0.11846344252809454},
                                                  {0.23076534494715845, 0.23931433524968324},
                                                  {0.5, 0.28444444444444444},
                                                  {0.7692346550528415, 0.23931433524968324},
                                                  {0.953089922969332, 0.11846344252809454}};

} // namespace sinter::detail
