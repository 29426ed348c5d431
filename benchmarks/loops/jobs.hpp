// The jobs of the benchmark of loops, and their peers.
#pragma once

#include "../models/comparisons.hpp"

#include <cstddef>

namespace bench {

void add_asian_option(comparisons& table);
void add_implied_volatility(comparisons& table);
void add_garch(comparisons& table);
void add_lorenz(comparisons& table);

// These two are built with -ffast-math, and the compiler vectorizes them across the elements.

/// The mean payoff, before discounting. The logarithm of each step has this drift and spread. The
/// paths are a multiple of 256, and the steps are even.
double asian_by_fast_loops(int steps, double spot, double strike, double drift, double spread,
                           std::size_t paths);

/// `parameters` is three arrays, one after the other. `out` is four: the cost, and its derivatives.
/// The count is a multiple of 16.
void lorenz_by_fast_loops(std::size_t count, const double* parameters, int steps, double h,
                          double* out);

} // namespace bench
