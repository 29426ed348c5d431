// Finds a table's header and its separator, by the names that a formula needs.
#pragma once

#include "fields.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace fit {

using name_list = std::span<const std::string>;

/// The columns that answer to a name: those that have it exactly, or else apart from spelling.
inline std::vector<std::size_t> columns_named(const fields& names, const std::string& wanted) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  const std::string plain = plain_name(wanted);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == wanted || (!plain.empty() && plain_name(names[i]) == plain)) {
      (names[i] == wanted ? exact : alike).push_back(i);
    }
  }
  return exact.empty() ? alike : exact;
}

struct header {
  fields names;
  char separator = any_blanks;
  /// Where its line starts, and where the next one does.
  std::size_t start = 0;
  std::size_t end = 0;
};

/// The header must be among so many lines at the start.
inline constexpr std::size_t most_title_lines = 1000;

/// Tries each of the first lines with each separator.
class header_search {
public:
  header best;

  header_search(std::string_view text, name_list wanted) : text_(text), wanted_(wanted) {
    std::size_t start = 0;
    for (std::size_t count = 0; count < most_title_lines && start < text.size(); ++count) {
      const std::string_view line = first_line(text.substr(start));
      const std::size_t hash = line.find('#');
      const bool is_comment = trimmed(line).starts_with('#');
      for (const char separator : {';', '\t', '|', ',', any_blanks}) {
        // NumPy writes its header as a comment, and "#" may be a column's name or a part of one.
        const std::string_view bare = is_comment ? line.substr(hash + 1) : line.substr(0, hash);
        const std::size_t end = start + line.size() + 1;
        consider({record(bare, separator).cells, separator, start, end}, is_comment);
        const record whole(text.substr(start), separator);
        consider({whole.cells, separator, start, start + whole.size}, is_comment);
      }
      start += line.size() + 1;
    }
  }

private:
  /// The names that it has; the numbers in the next rows that fit it; and whether it is no comment.
  using merit = std::tuple<std::size_t, std::size_t, bool>;

  void consider(const header& candidate, bool is_comment) {
    const auto matches = static_cast<std::size_t>(std::ranges::count_if(
        wanted_, [&](const auto& name) { return !columns_named(candidate.names, name).empty(); }));
    // Without a name to go by, it is the first line that is no comment.
    const bool is_first = !is_comment && (best.names.empty() || best.start == candidate.start);
    if (are_empty(candidate.names) || matches < std::get<0>(merit_) ||
        (matches == 0 && !is_first)) {
      return;
    }
    const merit own{matches, numbers_below(candidate), !is_comment};
    if (own > merit_) {
      merit_ = own;
      best = candidate;
    }
  }

  /// Rows without a number, as under a title, are not counted among those that it looks at.
  [[nodiscard]] std::size_t numbers_below(const header& candidate) const {
    std::size_t numbers = 0;
    std::string_view rest = text_.substr(candidate.end);
    for (std::size_t rows = 0, lines = 0; rows < 10 && lines < 100 && !rest.empty(); ++lines) {
      const record row(rest, candidate.separator);
      const auto found = static_cast<std::size_t>(std::ranges::count_if(row.cells, is_number));
      numbers += row.cells.size() == candidate.names.size() ? found : 0;
      rows += found != 0 ? 1 : 0;
      rest.remove_prefix(row.size);
    }
    return numbers;
  }

  std::string_view text_;
  name_list wanted_;
  merit merit_{};
};

} // namespace fit
