// A book of 30 bonds: its value, and what a basis point at each knot of the curve changes. Each
// sensitivity is checked by moving that knot.
#include "bonds.hpp"

#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

int main() {
  const std::vector<double> knots{0.5, 1, 2, 5, 10, 30};
  const std::vector<double> rates{0.030, 0.032, 0.035, 0.038, 0.041, 0.043};
  std::vector<double> years;
  std::vector<double> cash;
  for (int maturity = 1; maturity <= 30; ++maturity) {
    for (int half = 1; half <= 2 * maturity; ++half) {
      years.push_back(half / 2.0);
      cash.push_back(half == 2 * maturity ? 102 : 2);
    }
  }

  constexpr auto risk = sinter::fuse(example::book_risk);
  const auto [value, slopes] = risk(years, cash, knots, rates);
  std::cout << "value " << value << '\n';

  bool are_right = true;
  for (std::size_t k = 0; k < knots.size(); ++k) {
    const auto moved_by = [&](double change) {
      std::vector<double> moved = rates;
      moved[k] += change;
      return std::get<0>(risk(years, cash, knots, moved));
    };
    const double bumped = moved_by(0.5e-4) - moved_by(-0.5e-4);
    std::cout << knots[k] << " years: " << 1e-4 * slopes[k] << ", and " << bumped
              << " by bumping\n";
    are_right = are_right && std::abs(1e-4 * slopes[k] / bumped - 1) < 1e-6;
  }
  return are_right ? 0 : 1;
}
