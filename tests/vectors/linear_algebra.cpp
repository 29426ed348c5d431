// vec and mat: their arithmetic and their derivatives.
#include "vectors/support.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

namespace {

using sinter::mat;
using sinter::var;
using sinter::vec;
using rows = sinter::array<double, 2>;

/// Checks that a x = b, and that a inverse(a) = 1. Only the graph runs
/// it, which is quicker to compile.
template <std::size_t N>
void check_square(double scale) {
  constexpr std::size_t count = 50;
  sinter::any_array matrices = test::random_array({count, N, N}, N, -scale, scale);
  // Without pivoting, a zero or tiny corner would fail.
  for (std::size_t i = 0; i < count && N > 1; i += 2) {
    matrices.as<double>()[i * N * N] *= i % 4 == 0 ? 0 : 1e-18;
  }
  const sinter::any_array sides = test::random_array({count, N}, 9);
  const test::results got = test::of_graph(
      [](mat<N, N> a, vec<N> b) {
        return sinter::outputs(a * solve(a, b) - b, a * inverse(a) - mat<N, N>::identity());
      },
      matrices.view<double, 3>(), sides.view<double, 2>());
  CHECK(test::holds(got[0], {count, N}, std::vector<double>(count * N), 1e-11));
  CHECK(test::holds(got[1], {count, N, N}, std::vector<double>(count * N * N), 1e-11));
}

} // namespace

TEST_CASE("vectors and matrices have the usual arithmetic", "[vectors]") {
  const rows as{{1, 2, 3}, {0, 0, 0}};
  const rows bs{{4, 5, -6}, {1, 0, 0}};
  const test::results got = test::of_both(
      [](vec<3> a, vec<3> b) {
        vec<3> c = -a * b / 2 + 1;
        c -= a;
        c *= 2;
        const auto [x, y, z] = a;
        const mat<2, 3> m{a, {y, z, 7}};
        return sinter::outputs(c, dot(a, b), cross(a, b), m * b, m * transpose(m),
                               where(x > 0, outer(vec{x, y}, b), 0) + m(1, 2), vec{1, y} * m);
      },
      as, bs);
  CHECK(test::holds(got[0], {2, 3}, {-4, -12, 14, 2, 2, 2}));
  CHECK(test::holds(got[1], {2}, {-4, 0}));
  CHECK(test::holds(got[2], {2, 3}, {-27, 18, -3, 0, 0, 0}));
  CHECK(test::holds(got[3], {2, 2}, {-4, -19, 0, 0}));
  CHECK(test::holds(got[4], {2, 2, 2}, {14, 29, 29, 62, 0, 0, 0, 49}));
  CHECK(test::holds(got[5], {2, 2, 3}, {11, 12, 1, 15, 17, -5, 7, 7, 7, 7, 7, 7}));
  CHECK(test::holds(got[6], {2, 3}, {5, 8, 17, 0, 0, 0}));
}

TEST_CASE("a norm neither overflows nor has a NaN derivative at the origin", "[vectors]") {
  const rows xs{{3, 4}, {3e200, -4e200}, {3e-200, 4e-200}, {0, 0}};
  const test::results got =
      test::of_both([](vec<2> x) { return sinter::outputs(norm(x), diff(norm(x), x)); }, xs);
  const std::vector<double> norms = test::doubles_in(got[0]);
  CHECK(test::ulps(norms[1], 5e200L) <= 2);
  CHECK(test::ulps(norms[2], 5e-200L) <= 2);
  CHECK(test::holds(got[1], {4, 2}, {0.6, 0.8, 0.6, -0.8, 0.6, 0.8, 0, 0}, 1e-15));
}

TEST_CASE("solve and inverse pivot, at any scale", "[vectors]") {
  for (const double scale : {1.0, 1e-150, 1e150}) {
    check_square<1>(scale);
    check_square<2>(scale);
    check_square<3>(scale);
    check_square<4>(scale);
  }
  const test::results singular =
      test::of_graph([](mat<2, 2> a) { return inverse(a); }, rows{{1, 2}, {2, 4}});
  CHECK(!std::isfinite(singular[0].as<double>()[0]));
}

TEST_CASE("det has the cofactors for its derivatives, at a singular matrix too", "[vectors]") {
  const auto with_slopes = []<std::size_t N>(const rows& a) {
    return test::of_graph([](mat<N, N> m) { return sinter::outputs(det(m), diff(det(m), m)); }, a);
  };
  const test::results singular = with_slopes.operator()<3>({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  CHECK(test::holds(singular[0], {}, {0}));
  CHECK(test::holds(singular[1], {3, 3}, {-3, 6, -3, 6, -12, 6, -3, 6, -3}));
  CHECK(test::holds(with_slopes.operator()<1>({{7}})[0], {}, {7}));
  CHECK(test::holds(with_slopes.operator()<2>({{1, 2}, {3, 4}})[0], {}, {-2}));
  CHECK(test::holds(
      with_slopes.operator()<4>({{1, 0, 2, -1}, {3, 0, 0, 5}, {2, 1, 4, -3}, {1, 0, 5, 0}})[0], {},
      {30}));
}

TEST_CASE("jacobian and hessian have the closed forms", "[vectors]") {
  const test::results got = test::of_both(
      [](vec<2> p, var w) {
        const auto [r, angle] = p;
        const vec<3> y{w * r * cos(angle), r * sin(angle), w};
        return sinter::outputs(jacobian(y, p), jacobian(y, w), hessian(r * r * r * exp(angle), p));
      },
      rows{{2, 0.5}}, std::vector{3.0});
  const double c = std::cos(0.5);
  const double s = std::sin(0.5);
  const double e = std::exp(0.5);
  CHECK(test::holds(got[0], {1, 3, 2}, {3 * c, -6 * s, s, 2 * c, 0, 0}, 1e-15));
  CHECK(test::holds(got[1], {1, 3}, {2 * c, 0, 1}, 1e-15));
  CHECK(test::holds(got[2], {1, 2, 2}, {12 * e, 12 * e, 12 * e, 8 * e}, 1e-15));
}

TEST_CASE("a component that is 0 makes the derivative in another 0, as an argument does",
          "[vectors]") {
  const test::results got =
      test::of_both([](vec<2> p) { return diff(sqrt(p[0] * p[1]), p); }, rows{{0, 2}, {2, 8}});
  CHECK(test::holds(got[0], {2, 2}, {test::inf, 0, 1, 0.25}));
}

TEST_CASE("reductions and gradients go over the elements, for each component", "[vectors]") {
  const test::results got = test::of_both(
      [](vec<2> x, vec<2> w) {
        const var cost = sum(square(dot(x, w)));
        return sinter::outputs(mean(x), grad(cost, w), vec{sum(x[0]), x[1]});
      },
      rows{{1, 2}, {3, 4}}, rows{{1, -1}});
  CHECK(test::holds(got[0], {2}, {2, 3}));
  CHECK(test::holds(got[1], {1, 2}, {-8, -12}));
  CHECK(test::holds(got[2], {2, 2}, {4, 2, 4, 4}));
}
