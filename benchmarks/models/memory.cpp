// The memory that a long elementwise pipeline takes beyond its input and its output.
#include "comparisons.hpp"

#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

constexpr int stages = 50;

/// It runs on a value of a graph and on a number. Each stage also uses the input.
template <class X>
X staged(const X& x) {
  using std::sin;
  using std::tanh;
  X y = x;
  for (int stage = 1; stage <= stages; ++stage) {
    y = (stage % 2 == 0 ? sin(y) : tanh(y)) + x / (stage + 1.0);
  }
  return y;
}

/// Only Linux tells these.
std::optional<long> kilobytes_of(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) {
      return std::stol(line.substr(field.size()));
    }
  }
  return std::nullopt;
}

} // namespace

void report_memory() {
  sinter::graph g;
  const auto input = g.input("x");
  const auto function = sinter::compile({input}, {staged(input)});

  sinter::array<double> x(10'000'000);
  sinter::array<double> y(x.size(), NAN);
  fill_uniform(x, -2, 2, 1);
#ifdef __GLIBC__
  malloc_trim(0); // Or else the call could use what compiling has freed, unseen.
#endif

  const std::optional<long> before = kilobytes_of("VmRSS:");
  function.into(y)(x);
  const std::optional<long> peak = kilobytes_of("VmHWM:");
  for (std::size_t i = 0; i < x.size(); i += 997) {
    require_near("the pipeline", y[i], staged(x[i]), 1e-12);
  }

  const auto plan = function.plan(x);
  std::cout << "| pipeline | passes | planned peak | growth of resident memory |\n"
            << "|---|---|---|---|\n| " << stages << " stages, " << x.size() << " doubles | "
            << plan.passes << " | " << (plan.peak_bytes + 1023) / 1024 << " KB | "
            << (before && peak ? std::to_string(*peak - *before) + " KB" : "unknown") << " |\n\n";
}

} // namespace bench
