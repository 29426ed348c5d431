// The source of a function's library, on <sinter/runtime/native/native_library.hpp>. It has none of
// the user's names, so graphs that differ only in those share a library.
#pragma once

#include <sinter/core/version.hpp>
#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/export/cpp_writer.hpp>
#include <sinter/runtime/files/file.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec {

class native_source {
public:
  std::string text;
  /// For each stage.
  std::vector<bool> has_loop;
  /// Why the first loop that it lacks cannot be written; empty if it has all.
  std::string obstacle;

  native_source(arena& nodes, const function_nodes& function) : nodes_(nodes) {
    std::string loops;
    for (const region_nodes& stage : function.stages) {
      const std::string name = stage.results.empty() ? "" : add_loop(stage);
      has_loop.push_back(!name.empty());
      io::append(loops, {name, name.empty() ? "{}, " : "::loop(), "});
    }
    const std::string whole = add_whole(function);
    text = io::joined(
        {"#include <sinter/runtime/native/native_library.hpp>\n#include <sinter/named_op.hpp>\n",
         "#include <sinter/sinter.hpp>\n\nstatic_assert(SINTER_VERSION == ",
         std::to_string(SINTER_VERSION),
         " && sinter::detail::native_interface == ", std::to_string(native_interface),
         ", \"sinter: the program was built with other headers than these\");\n\nnamespace {\n\n",
         "using sinter::dtype;\nusing sinter::detail::native_formula;\n",
         "using sinter::detail::native_port;\nusing sinter::detail::mp_list;\n\n", parts_,
         "constexpr sinter::detail::native_loop loops[] = {", loops, "{}};\n\n} // namespace\n\n",
         R"(extern "C" [[gnu::visibility("default")]] const sinter::detail::native_exports )",
         native_symbol, "{loops, ", whole, whole.empty() ? "nullptr" : "::whole", "};\n"});
  }

private:
  static std::string port_for(dtype type, bool is_array) {
    return io::joined(
        {"native_port<dtype::", type == dtype::boolean ? "boolean" : name_of(io::strong(type)),
         is_array ? ", true>" : ", false>"});
  }

  /// Returns the name of its `native_formula`.
  std::string add(const region_nodes& region, const node_list& shapes, io::cpp_use use) {
    const io::cpp_writer code(nodes_, region.operands, region.results, shapes, use);
    std::string operands;
    for (const node_ref each : region.operands) {
      io::append(operands, {operands.empty() ? "" : ", ", port_for(each->type, each->varying)});
    }
    std::string results;
    for (std::size_t i = 0; i < region.results.size(); ++i) {
      const bool is_array = shapes.empty() || shapes[i]->kind != role::constant;
      io::append(results, {i == 0 ? "" : ", ", port_for(region.results[i]->type, is_array)});
    }
    const std::string name = io::numbered("part", count_++);
    io::append(parts_, {"constexpr auto ", name, "_formula =\n    ", code.lambda, ";\nusing ", name,
                        " = native_formula<decltype(", name, "_formula),\n    mp_list<", operands,
                        ">,\n    mp_list<", results, ">>;\n\n"});
    return name;
  }

  /// Empty if it cannot be written.
  std::string add_loop(const region_nodes& stage) {
    try {
      return add(stage, {}, io::cpp_use::loop);
    } catch (const argument_error& refusal) {
      obstacle = obstacle.empty() ? files::cause_of(refusal) : obstacle;
      return {};
    }
  }

  /// Empty unless `fuse` can run all of it, and each result is a number or as long as the arrays.
  std::string add_whole(const function_nodes& function) {
    // As a float64, a plain integer would take a number that is not whole.
    const auto is_plain_integer = [](node_ref input) { return input->type == dtype::weak_integer; };
    if (!obstacle.empty() || std::ranges::any_of(function.whole.operands, is_plain_integer)) {
      return {};
    }
    if (function.shapes.empty()) {
      return "part0";
    }
    node_list all = function.whole.results;
    append(all, function.shapes);
    const auto has_axes = [](node_ref node) {
      return is_shape(kind_of(*node)) && kind_of(*node) != array_kind::broadcast;
    };
    try {
      return std::ranges::any_of(in_order(all), has_axes)
                 ? ""
                 : add(function.whole, function.shapes, io::cpp_use::function);
    } catch (const argument_error&) {
      return {};
    }
  }

  arena& nodes_;
  std::string parts_;
  std::size_t count_ = 0;
};

} // namespace sinter::detail::runtime::exec
