// Prices a million call options, with five Greeks each, in one pass.
#include <sinter/sinter.hpp>

#include <chrono>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr auto normal_cdf = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };

constexpr auto black_scholes = sinter::fuse([](auto S, auto K, auto T, auto r, auto v) {
  auto d1 = (log(S / K) + (r + pow(v, 2) / 2) * T) / (v * sqrt(T));
  auto d2 = d1 - v * sqrt(T);
  auto call = S * normal_cdf(d1) - K * exp(-r * T) * normal_cdf(d2);

  auto delta = diff(call, S);
  return sinter::outputs(call, delta, diff(delta, S), diff(call, v), -diff(call, T), diff(call, r));
});

std::vector<double> random_book(double first, double low, double high, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(low, high);
  std::vector<double> values(1'000'000);
  for (double& value : values) {
    value = uniform(engine);
  }
  values[0] = first;
  return values;
}

} // namespace

int main() {
  const auto spot = random_book(100, 50, 150, 1);
  const auto strike = random_book(105, 50, 150, 2);
  const auto years = random_book(0.5, 0.1, 2, 3);
  const double rate = 0.03;
  const double volatility = 0.25;

  // Ranges in, new arrays out.
  auto [price, delta, gamma, vega, theta, rho] =
      black_scholes(spot, strike, years, rate, volatility);

  std::cout << "The first option has S = 100, K = 105, T = 0.5, r = 0.03 and v = 0.25.\n"
            << std::setprecision(10) << "price " << price[0] << "\ndelta " << delta[0] << "\ngamma "
            << gamma[0] << "\nvega  " << vega[0] << "\ntheta " << theta[0] << "\nrho   " << rho[0]
            << "\n\n";

  // The same again into memory that exists, with no allocation.
  const auto start = std::chrono::steady_clock::now();
  black_scholes.into(price, delta, gamma, vega, theta, rho)(spot, strike, years, rate, volatility);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::cout << "All " << price.size() << " options took " << std::setprecision(3) << time.count()
            << " ms.\n";
}
