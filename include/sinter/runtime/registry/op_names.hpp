// The names by which matchers, rules and searches select ops, and the check that each is one.
// runtime/graph/op_names_definitions.hpp defines what is only declared here.
#pragma once

#include <string_view>

namespace sinter::detail::runtime {

class arena;

/// While it lives, a user's op or a routine has this name. A matcher or a rule may then select it,
/// even on a graph that does not use it.
struct declared_name {
  std::string_view text;
  /// They form a list, so that a declaration allocates nothing. `link` is what points to this one.
  declared_name* next = nullptr;
  declared_name** link = nullptr;

  explicit declared_name(std::string_view given) noexcept;
  declared_name(const declared_name&) = delete;
  declared_name& operator=(const declared_name&) = delete;
  ~declared_name();
};

/// For each op that the program applies to runtime values.
template <class Op>
inline declared_name declared_op{Op::traits.name};

/// Throws unless an op or a routine has this name, and offers the nearest.
void require_op_name(std::string_view name, const arena& nodes);

/// The same before there is a graph. A routine may yet be made, so it throws only for a name that
/// is near a known one.
void refuse_misspelt_op_name(std::string_view name);

} // namespace sinter::detail::runtime
