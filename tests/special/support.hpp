// Running a formula from text on columns of numbers.
#pragma once

#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace test {

/// The formula at each row of the columns. Its inputs have these names, each of one letter.
template <class T>
std::vector<T> evaluated(const std::string& formula, const std::string& names,
                         const std::vector<std::vector<T>>& columns,
                         const sinter::pipeline& optimizer = sinter::stable) {
  sinter::graph g;
  std::vector<sinter::graph::value> inputs;
  std::vector<sinter::any_argument> arguments;
  for (std::size_t i = 0; i < names.size(); ++i) {
    inputs.push_back(g.input(names.substr(i, 1), sinter::dtype_of<T>));
    arguments.emplace_back(columns.at(i));
  }
  const sinter::any_array result =
      sinter::compile(inputs, {sinter::parse(g, formula)}, optimizer)(arguments).at(0);
  const auto values = result.template as<T>();
  return {values.begin(), values.end()};
}

/// The same at one point.
inline double evaluated_at(const std::string& formula, const std::string& names,
                           const std::vector<double>& point,
                           const sinter::pipeline& optimizer = sinter::stable) {
  std::vector<std::vector<double>> columns;
  columns.reserve(point.size());
  for (const double each : point) {
    columns.push_back({each});
  }
  return evaluated(formula, names, columns, optimizer).at(0);
}

/// It is infinite for a NaN.
inline double relative_error(double got, long double exact) {
  const long double error = got == exact ? 0 : std::abs(got / exact - 1);
  return std::isnan(error) ? HUGE_VAL : static_cast<double>(error);
}

} // namespace test
