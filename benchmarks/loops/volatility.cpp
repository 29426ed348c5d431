// The implied volatilities of a chain of calls. An element is one option.
#include "loops/volatility.hpp"
#include "../timing.hpp"
#include "jobs.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

namespace bench {
namespace {

constexpr std::size_t options = 4096;
constexpr double spot = 100;
constexpr double rate = 0.03;

struct chain {
  std::vector<double> strikes = std::vector<double>(options);
  std::vector<double> years = strikes;
  std::vector<double> volatilities = strikes;
  std::vector<double> prices = strikes;
  std::vector<double> found = strikes;

  /// It has the start and the end of `example::volatility_by_newton`.
  [[gnu::noinline]] void by_newton() {
    const auto normal = [](double x) { return 0.5 * std::erfc(-x * (1 / std::numbers::sqrt2)); };
    for (std::size_t i = 0; i < options; ++i) {
      const double root = std::sqrt(years[i]);
      const double discounted = strikes[i] * std::exp(-rate * years[i]);
      const double moneyness = std::log(spot / discounted);
      double v = std::max(std::sqrt(2 * std::abs(moneyness) / years[i]), 0.01);
      for (double change = 1; std::abs(change) > 1e-8; v -= change) {
        const double d = moneyness / (v * root) + v * root / 2;
        const double vega =
            spot * root * std::exp(-d * d / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
        change = (spot * normal(d) - discounted * normal(d - v * root) - prices[i]) / vega;
      }
      found[i] = v;
    }
  }
};

} // namespace

void add_implied_volatility(comparisons& table) {
  const auto c = std::make_shared<chain>();
  fill_uniform(c->strikes, 70, 140, 1);
  fill_uniform(c->years, 0.25, 2, 2);
  fill_uniform(c->volatilities, 0.2, 0.6, 3);
  for (std::size_t i = 0; i < options; ++i) {
    c->prices[i] = example::call_price(spot, c->strikes[i], c->years[i], rate, c->volatilities[i]);
  }
  sinter::graph g;
  const std::array in{g.input("price"), g.parameter("spot"), g.input("strike"), g.input("years"),
                      g.parameter("rate")};
  const auto implied = sinter::compile(g.inputs(), {std::apply(example::implied_volatility, in)});
  const auto iterated =
      sinter::compile(g.inputs(), {std::apply(example::volatility_by_newton, in)});

  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    std::ranges::fill(c->found, NAN);
    run();
    for (std::size_t i = 0; i < options; ++i) {
      require_near(name, c->found[i], c->volatilities[i], 1e-11);
    }
    enter("volatility/" + name, options, run);
  };
  add("Newton", [=] { c->by_newton(); });
  const auto add_both = [&](const std::string& way, const auto& formula,
                            const sinter::compiled_function& compiled) {
    const auto call = [=](const auto& f) {
      f.into(c->found)(c->prices, spot, c->strikes, c->years, rate);
    };
    add(way, [=] { call(sinter::fuse(formula)); });
    add(way + " in a graph", [=] { call(compiled); });
    const std::string title = "implied volatility by `" + way + "`: ";
    table.push_back(
        {title + "plain Newton loop / `fuse`", "volatility/Newton", "volatility/" + way});
    table.push_back(
        {title + "graph / `fuse`", "volatility/" + way + " in a graph", "volatility/" + way});
  };
  add_both("root", example::implied_volatility, implied);
  add_both("iterate_while", example::volatility_by_newton, iterated);
}

} // namespace bench
