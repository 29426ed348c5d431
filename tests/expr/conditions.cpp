// A condition counts as 0 or 1 in arithmetic. Each formula is also run on plain C++ numbers.
#include "support/arrays.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

#include <sinter/files.hpp>
#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

namespace {

using sinter::dtype;
using doubles = std::vector<double>;

// NOLINTBEGIN(*-implicit-bool-conversion, *-narrowing-conversions, *-integer-division)
constexpr auto counts = [](auto x, auto y, auto gather) {
  using std::hypot, std::exp, std::pow, std::copysign, std::sqrt;
  const auto p = x > 0;
  const auto q = y > 0;
  return gather(p + q, p - (x < 0), -p, p + q + (x > y), p * q + p * q, (p + q) * 100 * 100,
                (p - q) * y, (p + q) / 4.0, (p << q) * 1000, (p + q) % 2, p + q == 2, p + true,
                copysign(1.0, -p), hypot(p, 100000), exp(p) * 1e6, pow(p, q), sqrt(p + q));
};
// NOLINTEND(*-implicit-bool-conversion, *-narrowing-conversions, *-integer-division)

constexpr auto as_outputs = [](auto x, auto y) {
  return counts(x, y, [](auto... all) { return sinter::outputs(sinter::cast<double>(all)...); });
};

const doubles xs{1, 1, -2, -2, 0, 0, 3, -0.0};
const doubles ys{1, -1, 5, -2, 0, 2, 2, 0};

void check_counts(const std::vector<sinter::any_array>& got) {
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const doubles wanted =
        counts(xs[i], ys[i], [](auto... all) { return doubles{static_cast<double>(all)...}; });
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      CAPTURE(i, k);
      CHECK(test::ulps(got.at(k).as<double>()[i], wanted[k]) <= 2);
    }
  }
}

TEST_CASE("conditions count as they do in C++", "[expr]") {
  check_counts(std::apply([](const auto&... all) { return std::vector{sinter::any_array(all)...}; },
                          sinter::fuse(as_outputs)(xs, ys)));
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  for (const sinter::pipeline& optimizer :
       std::array<sinter::pipeline, 3>{sinter::strict, sinter::stable, sinter::fast}) {
    check_counts(sinter::compile({x, y}, as_outputs(x, y), optimizer)(xs, ys));
  }
}

TEST_CASE("a count is a plain integer, and a function of conditions a float64", "[expr]") {
  static constexpr auto formula = [](auto x) {
    return sinter::outputs((x > 0) + (x > 1), ((x > 0) - (x < 0) + (x > 9)) * x,
                           hypot(x > 0, 100000), (x > 0) * (x > 1));
  };
  STATIC_REQUIRE(std::is_same_v<decltype(sinter::fuse(formula)(std::vector<float>())),
                                std::tuple<sinter::array<std::int64_t>, sinter::array<float>,
                                           sinter::array<double>, sinter::array<bool>>>);
  sinter::graph g;
  const auto x = g.input("x", dtype::float32);
  const auto results = sinter::compile({x}, formula(x))(std::vector{2.F});
  CHECK(results[0].item<std::int64_t>() == 2);
  CHECK(results[1].item<float>() == 2);
  CHECK(results[2].item<double>() == 100000.000005);
  CHECK(results[3].item<bool>());
}

TEST_CASE("a sum of conditions has no width to overflow", "[expr]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::int8);
  auto total = x > 0;
  for (int i = 1; i < 300; ++i) {
    total += x > i % 100;
  }
  const auto at = g.input("at", dtype::int32);
  const auto results = sinter::compile({x, at}, {total, scatter_add(x > 0, at, true)})(
      std::vector<std::int8_t>{100}, std::vector{0, 0});
  CHECK(results[0].item<std::int64_t>() == 300);
  CHECK(results[1].item<std::int64_t>() == 3);
}

// Release 1.0.0 saved it, with p = x > 0 and q = y > 0, from: p + q; (p + q + (x > y)) * 2.5; p + q
// in a nested function, and in a flattened strict one; hypot(p, 100000); p << q; scatter_add(p, at,
// q); and p + true.
TEST_CASE("a saved sum of conditions is still their or", "[expr]") {
  const auto [g, inputs, outputs] =
      sinter::load(test::data_folder() + "/version1_conditions.sinter");
  CHECK(outputs[0].name() == "either");
  const doubles wanted[] = {{1, 1, 0}, {2.5, 2.5, 0}, {1, 1, 0}, {1, 1, 0}, doubles(3, test::inf),
                            {2, 0, 0}, {1, 0, 0},     {1, 1, 1}};
  const dtype types[] = {dtype::boolean, dtype::float64, dtype::boolean, dtype::boolean,
                         dtype::float16, dtype::int8,    dtype::boolean, dtype::boolean};
  REQUIRE(outputs.size() == std::size(wanted));
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    doubles got(3);
    sinter::compile(inputs, {outputs[k]})
        .into(got)(doubles{1, -1, -2}, doubles{1, 1, -1}, std::vector{0, 0, 2});
    CAPTURE(k);
    CHECK(outputs[k].type() == types[k]);
    CHECK(got == wanted[k]);
  }
}

} // namespace
