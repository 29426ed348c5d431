// The errors on the formulas of herbie.tsv, in Herbie's own measure.
#pragma once

#include "rules/evaluation.hpp"
#include "support/tables.hpp"

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <string>

namespace test {

/// An infinity is the number after the greatest, and NaN is 64 bits from any.
inline double bits_between(double got, double exact) {
  return std::isnan(got) ? 64 : std::log2(1 + doubles_between(got, exact));
}

/// The mean error of each formula of herbie.tsv on one set of points, in bits.
std::map<std::string, double> herbie_errors(const std::string& set, const auto& compile) {
  std::map<std::string, double> means;
  const auto rows = rows_of("herbie.tsv", outside_data);
  for (std::size_t first = 1, last = 1; first < rows.size(); first = last) {
    sinter::graph g;
    for (const std::string& name : split(rows[first][2], ' ')) {
      (void)g.input(name);
    }
    const runnable formula = compile(sinter::cast<double>(sinter::parse(g, rows[first][1])));
    double sum = 0;
    int count = 0;
    for (; last < rows.size() && (last == first || rows[last][0].empty()); ++last) {
      if (rows[last][3] == set) {
        point at;
        for (const std::string& each : split(rows[last][4], ' ')) {
          at.emplace_back(std::strtod(each.c_str(), nullptr));
        }
        sum += bits_between(static_cast<double>(formula(at).real()),
                            std::strtod(rows[last][5].c_str(), nullptr));
        ++count;
      }
    }
    if (count != 0) {
      means[rows[first][0]] = sum / count;
    }
  }
  return means;
}

inline double mean_of(const std::map<std::string, double>& all) {
  double sum = 0;
  for (const auto& [id, each] : all) {
    sum += each;
  }
  return sum / static_cast<double>(all.size());
}

} // namespace test
