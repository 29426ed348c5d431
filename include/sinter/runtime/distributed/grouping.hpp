// Finds the instances of some ops that can be merged, and notes why the others cannot.
#pragma once

#include <sinter/runtime/graph/collective.hpp>
#include <sinter/runtime/graph/frontier.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// The operand of an op or a routine that has one.
inline node_ref only_operand(node_ref node) { return direct_operands(node)[0]; }

/// Instances that could be merged with each other form a *family*. A topological traversal holds
/// every instance back, and releases the ready ones of one family at a time, as a group. So a group
/// depends only on earlier groups, and merging makes no cycle. No choice depends on an address, so
/// every rank and every run finds the same groups.
class grouping {
public:
  struct member {
    node_ref node = nullptr;
    instance which;
    std::size_t family = 0;
    /// The most instances on a path from it to a root.
    std::size_t height = 0;
  };

  /// The groups in dependency order, each with its members sorted.
  std::vector<std::vector<const member*>> groups;
  std::vector<std::string> notes;

  grouping(const arena& nodes, const node_list& roots, const node_list& order,
           std::span<const std::string> ops)
      : nodes_(nodes) {
    const node_map<std::size_t> outputs = first_outputs(order, roots);
    for (const node_ref node : order) {
      if (is_unary(node) && std::ranges::find(ops, op_name(node)) != ops.end()) {
        consider(node, outputs.at(node));
      }
    }
    std::ranges::sort(members_, {}, [](const member& each) {
      return std::tuple(each.which.order(), vertex_at(each.node).index);
    });
    node_list held;
    for (member& each : members_) {
      known_[each.node] = &each;
      each.family = family_of(each.node, scope_of(each.which));
      held.push_back(each.node);
    }
    find_heights(order);
    frontier line(order, held);
    for (take_in(line.advance()); !queue_.empty(); take_in(line.advance())) {
      for (const member* each : next_group()) {
        line.release(each->node);
      }
    }
  }

private:
  struct family {
    std::size_t size = 0;
    /// The number of members that are in no group yet, and those of them whose operands are ready.
    std::size_t left = 0;
    std::vector<const member*> ready;
    std::size_t height = 0;
  };

  static bool is_unary(node_ref node) {
    if (const routine* called = routine_of(node)) {
      return called->run && called->operands.size() == 1 && called->results.size() == 1;
    }
    return node->arity == 1 && kind_of(*node) == array_kind::none &&
           detail::form_of(*node) == op_form::plain;
  }

  /// The reason why a node cannot be merged, or null.
  static const char* obstacle_to(node_ref node) {
    const auto has = [&](const auto& test) {
      return test(node->type) || test(only_operand(node)->type);
    };
    if (is_collective(node)) {
      return nullptr;
    }
    if (routine_of(node) != nullptr && routine_of(node)->effects) {
      return "it has effects";
    }
    if (!node->varying) {
      return "it depends on no array";
    }
    if (has([](dtype type) { return type == dtype::float16; })) {
      return "a buffer would round its float16, which a loop does not";
    }
    return has([](dtype type) { return is_weak(type); }) ? "it has plain numbers for elements"
                                                         : nullptr;
  }

  void consider(node_ref node, std::size_t output) {
    member found{node, is_collective(node)
                           ? bucket_of(node)->slices[0]
                           : instance{.name = node->name != nullptr ? node->name : "",
                                      .scope = nodes_.sources.scope_of(vertex_at(node).from),
                                      .serial = ++serials_}};
    found.which.output = output;
    if (const char* obstacle = obstacle_to(node)) {
      leave_alone(found, obstacle);
    } else {
      members_.push_back(found);
    }
  }

  /// The scope in the instance's name, as `value::name` would give it.
  static std::string scope_of(const instance& which) {
    return which.name.empty() ? which.scope : which.name.substr(0, which.name.rfind('/') + 1);
  }

  std::size_t family_of(node_ref node, const std::string& scope) {
    const void* kind = node->op;
    reduction how{};
    if (is_collective(node)) {
      const communicator& ranks = *bucket_of(node)->ranks;
      const auto same = std::ranges::find_if(ranks_, [&](auto* other) { return other->is(ranks); });
      kind = same != ranks_.end() ? *same : ranks_.emplace_back(&ranks);
      how = bucket_of(node)->how;
    }
    const auto [known, is_new] =
        indices_.try_emplace({kind, how, only_operand(node)->type, scope}, families_.size());
    family& own = is_new ? families_.emplace_back() : families_[known->second];
    own.left = ++own.size;
    return known->second;
  }

  void find_heights(const node_list& order) {
    node_map<std::size_t> above;
    for (std::size_t i = order.size(); i-- > 0;) {
      member* const own = known_.at(order[i]);
      const std::size_t height = above[order[i]] + (own != nullptr ? 1 : 0);
      if (own != nullptr) {
        own->height = height;
      }
      for (const node_ref operand : operands_of(order[i])) {
        above[operand] = std::max(above[operand], height);
      }
    }
  }

  /// A family whose remaining members are all ready goes first, since waiting could not enlarge its
  /// group. Otherwise, the family with the longest chain of dependent instances goes first.
  using priority = std::tuple<bool, std::size_t, std::size_t>;

  [[nodiscard]] priority priority_of(std::size_t index) const {
    const family& own = families_[index];
    return {own.ready.size() != own.left, SIZE_MAX - own.height, index};
  }

  void take_in(const node_list& ready) {
    for (const node_ref node : ready) {
      const member& each = *known_[node];
      family& own = families_[each.family];
      queue_.erase(priority_of(each.family));
      own.ready.push_back(&each);
      own.height = std::max(own.height, each.height);
      queue_.insert(priority_of(each.family));
    }
  }

  std::vector<const member*> next_group() {
    family& own = families_[std::get<2>(queue_.extract(queue_.begin()).value())];
    std::vector<const member*> group = std::exchange(own.ready, {});
    own.left -= group.size();
    own.height = 0;
    std::ranges::sort(group);
    if (group.size() > 1) {
      groups.push_back(group);
      note(*group[0], "is merged with " + std::to_string(group.size() - 1) + " more");
    } else if (own.size > 1) {
      leave_alone(*group[0], "merged with others like it, it would wait for itself");
    } else {
      leave_alone(*group[0], is_collective(group[0]->node)
                                 ? "no other has its reduction, dtype, communicator and scope"
                                 : "no other has its dtype and scope");
    }
    return group;
  }

  void leave_alone(const member& each, const std::string& reason) {
    note(each, "is left alone: " + reason);
  }

  void note(const member& each, const std::string& what) {
    notes.push_back(nodes_.sources.cite(vertex_at(each.node).from,
                                        each.which.text(op_name(each.node)) + ' ' + what));
  }

  const arena& nodes_;
  std::vector<member> members_;
  node_map<member*> known_;
  std::vector<family> families_;
  std::vector<const communicator*> ranks_;
  std::map<std::tuple<const void*, reduction, dtype, std::string>, std::size_t> indices_;
  std::set<priority> queue_;
  std::uint64_t serials_ = 0;
};

} // namespace sinter::detail::runtime
