// Seeded arrays of any shape and strides, and plain ways to look at them.
#pragma once

#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <random>
#include <vector>

namespace test {

template <class T = double>
sinter::any_array random_array(const sinter::shape& extents, unsigned seed, double low = 0.5,
                               double high = 1.5) {
  sinter::any_array all(sinter::dtype_of<T>, extents);
  std::ranges::copy(uniform<T>(all.size(), low, high, seed), all.as<T>().begin());
  return all;
}

/// The most threads that a `pretended` team has been asked for.
inline std::size_t parts_run = 0;

/// A team whose threads take turns, from the last.
inline sinter::detail::team pretended(std::size_t size) {
  return {size, [](std::size_t count, void (*work)(void*, std::size_t), void* context) {
            for (parts_run = std::max(parts_run, count); count-- > 0;) {
              work(context, count);
            }
          }};
}

inline bool same_bits(const sinter::any_array& a, const sinter::any_array& b) {
  return a.type() == b.type() && a.shape() == b.shape() &&
         (a.size() == 0 ||
          std::memcmp(a.data(), b.data(), a.size() * sinter::detail::bytes_of(a.type())) == 0);
}

inline std::vector<double> doubles_in(const sinter::any_array& all) {
  return {all.as<double>().begin(), all.as<double>().end()};
}

/// A view of this shape into some memory, with its axes in any order, steps and directions.
inline sinter::view<double, 3> scattered(std::vector<double>& memory, const sinter::shape& extents,
                                         std::mt19937& engine) {
  std::array<std::size_t, 3> order{2, 1, 0};
  if (engine() % 2 == 0) {
    std::swap(order[engine() % 3], order[engine() % 3]);
  }
  std::array<std::ptrdiff_t, 3> strides{};
  std::ptrdiff_t size = 1;
  auto first = static_cast<std::ptrdiff_t>(engine() % 3);
  for (const std::size_t axis : order) {
    const auto extent = static_cast<std::ptrdiff_t>(std::max<std::size_t>(extents[axis], 1));
    strides[axis] = engine() % 4 == 0 ? 2 * size : size;
    size = strides[axis] * (extent + (engine() % 4 == 0 ? 1 : 0));
    if (engine() % 5 == 0) {
      first += strides[axis] * (extent - 1);
      strides[axis] = -strides[axis];
    }
  }
  if (memory.size() < static_cast<std::size_t>(size + 3)) {
    memory = uniform<double>(static_cast<std::size_t>(size + 3), 0.5, 1.5,
                             static_cast<unsigned>(engine()));
  }
  return {memory.data() + first, extents, strides};
}

/// Calls `visit(i, j, k)` for each element, in row-major order.
void for_indices(const sinter::shape& extents, const auto& visit) {
  for (std::size_t n = 0; n < extents.size(); ++n) {
    visit(n / extents[2] / extents[1], n / extents[2] % extents[1], n % extents[2]);
  }
}

/// As broadcasting repeats it.
double element_at(const auto& array, std::size_t i, std::size_t j, std::size_t k) {
  return array(array.extent(0) == 1 ? 0 : i, array.extent(1) == 1 ? 0 : j,
               array.extent(2) == 1 ? 0 : k);
}

/// The greatest distance of a cost's gradients from central differences, relative to their size.
inline double gradient_error(const std::vector<sinter::graph::value>& inputs,
                             const sinter::graph::value& cost, std::vector<sinter::any_array> at,
                             const sinter::pipeline& optimizer = sinter::stable) {
  const std::vector<sinter::any_argument> arguments(at.begin(), at.end());
  const auto cost_at = sinter::compile(inputs, {cost}, sinter::strict);
  const auto slopes = sinter::compile(inputs, grad(cost, inputs), optimizer)(arguments);
  double worst = 0;
  for (std::size_t n = 0; n < at.size(); ++n) {
    REQUIRE(slopes[n].shape() == at[n].shape());
    for (std::size_t i = 0; i < at[n].size(); ++i) {
      double& x = at[n].as<double>()[i];
      const double middle = x;
      x = middle + 1e-6;
      const auto above = cost_at(arguments)[0].item<double>();
      x = middle - 1e-6;
      const auto below = cost_at(arguments)[0].item<double>();
      x = middle;
      const double error =
          std::abs((above - below) / 2e-6 - slopes[n].as<double>()[i]) / (1 + std::abs(above));
      worst = error <= worst ? worst : error;
      REQUIRE(!std::isnan(worst));
    }
  }
  return worst;
}

} // namespace test
