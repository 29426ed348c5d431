// An expert's loops. They run blocks of elements side by side, and call glibc's vector functions.
#include "jobs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <random>

namespace bench {
namespace {

constexpr std::size_t block = 256;

/// Blackman and Vigna's xoshiro256+, with a stream for each path of a block.
class uniform_streams {
public:
  uniform_streams() {
    std::mt19937_64 seeds(42);
    for (auto& words : state_) {
      std::ranges::generate(words, std::ref(seeds));
    }
  }

  /// Each is above 0, and at most 1.
  void fill(std::array<double, block>& out) {
    auto& [a, b, c, d] = state_;
    for (std::size_t i = 0; i < block; ++i) {
      out[i] = 2 - std::bit_cast<double>((a[i] + d[i]) >> 12 | std::bit_cast<std::uint64_t>(1.0));
      const std::uint64_t shifted = b[i] << 17;
      c[i] ^= a[i];
      d[i] ^= b[i];
      b[i] ^= c[i];
      a[i] ^= d[i];
      c[i] ^= shifted;
      d[i] = std::rotl(d[i], 45);
    }
  }

private:
  std::array<std::array<std::uint64_t, block>, 4> state_{};
};

/// A value, and its derivatives in the three parameters.
using jet = std::array<double, 4>;

struct lorenz_state {
  jet x, y, z;
};

[[gnu::always_inline]] inline lorenz_state rates(const lorenz_state& u, double sigma, double rho,
                                                 double beta) {
  const double x = u.x[0];
  const double y = u.y[0];
  const double z = u.z[0];
  lorenz_state k{{sigma * (y - x)}, {x * (rho - z) - y}, {x * y - beta * z}};
#pragma GCC unroll 3
  for (std::size_t j = 1; j < 4; ++j) {
    k.x[j] = sigma * (u.y[j] - u.x[j]);
    k.y[j] = u.x[j] * (rho - z) - x * u.z[j] - u.y[j];
    k.z[j] = u.x[j] * y + x * u.y[j] - beta * u.z[j];
  }
  k.x[1] += y - x;
  k.y[2] += x;
  k.z[3] -= z;
  return k;
}

[[gnu::always_inline]] inline lorenz_state moved(lorenz_state u, double by, const lorenz_state& k) {
#pragma GCC unroll 4
  for (std::size_t j = 0; j < 4; ++j) {
    u.x[j] += by * k.x[j];
    u.y[j] += by * k.y[j];
    u.z[j] += by * k.z[j];
  }
  return u;
}

} // namespace

double asian_by_fast_loops(int steps, double spot, double strike, double drift, double spread,
                           std::size_t paths) {
  uniform_streams uniform;
  std::array<double, block> radius{};
  std::array<double, block> angle{};
  double payoffs = 0;
  for (std::size_t done = 0; done < paths; done += block) {
    std::array<double, block> price{};
    std::array<double, block> total{};
    price.fill(spot);
    // Box and Muller's method gives two normal numbers. Two loops keep sin and cos vectorized.
    for (int step = 0; step < steps; step += 2) {
      uniform.fill(radius);
      uniform.fill(angle);
      for (std::size_t i = 0; i < block; ++i) {
        radius[i] = spread * std::sqrt(-2 * std::log(radius[i]));
        price[i] *= std::exp(drift + radius[i] * std::cos(2 * std::numbers::pi * angle[i]));
        total[i] += price[i];
      }
      for (std::size_t i = 0; i < block; ++i) {
        price[i] *= std::exp(drift + radius[i] * std::sin(2 * std::numbers::pi * angle[i]));
        total[i] += price[i];
      }
    }
    for (const double each : total) {
      payoffs += std::max(each / steps - strike, 0.0);
    }
  }
  return payoffs / static_cast<double>(paths);
}

void lorenz_by_fast_loops(std::size_t count, const double* parameters, int steps, double h,
                          double* out) {
  constexpr std::size_t lanes = 16;
  for (std::size_t first = 0; first < count; first += lanes) {
    std::array<std::array<double, lanes>, 12> all{};
    std::array<std::array<double, lanes>, 3> p{};
    for (std::size_t k = 0; k < 3; ++k) {
      all[4 * k].fill(1);
      std::copy_n(parameters + k * count + first, lanes, p[k].begin());
    }
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < lanes; ++i) {
        const lorenz_state u{{all[0][i], all[1][i], all[2][i], all[3][i]},
                             {all[4][i], all[5][i], all[6][i], all[7][i]},
                             {all[8][i], all[9][i], all[10][i], all[11][i]}};
        const lorenz_state k1 = rates(u, p[0][i], p[1][i], p[2][i]);
        const lorenz_state k2 = rates(moved(u, h / 2, k1), p[0][i], p[1][i], p[2][i]);
        const lorenz_state k3 = rates(moved(u, h / 2, k2), p[0][i], p[1][i], p[2][i]);
        const lorenz_state k4 = rates(moved(u, h, k3), p[0][i], p[1][i], p[2][i]);
        const lorenz_state next = moved(u, h / 6, moved(moved(moved(k1, 2, k2), 2, k3), 1, k4));
#pragma GCC unroll 4
        for (std::size_t j = 0; j < 4; ++j) {
          all[j][i] = next.x[j];
          all[4 + j][i] = next.y[j];
          all[8 + j][i] = next.z[j];
        }
      }
    }
    for (std::size_t j = 0; j < 4; ++j) {
      for (std::size_t i = 0; i < lanes; ++i) {
        out[j * count + first + i] =
            (j == 0 ? 1 : 2) *
            (all[0][i] * all[j][i] + all[4][i] * all[4 + j][i] + all[8][i] * all[8 + j][i]);
      }
    }
  }
}

} // namespace bench
