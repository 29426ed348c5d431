// Reads columns of numbers from a table. Only blank lines and comments are passed over in silence.
#pragma once

#include "header.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <istream>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fit {

struct column {
  std::string name;
  /// NaN where the text has no finite number.
  std::vector<double> values{};
  /// Cites the first such place. It is an error only if a model uses the column.
  std::string flaw{};
};

struct table {
  std::vector<column> columns;
  /// For the user: the lines that were not taken as observations.
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t observations() const { return columns.at(0).values.size(); }
};

class table_reader {
public:
  /// Errors cite `source`. A column that answers to one of the `wanted` names takes that name.
  table_reader(std::istream& in, std::string source, name_list wanted)
      : source_(std::move(source)), text_(text_of(in, source_)),
        header_(header_search(text_, wanted).best) {
    read_title();
    name_columns(wanted);
    read_rows();
    if (rows_.empty()) {
      refuse(source_ + " has no observations");
    }
    read_numbers(decimal_mark());
    refuse_summary();
  }

  table result;

private:
  struct row {
    std::size_t line;
    fields cells;
  };

  [[nodiscard]] std::string place(std::size_t line) const {
    return source_ + ':' + std::to_string(line) + ": ";
  }

  /// Takes so many bytes, and counts their lines.
  void advance(std::size_t size) {
    line_ += static_cast<std::size_t>(std::ranges::count(rest_.substr(0, size), '\n'));
    rest_.remove_prefix(size);
  }

  void read_title() {
    for (rest_ = text_; text_.size() - rest_.size() < header_.start;) {
      const std::string_view line = trimmed(first_line(rest_));
      const fields cells = record(line, header_.separator).cells;
      if (cells.size() == header_.names.size() && std::ranges::all_of(cells, is_number)) {
        refuse(place(line_) + "this line has observations, and the header comes only after it");
      }
      if (!are_empty(cells) && !line.starts_with('#')) {
        result.notes.push_back(place(line_) + "passed over the title " + cited(line));
      }
      advance(first_line(rest_).size() + 1);
    }
  }

  void name_columns(name_list wanted) {
    fields names = header_.names;
    for (const std::string& name : wanted) {
      const std::vector<std::size_t> found = columns_named(header_.names, name);
      if (found.size() > 1) {
        refuse(place(line_) + "two columns are named " + cited(name));
      }
      // Another name of the formula, such as x beside X, may have the column already.
      if (found.size() == 1 && std::ranges::count(used_, found[0]) == 0 &&
          (names[found[0]] == name || std::ranges::count(wanted, names[found[0]]) == 0)) {
        names[found[0]] = name;
        used_.push_back(found[0]);
      }
    }
    if (const auto number = std::ranges::find_if(names, is_number);
        used_.empty() && number != names.end()) {
      refuse(place(line_) + "the first line must name the columns, and " + cited(*number) +
             " is a number");
    }
    for (const std::string& name : names) {
      result.columns.push_back({std::ranges::count(names, name) == 1 ? name : ""});
    }
    advance(header_.end - header_.start);
  }

  void read_rows() {
    while (!rest_.empty()) {
      const std::string_view line = first_line(rest_);
      const std::size_t hash = line.find('#');
      if (trimmed(line).starts_with('#') && is_comment(trimmed(line))) {
        advance(line.size() + 1);
        continue;
      }
      // A # starts a comment only after a whole row, as it may be part of a label or of #N/A.
      if (hash != std::string_view::npos && line.find('"', hash) == std::string_view::npos) {
        const fields cells = record(line.substr(0, hash), header_.separator).cells;
        if (cells.size() == header_.names.size() && !cells.back().empty()) {
          add_row(cells);
          advance(line.size() + 1);
          continue;
        }
      }
      const record whole(rest_, header_.separator);
      if (whole.size > line.size() + 1) {
        result.notes.push_back(place(line_) + "a field in quotes goes on over the next line");
      }
      add_row(whole.cells);
      advance(whole.size);
    }
  }

  /// For a line that starts with #, as do a spreadsheet's errors and some labels of rows.
  bool is_comment(std::string_view line) {
    const fields cells = record(line, header_.separator).cells;
    const std::string_view word = std::string_view(cells[0]).substr(1);
    if (word.empty() || word[0] == ' ' || word[0] == '\t') {
      return true;
    }
    const bool is_error =
        word == "N/A" ||
        (word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") == word.size() - 1 &&
         (word.ends_with('!') || word.ends_with('?')));
    const bool is_row =
        cells.size() == header_.names.size() && std::ranges::any_of(cells, is_number);
    if (is_row && is_number(word) && std::ranges::count(used_, 0U) != 0) {
      result.notes.push_back(place(line_) + "passed over the row " + cited(line) + " as a comment");
      return true;
    }
    return !is_error && !is_row;
  }

  /// Separators at the end of a line do not count.
  void add_row(fields cells) {
    if (are_empty(cells)) {
      return;
    }
    const fields& names = header_.names;
    const fields& longer = cells.size() < names.size() ? names : cells;
    const auto shared = static_cast<std::ptrdiff_t>(std::min(cells.size(), names.size()));
    if (!are_empty({longer.begin() + shared, longer.end()})) {
      refuse(place(line_) + "the header has " + std::to_string(names.size()) +
             " fields, and the line " + cited(first_line(rest_)) + " has " +
             std::to_string(cells.size()));
    }
    cells.resize(names.size());
    rows_.push_back({line_, std::move(cells)});
  }

  /// The one that reads more of the cells in use. Throws if both read all, to different numbers.
  [[nodiscard]] char decimal_mark() const {
    std::ptrdiff_t lead_of_point = 0;
    std::string doubt;
    for (const row& each : rows_) {
      for (const std::size_t i : used_) {
        const std::string& cell = each.cells[i];
        const bool has_point = number_in(cell, '.').has_value();
        const bool has_comma = number_in(cell, ',').has_value();
        lead_of_point += static_cast<int>(has_point) - static_cast<int>(has_comma);
        if (has_point && has_comma && cell.find(',') != std::string::npos && doubt.empty()) {
          doubt = place(each.line) + "the comma in " + cited(cell) + " could mark decimals or " +
                  "thousands; save the table with decimal points, and no mark for thousands";
        }
      }
    }
    if (lead_of_point == 0 && !doubt.empty()) {
      refuse(doubt);
    }
    return lead_of_point < 0 ? ',' : '.';
  }

  void read_numbers(char mark) {
    for (const row& each : rows_) {
      for (std::size_t i = 0; i < each.cells.size(); ++i) {
        column& own = result.columns[i];
        const std::optional<double> number = number_in(each.cells[i], mark);
        own.values.push_back(number.value_or(NAN));
        if (!number && own.flaw.empty()) {
          own.flaw = place(each.line) + cited(each.cells[i]) + " in column " + cited(own.name) +
                     (is_number(each.cells[i]) ? " has another decimal mark than the other numbers"
                                               : " is not a finite number");
        }
      }
    }
  }

  /// A last row that sums up the others is no observation.
  void refuse_summary() {
    constexpr std::string_view labels[] = {"total",  "totals", "grandtotal", "subtotal",
                                           "sum",    "mean",   "average",    "avg",
                                           "median", "all",    "overall"};
    const row& last = rows_.back();
    const std::string advice = "; delete it, or move it up if it is an observation";
    for (std::size_t i = 0; i < last.cells.size() && rows_.size() > 1; ++i) {
      const std::string& cell = last.cells[i];
      const auto has_label = [&](const row& each) { return each.cells[i] == cell; };
      if (std::ranges::count(labels, plain_name(cell.substr(0, cell.find(':')))) != 0 &&
          std::ranges::count_if(rows_, has_label) == 1) {
        refuse(place(last.line) + "the last row, " + cited(cell) + ", sums up the others" + advice);
      }
    }
    const auto is_total = [&](std::size_t i) {
      const std::vector<double>& all = result.columns[i].values;
      const double others = std::accumulate(all.begin(), all.end() - 1, 0.0);
      return others != 0 && std::abs(all.back() - others) <= 1e-5 * std::abs(others);
    };
    // In a shorter table, such as one of 0, 1, 2, 3, that is often chance.
    if (rows_.size() > 4 && !used_.empty() && std::ranges::all_of(used_, is_total)) {
      refuse(place(last.line) + "the last row is the total of the others" + advice);
    }
  }

  std::string source_;
  std::string text_;
  header header_;
  /// What is yet to be read, and its line.
  std::string_view rest_;
  std::size_t line_ = 1;
  /// The positions of the wanted columns.
  std::vector<std::size_t> used_;
  std::vector<row> rows_;
};

inline table read_table(std::istream& in, const std::string& source, name_list wanted) {
  return table_reader(in, source, wanted).result;
}

} // namespace fit
