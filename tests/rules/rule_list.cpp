// Makes docs/rule_list.md from the rules of the three optimizers.
#include "rules/library.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

namespace runtime = sinter::detail::runtime;

constexpr std::string_view preface = R"(# Every rule

`./dev rule-list` generates this page from the rules. [Rules](rules.md) explains patterns, and
[Numerics](numerics.md) what each mode promises. A rule is listed under the optimizers
that have it, and then under its tag. A name or a tag goes into `without`.

- `a` to `f` stand for any subexpression, and `j` and `k` for constants.
- Most rules also have a guard, on a dtype or on how the variables are related. Guards are code, and
  are in `include/sinter/rules/`.
- `strict.sub(a, b)` and the like are an op as it was written, which no rule will see again.
- `gap(a, b)` is `a - b` without the terms that the two have in common.
- The [ops of the optimizer](stabilizing.md#what-the-result-looks-like), and others with long names such as
  `rewritten_or_written`, are defined in `include/sinter/ops/`.
- A rule with no sides is an algorithm, not a pattern.
)";

/// The first function of a pattern that is in one of these families decides its table.
std::string family_of(const runtime::form& pattern) {
  static const std::map<std::string, std::string> families{
      {"exponentials", "exp exp2 expm1 sigmoid softplus logaddexp log1mexp"},
      {"logarithms", "log log2 log10 log1p"},
      {"roots and powers", "sqrt cbrt hypot root_sum_square pow pow1p"},
      {"trigonometry", "sin cos tan asin acos atan atan2 deg2rad rad2deg"},
      {"hyperbolic functions", "sinh cosh tanh asinh acosh atanh"},
      {"the error function", "erf erfc erfcx log_erfc"},
      {"distributions", "ndtr lgamma tgamma i0 gammainc gammaincc"},
      {"conditions", "where min max clip less less_equal equal not_equal and or xor not"}};
  if (pattern.is != runtime::form::kind::operation) {
    return "";
  }
  for (const auto& [family, ops] : families) {
    if (std::ranges::count(test::split(ops, ' '), pattern.op().name) != 0) {
      return family;
    }
  }
  for (std::size_t i = 0; i < pattern.op().arity; ++i) {
    if (std::string family = family_of(*pattern.operands[i]); !family.empty()) {
      return family;
    }
  }
  return "";
}

/// A bar would end the cell.
std::string code(const std::string& text) {
  std::string cell = "`";
  for (const char letter : text) {
    cell += letter == '|' ? "\\|" : std::string(1, letter);
  }
  return cell + '`';
}

/// Two cells, from the line that an optimizer prints for the rule.
std::string sides_of(const runtime::rule_entry& rule) {
  const std::string outline =
      runtime::outline_of(*runtime::make_walk(runtime::pass_entry::kind::top_down, {rule}));
  const std::size_t start = outline.find(": ") + 2;
  const std::size_t arrow = outline.find(" -> ");
  const std::size_t end = std::min(outline.find(", for a single use"), outline.size() - 1);
  return code(outline.substr(start, arrow - start)) + (rule.single_use ? ", used once" : "") +
         " | " + code(outline.substr(arrow + 4, end - arrow - 4));
}

std::string row_of(const test::library_rule& rule) {
  return "| " + code(rule.entry->name) + " | " +
         (rule.is_pattern() ? sides_of(*rule.entry) : " |") + " |\n";
}

std::string optimizers_of(const test::library_rule& rule) {
  const std::string up_to_stable =
      rule.least == test::mode::strict ? "`strict`, `stable`" : "`stable`";
  return rule.least == test::mode::fast ? "`fast`"
                                        : up_to_stable + (rule.is_in_fast ? " and `fast`" : "");
}

std::string heading_of(const test::library_rule& rule) {
  std::string heading = rule.entry->tags.empty() ? "No tag" : "";
  for (const std::string& tag : rule.entry->tags) {
    heading += (heading.empty() ? "" : ", ") + code(tag);
  }
  const std::string family = rule.is_pattern() ? family_of(*rule.entry->pattern) : "";
  return heading + (family.empty() ? "" : ": " + family);
}

std::string page() {
  std::ostringstream out;
  std::map<std::pair<test::mode, bool>, std::vector<test::library_rule>> sections;
  for (const test::library_rule& rule : test::library_rules()) {
    sections[{rule.least, !rule.is_in_fast}].push_back(rule);
  }
  out << preface;
  for (const auto& [optimizers, rules] : sections) {
    std::map<std::string, std::string> tables;
    for (const test::library_rule& rule : rules) {
      tables[heading_of(rule)] += row_of(rule);
    }
    out << "\n## In " << optimizers_of(rules.front()) << ": " << rules.size() << " rules\n";
    for (const auto& [heading, rows] : tables) {
      out << "\n### " << heading << "\n\n| rule | written | becomes |\n|---|---|---|\n" << rows;
    }
  }
  return out.str();
}

std::string page_path() { return std::string(test::project_folder) + "/docs/rule_list.md"; }

TEST_CASE("docs/rule_list.md has every rule as it is", "[rules]") {
  std::ostringstream written;
  written << std::ifstream(page_path()).rdbuf();
  INFO("it is out of date; run ./dev rule-list");
  CHECK((written.str() == page()));
}

TEST_CASE("write docs/rule_list.md", "[.][write-rule-list]") {
  CHECK((std::ofstream(page_path()) << page() << std::flush).good());
}

} // namespace
