// What the parts of the benchmark of models share: each checks its contestants, enters them, and
// names the ratios that the table shows.
#pragma once

#include <sinter/array/array.hpp>

#include <cmath>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// One contestant's time over another's.
struct comparison {
  std::string title;
  std::string numerator;
  std::string denominator;
};

using comparisons = std::vector<comparison>;

inline void print(const std::map<std::string, double>& times, const comparisons& table) {
  std::cout << "\nCompiler " << __VERSION__ << ".\n\n"
            << "| comparison | ns per element | ratio |\n|---|---|---|\n"
            << std::fixed;
  for (const comparison& row : table) {
    if (times.contains(row.numerator) && times.contains(row.denominator)) {
      const double above = times.at(row.numerator);
      const double below = times.at(row.denominator);
      std::cout << "| " << row.title << " | " << std::setprecision(3) << above << " / " << below
                << " | " << std::setprecision(2) << above / below << " |\n";
    }
  }
}

void add_threads(comparisons& table);
void add_rows(comparisons& table);
void add_pairs(comparisons& table);
void add_bundle_adjustment(comparisons& table);
void add_bonds(comparisons& table);
void add_small_arrays(comparisons& table);
void add_safeguards(comparisons& table);
void add_greeks(comparisons& table);
void add_logistic_gradient(comparisons& table);
void add_network_gradient(comparisons& table);

/// Prints a table of its own. It reads the peak of the whole process, so it must come first.
void report_memory();

template <class T>
void fill_uniform(T& elements, double low, double high, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(low, high);
  for (auto& element : elements) {
    element = static_cast<typename T::value_type>(uniform(engine));
  }
}

inline void require_near(const std::string& name, long double got, long double exact,
                         long double tolerance) {
  if (!(std::abs(got - exact) <= tolerance)) {
    throw std::runtime_error(name + " is wrong: it gives " + std::to_string(got) + " for " +
                             std::to_string(exact));
  }
}

template <class T>
inline constexpr const char* type_name = sizeof(T) == 4 ? "float" : "double";

} // namespace bench
