// What `bind` makes: a call that keeps its launch list, and makes a new one only for other memory.
#pragma once

#include <sinter/runtime/compile/array_call.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// A call that has its own copy of the arguments, and all its memory.
struct recording {
  std::vector<any_argument> arguments;
  matched_arguments matched;
  array_call call;
  /// If it was given no outputs.
  std::vector<any_array> results;
  std::string agenda;

  recording(const compiled_code& code, argument_list given, const argument_list* outputs,
            const team& threads)
      : arguments(given.begin(), given.end()), matched(code.ports, arguments, outputs),
        call(code, matched.inputs, outputs, threads),
        results(outputs != nullptr ? std::vector<any_array>{} : call.allocate_results()),
        agenda(call.record()) {}
};

class recorded_call final : public repeatable {
public:
  recorded_call(std::shared_ptr<const compiled_code> code, argument_list arguments,
                argument_list outputs, const team& threads)
      : code_(std::move(code)), outputs_(outputs.begin(), outputs.end()), threads_(threads),
        current_(recorded(arguments)) {}

  [[nodiscard]] const std::string& agenda() const { return current_->agenda; }

  void run(argument_list arguments) override {
    if (!arguments.empty()) {
      take(arguments);
    }
    current_->call.replay();
  }

private:
  /// If it throws, the arguments stay as they were.
  void take(argument_list arguments) {
    if (std::ranges::equal(arguments, current_->arguments, is_in_the_same_place)) {
      take_numbers(arguments);
      return;
    }
    std::unique_ptr<recording> next = recorded(arguments);
    if (const std::string& now = next->agenda; now != agenda()) {
      const auto at =
          static_cast<std::size_t>(std::ranges::mismatch(now, agenda()).in1 - now.begin());
      reject({"the ranks were bound for ", line_at(agenda(), at), ", and these arguments give ",
              line_at(now, at), "; bind again on every rank"});
    }
    current_ = std::move(next);
  }

  [[nodiscard]] std::unique_ptr<recording> recorded(argument_list arguments) const {
    const argument_list outputs = outputs_;
    return std::make_unique<recording>(*code_, arguments, &outputs, threads_);
  }

  /// An `arange` has no place.
  static bool is_in_the_same_place(const any_argument& first, const any_argument& second) {
    const given& a = given_in(first);
    const given& b = given_in(second);
    return a.name.id() == b.name.id() && a.is_range == b.is_range &&
           (!a.is_range || (a.type == b.type && !a.where.counts && a.where.data == b.where.data &&
                            a.where.is_laid_out_as(b.where)));
  }

  /// All are checked before any is taken.
  void take_numbers(argument_list arguments) {
    const signature& ports = code_->ports;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (const given& each = given_in(arguments[i]); !each.is_range) {
        scalar unused{};
        store_number(&unused, each.value,
                     ports.inputs[each.name.is_given() ? position_of(ports, each.name) : i]);
      }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!given_in(arguments[i]).is_range) {
        current_->arguments[i] = arguments[i];
      }
    }
    current_->call.take_numbers(current_->matched.inputs);
  }

  std::shared_ptr<const compiled_code> code_;
  std::vector<any_argument> outputs_;
  team threads_;
  std::unique_ptr<recording> current_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
