// Eigen's fixed sizes as arguments, and values of a graph as the scalars of its matrices.
#include "vectors/support.hpp"

#include <sinter/eigen.hpp>

#include <Eigen/Geometry>
#include <Eigen/LU>

#include <vector>

namespace {

using value = sinter::graph::value;

/// As it was written for doubles.
template <class T>
T strain(const Eigen::Matrix<T, 3, 1>& x) {
  using matrix = Eigen::Matrix<T, 3, 3>;
  const Eigen::Vector3d fixed(1, -2, 0.5);
  const matrix f =
      matrix::Identity() + 0.5 * x * x.cross(fixed.cast<T>() + x.cwiseAbs()).transpose();
  Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> wide =
      Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>::Zero(12, 12);
  wide.template topLeftCorner<3, 3>() = f;
  const Eigen::Matrix<T, Eigen::Dynamic, 1> column = wide * wide.col(0);
  return (f.transpose() * f).trace() + f.inverse().sum() / f.determinant() + (f * fixed).norm() +
         x.dot(fixed) + x.array().exp().mean() + (wide * wide).sum() + column.squaredNorm();
}

} // namespace

TEST_CASE("a range of Eigen's fixed sizes is an array, and one of them a parameter", "[vectors]") {
  constexpr auto f = sinter::fuse([](sinter::mat<2, 3> m, sinter::vec<3> x) { return m * x; });
  const Eigen::Matrix<double, 2, 3> m{{1, 2, 3}, {4, 5, 6}};
  const std::vector<Eigen::Vector3d> xs{{1, 0, -1}, {2, 1, 0}};
  std::vector<Eigen::Vector2d> ys(2);
  f.into(ys)(m, xs);
  CHECK((ys[0] == m * xs[0] && ys[1] == m * xs[1]));
  f.into(ys)(std::vector{m, m.reverse().eval()}, xs[1]);
  CHECK(ys[1] == m.reverse() * xs[1]);
}

TEST_CASE("a value of a graph is a scalar for Eigen", "[vectors]") {
  sinter::graph g;
  const Eigen::Matrix<value, 3, 1> x{g.input("x"), g.input("y"), g.input("z")};
  const value y = strain(x);
  const auto got = sinter::compile(g.inputs(), {y, diff(y, x[1])})(0.3, -0.2, 0.4);
  const auto at = [](double middle) { return strain(Eigen::Vector3d(0.3, middle, 0.4)); };
  CHECK(test::holds(got[0], {}, {at(-0.2)}, 1e-14));
  CHECK(test::holds(got[1], {}, {(at(-0.2 + 1e-6) - at(-0.2 - 1e-6)) / 2e-6}, 1e-7));
}
