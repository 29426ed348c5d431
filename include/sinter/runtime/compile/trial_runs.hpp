// Running parts of a graph on sample inputs. A routine with effects is never run for a trial.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/compile/compile.hpp>
#include <sinter/runtime/compile/trial.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/query/edit.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// Moderate, so that a formula as written is accurate there. With `positive`, most functions are
/// defined there.
inline std::complex<double> sample_for(dtype type, std::uint64_t seed, bool positive) {
  const auto part = [&](std::uint64_t bits) {
    const double unit = static_cast<double>(bits >> 40) * 0x1p-24;
    const double size = is_inexact(type) ? 0.05 + 3 * unit * unit : std::floor(10 * unit);
    return positive || is_unsigned(type) || bits % 2 == 0 ? size : -size;
  };
  const std::uint64_t bits = scramble(seed + 1);
  if (type == dtype::boolean) {
    return static_cast<double>(bits % 2);
  }
  return {part(bits), is_complex(type) ? part(scramble(bits)) : 0};
}

inline std::string sample_text(std::complex<double> z) {
  const auto part = [](double x) { return number_text(constant_bits(x), dtype::float64); };
  return z.imag() == 0 ? part(z.real()) : "complex(" + part(z.real()) + ", " + part(z.imag()) + ')';
}

/// An effect must not run, and an array op needs shapes that a sample does not have.
inline bool cannot_be_tried(const node_list& roots) {
  return std::ranges::any_of(roots,
                             [](node_ref root) { return vertex_at(root).effects || root->shaped; });
}

SINTER_RUNTIME void require_same_results(const rewrite& change, double tolerance) {
  constexpr std::uint64_t samples = 48;
  const shared_arena& nodes = access::arena_of(change.before);
  if (cannot_be_tried(access::nodes_in(*nodes, std::vector{change.before, change.after}))) {
    return;
  }
  // A float has half a double's digits to lose.
  const bool is_rough = access::node_of(change.before)->narrow;
  const double allowed = is_inexact(change.before.type()) ? tolerance : 0;
  const value before = sinter::cast<dtype::complex128>(change.before);
  const value after = sinter::cast<dtype::complex128>(change.after);
  const value is_close =
      (change.before == change.after) |
      (abs(after - before) < (is_rough ? std::sqrt(allowed) : allowed) * (1 + abs(before)));
  const std::vector<value> results{isfinite(before) & ~is_close, before, after};
  const std::vector<value> inputs = inputs_of(results);
  const compiled_function compare =
      compile_nodes(nodes, access::nodes_in(*nodes, inputs), access::nodes_in(*nodes, results));

  for (std::uint64_t i = 0; i < samples; ++i) {
    std::vector<any_argument> arguments;
    std::string point;
    for (const value& input : inputs) {
      const auto sample = sample_for(input.type(), i << 32 | arguments.size(), i % 2 == 0);
      arguments.emplace_back(sample);
      point += (point.empty() ? " at " : ", ") + input.name() + " = " + sample_text(sample);
    }
    if (const std::vector<any_array> got = compare(arguments); got[0].item<bool>()) {
      throw rewrite_error("it changes the result from " +
                          sample_text(got[1].item<std::complex<double>>()) + " to " +
                          sample_text(got[2].item<std::complex<double>>()) + point);
    }
  }
}

inline any_array sample_array(dtype type, std::size_t length, std::uint64_t seed) {
  any_array all(type, length);
  mp_with_index<strong_dtypes>(index_of(type), [&](auto index) {
    using T = mp_at_c<storage_types, index()>;
    T* const elements = static_cast<T*>(all.data());
    for (std::size_t i = 0; i < length; ++i) {
      const std::complex<double> sample = sample_for(type, seed + i, true);
      if constexpr (is_std_complex<T>) {
        elements[i] = T(sample);
      } else {
        elements[i] = static_cast<T>(sample.real());
      }
    }
  });
  return all;
}

/// If it cannot be tried, it is the estimate that `cheapest` would make, at a nanosecond for an
/// addition.
SINTER_RUNTIME double seconds_to_run(const shared_arena& nodes, const node_list& roots) {
  constexpr std::size_t length = 4096;
  constexpr int rounds = 9;
  if (cannot_be_tried(roots)) {
    return 1e-9 * length * total(roots, [](const term& node) {
             return estimated_cost::of(node) * weight_of(node);
           });
  }
  const node_list inputs = access::nodes_in(*nodes, inputs_of(access::wrap_all(nodes, roots)));
  const compiled_function function = compile_nodes(nodes, inputs, roots);

  std::vector<any_array> arrays(inputs.size());
  std::vector<any_argument> arguments;
  for (const node_ref input : inputs) {
    const std::uint64_t seed = std::uint64_t{arguments.size()} << 32;
    if (input->varying) {
      arguments.emplace_back(arrays[arguments.size()] = sample_array(input->type, length, seed));
    } else {
      arguments.emplace_back(sample_for(input->type, seed, true));
    }
  }
  std::vector<any_array> results = function(arguments);
  const std::vector<any_argument> outputs(results.begin(), results.end());

  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    function.into(outputs)(arguments);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count());
  }
  return least;
}

} // namespace detail::runtime

SINTER_RUNTIME pipeline checking(const pipeline& optimizer, double tolerance) {
  return optimizer.validate([tolerance](const rewrite& change) {
    detail::runtime::require_same_results(change, tolerance);
    return true;
  });
}

} // namespace sinter
