// What `bind` makes: a recording, which is made anew only for other memory.
#pragma once

#include <sinter/runtime/compile/recording.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

class standing_call final : public repeatable {
public:
  standing_call(std::shared_ptr<const model> code, argument_list arguments, argument_list outputs,
                const team& threads)
      : code_(std::move(code)), outputs_(outputs.begin(), outputs.end()), threads_(threads),
        current_(recorded(arguments)), agenda_(current_->call.agenda()) {}

  [[nodiscard]] const std::string& agenda() const { return agenda_; }

  void run(argument_list arguments) override {
    if (!arguments.empty()) {
      take(arguments);
    }
    guarded(code_->buckets.communicators, [&] { current_->actions.play(); });
  }

private:
  /// If it throws, the arguments stay as they were.
  void take(argument_list arguments) {
    prepared_call& call = current_->call;
    if (std::ranges::equal(arguments, call.arguments, is_in_the_same_place)) {
      take_numbers(call, arguments);
      return;
    }
    std::unique_ptr<version> next = recorded(arguments);
    if (const std::string now = next->call.agenda(); now != agenda_) {
      const auto at =
          static_cast<std::size_t>(std::ranges::mismatch(now, agenda_).in1 - now.begin());
      reject({"the ranks were bound for ", line_at(agenda_, at), ", and these arguments give ",
              line_at(now, at), "; bind again on every rank"});
    }
    current_ = std::move(next);
  }

  struct version {
    prepared_call call;
    recording actions;

    version(const model& code, argument_list arguments, argument_list outputs, const team& threads)
        : call(code, arguments, &outputs, threads), actions(call, outputs, threads) {}
  };

  [[nodiscard]] std::unique_ptr<version> recorded(argument_list arguments) const {
    return std::make_unique<version>(*code_, arguments, outputs_, threads_);
  }

  static bool is_in_the_same_place(const any_argument& first, const any_argument& second) {
    const given& a = given_in(first);
    const given& b = given_in(second);
    return a.name.id() == b.name.id() && a.is_range == b.is_range &&
           (!a.is_range ||
            (a.type == b.type && a.where.data == b.where.data && a.where.is_laid_out_as(b.where)));
  }

  /// All are checked before any is taken.
  static void take_numbers(prepared_call& call, argument_list arguments) {
    const program& code = call.code.whole;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (const given& each = given_in(arguments[i]); !each.is_range) {
        (void)cell_for(each, code.inputs[each.name.is_given() ? position_of(code, each.name) : i]);
      }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!given_in(arguments[i]).is_range) {
        call.arguments[i] = arguments[i];
      }
    }
    call.route.take_numbers(call.inputs);
  }

  std::shared_ptr<const model> code_;
  std::vector<any_argument> outputs_;
  team threads_;
  std::unique_ptr<version> current_;
  std::string agenda_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
