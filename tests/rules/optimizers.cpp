// What each optimizer does, and what it leaves alone.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

using namespace sinter::literals;
using namespace test;
using namespace test::symbols;
using sinter::fast;
using sinter::stable;
using sinter::strict;

namespace {

/// An operation that the compiler cannot contract with the next.
template <class T>
T rounded(T value) {
  const volatile T kept = value;
  return kept;
}

} // namespace

TEST_CASE("strict uses only exact identities", "[rules]") {
  STATIC_REQUIRE(becomes(-(-x) * 1_c / 1_c - 0_c, x, strict));
  STATIC_REQUIRE(becomes(z + -x * -y / 4_c, z + 0.25_c * (x * y), strict));
  STATIC_REQUIRE(stays(x + 0_c, strict));
  STATIC_REQUIRE(stays(x * y + z, strict));
  STATIC_REQUIRE(stays(log(1_c + x) + pow(x, 2_c), strict));
}

TEMPLATE_TEST_CASE("strict gives the bits of op-by-op evaluation", "[rules]", float, double) {
  using T = TestType;
  const auto as = assorted<T>(500);
  const auto bs = shuffled(as, 2);
  const auto cs = shuffled(as, 3);
  const auto got = sinter::fuse(
      [](auto a, auto b, auto c) { return (a * b + c) / 3 - sqrt(c) * -0.1; }, strict)(as, bs, cs);
  std::vector<T> expected(as.size());
  for (std::size_t i = 0; i < as.size(); ++i) {
    expected[i] =
        (rounded(as[i] * bs[i]) + cs[i]) / 3 - rounded(std::sqrt(cs[i]) * static_cast<T>(-0.1));
  }
  CHECK(first_difference(got, expected) == -1);
}

TEST_CASE("stable finds the accurate form", "[rules]") {
  STATIC_REQUIRE(becomes(log(1_c + exp(-x * y)), softplus(-(x * y)), stable));
  STATIC_REQUIRE(becomes(-1_c + exp(x), expm1(x), stable));
  STATIC_REQUIRE(becomes(log(1_c - 1_c / (1_c + exp(-x))), -softplus(x), stable));
  STATIC_REQUIRE(becomes(exp(x) / (exp(x) + 1_c), sigmoid(x), stable));
  STATIC_REQUIRE(becomes(1_c + erf(-x), erfc(x), stable));
  STATIC_REQUIRE(becomes(pow(x, 5_c), x * x * (x * x) * x, stable));
}

TEST_CASE("a rule for a pair finds it in a longer sum or product, in any sign and scale",
          "[rules]") {
  STATIC_REQUIRE(becomes(exp(x) + y - 1_c, expm1(x) + y, fast));
  STATIC_REQUIRE(becomes(z - (exp(x) - y) + 1_c, z + y - expm1(x), fast));
  STATIC_REQUIRE(becomes(y - y * exp(x), -(y * expm1(x)), stable));
  STATIC_REQUIRE(becomes(0.5_c * erf(x) + 0.5_c, 0.5_c * erfc(-x), stable));
  STATIC_REQUIRE(becomes(y * exp(x) / (z * (1_c + exp(x))), y * sigmoid(x) / z, fast));
  STATIC_REQUIRE(becomes((exp(x) - exp(-x)) / (exp(x) + exp(-x)), tanh(x), stable));
  STATIC_REQUIRE(stays(1_c + (exp(x) - exp(x)), stable));
  // Without the rule, nothing is rearranged.
  STATIC_REQUIRE(stays(exp(x) + y - 1_c, stable.without<"exp_minus_one">()));
}

TEST_CASE("squares that cancel leave +0, as they do as written", "[rules]") {
  constexpr auto f = sinter::fuse([](auto v) {
    return sinter::outputs(1 / sqrt(1 - v * v), 1 / (v * v - 1), 1 / (4 - 4 * pow(v, 2)));
  });
  CHECK(f(1.0) == std::tuple(HUGE_VAL, HUGE_VAL, HUGE_VAL));
  CHECK(f(-1.0) == std::tuple(HUGE_VAL, HUGE_VAL, HUGE_VAL));
}

TEST_CASE("fast still finds a NaN", "[rules]") {
  CHECK(sinter::fuse([](auto v) { return where(isnan(v), 0, v); }, sinter::fast)(NAN) == 0);
}

TEST_CASE("stable keeps the bits of a formula that was good", "[rules]") {
  constexpr auto f = sinter::fuse([](auto a) {
    return sinter::outputs(log2(1 + a), exp2(a) - 1, sqrt(a + 9) - 3, pow(1 + a / 14, a));
  });
  CHECK(f(7.0) == std::tuple(3.0, 127.0, 1.0, 17.0859375));
}

TEST_CASE("a rule that goes on down a graph is not taken for a loop", "[rules]") {
  sinter::graph g;
  const auto v = g.input("v", sinter::dtype::float32);
  auto power = v;
  auto total = exp(v);
  auto table = g.convert(0.5);
  for (int i = 1; i <= 60; ++i) {
    power = power * power;
    total += i * exp(v / i);
    table = where(v < i, 0.25 * i, table);
  }
  const auto got = sinter::compile({v}, {log(power), log(total), table * v})(1);
  CHECK(got[0].item<float>() == 0);
  CHECK(std::abs(got[1].item<float>() - 7.547180F) < 1e-5F);
  CHECK(got[2].item<float>() == 15);
}

TEST_CASE("stable keeps a NaN that the mathematics demands, and keeps divisions", "[rules]") {
  STATIC_REQUIRE(stays(sinter::outputs(0_c * x, x - x, x / x, x / 3_c, sqrt(x) * sqrt(x)), stable));

  constexpr auto f = sinter::fuse([](auto a) {
    return sinter::outputs(sqrt(pow(a, 2)), pow(sqrt(a), 2), 0 * a, log(a / 3), pow(a, 0.5));
  });
  CHECK(std::get<0>(f(-3.0)) == 3);
  CHECK(std::isnan(std::get<1>(f(-3.0))));
  CHECK(std::get<2>(f(2.0)) == 0);
  CHECK(std::isnan(std::get<2>(f(inf))));
  CHECK(std::isnan(std::get<2>(f(test::nan))));
  CHECK(std::get<3>(f(3.0)) == 0);
  CHECK(same(std::get<4>(f(-0.0)), 0.0));
  CHECK(std::get<4>(f(-inf)) == inf);
}

TEST_CASE("a product fuses into a sum only where that is safe and pays", "[rules]") {
  CHECK(text(sinter::optimize(z + x * y, stable)) == "muladd(x, y, z)");
  STATIC_REQUIRE(stays(sinter::outputs(x * y - z, x * y), stable));
  STATIC_REQUIRE(stays(x * x - y * z, stable));

  constexpr auto f = sinter::fuse([](auto a, auto b, auto c) { return a * b + c; });
  CHECK(f.explain(2.0, 3.0, std::vector<double>{}).find("# once\nt0 = x0 * x1\n") !=
        std::string::npos);
}

TEST_CASE("fast uses the algebra of real numbers", "[rules]") {
  STATIC_REQUIRE(becomes((x + y) - y + 0_c * z, x, fast));
  STATIC_REQUIRE(becomes(log(exp(x) * exp(y)), x + y, fast));
  STATIC_REQUIRE(becomes(2_c * (x / 10_c), 0.2_c * x, fast));
}
