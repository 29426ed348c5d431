// Rules that only get a graph ready for a kernel. They change no bit, and no report lists them.
#pragma once

#include <sinter/rules/prelude.hpp>

namespace sinter::detail::rules {

// clang-format off

inline constexpr auto for_kernels = library(

  lazy_rules<one_of<decay_op>, one_of<neg_op, abs_op>>([](auto a) { return family<"exact">(
    rule<"even_decay">   (apply_op<decay_op>(-a),     apply_op<decay_op>(a)),
    rule<"decay_of_abs"> (apply_op<decay_op>(abs(a)), apply_op<decay_op>(a))); }));

// clang-format on

} // namespace sinter::detail::rules
