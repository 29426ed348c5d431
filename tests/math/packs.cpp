// The vector math on packs of every size.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/math/gamma.hpp>
#include <sinter/math/roots.hpp>
#include <sinter/math/trigonometric.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace {

namespace math = sinter::detail::math;
namespace simd = sinter::detail::simd;

template <std::size_t Registers>
std::vector<float> in_packs(std::vector<float> values, auto function) {
  using pack = simd::pack<float, Registers * simd::register_lanes<float>>;
  for (std::size_t i = 0; i < values.size(); i += pack::lanes) {
    function(pack::load(&values[i])).store(&values[i]);
  }
  return values;
}

bool same_in_any_pack(auto function) {
  const auto values = test::assorted<float>(3 * simd::register_lanes<float>);
  return test::first_difference(in_packs<1>(values, function), in_packs<3>(values, function)) == -1;
}

template <class T>
using narrow_pack = simd::pack<T, simd::narrow_bytes / sizeof(T)>;

/// Special values, and those on both sides of each limit of a common range, in either sign.
template <class T>
std::vector<T> edge_values() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{0, limits::quiet_NaN(), limits::signaling_NaN()};
  for (const T limit : {T{1}, limits::min(), limits::max(), math::exp_limit<T>, T{0x1p64},
                        limits::max() / 2, math::reduction_limit<T>}) {
    values.insert(values.end(), {std::nextafter(limit, T{0}), limit,
                                 std::nextafter(limit, limits::infinity()), limit * T{1.125}});
  }
  for (const T value : std::vector(values)) {
    values.push_back(-value);
  }
  return values;
}

/// Puts each pair of edge values into two registers of a pack, among common values.
template <class T>
bool same_as_single_numbers(auto function) {
  using pack = simd::pack<T, 4 * simd::register_lanes<T>>;
  const auto edges = edge_values<T>();
  std::vector<T> values;
  for (const T first : edges) {
    for (const T second : edges) {
      const std::size_t start = values.size();
      const std::size_t lane = start / pack::lanes % pack::lanes;
      values.resize(start + pack::lanes, T{0.7F});
      values[start + lane] = first;
      values[start + (lane + pack::one::lanes) % pack::lanes] = second;
    }
  }
  std::vector<T> singly(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    singly[i] = simd::any_lane(function(narrow_pack<T>(values[i])));
  }
  for (std::size_t i = 0; i < values.size(); i += pack::lanes) {
    function(pack::load(&values[i])).store(&values[i]);
  }
  return test::first_difference(values, singly) == -1;
}

} // namespace

// One function for each way of handling rare lanes, and of widening.
TEST_CASE("a result does not depend on the number of registers", "[math]") {
  CHECK(same_in_any_pack([](const auto& x) { return math::exp(x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::sin(x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::pow(x, x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::lgamma(x); }));
}

TEMPLATE_TEST_CASE("a rare lane is found in any register of a pack", "[math]", float, double) {
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::exp(x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::exp_of_minus(x * x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::expm1(x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::log(x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::log1p(x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::sin(x); }));
  CHECK(same_as_single_numbers<TestType>([](const auto& x) { return math::hypot(x, x); }));
}

TEMPLATE_TEST_CASE("normal numbers are told by their bits", "[math]", float, double) {
  for (const TestType x : edge_values<TestType>()) {
    CHECK(all(math::is_normal(narrow_pack<TestType>(x))) == std::isnormal(x));
  }
}
