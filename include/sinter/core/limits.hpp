// The stated limits. Each keeps a formula inside the compilers' default limits, and the error that
// enforces it quotes the figure.
#pragma once

#include <cstddef>

namespace sinter::detail {

/// Operands of one term. An op with more keeps them in a list; see expr/call.hpp.
inline constexpr std::size_t max_arity = 3;

/// Operands and results of one op.
inline constexpr std::size_t max_operands = 32;
inline constexpr std::size_t max_results = 32;

/// Axes of one array.
inline constexpr std::size_t max_rank = 8;

/// Steps of one loop, and the level of a loop; see expr/loop_facts.hpp.
inline constexpr std::size_t max_steps = 1'000'000'000;
inline constexpr std::size_t max_loop_level = 31;

/// Plain literals in one expression, each counted once for every path that reaches it.
inline constexpr std::size_t max_literals = 4096;

/// Distinct nodes in a compile-time graph, at any stage of its optimization.
inline constexpr std::size_t max_nodes = 4096;

/// Rewrites of the result of a rewrite, one inside the other, before the rules are said to loop.
inline constexpr std::size_t max_rewrite_depth = 48;

/// Some of the library's rules go on into the operands of what they match, as log(a + b) does into
/// a sum of exponentials. From this depth on they do not, so that a deep graph is not taken for a
/// loop.
inline constexpr std::size_t max_descent = 26;

/// Unless it is given others: an equilibrium's rounds, and the factor by which it may grow a graph.
inline constexpr std::size_t default_rounds = 32;
inline constexpr std::size_t default_growth = 8;

} // namespace sinter::detail
