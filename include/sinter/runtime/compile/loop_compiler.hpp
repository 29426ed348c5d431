// How native code gets into a compiled function: a compiler is shown all its loops, and builds
// those it can.
#pragma once

#include <sinter/runtime/compile/native_entry.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::detail::runtime::exec {

/// A part of a graph: it reads its operands, which may be any nodes, and computes its results.
struct region_nodes {
  node_list operands;
  node_list results;
  /// Whether its kernel should have a `sum_leaves`.
  bool is_summed = false;
  /// Whether it is the step of a scan.
  bool is_scan = false;
};

/// A function that has been optimized and lowered.
struct function_nodes {
  /// For each stage. It has no results if it is not a loop that computes.
  std::vector<region_nodes> stages;
  /// The flags that give a compiler the instruction set of the interpreter that it is planned for.
  std::vector<std::string_view> instruction_set;
};

struct native_code {
  /// For each stage, or for none. Null if it is not native.
  std::vector<const native_loop*> loops{};
  /// Keeps them loaded.
  std::shared_ptr<const void> library{};
  /// Why some loop is not native; empty if all are.
  std::string obstacle = "native code was not asked for; see compile_native";
};

class loop_compiler {
public:
  virtual native_code build(arena& nodes, const function_nodes& function) = 0;

protected:
  ~loop_compiler() = default;
};

} // namespace sinter::detail::runtime::exec
