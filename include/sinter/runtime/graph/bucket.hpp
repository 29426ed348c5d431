// A bucket: a routine that sees whole arrays, as the slices of one buffer. Each result has the
// shape of its own operand, and depends on no other. A collective is a bucket, and so are merged
// ops.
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

  /// `to` is `from`, or else apart from it.
  virtual void reduce(reduction how, dtype type, const void* from, void* to,
                      std::size_t count) const = 0;

  /// Throws on every rank unless all have the same lines for a plan, and use their communicators
  /// alike.
  virtual void agree(std::string_view plan, std::span<const communicator* const> used) const = 0;

  /// In place of `agree`: makes it throw on the other ranks.
  virtual void withdraw(std::string_view cause) const = 0;
};

/// What tells one use of an op from the others, alike on every rank.
struct instance {
  std::optional<std::int64_t> key{};
  /// The first that it was given. One that it inherits does not count, as that depends on
  /// constants.
  mutable std::string name{};
  /// Where it was written, and its number among those that were written there.
  std::string scope{};
  std::uint64_t serial = 0;
  /// Empty, or it says which part of that one's slope this is.
  std::string role{};
  /// The first output that needs it, which tells apart the slopes of two costs.
  std::size_t output = 0;

  /// One that has a key or a name goes before one that has none.
  [[nodiscard]] auto order() const {
    return std::tuple(!key, key.value_or(0), name.empty(), std::string_view(name),
                      std::string_view(scope), serial, std::string_view(role), output);
  }
  friend bool operator<(const instance& a, const instance& b) { return a.order() < b.order(); }

  /// It has the serial only if it has nothing else, so ranks may write them in any order.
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

/// The line of a plan that has this position.
inline std::string_view line_at(std::string_view lines, std::size_t at) {
  const std::size_t start = at == 0 ? 0 : lines.rfind('\n', at - 1) + 1;
  return start == lines.size() ? "no more collectives"
                               : lines.substr(start, lines.find('\n', start) - start);
}

struct bucket {
  std::vector<instance> slices;
  /// A call puts the slices in several buffers, if one would be larger.
  std::size_t max_bytes = SIZE_MAX;

  /// For a collective.
  std::shared_ptr<const communicator> ranks;
  reduction how{};

  /// For any other: what it does to a slice, in a graph whose one input that is.
  std::shared_ptr<arena> formula_nodes;
  node_ref formula = nullptr;
};

} // namespace detail::runtime
} // namespace sinter
