// The price of an option with its five Greeks: by `diff`, against the closed forms.
#include "../suite/formulas.hpp"
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/sinter.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace bench {
namespace {

constexpr std::size_t options = 4096;

constexpr auto by_diff = [](auto S, auto K, auto T, auto r, auto v) {
  auto d1 = (log(S / K) + (r + pow(v, 2) / 2) * T) / (v * sqrt(T));
  auto d2 = d1 - v * sqrt(T);
  auto call = S * formula::cdf(d1) - K * exp(-r * T) * formula::cdf(d2);
  auto delta = diff(call, S);
  return sinter::outputs(call, delta, diff(delta, S), diff(call, v), -diff(call, T), diff(call, r));
};

using column = std::vector<double>;

struct option_book {
  column spot = column(options);
  column strike = column(options);
  column years = column(options);
  std::array<column, 6> results;

  option_book() {
    fill_uniform(spot, 50, 150, 1);
    fill_uniform(strike, 50, 150, 2);
    fill_uniform(years, 0.1, 2, 3);
    results.fill(column(options));
  }

  void price(const auto& f) {
    std::apply([&](auto&... each) { f.into(each...)(spot, strike, years, 0.03, 0.25); }, results);
  }
};

void add_mode(comparisons& table, const std::string& mode, auto optimizer) {
  const std::string name = "Greeks, " + mode;
  const auto derived = sinter::fuse(by_diff, optimizer);
  const auto closed = sinter::fuse(formula::greeks, optimizer);
  const auto own = std::make_shared<option_book>();
  own->price(closed);
  const std::array<column, 6> wanted = own->results;
  own->price(derived);
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    for (std::size_t i = 0; i < options; ++i) {
      require_near(name, own->results.at(k)[i], wanted.at(k)[i], 1e-10L);
    }
  }
  enter(name + "/diff", options, [=] { own->price(derived); });
  enter(name + "/closed", options, [=] { own->price(closed); });
  table.push_back({name + ": by diff / closed forms", name + "/diff", name + "/closed"});
}

} // namespace

void add_greeks(comparisons& table) {
  add_mode(table, "stable", sinter::stable);
  add_mode(table, "fast", sinter::fast);
}

} // namespace bench
