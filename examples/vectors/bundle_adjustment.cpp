// Finds a point from where four cameras see it, by Gauss-Newton steps with exact Jacobians.
#include "reprojection.hpp"

#include <array>
#include <cmath>
#include <iostream>
#include <vector>

namespace {

using sinter::mat;
using sinter::vec;

/// Solves the normal equations, summed over the cameras.
constexpr auto step = sinter::fuse([](vec<3> point, vec<2> miss, mat<2, 3> slope) {
  return point - solve(sum(transpose(slope) * slope), sum(miss * slope));
});

} // namespace

int main() {
  const std::vector<std::array<double, 9>> cameras{{0, 0, 0, 0, 0, -5, 500, 1e-2, 1e-4},
                                                   {0.1, 0.4, 0, 1, 0, -6, 480, -2e-2, 0},
                                                   {-0.3, 0, 0.2, 0, 1, -5, 520, 0, 0},
                                                   {0.2, -0.5, 1, -1, 1, -7, 450, 3e-2, 1e-3}};
  const std::array wanted{0.3, -0.2, 0.5};
  const sinter::array<double, 2> origins({cameras.size(), 2});
  const auto pixels = std::get<0>(example::reproject(cameras, wanted, origins));

  std::array point{0.0, 0.0, 0.0};
  for (int i = 1; i <= 5; ++i) {
    const auto [miss, by_camera, by_point] = example::reproject(cameras, point, pixels);
    point = step(point, miss, by_point);
    std::cout << "step " << i << ": " << point[0] << ' ' << point[1] << ' ' << point[2] << '\n';
  }
  return std::hypot(point[0] - wanted[0], point[1] - wanted[1], point[2] - wanted[2]) < 1e-12 ? 0
                                                                                              : 1;
}
