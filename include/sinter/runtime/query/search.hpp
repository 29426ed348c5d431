// Matching a `matcher`, by backtracking. It recurses on the matcher, and never on the graph.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/query/edit.hpp>
#include <sinter/runtime/query/matcher.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

class match_search {
public:
  match_search(const matcher& wanted, std::shared_ptr<arena> nodes,
               const std::vector<value>& outputs)
      : wanted_(wanted), nodes_(std::move(nodes)), roots_(access::nodes_in(*nodes_, outputs)) {
    require_op_names(wanted);
  }

  std::optional<match_result> run(const value& x) {
    captures_.clear();
    const bool found = matches(wanted_, access::node_in(*nodes_, x), [] { return true; });
    return found ? std::optional(match_result{x, captures_}) : std::nullopt;
  }

private:
  /// The continuation of the search. If it returns false, the search backtracks.
  using rest = std::function<bool()>;
  using matchers = std::span<const matcher* const>;

  void require_op_names(const matcher& wanted) const {
    for (const std::string& name : wanted.ops_) {
      require_op_name(name, *nodes_);
    }
    for (const matcher::neighbours& list : wanted.neighbours_) {
      for (const matcher& one : list.each) {
        require_op_names(one);
      }
    }
  }

  bool matches(const matcher& wanted, node_ref node, const rest& then) {
    const value x = access::wrap(nodes_, node);
    const std::size_t earlier = captures_.size();
    if (std::ranges::all_of(wanted.tests_, [&](const auto& test) { return test(x); }) &&
        std::ranges::all_of(wanted.names_, [&](const auto& name) { return capture(name, x); }) &&
        around(wanted.neighbours_, node, then)) {
      return true;
    }
    captures_.resize(earlier);
    return false;
  }

  bool capture(const std::string& name, const value& x) {
    const auto known = std::ranges::find(captures_, name, &std::pair<std::string, value>::first);
    return known == captures_.end() ? (captures_.emplace_back(name, x), true) : known->second.is(x);
  }

  bool around(std::span<const matcher::neighbours> lists, node_ref node, const rest& then) {
    if (lists.empty()) {
      return then();
    }
    const auto& [by, each] = lists[0];
    const rest others = [&] { return around(lists.subspan(1), node, then); };
    node_list found = neighbours(by, node);
    if (by != matcher::edges::some_consumers && found.size() != each.size()) {
      return false;
    }
    if (by != matcher::edges::operands) {
      std::vector<const matcher*> wanted(each.size());
      std::ranges::transform(each, wanted.begin(), [](const matcher& one) { return &one; });
      std::partition(wanted.begin(), wanted.end(),
                     [](const matcher* one) { return has_captures(*one); });
      return in_any_order(wanted, found, others);
    }
    if (in_turn(each, found, others)) {
      return true;
    }
    const bool can_swap = node->op != nullptr && node->op->commutative && found[0] != found[1];
    return can_swap && (std::swap(found[0], found[1]), in_turn(each, found, others));
  }

  bool in_turn(std::span<const matcher> each, std::span<const node_ref> found, const rest& then) {
    return each.empty() ? then() : matches(each[0], found[0], [&] {
      return in_turn(each.subspan(1), found.subspan(1), then);
    });
  }

  /// Matchers that capture come first in `wanted`. Only those need backtracking, since the nodes
  /// that the others take cannot affect the rest of the search.
  bool in_any_order(matchers wanted, std::span<node_ref> found, const rest& then) {
    if (wanted.empty() || !has_captures(*wanted[0])) {
      return can_pair(wanted, found) && then();
    }
    return std::ranges::any_of(found, [&](node_ref& candidate) {
      std::swap(candidate, found[0]);
      const bool done = matches(*wanted[0], found[0], [&] {
        return in_any_order(wanted.subspan(1), found.subspan(1), then);
      });
      std::swap(candidate, found[0]);
      return done;
    });
  }

  /// Whether each matcher can have a node of its own. This is bipartite matching by augmenting
  /// paths, since trying every order would take factorial time.
  bool can_pair(matchers wanted, std::span<const node_ref> found) {
    std::vector<const matcher*> taken_by(found.size());
    std::vector<bool> is_tried;
    const auto seat = [&](const auto& self, const matcher* one) -> bool {
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (!is_tried[i] && matches(*one, found[i], [] { return true; })) {
          is_tried[i] = true;
          if (taken_by[i] == nullptr || self(self, taken_by[i])) {
            taken_by[i] = one;
            return true;
          }
        }
      }
      return false;
    };
    return std::ranges::all_of(wanted, [&](const matcher* one) {
      is_tried.assign(found.size(), false);
      return seat(seat, one);
    });
  }

  static bool has_captures(const matcher& wanted) {
    return !wanted.names_.empty() || std::ranges::any_of(wanted.neighbours_, [](const auto& list) {
      return std::ranges::any_of(list.each, has_captures);
    });
  }

  node_list neighbours(matcher::edges by, node_ref node) {
    if (by == matcher::edges::operands) {
      return data_operands(node);
    }
    if (by == matcher::edges::ordering_inputs) {
      return waited_for(node);
    }
    if (roots_.empty()) {
      throw argument_error(
          "sinter: to match consumers, give match() the outputs that they are under");
    }
    if (!consumers_) {
      list_consumers(consumers_.emplace());
    }
    return (*consumers_)[node];
  }

  void list_consumers(node_map<node_list>& lists) const {
    for (const node_ref user : in_order(roots_)) {
      for (const node_ref used : is_hidden(user) ? node_list{} : direct_operands(user)) {
        if (node_list& list = lists[used]; list.empty() || list.back() != user) {
          list.push_back(user);
        }
      }
    }
  }

  const matcher& wanted_;
  std::shared_ptr<arena> nodes_;
  node_list roots_;
  std::optional<node_map<node_list>> consumers_;
  std::vector<std::pair<std::string, value>> captures_;
};

} // namespace detail::runtime

SINTER_RUNTIME std::optional<match_result> match(const graph::value& x, const matcher& wanted,
                                                 const detail::runtime::value_list& outputs) {
  using namespace detail::runtime;
  return match_search(wanted, access::arena_of(x), outputs).run(x);
}

SINTER_RUNTIME std::vector<match_result> find_all(const detail::runtime::value_list& outputs,
                                                  const matcher& wanted) {
  using namespace detail::runtime;
  if (outputs.empty()) {
    return {};
  }
  match_search search(wanted, access::arena_of(outputs), outputs);
  std::vector<match_result> all;
  for (const value& x : dependencies(outputs)) {
    if (std::optional<match_result> found = search.run(x)) {
      all.push_back(std::move(*found));
    }
  }
  return all;
}

} // namespace sinter
