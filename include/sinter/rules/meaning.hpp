// The rules that are part of what `diff` and a nested function mean, and so cannot be taken out.
#pragma once

#include <sinter/rewrite/adjoint.hpp>
#include <sinter/rewrite/builtin.hpp>
#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

template <class Op>
constexpr auto by_parts(auto e, auto x) {
  const auto slope_of = [&](auto part) { return real(apply_op<Op>(part, x)); };
  return rule<"diff">(apply_op<Op>(e, x), make_complex(slope_of(real(e)), slope_of(imag(e))))
      .when(holds<needs_two_sweeps>(e));
}

/// One reverse sweep finds the derivative of a real or a holomorphic value. Any other complex value
/// is split into its real and imaginary parts, which take a sweep each.
inline constexpr auto meaning =
    library(lazy_rules<one_of<diff_op>, one_of<>, on_operand<needs_two_sweeps>>(
                [](auto a, auto b) { return library(by_parts<diff_op>(a, b)); }),
            lazy_rules<one_of<grad_op>, one_of<>, on_operand<needs_two_sweeps>>(
                [](auto a, auto b) { return library(by_parts<grad_op>(a, b)); }),
            differentiation{}, inlining{});

} // namespace sinter::detail::rules
