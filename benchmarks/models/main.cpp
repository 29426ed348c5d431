// Whole models: threads, work on rows, gradients and memory. Every result is checked, and times are
// those of the wall clock, since some contestants use threads.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  if (!bench::initialize(argc, argv)) {
    return 2;
  }
  bench::report_memory();

  bench::comparisons table;
#ifdef _OPENMP
  bench::add_threads(table);
#else
  std::cout << "Built without OpenMP, so threads are not measured.\n";
#endif
  bench::add_rows(table);
  bench::add_pairs(table);
#ifdef BENCH_HAS_CERES
  bench::add_bundle_adjustment(table);
#else
  std::cout << "Built without Ceres, so bundle adjustment is not measured.\n";
#endif
  bench::add_bonds(table);
  bench::add_small_arrays(table);
  bench::add_safeguards(table);
  bench::add_greeks(table);
  bench::add_logistic_gradient(table);
#ifdef BENCH_HAS_BLAS
  bench::add_network_gradient(table);
#else
  std::cout << "Built without BLAS, so the network is not measured.\n";
#endif
  bench::print(bench::least_times(bench::clock::wall), table);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
