// Rules whose replacement is computed by a constexpr function, for rewrites that no pattern can
// express.
//
// Such a rule has `ops`, a type list of the ops that it uses, and `template_for(node)`. Both
// engines call that, and instantiate the rewrite template that it returns.
#pragma once

#include <sinter/expr/term.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// The path from a node down to a subexpression: a leading 1, and then the operand slot at each
/// level.
using path = std::uint32_t;

inline constexpr path the_node = 1;

constexpr path operand_path(path above, std::size_t slot) {
  return above << 1 | static_cast<path>(slot);
}

constexpr bool leads_to(path above, path below) {
  return below >= above && below >> (std::countl_zero(above) - std::countl_zero(below)) == above;
}

constexpr const term& at_path(const term& node, path way) {
  return way == the_node ? node : *at_path(node, way >> 1).operands[way & 1];
}

struct ingredient {
  enum class kind : std::uint8_t { constant, part, operation };

  kind is{};
  /// An op's position in the rule's `ops`, and those of its operands in the rewrite template.
  std::uint8_t op = 0;
  std::uint8_t operands[max_arity]{};
  /// A path, or the bits of a constant of the node's dtype.
  std::uint64_t payload = 0;
};

/// The steps that build a replacement, which is the last of them. A template with no steps means
/// that the rule does not apply.
struct rewrite_template {
  using index = std::uint8_t;

  ingredient steps[56]{};
  index size = 0;

  constexpr index add(ingredient next) {
    steps[size] = next;
    return size++;
  }
  constexpr index part(path way) { return add({.is = ingredient::kind::part, .payload = way}); }
  constexpr index number(double value) { return add({.payload = constant_bits(value)}); }
  constexpr index operation(std::uint8_t op, index x, index y = 0, index z = 0) {
    return add({ingredient::kind::operation, op, {x, y, z}});
  }
};

/// Two operands and an op between them, which a rearrangement would bring together.
struct pairing {
  std::uint8_t op = 0;
  ingredient left{};
  ingredient right{};
  /// Whether the rearrangement is worth making even if no rule matches the pair.
  bool is_certain = false;
};

/// Among a rule's tags: it is a rule for pairs. A pairing rule rearranges a node only so that such
/// a rule matches. It has `pairings_of(node)`, with a `size` and `at[i]`, and `template_for(node,
/// at[i])`. The engine takes the first pairing that a rule with this tag would rewrite.
struct paired;

template <class Rule>
concept computed_rule = requires { typename Rule::ops; };

/// It has a `condition`: a guard without variables, which asks what the node reaches. Such a rule
/// is for a walk from the roots down, which goes on at the parts in its template.
template <class Rule>
concept guarded_computed_rule = computed_rule<Rule> && requires { typename Rule::condition; };

template <class Rule>
concept pairing_rule = requires { Rule::pairings_of; };

} // namespace sinter::detail
