// Checks every contestant against a long double reference, times them in shuffled rounds, and
// prints each peer's least time over Sinter's.
#include "kernels.hpp"
#include "loops.hpp"
#include "timing.hpp"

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
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {
namespace {

struct kernel_spec {
  const char* name;
  std::size_t outputs;
  std::vector<std::pair<double, double>> input_ranges;
};

std::array<kernel_spec, kernel_count> specs() {
  return {{{"black_scholes", 2, {{50, 150}, {50, 150}, {0.1, 2}}},
           {"gelu", 1, {{-5, 5}}},
           {"logistic", 2, {{-8, 8}, {0, 1}}}}};
}

std::array<contestant, 5> contestants() {
  return {plain_loops(), fast_math_loops(), eigen(), sinter_stable(), sinter_fast()};
}

template <class T>
struct workspace {
  std::array<std::vector<T>, 3> inputs;
  std::array<std::vector<T>, 2> outputs;

  job<T> work() {
    const std::size_t size = inputs[0].size();
    for (auto& output : outputs) {
      output.assign(size, std::numeric_limits<T>::quiet_NaN());
    }
    return {size,
            {inputs[0].data(), inputs[1].data(), inputs[2].data()},
            {outputs[0].data(), outputs[1].data()},
            static_cast<T>(0.03),
            static_cast<T>(0.25)};
  }
};

/// The bound allows for the peers' cancellation in 1 - sigma(z).
template <class T>
void check(const std::string& name, const std::vector<T>& got,
           const std::vector<long double>& exact) {
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (!(std::abs(got[i] - exact[i]) <=
          4096 * std::numeric_limits<T>::epsilon() * (1 + std::abs(exact[i])))) {
      throw std::runtime_error(name + " is wrong at element " + std::to_string(i));
    }
  }
}

/// Returns the name of the row.
template <class T>
std::string add_row(std::size_t kernel, std::size_t size) {
  const kernel_spec spec = specs()[kernel];
  const auto data = std::make_shared<workspace<T>>();
  workspace<long double> reference;
  std::mt19937 engine(1);
  for (std::size_t i = 0; i < spec.input_ranges.size(); ++i) {
    std::uniform_real_distribution<double> uniform(spec.input_ranges[i].first,
                                                   spec.input_ranges[i].second);
    data->inputs[i].resize(size);
    std::ranges::generate(data->inputs[i], [&] { return static_cast<T>(uniform(engine)); });
    reference.inputs[i].assign(data->inputs[i].begin(), data->inputs[i].end());
  }
  loops<long double, 0>::all.run[kernel](reference.work());

  std::string row =
      spec.name + std::string(sizeof(T) == 4 ? "/float/" : "/double/") + std::to_string(size);
  for (const contestant& who : contestants()) {
    const std::string name = row + '/' + who.name;
    const auto run = std::get<kernels<T>>(std::pair(who.singles, who.doubles)).run[kernel];
    const job<T> work = data->work();
    run(work);
    for (std::size_t i = 0; i < spec.outputs; ++i) {
      check(name, data->outputs[i], reference.outputs[i]);
    }
    enter(name, size, [data, run, work] { run(work); });
  }
  return row;
}

void print(const timings& times, const std::vector<std::string>& rows) {
  std::cout << "\nCompiler " << __VERSION__ << ". A peer's time over Sinter's, stable (fast):\n\n"
            << "| kernel | Sinter, ns per element | plain loop | -ffast-math loop | Eigen |\n"
            << "|---|---|---|---|---|\n"
            << std::fixed << std::setprecision(2);
  for (const std::string& row : rows) {
    if (!std::ranges::all_of(contestants(), [&](const contestant& who) {
          return times.contains(row + '/' + who.name);
        })) {
      continue;
    }
    const double stable = times.at(row + "/stable");
    const double fast = times.at(row + "/fast");
    std::cout << "| " << row << " | " << stable << " (" << fast << ") |";
    for (const char* peer : {"/plain", "/fast-math", "/Eigen"}) {
      std::cout << ' ' << times.at(row + peer) / stable << " (" << times.at(row + peer) / fast
                << ") |";
    }
    std::cout << '\n';
  }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
  if (!bench::initialize(argc, argv)) {
    return 2;
  }

  std::vector<std::string> rows;
  for (std::size_t kernel = 0; kernel < bench::kernel_count; ++kernel) {
    for (const std::size_t size : {4096U, 4194304U}) {
      rows.push_back(bench::add_row<float>(kernel, size));
      rows.push_back(bench::add_row<double>(kernel, size));
    }
  }
  bench::print(bench::least_times(), rows);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
