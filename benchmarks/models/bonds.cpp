// A book of bonds: the price of its sensitivity to every knot of the curve, and its value against a
// plain loop.
#include "vectors/bonds.hpp"
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {
namespace {

struct bond_book {
  std::vector<double> years;
  std::vector<double> cash;
  std::vector<double> knots{0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30};
  std::vector<double> rates = knots;
  std::vector<double> slopes = knots;
  double value = 0;

  /// Every payment lies between two knots.
  template <bool WithSlopes>
  [[gnu::noinline]] void by_a_loop() {
    double total = 0;
    std::ranges::fill(slopes, 0);
    for (std::size_t i = 0; i < years.size(); ++i) {
      const auto k =
          static_cast<std::size_t>(std::ranges::upper_bound(knots, years[i]) - knots.begin()) - 1;
      const double share = (years[i] - knots[k]) / (knots[k + 1] - knots[k]);
      const double worth =
          cash[i] * std::exp(-years[i] * (rates[k] + share * (rates[k + 1] - rates[k])));
      total += worth;
      if constexpr (WithSlopes) {
        slopes[k] -= years[i] * worth * (1 - share);
        slopes[k + 1] -= years[i] * worth * share;
      }
    }
    value = total;
  }
};

void add_bond_book(comparisons& table, std::size_t payments) {
  const auto b = std::make_shared<bond_book>(
      bond_book{std::vector<double>(payments), std::vector<double>(payments)});
  fill_uniform(b->years, 0.25, 30, 1);
  fill_uniform(b->cash, 1, 100, 2);
  fill_uniform(b->rates, 0.02, 0.05, 3);
  b->by_a_loop<true>();
  const double worth = b->value;
  // NOLINTNEXTLINE(*-copy-initialization): they are overwritten
  const std::vector<double> slopes = b->slopes;

  sinter::graph g;
  const std::array in{g.input("years"), g.input("cash"), g.input("knots"), g.input("rates")};
  const auto value = sinter::compile(g.inputs(), example::book_value(in[0], in[1], in[2], in[3]));
  const auto risk = sinter::compile(g.inputs(), example::book_risk(in[0], in[1], in[2], in[3]));

  const std::string title = "bonds, " + std::to_string(payments) + " payments";
  const auto add = [&](const std::string& name, const std::function<void()>& alone,
                       const std::function<void()>& with_slopes) {
    for (const auto& run : {alone, with_slopes}) {
      b->value = NAN;
      std::ranges::fill(b->slopes, NAN);
      run();
      require_near(title, b->value, worth, 1e-11 * worth);
    }
    for (std::size_t k = 0; k < b->slopes.size(); ++k) {
      require_near(title, b->slopes[k], slopes[k], 1e-9 * std::abs(slopes[k]));
    }
    enter(title + '/' + name, payments, alone);
    enter(title + "/slopes by " + name, payments, with_slopes);
    table.push_back({title + ", " + name + ": with sensitivities / value alone",
                     title + "/slopes by " + name, title + '/' + name});
  };
  add("plain loop", [=] { b->by_a_loop<false>(); }, [=] { b->by_a_loop<true>(); });
  add(
      "fuse",
      [=] {
        sinter::fuse(example::book_value).into(b->value)(b->years, b->cash, b->knots, b->rates);
      },
      [=] {
        sinter::fuse(example::book_risk)
            .into(b->value, b->slopes)(b->years, b->cash, b->knots, b->rates);
      });
  add(
      "graph", [=] { value.into(b->value)(b->years, b->cash, b->knots, b->rates); },
      [=] { risk.into(b->value, b->slopes)(b->years, b->cash, b->knots, b->rates); });
  table.push_back(
      {title + ", value alone: plain loop / fuse", title + "/plain loop", title + "/fuse"});
}

} // namespace

void add_bonds(comparisons& table) {
  add_bond_book(table, 10'000);
  add_bond_book(table, 1'000'000);
}

} // namespace bench
