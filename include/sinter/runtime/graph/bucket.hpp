// A bucket is a routine that sees whole arrays as the slices of one buffer. Each result has the
// shape of its own operand, and depends on no other. Collectives and merged ops are buckets.
#pragma once

#include <sinter/runtime/graph/vertex.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace sinter {

/// How `all_reduce` combines the elements of its ranks.
enum class reduction : std::uint8_t { sum, mean, min, max };

namespace detail::runtime {

class arena;

constexpr std::string_view text_of(reduction how) {
  constexpr std::string_view names[] = {"sum", "mean", "min", "max"};
  return names[static_cast<std::size_t>(how)];
}

/// The ranks of a collective. <sinter/mpi.hpp> has the one implementation.
class communicator {
public:
  communicator() = default;
  communicator(const communicator&) = delete;
  communicator& operator=(const communicator&) = delete;
  virtual ~communicator() = default;

  [[nodiscard]] virtual bool is(const communicator& other) const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// Calls `work`, during which the errors of `reduce` are exceptions.
  virtual void guard(const std::function<void()>& work) const = 0;

  /// Reduces across the ranks. `to` must either equal `from` or not overlap it.
  virtual void reduce(reduction how, dtype type, const void* from, void* to,
                      std::size_t count) const = 0;

  /// Throws on every rank unless all ranks have the same plan text and use their communicators in
  /// the same way.
  virtual void agree(std::string_view plan, std::span<const communicator* const> used) const = 0;

  /// A rank that has failed calls this instead of `agree`, to make `agree` throw on the others.
  virtual void withdraw(std::string_view cause) const = 0;
};

/// Identifies one use of an op, in the same way on every rank.
struct instance {
  std::optional<std::int64_t> key{};
  /// The first name that it was given. An inherited name does not count, since inheritance depends
  /// on the values of constants.
  mutable std::string name{};
  /// The name scope in which it was written, and its serial number within that scope.
  std::string scope{};
  std::uint64_t serial = 0;
  /// Empty for the op itself. Otherwise, it says which part of the op's derivative this is.
  std::string role{};
  /// The first output that needs it. This distinguishes the derivatives of two costs.
  std::size_t output = 0;

  /// The sort key. Instances with a key or a name come before those without.
  [[nodiscard]] auto order() const {
    return std::tuple(!key, key.value_or(0), name.empty(), std::string_view(name),
                      std::string_view(scope), serial, std::string_view(role), output);
  }
  friend bool operator<(const instance& a, const instance& b) { return a.order() < b.order(); }

  /// A description for plans and messages. It includes the serial number only if there is no key or
  /// name, so ranks may write keyed or named collectives in any order.
  [[nodiscard]] std::string text(std::string_view op) const {
    std::string all = role + std::string(op) + (name.empty() ? "" : ' ' + name);
    if (key) {
      all += " with key " + std::to_string(*key);
    } else if (name.empty()) {
      all += " number " + std::to_string(serial) + (scope.empty() ? "" : " in " + scope);
    }
    return all;
  }
};

/// The line of a plan that contains the offset `at`.
inline std::string_view line_at(std::string_view lines, std::size_t at) {
  const std::size_t start = at == 0 ? 0 : lines.rfind('\n', at - 1) + 1;
  return start == lines.size() ? "no more collectives"
                               : lines.substr(start, lines.find('\n', start) - start);
}

struct bucket {
  std::vector<instance> slices;
  /// A call splits the slices over several buffers if one buffer would exceed this size.
  std::size_t max_bytes = SIZE_MAX;

  /// The communicator of a collective, or null for any other bucket.
  std::shared_ptr<const communicator> ranks;
  reduction how{};

  /// For a merged op, the formula that it applies to a slice, in a graph with one input.
  std::shared_ptr<arena> formula_nodes;
  node_ref formula = nullptr;
};

} // namespace detail::runtime
} // namespace sinter
