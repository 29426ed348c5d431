// The volatility at which Black and Scholes's formula gives the price of a call.
#pragma once

#include <sinter/sinter.hpp>

#include <cmath>
#include <numbers>

namespace example {

/// It takes numbers as well as expressions.
inline constexpr auto call_price = [](auto S, auto K, auto T, auto r, auto v) {
  using std::erfc, std::exp, std::log, std::sqrt;
  const auto normal = [](auto x) { return 0.5 * erfc(-x * (1 / std::numbers::sqrt2)); };
  const auto d1 = (log(S / K) + (r + v * v / 2) * T) / (v * sqrt(T));
  return S * normal(d1) - K * exp(-r * T) * normal(d1 - v * sqrt(T));
};

/// It is NaN for a price that no volatility from 0.1% to 500% gives.
inline constexpr auto implied_volatility = [](auto price, auto S, auto K, auto T, auto r) {
  return sinter::root([=](auto v) { return call_price(S, K, T, r, v) - price; }, 0.001, 5.0);
};

/// The same by Newton's method, which takes fewer steps but needs a good start. From the inflection
/// of the price it converges, as Manaster and Koehler show, and the error after a step of 1e-8 is
/// about the square of that.
inline constexpr auto volatility_by_newton = [](auto price, auto S, auto K, auto T, auto r) {
  const auto inflection = max(sqrt(2 * abs(log(S / K) + r * T) / T), 0.01);
  const auto [found, last_change] = sinter::iterate_while(
      50, sinter::outputs(inflection, 1.0),
      [](auto /*v*/, auto change) { return abs(change) > 1e-8; },
      [=](auto v, auto /*change*/) {
        const auto miss = call_price(S, K, T, r, v) - price;
        const auto change = miss / diff(miss, v);
        return sinter::outputs(v - change, change);
      });
  return found;
};

} // namespace example
