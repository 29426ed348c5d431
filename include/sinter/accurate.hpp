// The optimizer `accurate`, which gives twelve correct digits for any formula. Link
// `sinter::accurate`, or MPFR.
#pragma once

#include <mpfr.h>

#include <sinter/core/prologue.hpp>

#include <sinter/accurate/optimizer.hpp>
#include <sinter/sinter.hpp>

namespace sinter {

/// Each result is within 1e-12 of the formula's exact value, or within 2 ULP for a float. The loop
/// bounds its own error, and an element whose bound is too large is computed again with more
/// digits.
inline constexpr detail::accuracy::accurate_optimizer accurate{};

} // namespace sinter

#include <sinter/core/epilogue.hpp>
