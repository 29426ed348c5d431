// Names in text: the constants, the prefixes that people paste, scopes, and quoting.
#pragma once

#include <sinter/runtime/graph/arena.hpp>
#include <sinter/runtime/text/characters.hpp>
#include <sinter/runtime/text/symbols.hpp>

#include <cstddef>
#include <limits>
#include <numbers>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// A prefix of a function or a constant, such as `np.`, and the family of names that it selects.
struct name_prefix {
  std::string_view text;
  std::string_view family;
};

/// This prefix selects the strict twin of an op, which no rule matches.
inline constexpr std::string_view strict_prefix = "strict.";

/// The family of unprefixed names in a text that starts with `=`.
inline constexpr std::string_view spreadsheet_family = "sheet.";

inline constexpr name_prefix name_prefixes[] = {
    {"np.", "np."},          {"numpy.", "np."},
    {"special.", "np."},     {"scipy.special.", "np."},
    {"math.", "math."},      {"Math.", "js."},
    {"std::", "math."},      {"std::numbers::", "math."},
    {"sinter::", "sinter."}, {strict_prefix, strict_prefix},
};

struct constant_entry {
  std::string_view name;
  double value;
  dtype type = dtype::weak_real;
  /// If set, the name is a constant only after a prefix, as in `np.e`.
  bool needs_prefix = false;
  /// If set, the name is case-sensitive, so that a mass `m_e` is not taken for `M_E`.
  bool needs_case = false;
};

/// A constant from C's <math.h>.
constexpr constant_entry macro(std::string_view name, double value) {
  return {.name = name, .value = value, .needs_case = true};
}

/// The printer writes the first four constants, so no user's name may shadow them.
inline constexpr std::size_t reserved_constants = 4;

inline constexpr constant_entry named_constants[] = {
    {"inf", std::numeric_limits<double>::infinity()},
    {"nan", std::numeric_limits<double>::quiet_NaN()},
    {"true", 1, dtype::boolean},
    {"false", 0, dtype::boolean},
    {"infinity", std::numeric_limits<double>::infinity()},
    {"\xE2\x88\x9E", std::numeric_limits<double>::infinity()},
    {"pi", std::numbers::pi},
    {"\xCF\x80", std::numbers::pi},
    {"\xF0\x9D\x9C\x8B", std::numbers::pi},
    {"M_PI", std::numbers::pi},
    {"e", std::numbers::e, dtype::weak_real, true},
    {"tau", 2 * std::numbers::pi, dtype::weak_real, true},
    {"ln2", std::numbers::ln2, dtype::weak_real, true},
    {"ln10", std::numbers::ln10, dtype::weak_real, true},
    {"log2e", std::numbers::log2e, dtype::weak_real, true},
    {"log10e", std::numbers::log10e, dtype::weak_real, true},
    {"sqrt2", std::numbers::sqrt2, dtype::weak_real, true},
    {"sqrt1_2", std::numbers::sqrt2 / 2, dtype::weak_real, true},
    macro("M_E", std::numbers::e),
    macro("M_LN2", std::numbers::ln2),
    macro("M_LN10", std::numbers::ln10),
    macro("M_LOG2E", std::numbers::log2e),
    macro("M_LOG10E", std::numbers::log10e),
    macro("M_SQRT2", std::numbers::sqrt2),
    macro("M_SQRT1_2", std::numbers::sqrt2 / 2),
    macro("M_PI_2", std::numbers::pi / 2),
    macro("M_PI_4", std::numbers::pi / 4),
    macro("M_1_PI", std::numbers::inv_pi),
    macro("M_2_PI", 2 * std::numbers::inv_pi),
    macro("M_2_SQRTPI", 2 * std::numbers::inv_sqrtpi),
};

/// Null if there is none.
constexpr const constant_entry* find_constant(std::string_view name, bool has_prefix = false) {
  for (const constant_entry& entry : named_constants) {
    if ((entry.needs_case ? name == entry.name : is_same_in_any_case(name, entry.name)) &&
        (has_prefix || !entry.needs_prefix)) {
      return &entry;
    }
  }
  return nullptr;
}

constexpr bool is_reserved(std::string_view name) {
  for (const constant_entry& entry : std::span(named_constants, reserved_constants)) {
    if (name == entry.name) {
      return true;
    }
  }
  return false;
}

/// The value of that name in the current scope, or else in the nearest one around it; or null.
inline node_ref find_in_scope(const arena& nodes, std::string_view name) {
  for (std::string_view scope = nodes.sources.scope; !scope.empty();) {
    if (const node_ref node = nodes.find(joined({scope, name}))) {
      return node;
    }
    scope.remove_suffix(1);
    scope = scope.substr(0, scope.rfind('/') + 1);
  }
  return nodes.find(name);
}

/// Opens a quoted name. With plain quotes, a formula pasted with its quotes would parse as one
/// name.
inline constexpr std::string_view opening_quote = "$\"";

inline std::string quoted_name(std::string_view name) {
  return joined({opening_quote, legible(name, "\"\\"), "\""});
}

/// Whether it is read as a name without quotes.
inline bool is_plain_name(std::string_view name) {
  return !name.empty() && leading_word(name).size() == name.size() &&
         find_keyword(name) == nullptr && find_constant(name) == nullptr;
}

} // namespace sinter::detail::runtime::io
