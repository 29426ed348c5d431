// Philox, the numbers that are made of it, `ndtri`, and `arange`.
#include "loops/support.hpp"
#include "support/allocations.hpp"
#include "support/libm.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

namespace {

using sinter::outputs;
using words = std::array<std::uint32_t, 4>;

constexpr std::uint64_t both(std::uint32_t low, std::uint32_t high) {
  return std::uint64_t{high} << 32 | low;
}

/// Newton's method on erf or on the logarithm of the nearer tail, from the value that is tested.
long double normal_quantile(long double p, long double x) {
  constexpr long double root_two = test::libm::sqrt2;
  for (int i = 0; i < 3; ++i) {
    const long double density = std::exp(-x * x / 2) * test::libm::inv_sqrtpi / root_two;
    const long double tail = std::erfc(std::abs(x) / root_two) / 2;
    const long double outer = p < 0.5L ? tail - p : (1 - p) - tail;
    const long double inner = std::erf(x / root_two) / 2 - (p - 0.5L);
    x -= (std::abs(p - 0.5L) < 0.25L ? inner : outer) / density;
  }
  return x;
}

} // namespace

TEST_CASE("Philox4x32-10 gives the known answers of Random123", "[loops]") {
  struct answer {
    words counter;
    std::uint64_t key;
    words result;
  };
  constexpr answer answers[] = {
      {{0, 0, 0, 0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
      {{~0U, ~0U, ~0U, ~0U}, both(~0U, ~0U), {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
      {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
       both(0xa4093822, 0x299f31d0),
       {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};
  constexpr auto uniform = [](auto seed, auto first, auto second) {
    return outputs(random_uniform(seed, first, second),
                   sinter::random_uniform<float>(seed, first, second));
  };
  for (const auto& [counter, key, result] : answers) {
    const std::uint64_t low = both(counter[0], counter[1]);
    const std::uint64_t high = both(counter[2], counter[3]);
    const auto made =
        sinter::detail::math::philox<sinter::detail::simd::pack<std::uint64_t, 8>>(key, low, high);
    for (std::size_t k = 0; k < 4; ++k) {
      CHECK(static_cast<std::uint32_t>(lanes_of(made.at[k])[5]) == result[k]);
    }
    const std::uint64_t bits = both(result[0], result[1]);
    const test::results got = test::everywhere(uniform, key, std::vector{low}, std::vector{high});
    CHECK(got[0].as<double>()[0] == (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52);
    CHECK(got[1].as<float>()[0] == (static_cast<float>(bits >> 41) + 0.5F) * 0x1p-23F);
  }
}

TEST_CASE("a random number depends on the values of its counters, and not on their types",
          "[loops]") {
  const auto drawn = [](auto k) {
    const auto last =
        sinter::iterate(3, 0.0, [=](auto i, auto /*s*/) { return random_uniform(7, k, i); });
    return outputs(random_uniform(7, k, 2), last, random_uniform(7, k * 3 - 2 * k + 0, 2),
                   random_uniform(7, k, 2, 0), random_uniform(8, k, 2), random_uniform(7, 2, k));
  };
  const test::results got = test::on_graph(drawn, sinter::strict, sinter::arange(-20, 2));
  std::vector<std::int32_t> narrow(22);
  std::iota(narrow.begin(), narrow.end(), -20);
  test::check_same_bits(test::on_graph(drawn, sinter::strict, narrow), got);
  for (std::size_t k = 1; k < got.size(); ++k) {
    CHECK(test::same_bits(got[k], got[0]) == (k < 3));
  }
  sinter::graph g;
  CHECK(test::refuses("needs integers", [&] { (void)random_normal(1, g.input("x")); }));
}

TEST_CASE("normal numbers have the moments of their distribution, on any threads",
          "[loops][threads]") {
  constexpr auto moments = [](auto i, auto seed) {
    const auto z = random_normal(seed, i);
    return outputs(mean(z), mean(z * z), mean(z * z * z * z), mean(z * random_normal(seed, i + 1)),
                   mean(z < -3.5));
  };
  constexpr std::size_t count = 1 << 18;
  const test::results got = test::everywhere(moments, sinter::arange(count), 1);
  // Each is within four standard errors.
  const std::array<double, 5> exact{0, 1, 3, 0, 2.326e-4};
  const std::array<double, 5> variance{1, 2, 96, 1, 2.326e-4};
  for (std::size_t k = 0; k < exact.size(); ++k) {
    CHECK(std::abs(got[k].item<double>() - exact[k]) < 4 * std::sqrt(variance[k] / count));
  }
  test::check_same_bits(
      test::as_results(sinter::fuse(moments).on(test::pretended(3))(sinter::arange(count), 1)),
      got);
  test::check_same_bits(
      test::as_results(sinter::fuse(moments).on(sinter::threads(2))(sinter::arange(count), 1)),
      got);
}

TEMPLATE_TEST_CASE("ndtri is within 4 ULP from the least number to 1", "[loops]", float, double) {
  using T = TestType;
  using limits = std::numeric_limits<T>;
  const auto count = 20'000 * static_cast<std::size_t>(test::effort());
  std::vector<T> ps = test::uniform<T>(count, 1e-6, 0.999999);
  for (const T power : test::uniform<T>(count, limits::min_exponent - limits::digits, -1)) {
    ps.push_back(std::exp2(power));
  }
  for (const T power : test::uniform<T>(count, -limits::digits + 1, -1.01)) {
    ps.insert(ps.end(), {std::exp2(power), 1 - std::exp2(power), T{0.5} + std::exp2(power)});
  }
  constexpr auto quantile = [](auto p) { return ndtri(p); };
  const test::results got = test::everywhere(quantile, ps);
  double worst = 0;
  for (std::size_t i = 0; i < ps.size(); ++i) {
    const T x = got[0].as<T>()[i];
    worst = std::max(worst, test::ulps(x, normal_quantile(ps[i], x)));
  }
  CHECK(worst <= 4);

  const std::vector<T> edges{
      0, -T{0}, 1, 0.5, -limits::denorm_min(), 2, limits::infinity(), limits::quiet_NaN()};
  CHECK(test::holds(
      test::everywhere(quantile, edges)[0], {8},
      {-test::inf, -test::inf, test::inf, 0, test::nan, test::nan, test::nan, test::nan}));
  const T farthest = sinter::fuse(quantile)(std::vector{limits::epsilon() / 2})[0];
  CHECK(std::abs(farthest + (sizeof(T) == 8 ? 8.205 : 5.295)) < 0.005);
  const auto slope = [](auto p) { return diff(ndtri(p), p); };
  CHECK(test::holds(test::on_graph(slope, sinter::stable,
                                   std::vector<T>{0.5, static_cast<T>(0.841344746068543)})[0],
                    {2}, {2.5066282746310002, 4.132731354122493}, 8 * limits::epsilon()));
}

TEST_CASE("arange broadcasts like an array, and serves ops on whole arrays", "[loops]") {
  constexpr auto used = [](auto i, auto x) {
    return outputs(i + x, sum(i * x, 0), cumsum(i), sliced(i, sinter::slice(1)));
  };
  for (const std::size_t length : {1U, 3U, 2500U}) {
    std::vector<std::int64_t> same(length);
    std::iota(same.begin(), same.end(), -2);
    const auto range = sinter::arange(-2, static_cast<int>(length) - 2);
    const sinter::any_array column = test::random_array({5, 1}, 1);
    const sinter::any_array wide = test::random_array({length, 5}, 2);
    const sinter::view<const double, 2> column_major(wide.as<double>().data(), {5, length}, {1, 5});
    const sinter::view<const double, 2> repeated(column.as<double>().data(), column.shape());
    for (const auto& x : {repeated, column_major}) {
      test::check_same_bits(test::everywhere(used, range, x),
                            test::on_graph(used, sinter::stable, same, x));
      const auto added = [](auto i, auto y) { return i + y; };
      test::check_same_bits(test::on_graph(added, sinter::stable, range, x),
                            test::on_graph(added, sinter::stable, same, x));
    }
  }
  CHECK(test::refuses("not above its end", [] { (void)sinter::arange(-1); }));
  CHECK(test::refuses("within int64", [] { (void)sinter::arange(SIZE_MAX); }));
  CHECK(test::refuses("within int64", [] { (void)sinter::arange(INT64_MIN, INT64_MAX); }));
}

TEST_CASE("a bound call takes another arange in the same place", "[loops]") {
  sinter::graph g;
  const auto i = g.input("i", sinter::dtype::int64);
  std::int64_t total = 0;
  auto range = sinter::arange(4);
  sinter::bound_call call = sinter::compile({i}, {sum(i)}).into(total).bind(range);
  range = sinter::arange(10, 14);
  call();
  CHECK(total == 6);
  call(range);
  CHECK(total == 46);
}

TEST_CASE("a million paths with two derivatives take less than a megabyte", "[loops]") {
  constexpr auto greeks = [](auto path, auto spot, auto spread) {
    const auto last = sinter::iterate(
        1, spot, [=](auto i, auto s) { return s + spread * random_uniform(1, path, i); });
    const auto price = mean(max(last - 1, 0));
    return outputs(price, diff(price, spot), diff(price, spread));
  };
  sinter::graph g;
  const std::array in{g.input("path", sinter::dtype::int64), g.parameter("spot"),
                      g.parameter("spread")};
  const auto compiled = sinter::compile(g.inputs(), std::apply(greeks, in));
  test::results got;
  CHECK(test::bytes_allocated_in([&] { got = compiled(sinter::arange(1'000'000), 0.5, 1.0); }) <
        1'000'000);
  CHECK(test::holds(got[0], {}, {0.125}, 2e-3));
  CHECK(test::holds(got[1], {}, {0.5}, 2e-3));
  CHECK(test::holds(got[2], {}, {0.375}, 2e-3));
}
