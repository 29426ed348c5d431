// The primitives under one result as a list of instructions, which runs in any arithmetic.
#pragma once

#include <sinter/accurate/primitives.hpp>
#include <sinter/rewrite/print.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::accuracy {

inline constexpr std::size_t no_input = ~std::size_t{0};

struct instruction {
  primitive op;
  std::size_t arity;
  std::size_t operands[max_arity]{};
  /// For a boundary, its place among the inputs, or else its value. A radius is the next input.
  std::size_t input = no_input;
  bool has_radius;
  double constant = 0;
  std::string name;
  bool is_operator;

  instruction(const term& node, primitive kind, std::size_t& inputs)
      : op(kind), arity(kind == primitive::boundary ? 0 : node.arity),
        has_radius(has_stated_error(node)), is_operator(arity != 0 && !node.op->sign.empty()) {
    if (node.is_constant()) {
      constant = node.value().rounded(dtype::float64);
    } else if (arity == 0) {
      input = std::exchange(inputs, inputs + (has_radius ? 2 : 1));
    }
    if (node.arity == 0) {
      name = node.name != nullptr ? node.name : formula_text(node);
    } else {
      name.append(is_operator ? node.op->sign : node.op->name).append(arity == 0 ? "(...)" : "");
    }
  }
};

template <class Math>
typename Math::maybe value_of(const Math& math, const instruction& own, const auto& values,
                              std::span<const double> inputs) {
  if (own.arity == 0) {
    const double value = own.input == no_input ? own.constant : inputs[own.input];
    return own.has_radius ? math.around(value, inputs[own.input + 1]) : math.exactly(value);
  }
  const std::size_t second = own.operands[own.arity == 1 ? 0 : 1];
  return math.apply(own.op, values[own.operands[0]], values[second],
                    values[own.operands[own.arity - 1]], own.operands[0] == second);
}

template <class Math>
std::vector<typename Math::maybe> run(const Math& math, std::span<const instruction> instructions,
                                      std::span<const double> inputs) {
  std::vector<typename Math::maybe> values;
  values.reserve(instructions.size());
  for (const instruction& own : instructions) {
    values.push_back(value_of(math, own, values, inputs));
  }
  return values;
}

} // namespace sinter::detail::accuracy
