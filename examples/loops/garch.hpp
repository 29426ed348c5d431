// The negative log-likelihood of a GARCH(1,1) model with its gradient, as a formula and by hand.
#pragma once

#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace example {

/// `first` is the variance of the first return, which is left out of the sum.
inline constexpr auto garch = [](auto returns, auto first, auto omega, auto alpha, auto beta) {
  const auto today = sliced(returns, sinter::slice(0, -1));
  const auto tomorrow = sliced(returns, sinter::slice(1, sinter::slice::none));
  const auto variance =
      scan(today, first, [=](auto v, auto r) { return omega + alpha * r * r + beta * v; });
  const auto cost = 0.5 * sum(log(variance) + tomorrow * tomorrow / variance);
  return sinter::outputs(cost, grad(cost, omega, alpha, beta));
};

/// The cost, and its derivatives in omega, alpha and beta.
inline std::array<double, 4> garch_by_hand(std::span<const double> returns, double first,
                                           double omega, double alpha, double beta) {
  std::array<double, 4> totals{};
  double variance = first;
  double by_omega = 0;
  double by_alpha = 0;
  double by_beta = 0;
  for (std::size_t t = 1; t < returns.size(); ++t) {
    const double square = returns[t - 1] * returns[t - 1];
    by_omega = 1 + beta * by_omega;
    by_alpha = square + beta * by_alpha;
    by_beta = variance + beta * by_beta;
    variance = omega + alpha * square + beta * variance;
    const double precision = 1 / variance;
    const double surprise = returns[t] * returns[t] * precision;
    const double slope = 0.5 * (1 - surprise) * precision;
    totals[0] += 0.5 * (std::log(variance) + surprise);
    totals[1] += slope * by_omega;
    totals[2] += slope * by_alpha;
    totals[3] += slope * by_beta;
  }
  return totals;
}

/// Returns from the model with omega = 0.05, alpha = 0.1 and beta = 0.85, whose variance is 1.
inline std::vector<double> garch_returns(std::size_t count) {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  std::vector<double> returns(count);
  double variance = 1;
  for (double& each : returns) {
    each = std::sqrt(variance) * normal(engine);
    variance = 0.05 + 0.1 * each * each + 0.85 * variance;
  }
  return returns;
}

} // namespace example
