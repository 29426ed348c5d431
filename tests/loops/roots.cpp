// `root`: its digits, its refusals, and the derivatives of the implicit function.
#include "loops/support.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace {

constexpr auto cube_root = [](auto a, auto low, auto high) {
  const auto y = sinter::root([=](auto x) { return x * x * x - a; }, low, high);
  return sinter::outputs(y, diff(y, a), diff(diff(y, a), a));
};

double root_of(const auto& f, double low, double high) {
  const auto formula = [&](auto a, auto b) { return sinter::root(f, a, b); };
  return test::on_graph(formula, sinter::stable, std::vector{low}, std::vector{high})[0]
      .template as<double>()[0];
}

} // namespace

TEST_CASE("a root has all its digits, and the derivatives of the implicit function", "[loops]") {
  const std::vector<double> as = test::uniform<double>(200, -900, 900);
  const test::results got = test::everywhere(cube_root, as, -10.0, 10.0);
  for (std::size_t i = 0; i < as.size(); ++i) {
    CHECK(test::ulps(got[0].as<double>()[i], std::cbrt(static_cast<long double>(as[i]))) <= 1);
  }
  CHECK(test::follows(got[1], as, [](double a) { return std::cbrt(a) / (3 * a); }));
  CHECK(test::follows(got[2], as, [](double a) { return -2 * std::cbrt(a) / (9 * a * a); }));
}

TEST_CASE("a root in float has the digits of a float, under each optimizer", "[loops]") {
  const std::vector<float> as = test::uniform<float>(200, 1e-3, 900);
  const auto formula = [](auto a) { return cube_root(a, 10, 0); };
  for (const sinter::pipeline& optimizer :
       {sinter::pipeline(sinter::strict), sinter::pipeline(sinter::stable),
        sinter::pipeline(sinter::fast)}) {
    const test::results got = test::on_graph(formula, optimizer, as);
    for (std::size_t i = 0; i < as.size(); ++i) {
      CHECK(test::ulps(got[0].as<float>()[i], std::cbrt(static_cast<long double>(as[i]))) <= 1);
    }
  }
}

TEST_CASE("a root is found at an end, at 0, and in the widest and the narrowest bracket",
          "[loops]") {
  constexpr double most = std::numeric_limits<double>::max();
  const auto line = [](auto x) { return x - 1; };
  CHECK(root_of(line, 1, 5) == 1);
  CHECK(root_of(line, -5, 1) == 1);
  CHECK(root_of(line, 1, 1) == 1);
  CHECK(root_of(line, 5, -5) == 1);
  CHECK(root_of([](auto x) { return atan(x - 1); }, -most, most) == 1);
  CHECK(root_of([](auto x) { return cbrt(x); }, -most, 1) == 0);
  CHECK(root_of([](auto x) { return x - 1e-310; }, 0, 1) == 1e-310);
  CHECK(root_of([](auto x) { return log(x); }, 0, 7) == 1);
  const double below = std::nextafter(std::sqrt(2.0), 0.0);
  CHECK(root_of([](auto x) { return x * x - 2; }, below, std::sqrt(2.0)) >= below);
  CHECK(std::abs(root_of([](auto x) { return pow(x - 0.3, 9); }, -1, 2) - 0.3) < 1e-15);
  CHECK(std::abs(root_of([](auto x) { return where(x < 0.3, -1, 1); }, -1, 2) - 0.3) < 1e-15);
}

TEST_CASE("a root is NaN without a change of sign, at a pole, and where f is NaN", "[loops]") {
  const auto line = [](auto x) { return x - 1; };
  CHECK(std::isnan(root_of(line, 2, 5)));
  CHECK(std::isnan(root_of(line, 2, 2)));
  CHECK(std::isnan(root_of(line, test::nan, 2)));
  CHECK(std::isnan(root_of(line, 0, test::nan)));
  CHECK(std::isnan(root_of(line, 0, test::inf)));
  CHECK(std::isnan(root_of([](auto x) { return x * x - 1; }, -2, 2)));
  CHECK(std::isnan(root_of([](auto x) { return tan(x); }, 1, 2)));
  CHECK(std::isnan(root_of([](auto x) { return 1 / x; }, -1, 2)));
  CHECK(std::isnan(root_of([](auto x) { return x * sqrt(x * x - 1); }, -2, 3)));

  const test::results got = test::everywhere(cube_root, std::vector{8.0, 1e9, 27.0}, -10.0, 10.0);
  CHECK(test::holds(got[0], {3}, {2, test::nan, 3}));
  CHECK(test::holds(got[1], {3}, {1.0 / 12, test::nan, 1.0 / 27}, 1e-15));
}

TEST_CASE("roots, scans and conditions work on var, and under fast", "[loops]") {
  using sinter::var;
  constexpr auto formula = [](var a, var w) {
    const var found = sinter::root([=](const var& x) { return x * x * x - a; }, 0, 10);
    const var halved = sinter::iterate_while(
        9, a, [](const var& x) { return x > 1; }, [](const var& x) { return x / 2; });
    const var faded =
        scan(a, 1, [=](const var& level, const var& next) { return w * level + next; });
    return sinter::outputs(found, diff(found, a), halved, grad(sum(faded), w));
  };
  const test::results got =
      test::as_results(sinter::fuse(formula, sinter::fast)(std::vector{1.0, 27.0}, 0.5));
  CHECK(test::holds(got[0], {2}, {1, 3}, 1e-15));
  CHECK(test::holds(got[1], {2}, {1.0 / 3, 1.0 / 27}, 1e-15));
  CHECK(test::holds(got[2], {2}, {1, 27.0 / 32}));
  CHECK(test::holds(got[3], {}, {3}));
}

TEST_CASE("a root may have a loop in its function, and be the step of a loop", "[loops]") {
  const auto formula = [](auto a) {
    // Three implicit Euler steps of u' = -a u^2, and the rate at which 1 grows to a in 5 years.
    const auto u = sinter::iterate(3, 1.0, [=](auto /*i*/, auto before) {
      return sinter::root([=](auto x) { return x + a * x * x - before; }, 0, before);
    });
    const auto rate = sinter::root(
        [=](auto r) {
          return sinter::iterate(5, 1.0, [=](auto /*i*/, auto s) { return s * (1 + r); }) - a;
        },
        -0.9, 9);
    return sinter::outputs(u, diff(u, a), rate, diff(diff(rate, a), a));
  };
  const auto stepped = [](double a) {
    double u = 1;
    for (int i = 0; i < 3; ++i) {
      u = 2 * u / (1 + std::sqrt(1 + 4 * a * u));
    }
    return u;
  };
  const std::vector<double> as{0.5, 1, 2, 30};
  const test::results got = test::on_graph(formula, sinter::stable, as);
  CHECK(test::follows(got[0], as, stepped));
  CHECK(test::follows(
      got[1], as, [&](double a) { return (stepped(a + 1e-6) - stepped(a - 1e-6)) / 2e-6; }, 1e-8));
  CHECK(test::follows(got[2], as, [](double a) { return std::pow(a, 0.2) - 1; }));
  CHECK(test::follows(got[3], as, [](double a) { return -0.16 * std::pow(a, -1.8); }));
}
