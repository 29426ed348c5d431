// A formula's result under the default optimizer, with the check that both engines give its bits.
#pragma once

#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace test {

using doubles = std::vector<double>;

/// The elements that a runtime graph gives, as doubles.
doubles in_a_graph(const auto& formula, const auto&... arrays) {
  sinter::graph g;
  const std::array inputs{
      g.input("x" + std::to_string(g.inputs().size()), sinter::any_array(arrays).type())...};
  const auto result = std::apply(formula, inputs);
  const sinter::any_array all =
      sinter::compile(g.inputs(), {sinter::cast<double>(result)})(arrays...)[0];
  return {all.as<double>().begin(), all.as<double>().end()};
}

doubles in_both_engines(const auto& formula, const auto&... arrays) {
  const auto result = sinter::fuse(formula)(arrays...);
  doubles fused;
  if constexpr (requires { result.data(); }) {
    fused.assign(result.data(), result.data() + result.size());
  } else {
    fused.push_back(result);
  }
  CHECK(first_difference(fused, in_a_graph(formula, arrays...)) == -1);
  return fused;
}

inline bool are_within(double limit, const doubles& got, const doubles& wanted) {
  UNSCOPED_INFO(Catch::Detail::stringify(got));
  return std::ranges::equal(got, wanted, [&](double x, double y) {
    return x == y || same(x, y) || ulps(x, static_cast<long double>(y)) <= limit;
  });
}

} // namespace test
