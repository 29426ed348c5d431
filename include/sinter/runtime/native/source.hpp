// The source of a function's library, on <sinter/runtime/native/native_library.hpp>. It has none of
// the user's names, so graphs that differ only in those share a library.
#pragma once

#include <sinter/core/version.hpp>
#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/export/cpp_writer.hpp>
#include <sinter/runtime/files/file.hpp>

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
      const char* const entry = stage.is_summed ? "::loop<true>(), " : "::loop<false>(), ";
      io::append(loops, {name, name.empty() ? "{}, " : entry});
    }
    text = io::joined(
        {"#include <sinter/runtime/native/native_library.hpp>\n#include <sinter/named_op.hpp>\n",
         "#include <sinter/sinter.hpp>\n\nstatic_assert(SINTER_VERSION == ",
         std::to_string(SINTER_VERSION),
         " && sinter::detail::native_interface == ", std::to_string(native_interface),
         ", \"sinter: the program was built with other headers than these\");\n\nnamespace {\n\n",
         "using sinter::dtype;\nusing sinter::detail::native_formula;\n",
         "using sinter::detail::native_port;\nusing sinter::detail::mp_list;\n\n", parts_,
         "} // namespace\n\n",
         R"(extern "C" [[gnu::visibility("default")]] const sinter::detail::native_loop )",
         native_symbol, "[] = {", loops, "{}};\n"});
  }

private:
  static std::string ports_for(const node_list& nodes) {
    std::string all;
    for (const node_ref each : nodes) {
      const dtype type = io::strong(each->type);
      io::append(all, {all.empty() ? "" : ", ",
                       "native_port<dtype::", type == dtype::boolean ? "boolean" : name_of(type),
                       each->varying ? ", true>" : ", false>"});
    }
    return all;
  }

  /// Returns the name of its `native_formula`.
  std::string add(const region_nodes& region) {
    const io::cpp_writer code(nodes_, region.operands, region.results, {}, io::cpp_use::loop);
    const std::string name = io::numbered("part", count_++);
    io::append(parts_, {"constexpr auto ", name, "_formula =\n    ", code.lambda, ";\nusing ", name,
                        " = native_formula<decltype(", name, "_formula),\n    mp_list<",
                        ports_for(region.operands), ">,\n    mp_list<", ports_for(region.results),
                        ">>;\n\n"});
    return name;
  }

  /// Empty if it cannot be written.
  std::string add_loop(const region_nodes& stage) {
    if (stage.is_scan) {
      obstacle = obstacle.empty() ? "there is no native code for the step of a scan" : obstacle;
      return {};
    }
    try {
      return add(stage);
    } catch (const argument_error& refusal) {
      obstacle = obstacle.empty() ? files::cause_of(refusal) : obstacle;
      return {};
    }
  }

  arena& nodes_;
  std::string parts_;
  std::size_t count_ = 0;
};

} // namespace sinter::detail::runtime::exec
