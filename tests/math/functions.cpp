// The vector math, through kernels, against the C library in long double.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

namespace {

template <class T>
struct function {
  sinter::array<T> (*run)(const std::vector<T>&, const std::vector<T>&);
  long double (*exact)(long double, long double);
  double bound;
};

template <class T, class Formula>
sinter::array<T> run(const std::vector<T>& xs, const std::vector<T>& ys) {
  return sinter::fuse(Formula{}, sinter::strict)(xs, ys);
}

long double sigmoid(long double x) { return 1 / (1 + std::exp(-x)); }
long double softplus(long double x) {
  return std::max(x, 0.0L) + std::log1p(std::exp(-std::abs(x)));
}

/// One generic lambda is both the formula and its reference.
template <class T, class Formula>
function<T> entry(double bound, Formula formula) {
  return {run<T, Formula>, formula, bound};
}

template <class T>
std::map<std::string, function<T>> functions() {
  using namespace std;
  return {{"exp", entry<T>(2, [](auto x, auto) { return exp(x); })},
          {"expm1", entry<T>(2, [](auto x, auto) { return expm1(x); })},
          {"log", entry<T>(2, [](auto x, auto) { return log(x); })},
          {"log1p", entry<T>(2, [](auto x, auto) { return log1p(x); })},
          {"pow", entry<T>(2, [](auto x, auto y) { return pow(x, y); })},
          {"sin", entry<T>(4, [](auto x, auto) { return sin(x); })},
          {"cos", entry<T>(4, [](auto x, auto) { return cos(x); })},
          {"tanh", entry<T>(4, [](auto x, auto) { return tanh(x); })},
          {"erf", entry<T>(4, [](auto x, auto) { return erf(x); })},
          {"erfc", entry<T>(5, [](auto x, auto) { return erfc(x); })},
          {"sigmoid", entry<T>(4, [](auto x, auto) { return sigmoid(x); })},
          {"softplus", entry<T>(4, [](auto x, auto) { return softplus(x); })}};
}

/// Assorted pairs, every pair of special values, arguments next to multiples of pi/2, and powers
/// near the ends of the range.
template <class T>
struct samples {
  std::vector<T> xs;
  std::vector<T> ys;

  explicit samples(std::size_t count) : xs(test::assorted<T>(count)), ys(test::shuffled(xs, 2)) {
    for (const T x : test::special_values<T>()) {
      for (const T y : test::special_values<T>()) {
        add(x, y);
      }
    }
    const double edge = std::log(std::numeric_limits<T>::max()) * 1.06;
    const auto logs = test::uniform<double>(count, -edge, edge, 3);
    const auto bases = test::uniform<T>(count, 0.5, 2, 4);
    for (std::size_t i = 0; i < count; ++i) {
      add(static_cast<T>(static_cast<long double>(i) * std::numbers::pi_v<long double> / 2), 1);
      add(bases[i], static_cast<T>(logs[i] / std::log(bases[i])));
      add(-bases[i], static_cast<T>(std::round(logs[i])));
    }
  }

  void add(T x, T y) {
    xs.push_back(x);
    ys.push_back(y);
  }

  struct miss {
    double ulps;
    T x;
    T y;
  };

  [[nodiscard]] miss worst(const function<T>& f) const {
    const auto got = f.run(xs, ys);
    miss found{};
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const double error = test::ulps(got[i], f.exact(xs[i], ys[i]));
      found = error > found.ulps ? miss{error, xs[i], ys[i]} : found;
    }
    return found;
  }
};

} // namespace

TEMPLATE_TEST_CASE("each function keeps its error bound and C's special values", "[math]", float,
                   double) {
  const samples<TestType> points(5000);
  for (const auto& [name, f] : functions<TestType>()) {
    const auto worst = points.worst(f);
    const std::string& which = name;
    CAPTURE(which, worst.x, worst.y);
    CHECK(worst.ulps <= f.bound);
  }
}

TEST_CASE("the table of errors in the docs", "[.][error-table]") {
  const samples<float> singles(1'000'000);
  const samples<double> doubles(1'000'000);
  for (const auto& [name, f] : functions<float>()) {
    const double single = singles.worst(f).ulps;
    const double twice = doubles.worst(functions<double>().at(name)).ulps;
    std::cout << "| `" << name << "` | " << single << " | " << twice << " |\n";
    CHECK(std::max(single, twice) <= f.bound);
  }
}

TEMPLATE_TEST_CASE("a result does not depend on its neighbours", "[math]", float, double) {
  const samples<TestType> points(300);
  for (const auto& [name, f] : functions<TestType>()) {
    const auto in_order = f.run(points.xs, points.ys);
    const auto mixed = f.run(test::shuffled(points.xs, 5), test::shuffled(points.ys, 5));
    const std::string& which = name;
    CAPTURE(which);
    CHECK(test::first_difference(test::shuffled(std::vector(in_order.begin(), in_order.end()), 5),
                                 mixed) == -1);
  }
}

TEMPLATE_TEST_CASE("powers that are representable are exact", "[math]", float, double) {
  std::vector<TestType> bases;
  std::vector<TestType> exponents;
  std::vector<TestType> powers;
  for (int base = -40; base <= 40; ++base) {
    long double power = 1;
    for (int n = 0; n < 64 && static_cast<TestType>(power) == power; ++n, power *= base) {
      bases.push_back(static_cast<TestType>(base));
      exponents.push_back(static_cast<TestType>(n));
      powers.push_back(static_cast<TestType>(power));
      if (std::abs(power) > 0x1p58L) {
        break;
      }
    }
  }
  CHECK(test::first_difference(functions<TestType>().at("pow").run(bases, exponents), powers) ==
        -1);
}

TEMPLATE_TEST_CASE("inputs on which xsimd's own functions fail", "[math]", float, double) {
  const auto known = functions<TestType>();
  const auto read = [](const std::string& text) {
    return static_cast<TestType>(std::strtod(text.c_str(), nullptr));
  };
  std::ifstream file(SINTER_TEST_DATA "/special_values.tsv");
  int rows = 0;
  for (std::string line; std::getline(file, line);) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, '\t');) {
      cells.push_back(cell);
    }
    if (known.contains(cells.at(0)) &&
        cells.at(1) == sinter::detail::name_of(sinter::detail::dtype_of<TestType>)) {
      const auto& f = known.at(cells[0]);
      CAPTURE(line);
      CHECK(test::ulps(f.run({read(cells.at(2))}, {read(cells.at(3))})[0], read(cells.at(4))) <=
            f.bound);
      ++rows;
    }
  }
  CHECK(rows > 30);
}
