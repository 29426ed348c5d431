// What Sinter asks of the compiler.
#pragma once

#include <sinter/core/isa.hpp>

namespace sinter::detail {

/// Whether a diagnostic shows a string in a template argument as text, and not as character codes.
#if defined(__clang__) && __clang_major__ < 15
inline constexpr bool diagnostics_show_strings = false;
#else
inline constexpr bool diagnostics_show_strings = true;
#endif

/// The compiler's own half-precision type, if it has one that is usable in C++.
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
__extension__ using builtin_half = _Float16;
#else
struct builtin_half;
#endif

/// Instantiates a class for its static_asserts, and is true even if they fail. Clang would
/// otherwise disown whatever depends on the class, and bury one error under many.
template <class Complaint>
concept voiced = requires { sizeof(Complaint); } || true; // NOLINT(*-simplify-boolean-expr)

} // namespace sinter::detail

// Packs must dissolve into registers, whatever the inliner's budget. An unoptimized build would
// only gain a stack frame of megabytes from that. GCC ignores `flatten` on a function that is
// always inlined, so a loop of such functions needs it too.
#if defined(__OPTIMIZE__)
#define SINTER_INLINE [[gnu::always_inline]] inline
#define SINTER_FLATTEN [[gnu::flatten]]
#else
#define SINTER_INLINE inline
#define SINTER_FLATTEN
#endif
