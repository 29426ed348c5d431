// Ops of more than three operands, or of several results. One use of such an op is several terms:
//
//   result_op<Op, K>(invoke_op<Op>(arguments_op(x, arguments_op(y, ... list_end))))
//
// Each is an ordinary node, so merging, matching and substitution need know nothing of them. The
// call converts the operands and computes every result. A result has what is particular to it: its
// derivatives, its lowered form and its value on constants.
#pragma once

#include <sinter/expr/draft.hpp>
#include <sinter/expr/outputs.hpp>
#include <sinter/expr/pattern.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sinter::detail {

/// A list of arguments: the first, and the list of the rest. Its own dtype means nothing.
struct arguments_op {
  static constexpr typing::signature as_given(typing::operand_types given) {
    return {{given[0], given[1]}, dtype::float64};
  }
  static constexpr own_traits traits = [] {
    own_traits list{{.name = "arguments", .arity = 2, .typing = as_given}};
    list.part = op_form::list;
    return list;
  }();
};

using list_end = constant<dtype::boolean, end_of_list>;

constexpr auto argument_list() { return list_end{}; }

constexpr auto argument_list(const auto& first, const auto&... rest) {
  return apply_op<arguments_op>(first, argument_list(rest...));
}

/// The traits of an op's call, or of one of its results.
constexpr own_traits traits_of_part(own_traits op, op_form part, std::size_t index = 0) {
  op.part = part;
  op.call_operands = static_cast<std::uint8_t>(op.arity);
  op.call_results = static_cast<std::uint8_t>(op.results);
  op.result_index = static_cast<std::uint8_t>(index);
  op.arity = op.results = 1;
  if (part == op_form::result) {
    op.typing = typing::like<0>;
    op.lengthy = false;
  }
  return op;
}

/// The call of an op on a list. It has the dtype of the results.
template <class Op>
struct invoke_op {
  using op = Op;
  static constexpr own_traits traits = traits_of_part({Op::traits}, op_form::call);
};

/// What the typing rule of a call makes of the dtypes in its list.
constexpr typing::signature signature_of_call(const own_traits& call, const term* list) {
  dtype given[max_operands]{};
  for (dtype* next = given; list->arity != 0; list = list->operands[1]) {
    *next++ = list->operands[0]->type;
  }
  return call.typing({given, call.call_operands});
}

template <class Op, class List>
struct node<invoke_op<Op>, List> : closed_expression {
  using self = node;
  using head = invoke_op<Op>;
  using outline = mp_list<head, arguments_op>;

  static constexpr typing::signature typed = signature_of_call(head::traits, &List::info);
  static_assert(voiced<wrong_operands<typed.error>>);
  static constexpr term info = describe(op_of<head>, typed.result, List::info);
};

template <class List, class... Done>
extern type_list<Done...> walk_list;

template <class First, class Rest, class... Done>
extern decltype(walk_list<unfolded<Rest>, Done..., First>)
    walk_list<node<arguments_op, First, Rest>, Done...>;

/// The operands in a list, as a type list.
template <class List>
using unlinked = decltype(walk_list<unfolded<List>>);

/// The operands of the call that X is a result of.
template <class X>
using call_operands_of = unlinked<nth_operand<nth_operand<X, 0>, 0>>;

template <class Call, class... Xs, std::size_t... I>
auto converted_list(type_list<Xs...>*, std::index_sequence<I...>)
    -> decltype(argument_list(converted<Xs, Call::typed.operands[I]>{}...));

template <class Op, class List>
extern interned<node<invoke_op<Op>, decltype(converted_list<node<invoke_op<Op>, List>>(
                                        static_cast<unlinked<List>*>(nullptr),
                                        std::make_index_sequence<Op::traits.arity>{}))>>
    make_node<invoke_op<Op>, List>;

template <class Name, bool IsCounted>
struct op_results {
  static_assert(IsCounted,
                "sinter: the op named in op_results<...> must return as many values as the "
                "`results` in its traits: a std::array, pair or tuple from eval, "
                "sinter::outputs(...) from lower, and from pullback slopes(...) of the slopes of "
                "each result.");
};

/// Whether a member of an op has returned a value for each result. If not, that is an error.
template <class Op, std::size_t Count>
inline constexpr bool is_one_for_each =
    voiced<op_results<legible<name_of_op<Op>>, Count == Op::traits.results>> &&
    Count == Op::traits.results;

template <class All>
inline constexpr std::size_t values_in = 0;

template <class All>
  requires requires { std::tuple_size<All>::value; }
inline constexpr std::size_t values_in<All> = std::tuple_size<All>::value;

template <class... Rows>
inline constexpr std::size_t values_in<mp_list<Rows...>> = sizeof...(Rows);

template <std::size_t K, class... Xs>
constexpr auto get(const output_list<Xs...>& all) {
  return all.template get<K>();
}

template <std::size_t K, class... Rows>
constexpr auto get(mp_list<Rows...> /*all*/) {
  return pack_at<K, Rows...>{};
}

/// The part of what a member of an op returns that is for result K. After an error, it is the
/// stand-in.
template <class Op, std::size_t K, class All, class StandIn = bool>
constexpr auto nth_result(const All& all, StandIn stand_in = {}) {
  if constexpr (Op::traits.results == 1) {
    return all;
  } else if constexpr (is_one_for_each<Op, values_in<All>>) {
    return get<K>(all);
  } else {
    return stand_in;
  }
}

/// One value, or `outputs` of several.
template <class... Xs>
constexpr auto one_or_outputs(const Xs&... xs) {
  if constexpr (sizeof...(Xs) == 1) {
    return (xs, ...);
  } else {
    return outputs(xs...);
  }
}

template <std::size_t First, std::size_t... K>
constexpr auto variables_from(variable<First> /*first*/, std::index_sequence<K...> /*offsets*/) {
  return one_or_outputs(variable<First + K>{}...);
}

/// In a `pullback`, the results of an op are the variables from `First` on.
template <class Op, class First>
using result_variables =
    decltype(variables_from(First{}, std::make_index_sequence<Op::traits.results>{}));

/// Result K of a call. Its members take the call's operands, and exist if those of the op do.
template <class Op, std::size_t K>
struct result_op {
  static constexpr own_traits traits = traits_of_part({Op::traits}, op_form::result, K);

  template <class... Xs>
    requires requires(Xs... xs) { Op::lower(xs...); }
  static constexpr auto lower(Xs... xs) {
    return as_pattern<decltype(nth_result<Op, K>(Op::lower(xs...), truth<false>{}))>{};
  }

  template <class G, class First, class... Xs, class Results = result_variables<Op, First>>
    requires requires(G g, Xs... xs) { Op::pullback(g, Results{}, xs...); }
  static constexpr auto pullback(G g, First /*first*/, Xs... xs) {
    return nth_result<Op, K>(Op::pullback(g, Results{}, xs...), mp_list<Xs...>{});
  }

  template <class G, class First, class... Xs, class Results = result_variables<Op, First>>
    requires requires(G g, Xs... xs) { Op::complex_pullback(g, Results{}, xs...); }
  static constexpr auto complex_pullback(G g, First /*first*/, Xs... xs) {
    return nth_result<Op, K>(Op::complex_pullback(g, Results{}, xs...), mp_list<Xs...>{});
  }

  template <class... Xs>
    requires requires(Xs... xs) { Op::can_fold(xs...); }
  static constexpr bool can_fold(Xs... xs) {
    return Op::can_fold(xs...);
  }

  template <class... Xs>
    requires requires(Xs... xs) { Op::fold(xs...); }
  static constexpr auto fold(Xs... xs) {
    return nth_result<Op, K>(Op::fold(xs...), wide{});
  }

  template <class... Xs>
    requires requires(Xs... xs) { Op::fold_integers(xs...); }
  static constexpr auto fold_integers(Xs... xs) {
    return nth_result<Op, K>(Op::fold_integers(xs...));
  }
};

template <class Name, bool IsWithinLimits, bool IsCommutative>
struct op_with_call {
  static_assert(IsWithinLimits, "sinter: an op has 1 to 32 operands, and 1 to 32 results.");
  static_assert(!IsCommutative,
                "sinter: only an op of two or three operands and one result can be `commutative`.");
};

template <class Op>
struct call_builder {
  static constexpr bool is_within_limits = Op::traits.arity >= 1 && Op::traits.results >= 1 &&
                                           Op::traits.arity <= max_operands &&
                                           Op::traits.results <= max_results;
  static_assert(
      voiced<op_with_call<legible<name_of_op<Op>>, is_within_limits, Op::traits.commutative>>);

  /// After an error, zeros take the place of the results, so that no further errors follow.
  template <class... Xs>
  static constexpr auto apply([[maybe_unused]] const Xs&... xs) {
    using each = std::make_index_sequence<Op::traits.results == 0 ? 1 : Op::traits.results>;
    if constexpr (is_within_limits && !Op::traits.commutative &&
                  sizeof...(Xs) == Op::traits.arity) {
      return results_of(apply_op<invoke_op<Op>>(argument_list(xs...)), each{});
    } else {
      return zeros(each{});
    }
  }

private:
  template <class Call, std::size_t... K>
  static constexpr auto results_of(const Call& call, std::index_sequence<K...> /*each*/) {
    return one_or_outputs(apply_op<result_op<Op, K>>(call)...);
  }

  template <std::size_t... K>
  static constexpr auto zeros(std::index_sequence<K...> /*each*/) {
    return one_or_outputs(constant<dtype::float64, 0 * K>{}...);
  }
};

} // namespace sinter::detail
