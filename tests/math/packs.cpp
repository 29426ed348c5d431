// The vector math on packs of an odd number of registers.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/math/gamma.hpp>
#include <sinter/math/trigonometric.hpp>

#include <cstddef>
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

} // namespace

// One function for each way of stabilizing_rules rare lanes, and of widening.
TEST_CASE("a result does not depend on the number of registers", "[math]") {
  CHECK(same_in_any_pack([](const auto& x) { return math::exp(x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::sin(x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::pow(x, x); }));
  CHECK(same_in_any_pack([](const auto& x) { return math::lgamma(x); }));
}
