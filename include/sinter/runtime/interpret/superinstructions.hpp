// Makes one instruction, a chain of steps on strips, of each run of cheap ones on one type of
// float.
#pragma once

#include <sinter/runtime/interpret/register_tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class chainer {
public:
  /// Its registers have been allocated.
  explicit chainer(program& code) : code_(code) {}

  void chain(std::vector<instruction>& section) {
    for (const instruction& each : std::exchange(section, {})) {
      if (kit_ != nullptr && (each.cheap_op == 0 || code_.links[each.first].width != held_.width ||
                              code_.steps.size() - first_ >= longest_chain)) {
        section.push_back(finish());
      }
      if (each.cheap_op == 0) {
        section.push_back(each);
      } else {
        add(each);
      }
    }
    if (kit_ != nullptr) {
      section.push_back(finish());
    }
  }

private:
  /// In steps. Without optimization each is a call, and has a frame on the stack.
  static constexpr std::size_t longest_chain = 32;

  void add(const instruction& what) {
    link operands[max_arity]{};
    std::copy_n(&code_.links[what.first + 1], what.operands, operands);
    const std::span all(operands, what.operands);
    const bool squares = what.cheap_op == 1 + mp_find<chained_ops, mul_op>::value &&
                         operands[0].at == operands[1].at;

    const auto uses = kit_ == nullptr ? 0 : std::ranges::count(all, held_.at, &link::at);
    if (kit_ == nullptr) {
      kit_ = &kit_for(operands[0].width);
      first_ = code_.steps.size();
    } else if (held_.lasts || uses > (squares ? 2 : 1)) {
      code_.steps.push_back({kit_->store[0], {held_.at}});
    }
    if (uses == 0) {
      held_ = *std::ranges::min_element(all, {}, &link::is_number);
      code_.steps.push_back({kit_->load[held_.is_number ? 1 : 0], {held_.at}});
    }

    if (what.commutes && operands[0].at != held_.at && operands[1].at == held_.at) {
      std::swap(operands[0], operands[1]);
    }
    taken how[max_arity]{};
    std::ranges::transform(all, how, [](const link& each) {
      return each.is_number ? taken::as_number : taken::from_block;
    });
    how[std::ranges::find(all, held_.at, &link::at) - all.begin()] = taken::held;
    code_.steps.push_back({squares ? kit_->square : kit_->ops[what.cheap_op - 1U](how),
                           {operands[0].at, operands[1].at, operands[2].at}});
    held_ = code_.links[what.first];
  }

  instruction finish() {
    code_.steps.push_back({kit_->store[1], {held_.at}});
    return {.kernel = std::exchange(kit_, nullptr)->run,
            .first = static_cast<std::uint32_t>(first_),
            .steps = static_cast<std::uint32_t>(code_.steps.size() - first_)};
  }

  program& code_;
  /// Those of the chain at hand, if there is one.
  const strip_kit* kit_ = nullptr;
  std::size_t first_ = 0;
  link held_{};
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
