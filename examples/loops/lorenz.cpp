// Four Lorenz systems, each with the gradient of a cost in its three parameters. The gradient is
// checked by differences of a plain loop.
#include "lorenz.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

namespace {

using triple = std::array<double, 3>;

constexpr int steps = 100;
constexpr double h = 0.01;

double plain_cost(const triple& p) {
  const auto f = [&](const triple& u) {
    return triple{p[0] * (u[1] - u[0]), u[0] * (p[1] - u[2]) - u[1], u[0] * u[1] - p[2] * u[2]};
  };
  const auto moved = [](const triple& u, double by, const triple& k) {
    return triple{u[0] + by * k[0], u[1] + by * k[1], u[2] + by * k[2]};
  };
  triple u{1, 1, 1};
  for (int i = 0; i < steps; ++i) {
    const triple k1 = f(u);
    const triple k2 = f(moved(u, h / 2, k1));
    const triple k3 = f(moved(u, h / 2, k2));
    const triple k4 = f(moved(u, h, k3));
    u = moved(moved(moved(moved(u, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
  }
  return u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
}

} // namespace

int main() {
  const std::vector<double> sigma{10, 9, 11, 12};
  const std::vector<double> rho{28, 20, 24, 30};
  const std::vector<double> beta{8.0 / 3, 2, 3, 2.5};
  const auto [cost, by_sigma, by_rho, by_beta] =
      sinter::fuse(example::lorenz)(sigma, rho, beta, steps, h);

  bool are_right = true;
  for (std::size_t i = 0; i < sigma.size(); ++i) {
    const triple at{sigma[i], rho[i], beta[i]};
    const triple slopes{by_sigma[i], by_rho[i], by_beta[i]};
    std::cout << "cost " << cost[i] << ", gradient " << slopes[0] << ' ' << slopes[1] << ' '
              << slopes[2] << '\n';
    are_right = are_right && std::abs(cost[i] / plain_cost(at) - 1) < 1e-11;
    for (std::size_t k = 0; k < 3; ++k) {
      triple up = at;
      triple down = at;
      up[k] += 1e-5;
      down[k] -= 1e-5;
      are_right =
          are_right && std::abs((plain_cost(up) - plain_cost(down)) / 2e-5 / slopes[k] - 1) < 1e-6;
    }
  }
  return are_right ? 0 : 1;
}
