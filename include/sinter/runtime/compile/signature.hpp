// The inputs and outputs of a compiled function, and matching a call's arguments to them.
#pragma once

#include <sinter/array/results.hpp>
#include <sinter/core/nearest_name.hpp>
#include <sinter/runtime/compile/executable.hpp>
#include <sinter/runtime/interpret/loop_tape.hpp>
#include <sinter/runtime/interpret/messages.hpp>
#include <sinter/runtime/interpret/scalars.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

struct signature {
  struct input {
    std::string name;
    digest name_id;
    dtype type;
    bool is_array;
  };

  struct output {
    dtype type;
    /// Whether a cast of the stored result is what a cast of the formula would be.
    bool converts;
  };

  std::vector<input> inputs;
  std::vector<output> outputs;
  /// A hash table of the inputs' positions plus one. Its size is a power of two.
  std::vector<std::uint32_t> names;

  /// The roots stand for those that were `written`, in dtypes that can be stored.
  [[gnu::cold]] signature(const node_list& given, const node_list& roots, const node_list& written)
      : names(std::bit_ceil(2 * given.size())) {
    for (const node_ref node : given) {
      const std::string name = name_of_input(node);
      inputs.push_back({name, digest_of(name), node->type, node->varying});
      names[entry_for(inputs.back().name_id)] = static_cast<std::uint32_t>(inputs.size());
    }
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const dtype type = written[i]->type;
      outputs.push_back({roots[i]->type, !is_weak(type) || (is_inexact(type) &&
                                                            about(type).held == roots[i]->type)});
    }
  }

  /// Where in `names` this one is, or would be.
  [[nodiscard]] std::size_t entry_for(digest name) const {
    std::size_t at = name.low & (names.size() - 1);
    while (names[at] != 0 && inputs[names[at] - 1].name_id != name) {
      at = (at + 1) & (names.size() - 1);
    }
    return at;
  }
};

inline std::size_t position_of(const signature& code, const keyword& name) {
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

inline void bind_inputs(const signature& code, argument_list arguments,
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
    const signature::input& input = code.inputs[position];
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

inline void check_outputs(const signature& code, argument_list outputs) {
  if (outputs.size() != code.outputs.size()) {
    reject({"into(...) needs one range for each output: the function has ", code.outputs.size(),
            ", and was given ", outputs.size()});
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const given& range = given_in(outputs[i]);
    const signature::output& output = code.outputs[i];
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

[[gnu::noinline]] inline scalar converted_number(const given_number& number,
                                                 const signature::input& input) {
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
  scalar held = scalar_of(input.type, bits, number.imaginary);
  if (input.is_array && input.type == dtype::float16) {
    const float16 half(static_cast<float>(std::bit_cast<double>(bits)));
    std::memcpy(held.bytes, &half, sizeof half);
  }
  return held;
}

/// Writes a number as a kernel takes it for this input. A float is the nearest one, and any other
/// must be the same number. It may write over the number itself.
SINTER_INLINE void store_number(void* to, const given_number& number,
                                const signature::input& input) {
  const bool is_real = number.type == dtype::weak_real && number.imaginary == 0;
  if (is_real && (input.type == dtype::float64 || input.type == dtype::weak_real)) {
    std::memmove(to, &number.bits, sizeof(double));
  } else if (is_real && input.type == dtype::float32) {
    const auto single = static_cast<float>(std::bit_cast<double>(number.bits));
    std::memcpy(to, &single, sizeof single);
  } else {
    std::memcpy(to, converted_number(number, input).bytes, sizeof(scalar));
  }
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
