// The exact value of each op, by MPFR.
#pragma once

#include "math/reference.hpp"

#include <string_view>

namespace test::inline accuracy {

using operands = const reference::real* const*;

inline bool is_nan(const reference::real& x) { return mpfr_nan_p(x.digits()) != 0; }
inline bool is_true(const reference::real& x) { return mpfr_zero_p(x.digits()) == 0; }
inline bool is_equal(const reference::real& x, const reference::real& y) {
  return mpfr_equal_p(x.digits(), y.digits()) != 0;
}

/// It throws for an op that it does not know.
reference::real apply(std::string_view op, operands given);

} // namespace test::inline accuracy
