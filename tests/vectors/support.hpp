// Running a formula in both engines, and looking at its results as doubles.
#pragma once

#include "support/arrays.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

namespace test {

using results = std::vector<sinter::any_array>;

/// An input for each array.
auto inputs_for(sinter::graph& g, const auto&... arrays) {
  return std::array{
      g.input('x' + std::to_string(g.inputs().size()), sinter::any_array(arrays).type())...};
}

results of_graph(const auto& formula, const auto&... arrays) {
  sinter::graph g;
  const auto inputs = inputs_for(g, arrays...);
  return sinter::compile(g.inputs(), std::apply(formula, inputs))(arrays...);
}

template <class T>
sinter::any_array as_array(const T& result) {
  if constexpr (sinter::detail::number<T>) {
    sinter::any_array one(sinter::dtype_of<T>, {});
    one.as<T>()[0] = result;
    return one;
  } else {
    return sinter::any_array(result);
  }
}

template <class T>
results as_results(const T& result) {
  return {as_array(result)};
}

template <class... Ts>
results as_results(const std::tuple<Ts...>& all) {
  return std::apply([](const auto&... each) { return results{as_array(each)...}; }, all);
}

/// The results of `fuse`, which must have the bits of the lambda, and of the fused function, on the
/// values of a graph.
results of_both(const auto& formula, const auto&... arrays) {
  const results fused = as_results(sinter::fuse(formula)(arrays...));
  CHECK(std::ranges::equal(fused, of_graph(formula, arrays...), same_bits));
  CHECK(std::ranges::equal(fused, of_graph(sinter::fuse(formula), arrays...), same_bits));
  return fused;
}

/// Whether it has this shape, and these elements within a tolerance.
inline bool holds(const sinter::any_array& got, const sinter::shape& extents,
                  const std::vector<double>& wanted, double tolerance = 0) {
  sinter::graph g;
  const auto x = g.input("x", got.type());
  const auto all =
      doubles_in(sinter::compile({x}, {sinter::cast<double>(x)}, sinter::strict)(got)[0]);
  UNSCOPED_INFO(sinter::detail::shape_text(got.shape()).text << ' '
                                                             << Catch::Detail::stringify(all));
  return got.shape() == extents && std::ranges::equal(all, wanted, [&](double a, double b) {
           return a == b || same(a, b) || std::abs(a - b) <= tolerance * (1 + std::abs(b));
         });
}

} // namespace test
