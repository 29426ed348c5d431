// Monte Carlo, roots, recurrences and differential equations, on one thread. Every result is
// checked. Lines of a name and a time on the standard input, as jax_peers.py prints them, join the
// table.
#include "../timing.hpp"
#include "jobs.hpp"

#include <exception>
#include <iostream>
#include <string>

int main(int argc, char** argv) try {
  if (!bench::initialize(argc, argv)) {
    return 2;
  }
  bench::timings times;
  for (std::string name; std::cin >> name;) {
    std::cin >> times[name];
  }
  bench::comparisons table;
  bench::add_asian_option(table);
  bench::add_implied_volatility(table);
  bench::add_garch(table);
  bench::add_lorenz(table);
  times.merge(bench::least_times(bench::clock::wall));
  bench::print(times, table);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
