// Small formulas that similar libraries have got wrong, and very large ones, compiled at run time.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <string>
#include <thread>
#include <vector>

using namespace sinter::literals;
using sinter::dtype;
using test::same;

namespace {

using value = sinter::graph::value;

/// A formula of all its graph's inputs, at these numbers.
double at(const value& formula, auto... numbers) {
  return sinter::compile(formula.owner().inputs(), {formula})(numbers...)[0]
      .template item<double>();
}

} // namespace

TEST_CASE("compiled rewrites keep special values", "[exec]") {
  const value x = sinter::graph().input("x");
  CHECK(at(sqrt(pow(x, 2)), -3) == 3);
  CHECK(std::isnan(at(pow(sqrt(x), 2), -3)));
  CHECK(at(0 * x, 2) == 0);
  CHECK(std::isnan(at(0 * x, test::inf)));
  CHECK(std::isnan(at(0 * x, test::nan)));
  CHECK(same(at(log(x / 3), 3), 0));
  CHECK(same(at(pow(x, 0.5), -0.0), 0));
  CHECK(at(pow(x, 0.5), -test::inf) == test::inf);
  CHECK(std::isnan(at(sinter::optimize(x * test::nan * 2, sinter::stable), 1)));
  CHECK(at(logaddexp(x, x), -test::inf) == -test::inf);
  CHECK(at(logaddexp(x, x), 1000) == 1000.6931471805599);
}

TEST_CASE("compiling merges only what is equal", "[exec]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto angles = sinter::compile({x}, {atan2(0.0, x), atan2(-0.0, x)})(-1);
  CHECK(angles[0].item<double>() == std::numbers::pi);
  CHECK(angles[1].item<double>() == -std::numbers::pi);
  CHECK(at(x * 2.0 + x * 3.0, 1) == 5);
  CHECK(at(x * 2.0 + g.input("y") * 2.0, 1, 10) == 22);
}

TEST_CASE("compiled slopes are right at the edges", "[exec]") {
  sinter::graph g;
  const value x = g.input("x");
  const value root = diff(where(x > 0, sqrt(x), 0), x);
  CHECK((at(root, -4) == 0 && at(root, 4) == 0.25));
  CHECK((at(diff(root, x), -4) == 0 && at(diff(root, x), 4) == -0.03125));
  CHECK(at(diff(log(max(x, 0) + 1) + sqrt(clip(x, 0, 1)), x), -2) == 0);
  CHECK(at(diff(pow(x, 2.0), x), 0) == 0);
  CHECK(at(diff(diff(pow(x, 2.0), x), x), 0) == 2);
  CHECK(test::ulps(at(log(1 - exp(x)), -1e-20), -46.051701859880914L) <= 1);
  CHECK(test::ulps(at(diff(log(1 - exp(x)), x), -1e-20), -1e20L) <= 1);

  value halved = x;
  for (int i = 0; i < 60; ++i) {
    halved = 0.5_c * (halved + halved);
  }
  CHECK((at(halved, 1) == 1 && at(diff(halved, x), 1) == 1));

  const value y = g.input("y");
  CHECK(at(diff(min(x, y), x) + diff(min(x, y), y), 2, 2) == 1);
}

TEST_CASE("compiled conditions select lanes of another width", "[exec]") {
  sinter::graph g;
  const value d = g.input("d");
  const value k = g.input("k", dtype::int32);
  const auto ds = test::uniform<double>(35, 0, 1);
  const std::vector<std::int32_t> ks(35, 7);
  const auto got = sinter::compile({d, k}, {where(d < 0.5, 1, k)})(ds, ks);
  for (std::size_t i = 0; i < ds.size(); ++i) {
    REQUIRE(got[0].as<std::int32_t>()[i] == (ds[i] < 0.5 ? 1 : 7));
  }
}

TEST_CASE("compiled integer division floors, and never traps", "[exec]") {
  sinter::graph g;
  const value a = g.input("a", dtype::int32);
  const value b = g.input("b", dtype::int32);
  const auto got = sinter::compile(
      {a, b}, {a % b, sinter::cast<double>(a) % b, where(b != 0, floor_div(a, b), 0)})(
      std::vector{-7, 7, 5}, std::vector{3, -3, 0});
  CHECK(std::ranges::equal(got[0].as<int>(), std::vector{2, -2, 0}));
  CHECK(std::ranges::equal(got[1].as<double>().first(2), std::vector{2.0, -2.0}));
  CHECK(std::ranges::equal(got[2].as<int>(), std::vector{-3, -3, 0}));
}

TEST_CASE("a chain of a million nodes is optimized, printed, run and destroyed", "[exec]") {
  sinter::compiled_function f;
  {
    const value x = sinter::graph().input("x");
    value y = x;
    for (int i = 0; i < 1'000'000; ++i) {
      y = y + 1;
    }
    y = sinter::optimize(y, sinter::strict);
    CHECK(test::text(y).size() > 4'000'000);
    f = sinter::compile({x}, {y}, sinter::strict);
  }
  CHECK(f(std::vector{0.0, 1.0, 2.0})[0].as<double>()[2] == 1'000'002);
}

TEST_CASE("a hundred thousand values are alive at once, and are all outputs", "[exec]") {
  constexpr std::size_t count = 100'000;
  const value x = sinter::graph().input("x");
  std::vector<value> terms;
  value sum = x;
  for (std::size_t i = 1; i <= count; ++i) {
    sum += terms.emplace_back(x + i);
  }
  for (const value& term : terms) {
    sum -= term;
  }
  const std::vector xs{1.0, 2.0, 3.0};
  CHECK(std::ranges::equal(sinter::compile({x}, {sum}, sinter::strict)(xs)[0].as<double>(), xs));

  std::vector<double> table(3 * count);
  std::vector<sinter::any_argument> rows;
  for (std::size_t i = count; i-- > 0;) {
    rows.emplace_back(std::span(table).subspan(3 * i, 3));
  }
  sinter::compile({x}, terms, sinter::strict).into(rows)(xs);
  CHECK((table.front() == 1 + count && table.back() == 4));
}

TEST_CASE("four threads call one compiled function", "[exec][threads]") {
  sinter::graph g;
  const value x = g.input("x");
  const value w = g.parameter("w");
  const value small = sin(x * w) + sqrt(w);
  std::vector<value> terms;
  value large = small;
  for (int i = 0; i < 200; ++i) {
    large += terms.emplace_back(small + i);
  }
  for (const value& term : terms) {
    large = 0.5 * large - term;
  }
  const auto xs = test::uniform<double>(1000, -5, 5);
  for (const auto& f : {sinter::compile({x, w}, {small}), sinter::compile({x, w}, {large})}) {
    std::vector<int> agreements(4);
    std::vector<std::thread> threads(4);
    for (std::size_t t = 0; t < agreements.size(); ++t) {
      threads[t] = std::thread([&, t, wanted = f(xs, t)[0]] {
        std::vector<double> got(xs.size());
        for (int round = 0; round < 100; ++round) {
          f.into(got)(xs, t);
          agreements[t] += std::ranges::equal(got, wanted.as<double>()) ? 1 : 0;
        }
      });
    }
    for (std::thread& thread : threads) {
      thread.join();
    }
    CHECK(agreements == std::vector(4, 100));
  }
}
