// The definitions for runtime/registry/op_names.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/graph/arena.hpp>
#include <sinter/runtime/registry/op_names.hpp>

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace sinter::detail::runtime {

/// The kinds of leaf, and the routines that the library makes.
inline constexpr std::string_view other_op_names[] = {"input", "parameter",  "constant",
                                                      "call",  "all_reduce", "merged_all_reduce"};

/// Functions and operators whose op has another name.
// clang-format off
inline constexpr std::pair<std::string_view, std::string_view> ops_of_functions[] = {
    {"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "div"}, {"%", "mod"},
    {"subtract", "sub"}, {"multiply", "mul"}, {"divide", "div"}, {"negative", "neg"},
    {"square", "mul"}, {"reciprocal", "div"}, {"power", "pow"}, {"isnan", "not_equal"},
    {"greater", "less"}, {"greater_equal", "less_equal"}, {"minimum", "min"}, {"maximum", "max"},
    {"make_complex", "complex"}, {"identity_of", "identity"},
    {"sum", "sum_to"}, {"prod", "prod_to"}, {"mean", "mean_to"}, {"reduce_min", "min_to"},
    {"reduce_max", "max_to"}, {"reduce_any", "any_to"}, {"reduce_all", "all_to"},
    {"reshape", "reshape_to"}, {"transpose", "transpose_to"}, {"gather", "gather_to"},
    {"scatter_add", "scatter_to"}, {"matmul", "matmul_to"}, {"sliced", "part_to"},
    {"concatenate", "concatenate_to"}, {"take_along_axis", "gather_to"}, {"searchsorted", "search_left_to"}};
// clang-format on

inline std::mutex declarations_guard;
inline declared_name* first_declared = nullptr;

SINTER_RUNTIME declared_name::declared_name(std::string_view given) noexcept : text(given) {
  const std::lock_guard lock(declarations_guard);
  link = &first_declared;
  next = std::exchange(first_declared, this);
  if (next != nullptr) {
    next->link = &next;
  }
}

SINTER_RUNTIME declared_name::~declared_name() {
  const std::lock_guard lock(declarations_guard);
  *link = next;
  if (next != nullptr) {
    next->link = link;
  }
}

/// Checks a name against all known ops and routines. `nodes` is null if there is no graph yet. A
/// shared library may have its own list of declarations, so the graph's names are tried too.
inline void check_op_name(std::string_view name, const arena* nodes) {
  const std::lock_guard lock(declarations_guard);
  const auto any_known = [&](const auto& test) {
    bool found = std::ranges::any_of(library_entries(), test,
                                     [](const op_pair& op) { return op[0].name; }) ||
                 std::ranges::any_of(other_op_names, test);
    for (const declared_name* each = first_declared; !found && each != nullptr; each = each->next) {
      found = test(each->text);
    }
    return found || (nodes != nullptr && nodes->any_own_op_name(test));
  };
  if (any_known([&](std::string_view known) { return known == name; })) {
    return;
  }
  nearest_name nearest(name);
  any_known([&](std::string_view known) { return nearest.consider(known), false; });
  for (const auto& [function, op] : ops_of_functions) {
    nearest.consider(function, op);
  }
  if (nodes != nullptr || nearest.is_near()) {
    throw argument_error(std::string("sinter: no op or routine is named '").append(name) + '\'' +
                         nearest.offer());
  }
}

SINTER_RUNTIME void require_op_name(std::string_view name, const arena& nodes) {
  check_op_name(name, &nodes);
}

SINTER_RUNTIME void refuse_misspelt_op_name(std::string_view name) { check_op_name(name, nullptr); }

} // namespace sinter::detail::runtime
