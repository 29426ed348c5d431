// What each op means, in arithmetic that is wider than any dtype and shares no code with the
// library.
#pragma once

#include "ops/columns.hpp"

#include <optional>
#include <string>

namespace test {

struct expectation {
  scalar value;
  /// How far a kernel may be from it. tests/math/ has the sharp bounds of the real functions.
  double ulps = 0.501;
  /// The result is a difference of terms of this size, and has their absolute error.
  long double scale = 0;
};

/// For operands of one dtype, and a result of another. Empty where the definition here is not good
/// enough to judge.
std::optional<expectation> define(const std::string& op, sinter::dtype operands,
                                  sinter::dtype result, scalar x, scalar y, scalar z);

} // namespace test
