// The optimizer `accurate`: its plan, and the op by which a fused loop computes an element again.
#pragma once

#include <sinter/accurate/editor.hpp>
#include <sinter/accurate/program.hpp>
#include <sinter/accurate/rules.hpp>
#include <sinter/rules/optimizers.hpp>
#include <sinter/typed/edit_pass.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

namespace sinter::detail::accuracy {

template <std::size_t Inputs>
struct input_limit {
  static_assert(Inputs + 2 <= max_operands,
                "sinter: under accurate, a result of a fused formula may depend on at most "
                "30 inputs; a runtime graph has no such limit.");
};

/// X at its inputs, which follow the tolerance; or 0 where the tolerance is 0. Ops are told apart
/// by name, so its name has the digest of X.
template <class X, std::size_t Operands>
struct recompute_op {
  static_assert(voiced<input_limit<Operands - 2>>);

  static constexpr auto letters = [] {
    std::array<char, 27> name{"recomputed_"};
    for (std::size_t i = 0; i < 16; ++i) {
      name.at(11 + i) = "0123456789abcdef"[X::info.id.low >> (4 * i) & 15];
    }
    return name;
  }();
  static constexpr op_traits traits{.name = {letters.data(), letters.size()},
                                    .arity = Operands < max_operands ? Operands : max_operands,
                                    .lengthy = true};

  [[gnu::noinline]] static const program& own_program() {
    static const program made = [] {
      const term* const root = &X::info;
      const tape<> flat({&root, 1});
      return program_maker(flat.steps.data(),
                           static_cast<step_index>(flat.steps.size()))(flat.roots[0]);
    }();
    return made;
  }

  static double eval(std::same_as<double> auto tolerance, std::same_as<double> auto... inputs) {
    return tolerance == 0
               ? 0
               : own_program()(tolerance, std::array<double, sizeof...(inputs)>{inputs...});
  }
};

template <class Name>
struct op_without_bound {
  static_assert(sizeof(Name) == 0,
                "sinter: accurate cannot bound the error of the op named in op_without_bound<...>; "
                "an op of your own needs a `lower` or an `error_in_ulp`.");
};

/// What both engines need to carry out the edit; see `by_edit` in rewrite/strategy.hpp.
struct bounding {
  using name = named<"error_bound">;
  using editor = accuracy::editor;
  using ops = editor_ops;

  template <class X, std::size_t Operands>
  using called_op = recompute_op<X, Operands>;
  using routine_maker = program_maker;
  static constexpr std::string_view routine_name = "recomputed";

  template <class X>
  static constexpr bool refuse() {
    if constexpr (is_complex(X::info.type)) {
      static_assert(!is_complex(X::info.type),
                    "sinter: accurate is for real numbers; write the real and the imaginary part.");
      return true;
    } else {
      return voiced<op_without_bound<legible<name_of_op<head_of<X>>>>>;
    }
  }

  static std::string refusal(const term& node) {
    if (is_complex(node.type)) {
      return "accurate is for real numbers; write the real and the imaginary part";
    }
    return std::string("accurate cannot bound the error of ")
        .append(node.op->name)
        .append("; an op of your own needs a `lower` or an `error_in_ulp`");
  }
};

template <class... Tables>
using without_rounding =
    phase<to_fixed_point, decltype(rules::unrounded_constants), mp_list<folding<true>>,
          decltype(rules::signs), decltype(rules::symmetries), decltype(rules::units),
          decltype(rules::magnitudes), decltype(rules::comparisons), decltype(rules::choices),
          decltype(rules::squares), decltype(rules::exact_forms), Tables...>;

struct accurate_optimizer : optimizer_base<accurate_optimizer> {
  using plan =
      in_sequence<without_rounding<mp_list<inlining>, decltype(rules::totals_in_range),
                                   decltype(rules::scaled_sums), decltype(rules::norms_over_axes)>,
                  without_rounding<decltype(rules::exact_slopes), decltype(rules::meaning)>,
                  without_rounding<decltype(rules::powers<rules::largest_chained_power, 4>)>,
                  on_ops<op_set<false, erfc_op, strict_op<erfc_op>>,
                         phase<to_fixed_point, decltype(rules::definitions), mp_list<lowering>>>,
                  by_edit<bounding>>;
  static constexpr bool is_strict = false;
};

} // namespace sinter::detail::accuracy
