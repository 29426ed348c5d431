// Lorenz systems by the classical Runge-Kutta method, with the gradient in their parameters.
#pragma once

#include <sinter/sinter.hpp>

namespace example {

using sinter::var;
using point = sinter::vec<3>;

/// The squared distance from the origin after the last step, from a start at (1, 1, 1).
inline constexpr auto lorenz_cost = [](var sigma, var rho, var beta, var steps, var h) {
  const auto f = [=](const point& u) {
    return point{sigma * (u[1] - u[0]), u[0] * (rho - u[2]) - u[1], u[0] * u[1] - beta * u[2]};
  };
  const point end = iterate(steps, point{1.0, 1.0, 1.0}, [=](const var& /*i*/, const point& u) {
    const point k1 = f(u);
    const point k2 = f(u + h / 2 * k1);
    const point k3 = f(u + h / 2 * k2);
    const point k4 = f(u + h * k3);
    return u + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  });
  return dot(end, end);
};

inline constexpr auto lorenz = [](var sigma, var rho, var beta, var steps, var h) {
  const var cost = lorenz_cost(sigma, rho, beta, steps, h);
  return sinter::outputs(cost, diff(cost, sigma, rho, beta));
};

} // namespace example
