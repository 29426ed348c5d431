// The whole Jacobian of one value of a runtime graph in one of its inputs.
// jacobian_definitions.hpp defines its functions.
#pragma once

#include <sinter/runtime/compile/compile.hpp>

#include <array>
#include <span>
#include <vector>

namespace sinter {

/// What `compile_jacobian` returns. It takes the arguments of a compiled function.
class jacobian_function {
public:
  /// An array of y's shape followed by x's. It takes one sweep for each element of the smaller.
  [[nodiscard]] any_array operator()(std::span<const any_argument> arguments) const;

  template <class... Given>
    requires detail::runtime::exec::call_arguments<const Given&...>
  [[nodiscard]] any_array operator()(const Given&... given) const {
    return (*this)(
        std::span<const any_argument>(std::array<any_argument, sizeof...(Given)>{given...}));
  }

private:
  friend jacobian_function compile_jacobian(const detail::runtime::value_list& inputs,
                                            const graph::value& y, const graph::value& x,
                                            const pipeline& optimizer);

  static constexpr const char* seed_name = "the seed of a Jacobian";

  jacobian_function() = default;

  /// Of y's shape and of x's.
  compiled_function zeros_;
  /// From a seed of y's shape to a row, and from one of x's to a column.
  compiled_function sweeps_[2];
  any_array one_;
};

/// For the second derivatives of a cost, y is its `grad`. Both y and x are real.
[[nodiscard]] jacobian_function compile_jacobian(const detail::runtime::value_list& inputs,
                                                 const graph::value& y, const graph::value& x,
                                                 const pipeline& optimizer = stable);

} // namespace sinter
