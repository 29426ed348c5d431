// What reductions give: their dtypes, their accuracy, empty operands, and the order of their work.
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

using sinter::dtype;

namespace {

sinter::any_array evaluated(const std::string& text, const sinter::any_array& x,
                            sinter::detail::team threads = {}) {
  sinter::graph g;
  const auto input = g.input("x", x.type());
  return sinter::compile({input}, {sinter::parse(g, text)}).on(threads)(x)[0];
}

} // namespace

TEST_CASE("small integers widen, and each reduction has NumPy's dtype", "[schedule]") {
  constexpr auto all = sinter::fuse([](auto x) {
    return sinter::outputs(sum(x), mean(x), reduce_max(x), sum(x > 0), reduce_all(x),
                           reduce_any(x < 7));
  });
  const auto results = all(std::vector<std::uint8_t>(300, 200));
  STATIC_REQUIRE(
      std::is_same_v<decltype(results), const std::tuple<std::uint64_t, double, std::uint8_t,
                                                         std::int64_t, bool, bool>>);
  CHECK(results == std::tuple(60000U, 200.0, 200, 300, true, false));

  const sinter::any_array bytes(sinter::array<std::int8_t>{100, -100, 3});
  CHECK(evaluated("prod(x)", bytes).item<std::int64_t>() == -30000);
  CHECK(evaluated("reduce_min(x)", bytes).item<std::int8_t>() == -100);
  CHECK(evaluated("mean(x)", bytes).item<double>() == 1);
  CHECK(evaluated("sum(where(x > 0, 1, 0))", bytes).item<std::int64_t>() == 2);
  CHECK(evaluated("sum(complex(float64(x), 1))", bytes).item<std::complex<double>>() ==
        std::complex(3.0, 3.0));
  const sinter::any_array halves(sinter::array<sinter::float16>(70000, sinter::float16(1.5)));
  CHECK(evaluated("mean(x)", halves).item<sinter::float16>() == sinter::float16(1.5));
}

TEST_CASE("a sum of floats is as accurate as pairwise summation, along any axis", "[schedule]") {
  const sinter::array<float> tenths(2'000'000, 0.1F);
  CHECK(std::abs(sinter::fuse([](auto x) { return sum(x); })(tenths) - 200000.0) <= 0.02);
  CHECK(std::abs(evaluated("sum(x)", sinter::any_array(tenths)).item<float>() - 200000.0) <= 0.02);
  const auto columns =
      evaluated("sum(x, 0)", sinter::any_array(tenths.view().reshaped(1'000'000, 2)));
  CHECK(test::ulps(columns.as<float>()[1], 1e6L * 0.1F) <= 4);
}

TEST_CASE("the least and the greatest are NaN if any element is, wherever that stands",
          "[schedule]") {
  for (const std::size_t length : {5U, 32U, 77U, 1100U}) {
    for (std::size_t at = 0; at < length; at += 1 + at / 8) {
      sinter::any_array x = test::random_array(length, 3);
      x.as<double>()[at] = 7;
      REQUIRE(evaluated("reduce_max(x)", x).item<double>() == 7);
      x.as<double>()[at] = test::nan;
      REQUIRE(std::isnan(evaluated("reduce_min(x)", x).item<double>()));
    }
  }
}

TEST_CASE("reductions of nothing follow NumPy", "[schedule]") {
  const sinter::any_array none(dtype::float64, {0, 3});
  CHECK(test::same(evaluated("sum(x)", none).item<double>(), 0.0));
  CHECK(test::doubles_in(evaluated("prod(x, 0)", none)) == std::vector<double>{1, 1, 1});
  CHECK(std::isnan(evaluated("mean(x)", none).item<double>()));
  CHECK((evaluated("all(x)", none).item<bool>() && !evaluated("any(x)", none).item<bool>()));
  CHECK(evaluated("reduce_max(x, 1)", none).shape() == sinter::shape(0));
  CHECK(test::refuses("shape (0, 3) has no least or greatest",
                      [&] { evaluated("reduce_max(x, 0)", none); }));
  CHECK(test::refuses("shape (0, 3) has no axis 2", [&] { evaluated("sum(x, 2)", none); }));
}

TEST_CASE("a total's bits depend neither on alignment nor on the number of threads", "[schedule]") {
  const auto xs = test::uniform<float>(5000, -1, 1);
  constexpr auto total = sinter::fuse([](auto x) { return sum(x); });
  for (std::size_t offset = 1; offset < 17; ++offset) {
    std::vector<float> moved(offset);
    moved.insert(moved.end(), xs.begin(), xs.end());
    REQUIRE(total(std::span(moved).subspan(offset)) == total(xs));
  }

  for (const sinter::shape& extents :
       {sinter::shape(1001, 3, 77), sinter::shape(333, 1, 640), sinter::shape(5, 7, 6001)}) {
    const auto x = test::random_array<float>(extents, 4, -1, 1);
    for (const char* text :
         {"sum(exp(x))", "sum(exp(x), 0)", "sum(exp(x), 1)", "sum(exp(x), 2)", "sum(exp(x), 0, 1)",
          "sum(exp(x), 0, 2)", "sum(exp(x), 0) / sum(exp(x))", "x - mean(exp(x))"}) {
      CAPTURE(text, extents[0]);
      for (const std::size_t threads : {2U, 3U, 7U}) {
        REQUIRE(test::same_bits(evaluated(text, x, test::pretended(threads)), evaluated(text, x)));
      }
    }
  }
  CHECK(test::parts_run == 7);
  test::parts_run = 0;
  (void)evaluated("sum(exp(x))", test::random_array(1000, 1), test::pretended(2));
  CHECK(test::parts_run == 0);
}

TEST_CASE("reductions share a pass, and one that feeds elementwise work costs one more",
          "[schedule]") {
  constexpr auto scaled = [](auto x) { return (x - mean(x)) / (reduce_max(x) - reduce_min(x)); };
  CHECK(sinter::fuse(scaled)(std::vector{1.0, 2.0, 3.0, 6.0}) ==
        sinter::array<double>{-0.4, -0.2, 0, 0.6});

  sinter::graph g;
  const auto x = g.input("x");
  const sinter::any_array xs(dtype::float64, 1'000'000);
  const sinter::call_plan twice = sinter::compile({x}, {scaled(x)}).plan(xs);
  CHECK((twice.passes == 2 && twice.peak_bytes < 100'000));
  CHECK(
      sinter::compile({x}, {exp(x), sum(exp(x)), mean(x * x), reduce_any(x < 0)}).plan(xs).passes ==
      1);
}
