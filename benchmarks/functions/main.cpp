// Times nine elementary functions against Eigen and libmvec, after checking everyone's results,
// and prints the faster peer's least time over Sinter's.
#include "../timing.hpp"
#include "contestants.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench::functions {
namespace {

/// x is uniform between `low` and `high`, and pow's exponent between -10 and 10.
struct function_spec {
  double low;
  double high;
  long double (*exact)(long double, long double);
};

/// In the order of `names`.
constexpr std::array<function_spec, names.size()> specs{{
    {-20, 20, [](auto x, auto) { return std::exp(x); }},
    {0.01, 100, [](auto x, auto) { return std::log(x); }},
    {-0.9, 10, [](auto x, auto) { return std::log1p(x); }},
    {-5, 5, [](auto x, auto) { return std::tanh(x); }},
    {-4, 4, [](auto x, auto) { return std::erf(x); }},
    {-4, 8, [](auto x, auto) { return std::erfc(x); }},
    {-100, 100, [](auto x, auto) { return std::sin(x); }},
    {-100, 100, [](auto x, auto) { return std::cos(x); }},
    {0.1, 10, [](auto x, auto y) { return std::pow(x, y); }},
}};

/// The bound is loose enough for every peer, and still fails a wrong function or a skipped element.
template <class T>
void check(const std::string& name, const workspace<T>& data, const function_spec& spec) {
  for (std::size_t i = 0; i < size; ++i) {
    const long double exact = spec.exact(data.x[i], data.y[i]);
    if (!(std::abs(data.result[i] - exact) <=
          64 * std::numeric_limits<T>::epsilon() * std::abs(exact))) {
      throw std::runtime_error(name + " is wrong at element " + std::to_string(i));
    }
  }
}

/// Returns the name of the row.
template <class T>
std::string add_row(std::size_t function) {
  const function_spec& spec = specs.at(function);
  const auto data = std::make_shared<workspace<T>>();
  std::mt19937 engine(1);
  const auto fill = [&](auto& values, double low, double high) {
    std::uniform_real_distribution<double> uniform(low, high);
    std::ranges::generate(values, [&] { return static_cast<T>(uniform(engine)); });
  };
  fill(data->x, spec.low, spec.high);
  fill(data->y, -10, 10);

  std::string row = names.at(function) + std::string(sizeof(T) == 4 ? "/float" : "/double");
  for (const contestant& who : {fused(), eigen(), libmvec()}) {
    const std::string name = row + '/' + who.name;
    const auto run = std::get<loops<T>>(std::pair(who.singles, who.doubles)).at(function);
    data->result.fill(std::numeric_limits<T>::quiet_NaN());
    run(*data);
    check(name, *data, spec);
    enter(name, size, [data, run] { run(*data); });
  }
  return row;
}

void print(const timings& times, const std::vector<std::string>& rows) {
  std::cout << "\nCompiler " << __VERSION__ << ", " << 8 * register_bytes()
            << "-bit vectors. Nanoseconds per element:\n\n"
            << "| function | Sinter | Eigen | libmvec | faster peer / Sinter |\n"
            << "|---|---|---|---|---|\n"
            << std::fixed << std::setprecision(2);
  double logarithms = 0;
  double least = std::numeric_limits<double>::infinity();
  int count = 0;
  for (const std::string& row : rows) {
    const std::array cells{row + "/Sinter", row + "/Eigen", row + "/libmvec"};
    if (std::ranges::all_of(cells, [&](const auto& cell) { return times.contains(cell); })) {
      const double ratio = std::min(times.at(cells[1]), times.at(cells[2])) / times.at(cells[0]);
      std::cout << "| " << row << " | ";
      for (const std::string& cell : cells) {
        std::cout << times.at(cell) << " | ";
      }
      std::cout << ratio << " |\n";
      logarithms += std::log(ratio);
      least = std::min(least, ratio);
      ++count;
    }
  }
  std::cout << "\nGeometric mean " << std::exp(logarithms / count) << ", least " << least << '\n';
}

} // namespace
} // namespace bench::functions

int main(int argc, char** argv) try {
  namespace functions = bench::functions;
  if (!bench::initialize(argc, argv)) {
    return 2;
  }
  std::vector<std::string> rows;
  for (std::size_t function = 0; function < functions::names.size(); ++function) {
    rows.push_back(functions::add_row<float>(function));
    rows.push_back(functions::add_row<double>(function));
  }
  functions::print(bench::least_times(), rows);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
