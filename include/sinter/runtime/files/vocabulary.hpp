// The ops and routines that a file may name: the library's, and those that `load` is given.
#pragma once

#include <sinter/runtime/files/file.hpp>
#include <sinter/runtime/graph/routine.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sinter::detail::files {

using shared_routine = std::shared_ptr<const runtime::routine>;

template <class Op>
concept op_description = std::convertible_to<decltype(Op::traits), op_traits>;

template <class T>
inline constexpr bool is_routine_handle = false;

template <std::size_t Operands, std::size_t Results>
inline constexpr bool is_routine_handle<runtime::routine_handle<Operands, Results>> = true;

/// A user-defined op or a routine. A file refers to these by name, and does not hold their code.
template <class T>
concept op_or_routine = op_description<T> || is_routine_handle<T>;

/// A routine's signature as text, such as (float64[], int32) -> (float64[]).
inline std::string signature_text(const runtime::routine& called) {
  std::string text = "(";
  const auto add = [&](dtype type, bool is_array) {
    text.append(text.ends_with('(') ? "" : ", ").append(name_of(type)).append(is_array ? "[]" : "");
  };
  for (const auto [type, is_array] : called.operands) {
    add(type, is_array);
  }
  text += ") -> (";
  for (const dtype type : called.results) {
    add(type, true);
  }
  return text + ')';
}

inline std::string description_of(const runtime::routine& called) {
  return (called.effects ? "the effect " : "the routine ") + printable(called.name) +
         signature_text(called);
}

/// Resolves the names in a file. A lookup throws `argument_error` unless it finds exactly one
/// match.
class vocabulary {
public:
  template <op_or_routine T>
  void add(const T& known) {
    if constexpr (op_description<T>) {
      ops_.push_back(&runtime::entry_of<T>());
    } else {
      routines_.push_back(known.entry);
    }
  }

  static const runtime::op_entry& library_op(std::string_view name) {
    for (const runtime::op_pair& each : runtime::library_entries()) {
      if (each[0].name == name) {
        return each[0];
      }
    }
    fail("it uses the op " + printable(name) +
         ", which this release does not have; it needs a newer Sinter");
  }

  [[nodiscard]] const runtime::op_entry& user_op(std::string_view name) const {
    const runtime::op_entry* found = nullptr;
    for (const runtime::op_entry* op : ops_) {
      if (op->name == name) {
        take(found, op, "ops named " + printable(name));
      }
    }
    if (found == nullptr) {
      fail("it uses the op " + printable(name) +
           ", which is not the library's; pass a value of its type, as in load(path, " +
           printable(name) + "_op{})");
    }
    return *found;
  }

  [[nodiscard]] shared_routine routine_like(const runtime::routine& wanted) const {
    shared_routine found;
    std::string near_miss;
    for (const shared_routine& given : routines_) {
      if (given == nullptr || given->name != wanted.name) {
        continue;
      }
      if (description_of(*given) == description_of(wanted)) {
        take(found, given, "routines named " + printable(wanted.name));
      } else {
        near_miss = ", and load was given " + description_of(*given);
      }
    }
    if (found == nullptr) {
      fail("it uses " + description_of(wanted) + near_miss +
           "; pass what sinter::" + (wanted.effects ? "effect" : "routine") +
           " returns for it, as in load(path, " + printable(wanted.name) + ')');
    }
    return found;
  }

private:
  [[noreturn]] static void fail(const std::string& cause) {
    throw argument_error("sinter: " + cause);
  }

  template <class Pointer>
  static void take(Pointer& found, const Pointer& match, const std::string& what) {
    if (found != nullptr && found != match) {
      fail("load was given two different " + what);
    }
    found = match;
  }

  std::vector<const runtime::op_entry*> ops_;
  std::vector<shared_routine> routines_;
};

} // namespace sinter::detail::files
