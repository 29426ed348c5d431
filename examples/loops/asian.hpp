// An Asian call by Monte Carlo: it pays the mean price over the steps of a path, less the strike.
#pragma once

#include <sinter/sinter.hpp>

#include <cmath>
#include <numbers>

namespace example {

struct asian_option {
  int steps = 252;
  double spot = 100;
  double strike = 100;
  double rate = 0.03;
  double volatility = 0.25;
  double dt = 1.0 / 252;

  /// The closed form for the geometric mean, whose logarithm is normal.
  [[nodiscard]] double geometric_price() const {
    const double n = steps;
    const double centre = std::log(spot) + (rate - volatility * volatility / 2) * dt * (n + 1) / 2;
    const double spread = volatility * std::sqrt(dt * (n + 1) * (2 * n + 1) / (6 * n));
    const double d = (centre - std::log(strike)) / spread;
    const auto normal = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
    return std::exp(-rate * n * dt) *
           (std::exp(centre + spread * spread / 2) * normal(d + spread) - strike * normal(d));
  }
};

/// What one path pays, discounted.
inline constexpr auto asian_payoff = [](auto path, auto seed, auto steps, auto S0, auto K, auto r,
                                        auto v, auto dt) {
  const auto [last, all] =
      sinter::iterate(steps, sinter::outputs(S0, 0.0), [=](auto i, auto S, auto total) {
        const auto next =
            S * exp((r - v * v / 2) * dt + v * sqrt(dt) * random_normal(seed, path, i));
        return sinter::outputs(next, total + next);
      });
  return exp(-r * steps * dt) * max(all / steps - K, 0);
};

inline constexpr auto asian_price = [](auto... given) { return mean(asian_payoff(given...)); };

/// The price, its delta and its vega.
inline constexpr auto asian_greeks = [](auto path, auto seed, auto steps, auto S0, auto K, auto r,
                                        auto v, auto dt) {
  const auto price = asian_price(path, seed, steps, S0, K, r, v, dt);
  return sinter::outputs(price, diff(price, S0), diff(price, v));
};

} // namespace example
