// The names by which matchers, rules and searches select ops, and the checks for unknown names.
// runtime/graph/op_names_definitions.hpp defines what is only declared here.
#pragma once

#include <string_view>

namespace sinter::detail::runtime {

class arena;

/// Registers the name of a user-defined op or a routine for as long as it lives. A matcher or a
/// rule may then select that name, even on a graph that does not use it.
struct declared_name {
  std::string_view text;
  /// The list is intrusive, so a declaration allocates nothing. `link` is the pointer to this
  /// entry.
  declared_name* next = nullptr;
  declared_name** link = nullptr;

  explicit declared_name(std::string_view given) noexcept;
  declared_name(const declared_name&) = delete;
  declared_name& operator=(const declared_name&) = delete;
  ~declared_name();
};

/// Declares the name of each user-defined op that the program applies to runtime values.
template <class Op>
inline declared_name declared_op{Op::traits.name};

/// Throws unless an op or a routine has this name. The message suggests the nearest known name.
void require_op_name(std::string_view name, const arena& nodes);

/// The same check for when there is no graph yet. A routine may still be defined later, so it
/// throws only for an unknown name that is close to a known one.
void refuse_misspelt_op_name(std::string_view name);

} // namespace sinter::detail::runtime
