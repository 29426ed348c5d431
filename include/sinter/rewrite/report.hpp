// What an optimizer did.
#pragma once

#include <sinter/core/errors.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/rewrite/measure.hpp>

#include <algorithm>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace sinter {
namespace detail {

inline constexpr std::size_t most_failures = 100;

/// The names of all the library's rules, as `all`. rules/optimizers.hpp defines it. Only a file
/// that looks a rule up in a report pays for reading them.
template <class Text>
struct library_rule_names;

/// A template, so that a file that asks for no report does not pay to compile it.
template <class Text>
struct basic_report {
  /// The statistics of one rule. The type engine sets only `fired`, to 1 for a rule that fired.
  struct record {
    Text name;
    std::size_t fired = 0;
    std::size_t tries = 0;
    std::size_t failures = 0;
    /// The time spent in matching and in the user's function, but not in rewriting the replacement.
    double seconds = 0;
  };

  /// The time of one pass on a runtime graph.
  struct pass_record {
    /// Its line in the printed optimizer.
    Text name;
    std::size_t runs = 0;
    /// For all its runs, including those of its parts.
    double seconds = 0;
    /// The passes inside it, in order.
    std::vector<pass_record> parts;

    /// The time that it spent outside its parts.
    [[nodiscard]] double own_seconds() const {
      double rest = seconds;
      for (const pass_record& part : parts) {
        rest -= part.seconds;
      }
      return std::max(rest, 0.0);
    }
  };

  stop_reason stopped = stop_reason::finished;
  /// The rules that were still firing at a limit.
  std::vector<Text> unsettled;
  /// Inputs and constants do not count.
  std::size_t nodes_before = 0;
  std::size_t nodes_after = 0;
  /// Each rule that was tried.
  std::vector<record> rules;
  /// Why a rule was not applied, for each of the first hundred times.
  std::vector<Text> failures;
  /// Explanations that passes have left of their choices.
  std::vector<Text> notes;
  /// Rules and passes of the optimizers that have run, tried or not. The library's may be left out.
  std::vector<Text> known_names;
  /// The outermost pass of each optimizer that has run on a runtime graph.
  std::vector<pass_record> passes;
  /// The time of all those runs. A pass inside another counts once.
  double seconds = 0;

  /// The names of the rules that fired.
  [[nodiscard]] std::vector<Text> fired() const {
    std::vector<Text> names;
    for (const record& rule : rules) {
      if (rule.fired != 0) {
        names.push_back(rule.name);
      }
    }
    return names;
  }

  /// All zeros if it was not tried. Throws unless the library, or an optimizer that has run, has a
  /// rule or a pass of that name.
  [[nodiscard]] record operator[](std::string_view name) const {
    for (const record& rule : rules) {
      if (rule.name == name) {
        return rule;
      }
    }
    const auto& own = library_rule_names<Text>::all;
    std::vector<std::string_view> names(known_names.begin(), known_names.end());
    names.insert(names.end(), own.begin(), own.end());
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      throw argument_error(Text("sinter: no rule or pass is named '").append(name) + '\'' +
                           nearest_among(name, names).offer());
    }
    return {Text(name)};
  }

  /// Counts and times add up, and the worse reason to stop is kept.
  basic_report& operator+=(basic_report other) {
    stopped = std::max(stopped, other.stopped);
    nodes_before += other.nodes_before;
    nodes_after += other.nodes_after;
    for (Text& name : other.unsettled) {
      if (std::find(unsettled.begin(), unsettled.end(), name) == unsettled.end()) {
        unsettled.push_back(std::move(name));
      }
    }
    for (std::size_t i = 0; i < other.failures.size() && failures.size() < most_failures; ++i) {
      failures.push_back(std::move(other.failures[i]));
    }
    notes.insert(notes.end(), other.notes.begin(), other.notes.end());
    known_names.insert(known_names.end(), other.known_names.begin(), other.known_names.end());
    std::sort(known_names.begin(), known_names.end());
    known_names.erase(std::unique(known_names.begin(), known_names.end()), known_names.end());
    for (record& more : other.rules) {
      const auto own = std::find_if(rules.begin(), rules.end(),
                                    [&](const record& rule) { return rule.name == more.name; });
      if (own == rules.end()) {
        rules.push_back(std::move(more));
      } else {
        *own = {own->name, own->fired + more.fired, own->tries + more.tries,
                own->failures + more.failures, own->seconds + more.seconds};
      }
    }
    add_passes(passes, std::move(other.passes));
    seconds += other.seconds;
    return *this;
  }

  friend basic_report operator+(basic_report a, const basic_report& b) { return a += b; }

  /// Prints the rules that fired or failed, the totals of the others, and the time of each pass.
  friend std::ostream& operator<<(std::ostream& out, const basic_report& all) {
    constexpr const char* reasons[] = {"finished", "stopped at the limit of rounds",
                                       "stopped at the limit of growth",
                                       "undid a walk whose rules loop"};
    Text text = reasons[static_cast<std::size_t>(all.stopped)];
    for (const Text& name : all.unsettled) {
      text += (&name == all.unsettled.data() ? ": " : ", ") + name;
    }
    text += "\nnodes: " + std::to_string(all.nodes_before) + " before, " +
            std::to_string(all.nodes_after) + " after\n";
    record others{"others"};
    for (const record& rule : all.rules) {
      if (rule.fired + rule.failures != 0) {
        text += line_for(rule);
      } else {
        others.tries += rule.tries;
        others.seconds += rule.seconds;
      }
    }
    text += others.tries == 0 ? "" : line_for(others);
    if (!all.passes.empty()) {
      text += "passes: " + time_text(all.seconds) + '\n';
      add_lines(text, all.passes, 1);
    }
    for (const Text& failure : all.failures) {
      text += failure + '\n';
    }
    for (const Text& note : all.notes) {
      text += note + '\n';
    }
    return out << text;
  }

private:
  /// Among the parts of one pass, the n-th of a name merges with the other report's n-th of that
  /// name. So two runs of one optimizer merge pass by pass.
  static void add_passes(std::vector<pass_record>& all, std::vector<pass_record> more) {
    std::vector<char> is_merged(all.size());
    for (pass_record& next : more) {
      std::size_t i = 0;
      while (i < is_merged.size() && (is_merged[i] != 0 || all[i].name != next.name)) {
        ++i;
      }
      if (i == is_merged.size()) {
        all.push_back(std::move(next));
      } else {
        is_merged[i] = 1;
        all[i].runs += next.runs;
        all[i].seconds += next.seconds;
        add_passes(all[i].parts, std::move(next.parts));
      }
    }
  }

  static Text time_text(double time) {
    return std::to_string(static_cast<unsigned long long>(time * 1e6)) + " us";
  }

  static void add_lines(Text& text, const std::vector<pass_record>& all, std::size_t depth) {
    for (const pass_record& pass : all) {
      text.append(2 * depth, ' ');
      text += pass.name + ": " + std::to_string(pass.runs) +
              (pass.runs == 1 ? " run, " : " runs, ") + time_text(pass.seconds);
      text += pass.parts.empty() ? "\n" : ", " + time_text(pass.own_seconds()) + " its own\n";
      add_lines(text, pass.parts, depth + 1);
    }
  }

  static Text line_for(const record& rule) {
    if (rule.tries == 0) {
      return "  " + rule.name + '\n';
    }
    return "  " + rule.name + ": fired " + std::to_string(rule.fired) + " of " +
           std::to_string(rule.tries) + " tries, " +
           (rule.failures == 0 ? "" : "failed " + std::to_string(rule.failures) + ", ") +
           time_text(rule.seconds) + '\n';
  }
};

} // namespace detail

/// `optimize(subject, optimizer, report)` adds to it, in either engine.
using report = detail::basic_report<std::string>;

} // namespace sinter
