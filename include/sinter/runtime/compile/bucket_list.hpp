// What a compiled function keeps of its buckets.
#pragma once

#include <sinter/launch/schedule.hpp>
#include <sinter/rewrite/tape.hpp>
#include <sinter/runtime/compile/ordering.hpp>
#include <sinter/runtime/interpret/messages.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

struct bucket_stage {
  std::shared_ptr<const routine> called;
  /// For a collective: what the ranks compare of each slice, besides its shape.
  std::vector<std::string> labels;
};

class bucket_list {
public:
  /// Each once, in the order of their first use.
  std::vector<const communicator*> communicators;
  /// The ranks that compare their plans, unless a call names others. Null if it has no collective.
  std::shared_ptr<const communicator> widest;

  bucket_list() = default;

  [[gnu::cold]] bucket_list(const arena& nodes, const tape<>& graph,
                            const std::vector<listed_collective>& collectives) {
    for (step_index i = 0; i < graph.steps.size(); ++i) {
      if (kind_of(*graph.steps[i].node) == array_kind::bucket) {
        stages_[i].called = nodes.called_by(graph.steps[i].node);
      }
    }
    for (const auto& [call, first] : collectives) {
      stages_[graph.find(*call)].labels = labels_of(call, first);
    }
    // Ranks could mix up two slices that have the same label.
    tell_apart(graph, collectives, [](const instance& which, node_ref /*operand*/) {
      return joined({" for output ", which.output + 1});
    });
    tell_apart(graph, collectives, [](const instance& /*which*/, node_ref operand) {
      return joined({" (only its formula, ", std::size_t{operand->id.low},
                     ", tells it from another; give them different keys or outputs, or the ranks "
                     "the same constants)"});
    });
  }

  [[nodiscard]] bool empty() const { return stages_.empty(); }
  [[nodiscard]] const bucket_stage& at(const stage& own) const { return stages_.at(own.axis); }

private:
  /// Adds to each label that another slice has too.
  void tell_apart(const tape<>& graph, const std::vector<listed_collective>& collectives,
                  std::string (*addition)(const instance&, node_ref)) {
    std::map<std::string, std::size_t> bearers;
    for (const auto& [step, own] : stages_) {
      for (const std::string& label : own.labels) {
        ++bearers[label];
      }
    }
    for (const auto& [call, first] : collectives) {
      const node_list operands = arguments_of(call);
      std::vector<std::string>& labels = stages_[graph.find(*call)].labels;
      for (std::size_t i = 0; i < labels.size(); ++i) {
        labels[i] += bearers[labels[i]] == 1
                         ? ""
                         : addition(i == 0 ? first : bucket_of(call)->slices[i], operands[i]);
      }
    }
  }

  std::vector<std::string> labels_of(node_ref call, const instance& first) {
    const bucket& whole = *bucket_of(call);
    std::size_t number = 0;
    while (number < communicators.size() && !communicators[number]->is(*whole.ranks)) {
      ++number;
    }
    if (number == communicators.size()) {
      communicators.push_back(whole.ranks.get());
    }
    std::vector<std::string> all;
    all.reserve(whole.slices.size());
    for (const instance& each : whole.slices) {
      all.push_back(
          joined({(all.empty() ? first : each).text(all_reduce_name), ", a ", text_of(whole.how),
                  " over communicator ", number + 1, " of ", op_at(call).owner->results[0]}));
    }
    return all;
  }

  /// They are found by the steps of their calls.
  std::map<std::int64_t, bucket_stage> stages_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
