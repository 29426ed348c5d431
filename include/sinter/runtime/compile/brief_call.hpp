// The shortest way into the interpreter: contiguous ranges of one length and real numbers, given by
// position. Whatever else there is goes the long way, which also says what is wrong with it.
#pragma once

#include <sinter/runtime/compile/flat_call.hpp>
#include <sinter/runtime/compile/native_entry.hpp>
#include <sinter/runtime/compile/scheduled_code.hpp>

#include <bit>
#include <cstddef>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline constexpr std::size_t no_length = ~std::size_t{0};

/// That of all the ranges, or 1 without any; none unless the arguments are what the function takes.
SINTER_INLINE std::size_t common_length(const program& code, flat_list arguments) {
  std::size_t length = no_length;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const flat_argument& each = arguments[i];
    const port& input = code.inputs[i];
    if (each.is == flat_argument::form::number) {
      if (!is_real_for_real(each.type, each.imaginary, input.type)) {
        return no_length;
      }
    } else if (each.is != flat_argument::form::range || !input.is_array ||
               each.type != input.type || (length != no_length && each.length != length)) {
      return no_length;
    } else {
      length = each.length;
    }
  }
  return length == no_length ? 1 : length;
}

inline bool run_brief_map(const program& code, flat_list arguments, flat_list outputs,
                          std::size_t length) {
  flat_call flat(code, length);
  bool has_ranges = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is == flat_argument::form::range) {
      flat.bind_range(i, arguments[i].data);
      has_ranges = true;
    } else {
      flat.bind_real(i, std::bit_cast<double>(arguments[i].bits));
    }
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const flat_argument& each = outputs[i];
    const bool fits = each.is == flat_argument::form::range ? each.length == length : !has_ranges;
    if (!fits || !flat.bind_output(i, each.data, each.type)) {
      return false;
    }
  }
  flat.run();
  return true;
}

inline bool run_brief_totals(const model& code, flat_list arguments, flat_list outputs,
                             std::size_t length) {
  cell numbers[most_in_totals];
  const void* from[most_in_totals];
  void* to[most_in_totals];
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const port& input = code.whole.inputs[i]; arguments[i].is == flat_argument::form::range) {
      from[i] = arguments[i].data;
    } else if (input.is_array) {
      return false;
    } else {
      numbers[i] = cell_of(input.type, arguments[i].bits);
      from[i] = numbers + i;
    }
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].is != flat_argument::form::single) {
      return false;
    }
    to[i] = outputs[i].data;
  }
  const stage_code stages{code.kernels.data(), code.reductions.data()};
  return totals_call<>{code.route, stages, from, length}.run(to);
}

inline bool run_brief(const model& code, flat_list arguments, flat_list outputs) {
  const program& ports = code.whole;
  const bool has_a_short_way = code.route.is_map ? !code.is_native(0) : code.only_totals;
  if (!has_a_short_way || code.buckets.widest != nullptr ||
      arguments.size() != ports.inputs.size() || outputs.size() != ports.outputs.size()) {
    return false;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].is_writable || outputs[i].type != ports.outputs[i].type) {
      return false;
    }
  }
  const std::size_t length = common_length(ports, arguments);
  if (length == no_length || length == 0) {
    return false;
  }
  return code.route.is_map ? run_brief_map(ports, arguments, outputs, length)
                           : run_brief_totals(code, arguments, outputs, length);
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
