// Saving and loading: runtime graphs in a format of their own, and arrays as .npy.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>
#include <sinter/runtime/files/graph_reader.hpp>
#include <sinter/runtime/files/graph_writer.hpp>
#include <sinter/runtime/files/npy.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace sinter {

struct loaded_graph {
  sinter::graph graph;
  /// All its arrays and parameters, in the order in which they were declared.
  std::vector<sinter::graph::value> inputs;
  std::vector<sinter::graph::value> outputs;
};

/// Saves values of one graph, with all its inputs and array constants. It replaces the file
/// atomically, or throws `file_error` and leaves it as it was.
inline void save(const std::filesystem::path& path, const detail::runtime::value_list& outputs) {
  using detail::runtime::access;
  if (outputs.empty()) {
    throw argument_error("sinter: save needs at least one output");
  }
  detail::runtime::arena& nodes = *access::arena_of(outputs);
  const detail::runtime::node_list roots = access::nodes_in(nodes, outputs);
  try {
    detail::files::graph_writer().write(path, nodes, roots);
  } catch (const argument_error& refusal) {
    throw file_error(path, detail::files::cause_of(refusal));
  }
}

namespace detail::files {

inline loaded_graph load_graph(const std::filesystem::path& path, const vocabulary& known) {
  input_file file(path);
  const std::string contents = read_frame(file);
  const graph loaded;
  const auto& nodes = runtime::arena_of(loaded);
  try {
    const runtime::node_list roots = graph_reader(contents, known).read(*nodes);
    return {loaded, loaded.inputs(), runtime::access::wrap_all(nodes, roots)};
  } catch (const runtime::refusal& refusal) {
    file.refuse("it has a node that cannot be made: " + printable(*refusal.cause, 200));
  } catch (const argument_error& refusal) {
    file.refuse(cause_of(refusal));
  }
}

} // namespace detail::files

/// A new graph, exactly as it was saved. A file has only the names of your own ops and routines, so
/// pass a value of each op's type, and each routine. Throws `file_error`.
template <detail::files::op_or_routine... Known>
[[nodiscard]] loaded_graph load(const std::filesystem::path& path, const Known&... known) {
  detail::files::vocabulary all; // NOLINT(misc-const-correctness): the pack may be empty.
  (all.add(known), ...);
  return detail::files::load_graph(path, all);
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
