// Running a formula with loops in every way there is.
#pragma once

#include "runtime/jit/ways.hpp"
#include "vectors/support.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <vector>

namespace test {

/// A number becomes a parameter.
template <class T>
sinter::graph::value input_like(sinter::graph& g, const T& given) {
  const std::string name = 'x' + std::to_string(g.inputs().size());
  if constexpr (sinter::detail::number<T>) {
    return g.parameter(name, sinter::detail::weak_dtype_of<T> == sinter::dtype::weak_real
                                 ? sinter::dtype::float64
                                 : sinter::detail::weak_dtype_of<T>);
  } else if constexpr (sinter::detail::counting<T>) {
    return g.input(name, sinter::dtype::int64);
  } else {
    return g.input(name, sinter::any_array(given).type());
  }
}

/// The results on a graph. The interpreter and each kind of machine code must give the same bits.
results on_graph(const auto& formula, const sinter::pipeline& optimizer, const auto&... given) {
  sinter::graph g;
  const std::array inputs{input_like(g, given)...};
  const auto outputs = sinter::outputs(std::apply(formula, inputs));
  const results wanted = sinter::compile(g.inputs(), outputs, optimizer, interpreted)(given...);
  for (const sinter::compile_options& options : machine_codes) {
    check_same_bits(sinter::compile(g.inputs(), outputs, optimizer, options)(given...), wanted);
  }
  return wanted;
}

/// The results of `fuse`, which must have those bits too.
results everywhere(const auto& formula, const auto&... given) {
  const results fused = as_results(sinter::fuse(formula)(given...));
  check_same_bits(on_graph(sinter::fuse(formula), sinter::stable, given...), fused);
  return fused;
}

/// Whether each element is within a tolerance of a function of an argument's.
bool follows(const sinter::any_array& got, const std::vector<double>& xs, const auto& exact,
             double tolerance = 1e-14) {
  std::vector<double> wanted(xs.size());
  std::ranges::transform(xs, wanted.begin(), exact);
  return holds(got, sinter::shape(xs.size()), wanted, tolerance);
}

} // namespace test
