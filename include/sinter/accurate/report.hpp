// What `accurate` has had to compute again, and why.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <ostream>
#include <string>
#include <tuple>
#include <unordered_set>
#include <vector>

namespace sinter {

class accuracy_report;

namespace detail::accuracy {

/// One result that was computed again.
struct recomputation {
  /// A hash of its formula and its inputs.
  std::uint64_t id = 0;
  /// The precision that settled it, or 0 if none did.
  long bits = 0;
  /// The step that lost the most digits in double. It is empty if none lost one.
  std::string step{};
  double digits = 0;
};

/// The reports that are alive.
struct open_reports {
  static inline std::mutex mutex;
  static inline std::vector<accuracy_report*> all;
  static inline std::atomic<std::size_t> count = 0;

  static void add(const recomputation& event);
};

} // namespace detail::accuracy

/// While it lives, it records the results that `accurate` computes again, on any thread. Read it
/// when the calls have returned.
class accuracy_report {
public:
  struct step {
    std::string text;
    /// For how many results it was the step that lost the most digits, and the most that it lost.
    std::size_t count = 0;
    double digits = 0;
  };

  /// Elements that have the same inputs count once.
  std::size_t recomputed = 0;
  /// Those of them that reached the limit.
  std::size_t unresolved = 0;
  /// The highest precision that settled a result.
  long most_bits = 0;
  /// The most frequent comes first.
  std::vector<step> steps;

  accuracy_report() {
    const std::scoped_lock lock(open::mutex);
    open::all.push_back(this);
    ++open::count;
  }
  accuracy_report(const accuracy_report&) = delete;
  accuracy_report& operator=(const accuracy_report&) = delete;
  ~accuracy_report() {
    const std::scoped_lock lock(open::mutex);
    std::erase(open::all, this);
    --open::count;
  }

  friend std::ostream& operator<<(std::ostream& out, const accuracy_report& all) {
    out << "computed again: " << all.recomputed;
    if (all.most_bits != 0) {
      out << ", with up to " << all.most_bits << " bits";
    }
    if (all.unresolved != 0) {
      out << "; " << all.unresolved << " reached the limit";
    }
    for (const step& each : all.steps) {
      out << "\n  " << each.text << " lost up to " << std::lround(each.digits) << " digits in "
          << each.count << " of them";
    }
    return out << '\n';
  }

private:
  using open = detail::accuracy::open_reports;
  friend open;

  void add(const detail::accuracy::recomputation& event) {
    if (!seen_.insert(event.id).second) {
      return;
    }
    ++recomputed;
    unresolved += event.bits == 0 ? 1 : 0;
    most_bits = std::max(most_bits, event.bits);
    if (!event.step.empty()) {
      auto found = std::ranges::find(steps, event.step, &step::text);
      found = found == steps.end() ? steps.insert(found, {event.step}) : found;
      ++found->count;
      found->digits = std::max(found->digits, event.digits);
      std::ranges::sort(steps, [](const step& x, const step& y) {
        return std::tie(y.count, x.text) < std::tie(x.count, y.text);
      });
    }
  }

  std::unordered_set<std::uint64_t> seen_;
};

inline void detail::accuracy::open_reports::add(const recomputation& event) {
  const std::scoped_lock lock(mutex);
  for (accuracy_report* each : all) {
    each->add(event);
  }
}

} // namespace sinter
