// An Asian option by Monte Carlo. An element is one step of one path.
#include "loops/asian.hpp"
#include "../timing.hpp"
#include "jobs.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iostream>
#include <memory>
#include <random>
#include <string>
#include <tuple>

namespace bench {
namespace {

constexpr example::asian_option option;
constexpr std::size_t paths = 16'384;
constexpr double drift = (option.rate - option.volatility * option.volatility / 2) * option.dt;

[[gnu::noinline]] double by_the_standard_library(double spread) {
  std::mt19937_64 engine(42);
  std::normal_distribution<double> normal(drift, spread);
  double payoffs = 0;
  for (std::size_t path = 0; path < paths; ++path) {
    double price = option.spot;
    double total = 0;
    for (int step = 0; step < option.steps; ++step) {
      price *= std::exp(normal(engine));
      total += price;
    }
    payoffs += std::max(total / option.steps - option.strike, 0.0);
  }
  return payoffs / paths;
}

auto on_paths(const auto& f, std::size_t count = paths, double spot = option.spot,
              double volatility = option.volatility) {
  return f(sinter::arange(count), 42, option.steps, spot, option.strike, option.rate, volatility,
           option.dt);
}

} // namespace

void add_asian_option(comparisons& table) {
  using sinter::dtype;
  sinter::graph g;
  const std::array in{g.input("path", dtype::int64), g.parameter("seed", dtype::int64),
                      g.parameter("steps"),          g.parameter("spot"),
                      g.parameter("strike"),         g.parameter("rate"),
                      g.parameter("volatility"),     g.parameter("dt")};
  const auto price = sinter::compile(g.inputs(), std::apply(example::asian_price, in));
  const auto greeks = sinter::compile(g.inputs(), std::apply(example::asian_greeks, in));
  std::cout << "The Greeks of a million paths take "
            << on_paths([&](auto... given) { return greeks.plan(given...); }, 1'000'000).peak_bytes
            << " bytes.\n";

  // A path pays with a standard deviation of 10, so the mean of these is within 0.4 of the limit.
  static constexpr auto fused_price = sinter::fuse(example::asian_price);
  const double limit = on_paths(fused_price, 1'000'000);
  const double delta = (on_paths(fused_price, paths, option.spot + 1e-6) -
                        on_paths(fused_price, paths, option.spot - 1e-6)) /
                       2e-6;
  const double vega = (on_paths(fused_price, paths, option.spot, option.volatility + 1e-8) -
                       on_paths(fused_price, paths, option.spot, option.volatility - 1e-8)) /
                      2e-8;
  const auto out = std::make_shared<std::array<double, 3>>();
  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    *out = {NAN, delta, vega};
    run();
    require_near(name, (*out)[0], limit, 0.4);
    require_near(name, (*out)[1], delta, 1e-4);
    require_near(name, (*out)[2], vega, 1e-2);
    enter("asian/" + name, paths * option.steps, run);
  };
  const double spread = option.volatility * std::sqrt(option.dt);
  const double discount = std::exp(-option.rate * option.steps * option.dt);
  auto& o = *out;
  add("mt19937", [=] { (*out)[0] = discount * by_the_standard_library(spread); });
  add("expert", [=] {
    (*out)[0] = discount *
                asian_by_fast_loops(option.steps, option.spot, option.strike, drift, spread, paths);
  });
  add("fuse", [out, &o] { on_paths(fused_price.into(o[0])); });
  add("graph", [out, &o, price] { on_paths(price.into(o[0])); });
  add("Greeks by fuse",
      [out, &o] { on_paths(sinter::fuse(example::asian_greeks).into(o[0], o[1], o[2])); });
  add("Greeks by graph", [out, &o, greeks] { on_paths(greeks.into(o[0], o[1], o[2])); });
  table.insert(table.end(),
               {{"Asian option: `std::mt19937_64` loop / `fuse`", "asian/mt19937", "asian/fuse"},
                {"Asian option: expert's loop / `fuse`", "asian/expert", "asian/fuse"},
                {"Asian option: JAX / `fuse`", "asian/jax", "asian/fuse"},
                {"Asian option: graph / `fuse`", "asian/graph", "asian/fuse"},
                {"Asian option, `fuse`: with delta and vega / price alone", "asian/Greeks by fuse",
                 "asian/fuse"},
                {"Asian option with delta and vega: graph / `fuse`", "asian/Greeks by graph",
                 "asian/Greeks by fuse"}});
}

} // namespace bench
