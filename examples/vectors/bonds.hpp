// The value of a book of bonds on a curve of zero rates, and its sensitivity to each knot.
#pragma once

#include <sinter/sinter.hpp>

namespace example {

using sinter::table;
using sinter::var;

/// Each element is one payment of one bond, due in `years`.
inline constexpr auto book_value = [](var years, var cash, table knots, table rates) {
  return sum(cash * exp(-years * interp(years, knots, rates)));
};

inline constexpr auto book_risk = [](var years, var cash, table knots, table rates) {
  const var value = book_value(years, cash, knots, rates);
  return sinter::outputs(value, grad(value, rates));
};

} // namespace example
