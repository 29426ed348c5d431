// The forces between 1,000 bodies, from an (n, 3) array of positions. They must add up to 0.
#include "gravity.hpp"

#include <cmath>
#include <cstddef>
#include <iostream>
#include <random>

int main() {
  constexpr std::size_t count = 1000;
  sinter::array<double, 2> positions({count, 3});
  sinter::array<double> masses(count);
  std::mt19937 engine(1); // NOLINT(*-msc*): the same bodies on each run
  std::uniform_real_distribution<double> uniform(0.5, 1.5);
  for (double& each : positions) {
    each = uniform(engine);
  }
  for (double& each : masses) {
    each = uniform(engine);
  }

  const auto here = positions(sinter::slice(), sinter::newaxis);
  const auto accelerations = sinter::fuse(example::gravity)(here, positions, masses);
  std::cout << "the first body accelerates by " << accelerations(0) << '\n';

  constexpr auto imbalance = sinter::fuse([](sinter::vec<3> acceleration, sinter::var mass) {
    return norm(sum(mass * acceleration)) / sum(mass * norm(acceleration));
  });
  const double left = imbalance(accelerations, masses);
  std::cout << "the forces add up to " << left << " of their size\n";
  return left < 1e-14 ? 0 : 1;
}
