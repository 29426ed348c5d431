// What watches one run of an optimizer: its report, validators, listeners and policy for failures.
#pragma once

#include <sinter/runtime/optimize/pass_entry.hpp>

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <map>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

class supervisor {
public:
  /// What this run adds to the user's report.
  report record;
  /// The validators, listeners and policies of the pipelines that are running, outermost first.
  std::vector<const supervision*> watches;

  explicit supervisor(bool reporting) : reporting_(reporting) {}

  /// Whether anyone wants to see a rewrite before it is made.
  [[nodiscard]] bool is_watching() const {
    return std::ranges::any_of(watches, [](const supervision* watch) {
      return !watch->validators.empty() || !watch->listeners.empty();
    });
  }

  /// Counts and times one try of a rule. The name must outlive the run.
  auto timed(const std::string& name, const auto& attempt) {
    if (!reporting_) {
      return attempt();
    }
    const auto start = std::chrono::steady_clock::now();
    auto result = attempt();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    report::record& entry = entry_for(name);
    ++entry.tries;
    entry.seconds += taken.count();
    return result;
  }

  void count_fired(const std::string& name) {
    if (reporting_) {
      ++entry_for(name).fired;
    }
  }

  /// The parts of the report that describe the current graph, and so must be undone with it.
  struct checkpoint {
    std::vector<std::size_t> fired;
    stop_reason stopped;
    std::vector<std::string> unsettled;
    std::vector<std::string> notes;
  };

  [[nodiscard]] checkpoint progress() const {
    checkpoint now{std::vector<std::size_t>(record.rules.size()), record.stopped, record.unsettled,
                   record.notes};
    std::ranges::transform(record.rules, now.fired.begin(), &report::record::fired);
    return now;
  }

  /// Rolls the report back to a checkpoint. Tries and times are kept.
  void restore(checkpoint then) {
    then.fired.resize(record.rules.size());
    for (std::size_t i = 0; i < then.fired.size(); ++i) {
      record.rules[i].fired = then.fired[i];
    }
    record.stopped = then.stopped;
    record.unsettled = std::move(then.unsettled);
    record.notes = std::move(then.notes);
  }

  [[nodiscard]] std::vector<std::string> fired_since(const checkpoint& then) const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < record.rules.size(); ++i) {
      if (record.rules[i].fired > (i < then.fired.size() ? then.fired[i] : 0)) {
        names.push_back(record.rules[i].name);
      }
    }
    return names;
  }

  /// Runs a user's code, or builds a pattern, which may be ill-typed. False if that failed, and the
  /// policy is to go on.
  bool guarded(const arena& nodes, const std::string& name, node_ref at, const auto& action,
               bool is_users_code = true) {
    try {
      action();
      return true;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const refusal& error) {
      fail(nodes, name, at, "failed: " + *error.cause);
    } catch (const std::exception& error) {
      if (!is_users_code) {
        throw;
      }
      fail(nodes, name, at, std::string("failed: ") + error.what());
    } catch (...) {
      if (!is_users_code) {
        throw;
      }
      fail(nodes, name, at, "failed: it threw what is not a std::exception");
    }
    return false;
  }

  /// Converts plain numbers among the replacements, and refuses any other change of dtype.
  bool keeps_types(arena& nodes, const std::string& name, std::span<node_pair> changes) {
    return std::ranges::all_of(changes, [&](node_pair& change) {
      return guarded(nodes, name, change.first,
                     [&] { change.second = nodes.fitted(change.second, change.first); });
    });
  }

  /// Asks the validators, and if they all agree tells the listeners.
  bool approves(const shared_arena& nodes, const std::string& name,
                std::span<const node_pair> changes) {
    const std::vector<rewrite> events = events_of(nodes, name, changes);
    if (!allows(*nodes, name, events)) {
      return false;
    }
    announce(*nodes, events);
    return true;
  }

  [[nodiscard]] std::vector<rewrite> events_of(const shared_arena& nodes, const std::string& name,
                                               std::span<const node_pair> changes) const {
    std::vector<rewrite> events;
    for (const auto& [before, after] : is_watching() ? changes : changes.first(0)) {
      events.push_back({name, access::wrap(nodes, before), access::wrap(nodes, after)});
    }
    return events;
  }

  bool allows(arena& nodes, const std::string& name, const std::vector<rewrite>& events) {
    const held_place place(nodes.sources);
    return std::ranges::all_of(events,
                               [&](const rewrite& event) { return is_valid(nodes, name, event); });
  }

  void announce(arena& nodes, const std::vector<rewrite>& events) const {
    const held_place place(nodes.sources);
    for (const supervision* watch : watches) {
      for (const auto& listener : watch->listeners) {
        std::ranges::for_each(events, std::cref(listener));
      }
    }
  }

  void fail(const arena& nodes, const std::string& name, node_ref at, const std::string& what) {
    if (reporting_) {
      ++entry_for(name).failures;
    }
    raise_or_note(nodes, at, name + ' ' + what);
  }

  void raise_or_note(const arena& nodes, node_ref at, const std::string& cause) {
    const std::string message = nodes.sources.cite(vertex_at(at).from, cause);
    if (record.failures.size() < most_failures) {
      record.failures.push_back(message);
    }
    if (policy() == failure::raise) {
      throw rewrite_error(message);
    }
    if (policy() == failure::warn) {
      (void)std::fprintf(stderr, "%s\n", message.c_str());
    }
  }

private:
  [[nodiscard]] failure policy() const {
    failure innermost = failure::raise;
    for (const supervision* watch : watches) {
      innermost = watch->policy.value_or(innermost);
    }
    return innermost;
  }

  bool is_valid(const arena& nodes, const std::string& name, const rewrite& event) {
    const node_ref at = access::node_of(event.before);
    for (const supervision* watch : watches) {
      for (const auto& validator : watch->validators) {
        std::string reason;
        try {
          if (validator(event)) {
            continue;
          }
        } catch (const std::bad_alloc&) {
          throw;
        } catch (const std::exception& error) {
          reason = std::string(": ") + error.what();
        }
        fail(nodes, name, at, "was vetoed" + reason);
        return false;
      }
    }
    return true;
  }

  report::record& entry_for(std::string_view name) {
    const auto [known, is_new] = positions_.try_emplace(name, record.rules.size());
    return is_new ? record.rules.emplace_back(report::record{std::string(name)})
                  : record.rules[known->second];
  }

  bool reporting_;
  std::map<std::string_view, std::size_t> positions_;
};

} // namespace sinter::detail::runtime
