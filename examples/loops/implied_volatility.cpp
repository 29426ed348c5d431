// The implied volatilities of a chain of calls, and how they move with the prices. The prices are
// made from a known smile, which must come back.
#include "volatility.hpp"

#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

int main() {
  constexpr double spot = 100;
  constexpr double years = 0.5;
  constexpr double rate = 0.03;
  const auto smile = [](double strike) { return 0.2 + 0.5 * std::pow(std::log(strike / spot), 2); };
  const std::vector<double> strikes{70, 85, 100, 115, 130, 100};
  std::vector<double> prices(strikes.size());
  for (std::size_t k = 0; k < strikes.size(); ++k) {
    prices[k] = example::call_price(spot, strikes[k], years, rate, smile(strikes[k]));
  }
  prices.back() = 101; // No call is worth more than the stock.

  constexpr auto implied = sinter::fuse([](auto price, auto S, auto K, auto T, auto r) {
    const auto v = example::implied_volatility(price, S, K, T, r);
    return sinter::outputs(v, diff(v, price));
  });
  const auto [volatilities, slopes] = implied(prices, spot, strikes, years, rate);

  bool are_right = std::isnan(volatilities[strikes.size() - 1]);
  for (std::size_t k = 0; k < strikes.size(); ++k) {
    std::cout << "strike " << strikes[k] << ", price " << prices[k] << ": volatility "
              << volatilities[k] << ", and " << slopes[k] << " more for each unit of price\n";
    const auto price_at = [&](double v) {
      return example::call_price(spot, strikes[k], years, rate, smile(strikes[k]) + v);
    };
    const double vega = (price_at(1e-5) - price_at(-1e-5)) / 2e-5;
    are_right = are_right && (k + 1 == strikes.size() ||
                              (std::abs(volatilities[k] - smile(strikes[k])) < 1e-13 &&
                               std::abs(slopes[k] * vega - 1) < 1e-6));
  }
  return are_right ? 0 : 1;
}
