// Joins each run of cheap ops on one type of float into a superinstruction, whose steps pass a
// register tile from one to the next.
#pragma once

#include <sinter/runtime/interpret/register_tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class superinstruction_writer {
public:
  explicit superinstruction_writer(program& code) : steps_(code.steps) {}

  /// Adds an op to the superinstruction that is being written, or begins one.
  void add(std::vector<instruction>& section, const op_entry& op, const location& result,
           std::span<const location> given) {
    if (&section != section_ || result.type != held_.type || steps_.size() - first_ >= longest) {
      finish();
    }
    // A step looks up three places, however many it uses.
    location operands[max_arity]{result, result, result};
    std::ranges::copy(given, operands);
    const std::span all(operands, given.size());
    const bool squares = op.position == library_position<mul_op> && all[0].at == all[1].at;

    const auto reads = static_cast<std::uint32_t>(
        section_ == nullptr ? 0 : std::ranges::count(all, held_.at, &location::at));
    if (section_ == nullptr) {
      section_ = &section;
      kit_ = &kit_for(result.type);
      first_ = steps_.size();
    } else if (held_.uses > reads || reads > (squares ? 2 : 1)) {
      steps_.push_back({kit_->store[0], {held_.at}});
    }
    if (reads == 0) {
      held_ = *std::ranges::min_element(all, {}, &location::is_number);
      steps_.push_back({kit_->load[held_.is_number ? 1 : 0], {held_.at}});
    }

    if (op.commutative && all[0].at != held_.at && all[1].at == held_.at) {
      std::swap(all[0], all[1]);
    }
    taken how[max_arity]{};
    std::ranges::transform(all, how, [](const location& each) {
      return each.is_number ? taken::as_number : taken::from_block;
    });
    how[std::ranges::find(all, held_.at, &location::at) - all.begin()] = taken::held;
    steps_.push_back({squares ? kit_->square : kit_->ops[position_among(op, tile_ops{}) - 1U](how),
                      {all.front().at, all[all.size() / 2].at, all.back().at}});
    held_ = result;
  }

  /// Adds the superinstruction to its section, if one is being written.
  void finish() {
    if (section_ != nullptr) {
      steps_.push_back({kit_->store[1], {held_.at}});
      std::exchange(section_, nullptr)
          ->push_back({.kernel = kit_->run,
                       .first = static_cast<std::uint32_t>(first_),
                       .steps = static_cast<std::uint32_t>(steps_.size() - first_)});
    }
  }

private:
  /// In steps. Without optimization each is a call, and has a frame on the stack.
  static constexpr std::size_t longest = 32;

  std::vector<tile_step>& steps_;
  /// Null between superinstructions.
  std::vector<instruction>* section_ = nullptr;
  const tile_kit* kit_ = nullptr;
  std::size_t first_ = 0;
  /// The value that the last step has left in the processor's registers.
  location held_{};
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
