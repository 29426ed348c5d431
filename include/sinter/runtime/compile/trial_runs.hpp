// Running parts of a graph on sample inputs. A routine with effects is never run for a trial.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/compile/compile_definitions.hpp>
#include <sinter/runtime/compile/trial.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/query/edit.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

/// The length of the arrays that `fastest` generates. They fit in the cache.
inline constexpr std::size_t generated_length = 4096;

/// A pseudo-random number of moderate size, at which a formula as written is accurate. `positive`
/// keeps it inside the domain of most functions.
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

/// An effect must not run, and an array op needs shapes, which generated inputs do not have.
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
  // A float has half the digits of a double, so it gets the square root of the tolerance.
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

/// The estimate of `cheapest`, for a graph that cannot be run, at a nanosecond for an addition.
inline double estimated_seconds(const node_list& roots) {
  return 1e-9 * generated_length *
         total(roots, [](const term& node) { return estimated_cost::of(node) * weight_of(node); });
}

/// The time of one call, in the fastest of several rounds.
inline double seconds_per_call(const compiled_function& function, exec::argument_list arguments) {
  constexpr int rounds = 9;
  constexpr double shortest_round = 2e-5;
  std::vector<any_array> results = function(arguments);
  const std::vector<any_argument> outputs(results.begin(), results.end());

  double least = std::numeric_limits<double>::infinity();
  int calls = 1;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
      function.into(outputs)(arguments);
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / calls);
    // Reading the clock would dominate a call on small samples.
    calls *= taken.count() < shortest_round ? 2 : 1;
  }
  return least;
}

inline double seconds_on_generated_inputs(const shared_arena& nodes, const node_list& /*given*/,
                                          const node_list& roots) {
  if (cannot_be_tried(roots)) {
    return estimated_seconds(roots);
  }
  const node_list inputs = access::nodes_in(*nodes, inputs_of(access::wrap_all(nodes, roots)));
  const compiled_function function = compile_nodes(nodes, inputs, roots);

  std::vector<any_array> arrays(inputs.size());
  std::vector<any_argument> arguments;
  for (const node_ref input : inputs) {
    const std::uint64_t seed = std::uint64_t{arguments.size()} << 32;
    if (input->varying) {
      arguments.emplace_back(arrays[arguments.size()] =
                                 sample_array(input->type, generated_length, seed));
    } else {
      arguments.emplace_back(sample_for(input->type, seed, true));
    }
  }
  return seconds_per_call(function, arguments);
}

/// The arguments refer to the arrays, so it stays where it was made.
struct owned_arguments {
  std::deque<any_array> arrays;
  std::vector<any_argument> arguments;
};

[[noreturn]] inline void refuse_samples(const std::string& cause) {
  throw argument_error("sinter: the samples of fastest(...) do not fit: " + cause);
}

inline node_ref input_named(const node_list& inputs, const exec::keyword& name) {
  nearest_name nearest(name.start());
  for (const node_ref input : inputs) {
    if (input->name != nullptr) {
      if (digest_of(input->name) == name.id()) {
        return input;
      }
      nearest.consider(input->name);
    }
  }
  refuse_samples("the graph has no input named " + std::string(name.start()) + nearest.offer());
}

/// The inputs that some roots depend on, and the sample for each, without its name.
struct bound_samples {
  node_list inputs;
  std::vector<any_argument> arguments;

  bound_samples(const arena& nodes, const node_list& roots, const owned_arguments& samples) {
    node_list declared = nodes.inputs();
    std::erase_if(declared, [&](node_ref input) { return nodes.table_of(input) != nullptr; });
    node_map<const any_argument*> sample_of;
    for (std::size_t i = 0; i < samples.arguments.size(); ++i) {
      const exec::keyword& name = exec::given_in(samples.arguments[i]).name;
      if (!name.is_given() && i >= declared.size()) {
        refuse_samples("there are " + std::to_string(samples.arguments.size()) +
                       " of them, and the graph takes " + std::to_string(declared.size()));
      }
      const node_ref input = name.is_given() ? input_named(declared, name) : declared[i];
      if (std::exchange(sample_of[input], &samples.arguments[i]) != nullptr) {
        refuse_samples("argument " + exec::name_of_input(input) + " is given twice");
      }
    }
    for (const node_ref node : in_order(roots)) {
      if (node->kind == role::argument && nodes.table_of(node) == nullptr) {
        if (sample_of[node] == nullptr) {
          refuse_samples("argument " + exec::name_of_input(node) + " is missing");
        }
        inputs.push_back(node);
        arguments.push_back(exec::keyword() = *sample_of[node]);
      }
    }
  }
};

/// Whether running the roots would communicate with other ranks, perhaps in a nested function.
inline bool communicates(const node_list& roots) {
  return std::ranges::any_of(in_order(roots), [](node_ref node) {
    return is_collective(node) ||
           (routine_of(node) != nullptr && communicates(routine_of(node)->body));
  });
}

/// As in `compile`, the outputs have the shapes of the roots that were `given` to the optimizer. So
/// an alternative that drops an input is still timed on as many elements as the others.
inline double seconds_on_samples(const shared_arena& nodes, const node_list& given,
                                 const node_list& roots, const owned_arguments& samples) {
  node_list both = given;
  append(both, roots);
  const bound_samples bound(*nodes, both, samples);
  if (communicates(both)) {
    return estimated_seconds(roots);
  }
  const node_list shapes =
      exec::shapes_as_written(*nodes, exec::storable(*nodes, bound.inputs, given));
  node_list lowered = lowered_nodes(nodes, exec::storable(*nodes, bound.inputs, roots));
  const compiled_function function(
      exec::plan(*nodes, bound.inputs, std::move(lowered), given, shapes));
  try {
    (void)function.plan(bound.arguments);
  } catch (const argument_error& error) {
    constexpr std::string_view prefix = "sinter: ";
    const std::string_view cause = error.what();
    refuse_samples(std::string(cause.substr(cause.starts_with(prefix) ? prefix.size() : 0)));
  }
  // If one alternative has dropped an effect, it is still estimated, like those that have kept it.
  const bool has_effects =
      std::ranges::any_of(both, [](node_ref root) { return vertex_at(root).effects; });
  return has_effects ? estimated_seconds(roots) : seconds_per_call(function, bound.arguments);
}

inline pipeline choice_by_time(pass_list alternatives, decltype(pass_entry::cost) seconds) {
  return plans::wrap<pipeline>(
      std::make_shared<pass_entry>(pass_entry{.is = pass_entry::kind::cheapest,
                                              .parts = std::move(alternatives),
                                              .name = "fastest",
                                              .cost = std::move(seconds)}));
}

SINTER_RUNTIME pipeline timed_choice(pass_list alternatives) {
  return choice_by_time(std::move(alternatives), seconds_on_generated_inputs);
}

SINTER_RUNTIME pipeline timed_choice(pass_list alternatives, const sample_inputs& samples) {
  return choice_by_time(std::move(alternatives),
                        [owned = samples.content_](const shared_arena& nodes,
                                                   const node_list& given, const node_list& roots) {
                          return seconds_on_samples(nodes, given, roots, *owned);
                        });
}

} // namespace detail::runtime

SINTER_RUNTIME sample_inputs::sample_inputs(detail::runtime::exec::argument_list arguments) {
  using namespace detail::runtime;
  const auto owned = std::make_shared<owned_arguments>();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const exec::given& argument = exec::given_in(arguments[i]);
    if (i != 0 && !argument.name.is_given() && exec::given_in(arguments[i - 1]).name.is_given()) {
      throw argument_error("sinter: sample " + std::to_string(i + 1) +
                           " has no name, and follows one that has");
    }
    if (argument.is_range) {
      const detail::region& from = argument.where;
      any_array& copy =
          owned->arrays.emplace_back(argument.type, from.extents, detail::for_overwrite{});
      detail::copy_region(detail::region::dense(copy.data(), from.width, from.extents), from);
      owned->arguments.push_back(argument.name = std::as_const(copy));
    } else {
      owned->arguments.push_back(arguments[i]);
    }
  }
  content_ = owned;
}

SINTER_RUNTIME pipeline checking(const pipeline& optimizer, double tolerance) {
  return optimizer.validate([tolerance](const rewrite& change) {
    detail::runtime::require_same_results(change, tolerance);
    return true;
  });
}

} // namespace sinter
