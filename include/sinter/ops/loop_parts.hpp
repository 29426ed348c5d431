// The ops that a loop is made of. expr/loop_facts.hpp says how they fit together.
#pragma once

#include <sinter/core/errors.hpp>
#include <sinter/expr/array_op.hpp>
#include <sinter/ops/identity.hpp>
#include <sinter/ops/selection.hpp>

#include <cstdint>

namespace sinter::detail {

/// No operand is converted, and the result has the type of one.
template <std::size_t Slot>
constexpr typing::signature unconverted(typing::operand_types given) {
  return {{given.front(), given[1], given.back()}, given[Slot]};
}

constexpr bool is_step_count(double count) {
  return count >= 0 && count <= max_steps && count == static_cast<std::uint32_t>(count);
}

/// Its operand as a double. It throws unless that is a count of steps.
struct step_count_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return all_in(dtype::float64, is_complex(given[0]) ? type_error::needs_real : type_error::none);
  }
  static constexpr auto traits =
      of_loop(loop_part::count, {.name = "step_count", .typing = typed}, true);
  static auto eval(const auto& count) {
    if (const double given = any_lane(count); !is_step_count(given)) {
      refuse("a loop was given a count of %.17g; it takes a whole number from 0 to 1,000,000,000",
             given);
    }
    return count;
  }
  static constexpr bool can_fold(wide count) {
    return is_step_count(count.rounded(dtype::float64));
  }
  static constexpr wide fold(wide count) { return count; }
};

/// A count that is refused becomes 0, so that the compiler reports nothing else.
template <class X>
struct refused_count {
  static_assert(
      voiced<wrong_loop<X::info.varying ? loop_misuse::varying_count : loop_misuse::none>>);
  using type = constant<dtype::float64, 0>;
};

template <class X>
  requires(X::info.varying)
extern typename refused_count<X>::type make_node<step_count_op, X>;

/// loop_state(key, zero): the zero gives the dtype.
struct state_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return {{dtype::int64, given[1]}, given[1]};
  }
  static constexpr auto traits =
      of_loop(loop_part::state, {.name = "loop_state", .arity = 2, .typing = typed});
};

/// carry(state, start, next)
struct carry_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    const bool fits = promote(given[0], given[2]) == given[0];
    return all_in(given[0], fits ? type_error::none : type_error::state_too_narrow);
  }
  static constexpr auto traits =
      of_loop(loop_part::carry, {.name = "carry", .arity = 3, .typing = typed});
};

/// rewound(state, start, next): the same, but the first step sees the value that the last one
/// would, and so on. Its next value may use only states of this kind.
struct rewound_op {
  static constexpr auto traits = [] {
    own_traits carry = carry_op::traits;
    carry.name = "rewound";
    carry.is_rewound = true;
    return carry;
  }();
};

/// carries(carry, rest)
struct carries_op {
  static constexpr auto traits =
      of_loop(loop_part::carries, {.name = "carries", .arity = 2, .typing = unconverted<0>});
};

/// loop(count, going, carries): it may end early, once `going` is false in every lane. That is
/// true, or else a state, and then the step leaves a lane as it is where it is false.
struct loop_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return {{dtype::float64, dtype::boolean, given[2]}, dtype::float64};
  }
  static constexpr auto traits =
      of_loop(loop_part::loop, {.name = "loop", .arity = 3, .typing = typed, .lengthy = true});
};

/// loop_result(loop, state). Its kernel is given only the state.
struct loop_result_op {
  static constexpr auto traits =
      of_loop(loop_part::result, {.name = "loop_result", .arity = 2, .typing = unconverted<1>});
  static auto eval(const auto& state) { return state; }
};

/// root_of_residual(x, state, residual): x, with the derivatives of the state at which the residual
/// is 0.
struct implicit_op {
  static constexpr auto traits =
      of_loop(loop_part::root, {.name = "root_of_residual", .arity = 3, .typing = unconverted<0>});
  static constexpr auto lower(auto x, auto /*state*/, auto /*residual*/) { return x; }
};

/// nan_where(going, x): NaN where a loop has not ended, and so are all its derivatives. On integers
/// and conditions no node is made of it.
struct unfinished_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return {{dtype::boolean, given[1]}, given[1]};
  }
  static constexpr auto traits = exact("nan_where", 2, typed);
  static constexpr behaviour behaves{op_class::choice};
  static constexpr auto lower(auto going, auto x) { return where(going, not_a_number, x); }
  static constexpr auto pullback(auto g, auto /*result*/, auto going, auto /*x*/) {
    return slopes(no_slope, g * where(going, not_a_number, 1_c));
  }
};

template <class Going, class X>
  requires(!is_inexact(X::info.type))
extern X make_node<unfinished_op, Going, X>;

/// common_zero(x, y, owner): the constant 0, of the dtype that x and y promote to. It is how a
/// `var`, which does not know its dtype, gives one to a state. No node is made of it.
struct common_zero_op {
  static constexpr typing::signature typed(typing::operand_types given) {
    return {{given[0], given[1], given[2]}, promote(given[0], given[1])};
  }
  static constexpr auto traits =
      of_loop(loop_part::zero, {.name = "common_zero", .arity = 3, .typing = typed}, true);
  static constexpr wide fold(wide /*x*/, wide /*y*/, wide /*owner*/) { return 0; }
};

template <class X, class Y, class Owner>
extern constant<promote(X::info.type, Y::info.type), 0> make_node<common_zero_op, X, Y, Owner>;

// The rest exist only while a derivative is taken; see rewrite/loops/linking.hpp.

struct held_op {
  static constexpr auto traits =
      of_loop(loop_part::held, {.name = "held", .typing = typing::like<0>});
};

/// linked(x, slope, y): x, which also has this derivative in y.
struct linked_op {
  static constexpr auto traits =
      of_loop(loop_part::link, {.name = "linked", .arity = 3, .typing = unconverted<0>});
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto slope, auto /*y*/) {
    return slopes(g, no_slope, g * slope);
  }
};

/// scan_adjoint(g, second(result, other)): the adjoint of what a step makes of the other state, if
/// g is that of the result.
struct scan_adjoint_op {
  static constexpr op_traits traits{.name = "scan_adjoint", .arity = 2, .typing = unconverted<1>};
};

template <>
struct array_slopes<array_kind::scan_link> {
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto to, auto states) {
    return slopes(apply_op<scan_adjoint_op>(apply_array<array_kind::pin>(g, to), states), no_slope,
                  no_slope);
  }
};

/// The constant of a scan is twice its axis, and one more if it goes from the last element to the
/// first.
constexpr std::int64_t scan_code(std::int64_t axis, bool is_backward) {
  return 2 * axis + (is_backward ? 1 : 0);
}

} // namespace sinter::detail
