// Matching a call's arguments and outputs to a program's, and all that is checked before it runs.
#pragma once

#include <sinter/array/results.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/compile/compiled_function.hpp>
#include <sinter/runtime/interpret/messages.hpp>
#include <sinter/runtime/interpret/scalars.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

inline std::size_t position_of(const program& code, const keyword& name) {
  const std::uint32_t found = code.names[code.entry_for(name.id())];
  if (found == 0) {
    nearest_name nearest(name.start());
    for (const auto& input : code.inputs) {
      nearest.consider(input.name);
    }
    reject({"the function has no input named ", name.start(), nearest.offer()});
  }
  return found - 1;
}

inline void bind_inputs(const program& code, argument_list arguments,
                        std::span<const given*> bound) {
  std::ranges::fill(bound, nullptr);
  bool by_name = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const given& argument = given_in(arguments[i]);
    if (by_name && !argument.name.is_given()) {
      reject({"argument ", i + 1, " has no name, and follows one that has"});
    }
    by_name = argument.name.is_given();
    const std::size_t position = by_name ? position_of(code, argument.name) : i;
    if (position >= bound.size()) {
      reject({"too many arguments: the function takes ", bound.size(), ", and was given ",
              arguments.size()});
    }
    const port& input = code.inputs[position];
    if (bound[position] != nullptr) {
      reject({"argument ", input.name, " is given twice"});
    }
    if (argument.is_range && !input.is_array) {
      reject({"argument ", input.name, " is a parameter, and was given an array"});
    }
    if (argument.is_range && argument.type != input.type) {
      reject({"argument ", input.name, " is ", input.type, ", and was given an array of ",
              argument.type});
    }
    bound[position] = &argument;
  }
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i] == nullptr) {
      reject({"argument ", code.inputs[i].name, " is missing"});
    }
  }
}

inline void check_outputs(const program& code, argument_list outputs) {
  if (outputs.size() != code.outputs.size()) {
    reject({"into(...) needs one range for each output: the function has ", code.outputs.size(),
            ", and was given ", outputs.size()});
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const given& range = given_in(outputs[i]);
    const port& output = code.outputs[i];
    if (!range.is_writable || range.name.is_given()) {
      reject({"output ", i + 1,
              " needs a range that is not const, and has no name; in a list, a variable is "
              "any_argument(dtype, &x, shape())"});
    }
    const bool converts = output.converts && is_storable(output.type, range.type) &&
                          (is_complex(range.type) || !is_complex(output.type));
    if (range.type != output.type && !converts) {
      reject({"output ", i + 1, " is ", output.type, ", and was given an array of ", range.type,
              "; say how it becomes one, with a cast in the formula"});
    }
  }
}

/// Whether `cell_of` alone converts such a number.
SINTER_INLINE bool is_real_for_real(dtype number, double imaginary, dtype input) {
  return number == dtype::weak_real && imaginary == 0 &&
         (input == dtype::float64 || input == dtype::float32 || input == dtype::weak_real);
}

/// A number in an input's dtype. A float is the nearest one, and any other must be the same number.
inline cell cell_for(const given& number, const port& input) {
  if (is_real_for_real(number.type, number.imaginary, input.type)) {
    return cell_of(input.type, number.bits);
  }
  if (number.imaginary != 0 && !is_complex(input.type)) {
    reject({"argument ", input.name, " is ", input.type, ", and was given an imaginary part"});
  }
  const std::uint64_t bits = converted_bits(number.bits, number.type, input.type);
  if (!is_inexact(input.type)) {
    const wide value = exact_value(number.bits, number.type);
    const auto real = std::bit_cast<double>(bits);
    const bool is_whole = input.type == dtype::boolean
                              ? value == 0 || value == 1
                              : has_integer_bits(input.type) || std::trunc(real) == real;
    if (!is_whole || !value.is_finite() || exact_value(bits, input.type) != value) {
      reject({"argument ", input.name, ": ", number_text(number.bits, number.type),
              " does not fit in ", input.type});
    }
  }
  return cell_of(input.type, bits, number.imaginary);
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
