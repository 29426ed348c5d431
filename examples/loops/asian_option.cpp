// The price, delta and vega of an Asian call from 200,000 paths. The same paths price the call on
// the geometric mean, which is checked against its closed form.
#include "asian.hpp"

#include <cmath>
#include <iostream>

namespace {

constexpr auto geometric =
    sinter::fuse([](auto path, auto seed, auto steps, auto S0, auto K, auto r, auto v, auto dt) {
      const auto [last, all] =
          sinter::iterate(steps, sinter::outputs(log(S0), 0.0), [=](auto i, auto x, auto total) {
            const auto next =
                x + (r - v * v / 2) * dt + v * sqrt(dt) * random_normal(seed, path, i);
            return sinter::outputs(next, total + next);
          });
      const auto price = mean(exp(-r * steps * dt) * max(exp(all / steps) - K, 0));
      return sinter::outputs(price, diff(price, S0), diff(price, v));
    });

} // namespace

int main() {
  const example::asian_option option;
  const auto on_paths = [&](const auto& f) {
    return f(sinter::arange(200'000), 42, option.steps, option.spot, option.strike, option.rate,
             option.volatility, option.dt);
  };
  const auto [price, delta, vega] = on_paths(sinter::fuse(example::asian_greeks));
  std::cout << "arithmetic: price " << price << ", delta " << delta << ", vega " << vega << '\n';

  const auto slope_in = [&](double example::asian_option::* input) {
    example::asian_option up = option;
    example::asian_option down = option;
    up.*input += 1e-5;
    down.*input -= 1e-5;
    return (up.geometric_price() - down.geometric_price()) / 2e-5;
  };
  const auto [simulated, by_spot, by_volatility] = on_paths(geometric);
  bool are_right = price > simulated;
  const auto compare = [&](const char* name, double got, double exact) {
    std::cout << "geometric " << name << ": " << got << ", and " << exact << " exactly\n";
    // It is about four standard errors.
    are_right = are_right && std::abs(got / exact - 1) < 0.015;
  };
  compare("price", simulated, option.geometric_price());
  compare("delta", by_spot, slope_in(&example::asian_option::spot));
  compare("vega", by_volatility, slope_in(&example::asian_option::volatility));
  return are_right ? 0 : 1;
}
