// Black-Scholes on two threads against one, in both engines.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace bench {
namespace {

constexpr auto normal_cdf = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };

constexpr auto call_price = [](auto S, auto K, auto T, auto r, auto v) {
  auto d1 = (log(S / K) + (r + pow(v, 2) / 2) * T) / (v * sqrt(T));
  auto d2 = d1 - v * sqrt(T);
  return S * normal_cdf(d1) - K * exp(-r * T) * normal_cdf(d2);
};

struct book {
  static constexpr std::size_t size = 1'000'000;
  static constexpr double rate = 0.03;
  static constexpr double volatility = 0.25;

  sinter::array<double> spot = sinter::array<double>(size);
  sinter::array<double> strike = spot;
  sinter::array<double> years = spot;
  sinter::array<double> price = spot;

  [[nodiscard]] double expected(std::size_t i) const {
    const auto probability = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
    const double spread = volatility * std::sqrt(years[i]);
    const double discounted = strike[i] * std::exp(-rate * years[i]);
    const double d1 = std::log(spot[i] / discounted) / spread + spread / 2;
    return spot[i] * probability(d1) - discounted * probability(d1 - spread);
  }
};

void add_engine(comparisons& table, const std::string& engine, const std::shared_ptr<book>& data,
                const auto& function) {
  const std::string name = "black_scholes/" + engine + '/';
  for (const int count : {1, 2}) {
    const auto run = [=] {
      function.on(sinter::threads(count))
          .into(data->price)(data->spot, data->strike, data->years, book::rate, book::volatility);
    };
    std::ranges::fill(data->price, NAN);
    run();
    for (std::size_t i = 0; i < book::size; ++i) {
      require_near(name, data->price[i], data->expected(i), 1e-11);
    }
    enter(name + std::to_string(count), book::size, run);
  }
  table.push_back({"Black-Scholes, " + engine + ": one thread / two", name + '1', name + '2'});
}

} // namespace

void add_threads(comparisons& table) {
  const auto data = std::make_shared<book>();
  fill_uniform(data->spot, 50, 150, 1);
  fill_uniform(data->strike, 50, 150, 2);
  fill_uniform(data->years, 0.1, 2, 3);
  add_engine(table, "fuse", data, sinter::fuse(call_price));

  sinter::graph g;
  const std::vector in{g.input("S"), g.input("K"), g.input("T"), g.parameter("r"),
                       g.parameter("v")};
  add_engine(table, "graph", data,
             sinter::compile(in, {call_price(in[0], in[1], in[2], in[3], in[4])}));
}

} // namespace bench
