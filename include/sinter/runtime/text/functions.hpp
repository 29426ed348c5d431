// The functions that text can call: each of the library's ops under its own name, and this table.
#pragma once

#include <sinter/runtime/text/array_functions.hpp>
#include <sinter/runtime/text/names.hpp>
#include <sinter/runtime/text/symbols.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

inline constexpr std::size_t any_number = SIZE_MAX;

/// What a function's arguments are, where that changes how they are read.
enum class argument_kind : std::uint8_t {
  values,
  /// An integer that is not a plain number becomes a float64.
  reals,
  /// Among them, `=` compares.
  conditions,
  /// Arrays, and then axes, which may follow `axis=`.
  axes
};

/// One of `op`, `formula`, `build` and `on_values` makes the node. If all are null, the function is
/// unavailable.
struct function_entry {
  /// The fewest arguments that it takes, and the most.
  std::size_t arity = 1;
  std::size_t most = arity;
  node_ref (*build)(arena&, operand_list) = nullptr;
  argument_kind takes = argument_kind::values;
  const op_entry* op = nullptr;
  const form* formula = nullptr;
  array_function on_values = nullptr;
};

/// `names` are in lower case, separated by spaces. A name with a family prefix (see
/// runtime/text/names.hpp) takes precedence over the same name without one.
struct function_row {
  std::string_view names;
  const form* formula = nullptr;
  function_entry otherwise{};
};

namespace syntax {

using namespace literals;
using argument_kind::axes, argument_kind::conditions;

template <class Op>
inline constexpr function_entry folding{2, any_number, from_left_to_right<Op>};

template <class Op>
inline constexpr function_entry logic{1, any_number, on_conditions<Op>, conditions};

template <array_kind Kind, std::size_t Most = any_number>
inline constexpr function_entry reducing{1, Most, reduction_of<Kind>, axes};

template <array_kind Kind, node_ref (*OfCells)(arena&, operand_list)>
inline constexpr function_entry totalling{1, any_number, range_or_cells<Kind, OfCells>};

constexpr function_entry with_arrays(std::size_t fewest, std::size_t most,
                                     array_function function) {
  return {.arity = fewest, .most = most, .takes = axes, .on_values = function};
}

inline constexpr function_row function_rows[] = {
    {"add", {}, folding<add_op>},
    {"multiply product", {}, folding<mul_op>},
    {"min", {}, folding<min_op>},
    {"max", {}, folding<max_op>},
    {"hypot", {}, folding<hypot_op>},
    {"average", {}, {2, any_number, average_of}},
    {"log", {}, {1, 2, logarithm_of<log_op>}},
    {"round", {}, {1, 2, rounding_of<round_op>}},
    {"diff", {}, {2, 2, derivative_of<diff_op>}},
    {"grad", {}, {2, 2, derivative_of<grad_op>}},
    {"sum", {}, reducing<array_kind::sum>},
    {"prod", {}, reducing<array_kind::prod>},
    {"mean", {}, reducing<array_kind::mean>},
    {"reduce_min amin", {}, reducing<array_kind::min>},
    {"reduce_max amax", {}, reducing<array_kind::max>},
    {"reduce_any any", {}, reducing<array_kind::any>},
    {"reduce_all all", {}, reducing<array_kind::all>},
    {unrounded_half, {}, {.build = unrounded_constant}},

    {"if ifelse iif", formula(where(a, b, c)), {.takes = conditions}},
    {"and", {}, logic<and_op>},
    {"or", {}, logic<or_op>},
    {"not", formula(!a), {.takes = conditions}},
    {"pi", formula(pi)},
    {"true", formula(truth<true>{})},
    {"false", formula(truth<false>{})},

    {"matmul",
     formula(apply_array<array_kind::matmul>(a, b, apply_array<array_kind::product>(a, b)))},
    {"reshape", {}, with_arrays(2, 1 + max_rank, on_arrays::reshape)},
    {"transpose", {}, with_arrays(1, 1 + max_rank, on_arrays::transpose)},
    {"sliced", {}, with_arrays(2, 5, on_arrays::sliced)},
    {"concatenate", {}, with_arrays(2, any_number, on_arrays::concatenate)},
    {"gather", {}, with_arrays(2, 3, on_arrays::gather)},
    {"take_along_axis", {}, with_arrays(2, 3, on_arrays::take_along_axis)},
    {"argmax", {}, with_arrays(1, 2, on_arrays::argmax)},
    {"argmin", {}, with_arrays(1, 2, on_arrays::argmin)},
    {"variance", {}, with_arrays(1, any_number, on_arrays::variance)},
    {"logsumexp", {}, with_arrays(1, any_number, on_arrays::logsumexp)},
    {"softmax", {}, with_arrays(1, any_number, on_arrays::softmax)},
    {"log_softmax", {}, with_arrays(1, any_number, on_arrays::log_softmax)},
    {"cumsum", {}, with_arrays(1, 2, on_arrays::cumsum)},
    {"cumprod", {}, with_arrays(1, 2, on_arrays::cumprod)},
    {"random_uniform", {}, {.most = any_number, .on_values = on_arrays::random_uniform}},
    {"random_normal", {}, {.most = any_number, .on_values = on_arrays::random_normal}},
    {"searchsorted", {}, {.arity = 2, .on_values = on_arrays::searchsorted<side::left>}},
    {"searchsorted_right", {}, {.arity = 2, .on_values = on_arrays::searchsorted<side::right>}},
    {"interp", {}, {.arity = 3, .most = 5, .on_values = on_arrays::interp}},
    {"interp_cubic", {}, {.arity = 3, .on_values = on_arrays::interp_cubic}},

    {"square", formula(square(a))},
    {"reciprocal", formula(reciprocal(a))},
    {"isnan", formula(isnan(a))},
    {"in_range", formula(in_range(a, b, c))},
    {"identity_of", formula(identity_of(a))},
    {"make_complex", formula(make_complex(a, b))},
    {"complex_from_polar polar", formula(complex_from_polar(a, b))},
    {"boolean bool_", formula(sinter::cast<bool>(a))},
    {"double", formula(sinter::cast<double>(a))},

    {"positive", formula(+a)},
    {"negative", formula(-a)},
    {"subtract", formula(a - b)},
    {"divide true_divide", formula(a / b)},
    {"floor_divide", formula(floor_div(a, b))},
    {"remainder", formula(a % b)},
    {"power", formula(pow(a, b))},
    {"absolute", formula(abs(a))},
    {"fabs", formula(abs(a)), {.takes = argument_kind::reals}},
    {"sgn", formula(sign(a))},
    {"signbit", formula(copysign(1_c, a) < 0_c)},
    {"minimum", formula(min(a, b))},
    {"maximum", formula(max(a, b))},
    {"fmin", formula(where(isnan(a), b, where(isnan(b), a, min(a, b))))},
    {"fmax", formula(where(isnan(a), b, where(isnan(b), a, max(a, b))))},
    {"clamp", formula(clip(a, b, c))},
    {"fix", formula(trunc(a))},
    {"nearbyint", formula(rint(a))},
    {"around np.round", {}, {1, 2, rounding_of<rint_op>}},
    {"conjugate", formula(conj(a))},
    {"arg", formula(angle(a))},

    {"greater", formula(a > b)},
    {"greater_equal", formula(a >= b)},
    {"logical_and", formula(a&& b)},
    {"logical_or", formula(a || b)},
    {"logical_xor", formula(sinter::cast<bool>(a) ^ sinter::cast<bool>(b))},
    {"logical_not", formula(!a)},
    {"bitwise_and", formula(a& b)},
    {"bitwise_or", formula(a | b)},
    {"bitwise_xor", formula(a ^ b)},
    {"bitwise_not bitwise_invert invert", formula(~a)},
    {"left_shift bitwise_left_shift", formula(a << b)},
    {"right_shift bitwise_right_shift", formula(a >> b)},

    {"ln", formula(log(a))},
    {"arcsin", formula(asin(a))},
    {"arccos", formula(acos(a))},
    {"arctan", formula(atan(a))},
    {"arctan2", formula(atan2(a, b))},
    {"arcsinh arsinh", formula(asinh(a))},
    {"arccosh arcosh", formula(acosh(a))},
    {"arctanh artanh", formula(atanh(a))},
    {"radians", formula(deg2rad(a))},
    {"degrees", formula(rad2deg(a))},
    {"expit", formula(sigmoid(a))},
    {"gammaln", formula(lgamma(a))},
    {"gamma", formula(tgamma(a))},
    {"betaln", formula(lbeta(a, b))},
    {"psi", formula(digamma(a))},

    // NumPy's further arguments, such as `dtype` and `out`, are refused.
    {"np.sum", {}, reducing<array_kind::sum, 2>},
    {"np.prod np.product", {}, reducing<array_kind::prod, 2>},
    {"np.mean np.average", {}, reducing<array_kind::mean, 2>},
    {"np.min np.amin", {}, reducing<array_kind::min, 2>},
    {"np.max np.amax", {}, reducing<array_kind::max, 2>},
    {"np.any", {}, reducing<array_kind::any, 2>},
    {"np.all", {}, reducing<array_kind::all, 2>},
    {"np.var", {}, with_arrays(1, 2, on_arrays::variance)},
    {"np.logsumexp", {}, with_arrays(1, 2, on_arrays::logsumexp)},
    {"np.softmax", {}, with_arrays(1, 2, on_arrays::softmax)},
    {"np.log_softmax", {}, with_arrays(1, 2, on_arrays::log_softmax)},
    {"np.cumsum", {}, with_arrays(1, 2, on_arrays::flat_unless_told<on_arrays::cumsum>)},
    {"np.cumprod", {}, with_arrays(1, 2, on_arrays::flat_unless_told<on_arrays::cumprod>)},
    {"np.add", {}, {2, 2, numpy_add}},
    {"np.reciprocal", {}, {.build = numpy_reciprocal}},
    {"np.multiply", formula(a* b)},
    {"np.hypot", formula(hypot(a, b))},
    {"np.log js.log", formula(log(a))},

    {"js.round", formula(where(a - trunc(a) == -0.5_c, trunc(a), round(a)))},
    {"js.sign", formula(where(a == 0_c, stop_gradient(a), sign(a)))},
    {"js.pow", formula(where((abs(a) == 1_c) & ~isfinite(b), b - b, pow(a, b)))},
    {"js.fround", formula(sinter::cast<double>(sinter::cast<float>(a)))},
    {"js.min", {}, {1, any_number, from_left_to_right<min_op>}},
    {"js.max", {}, {1, any_number, from_left_to_right<max_op>}},

    {"sheet.sum", {}, totalling<array_kind::sum, from_left_to_right<add_op>>},
    {"sheet.product", {}, totalling<array_kind::prod, from_left_to_right<mul_op>>},
    {"sheet.average", {}, totalling<array_kind::mean, average_of>},
    {"sheet.min", {}, totalling<array_kind::min, from_left_to_right<min_op>>},
    {"sheet.max", {}, totalling<array_kind::max, from_left_to_right<max_op>>},
    {"sheet.log", {}, {1, 2, logarithm_of<log10_op>}},
    {"sheet.xor", {}, logic<xor_op>},
    {"sheet.atan2", formula(atan2(b, a))},
    {"sheet.int", formula(floor(a))},

    // These mean something other than Sinter's functions of the same name, so they are unavailable.
    {"math.remainder np.diff np.identity np.concatenate"},
};

/// C's float functions. Each is an alias of the function without the final `f`.
inline constexpr std::string_view single_precision =
    "acosf acoshf asinf asinhf atan2f atanf atanhf cbrtf ceilf copysignf cosf coshf erfcf erff "
    "exp2f expf expm1f fabsf floorf fmaf fmaxf fminf fmodf hypotf lgammaf log10f log1pf log2f logf "
    "powf rintf roundf sinf sinhf sqrtf tanf tanhf tgammaf truncf";

} // namespace syntax

constexpr std::size_t arity_of(const form& pattern) {
  std::size_t arity = pattern.is == form::kind::variable ? pattern.payload + 1 : 0;
  for (const form* operand : pattern.operands) {
    arity = operand == nullptr ? arity : std::max(arity, arity_of(*operand));
  }
  return arity;
}

using function_table = std::map<std::string_view, function_entry>;

void for_each_word(std::string_view words, const auto& action) {
  for (std::size_t start = 0; start < words.size();) {
    const std::string_view word = words.substr(start, words.find(' ', start) - start);
    action(word);
    start += word.size() + 1;
  }
}

inline function_table list_functions() {
  function_table table;
  for (const op_pair& entries : library_entries()) {
    if (const op_entry& op = entries[0]; op.position != library_position<arguments_op>) {
      table[op.name] = {.arity = op.arity, .op = &op};
    }
  }
  for (const function_row& row : syntax::function_rows) {
    function_entry entry = row.otherwise;
    if (row.formula != nullptr) {
      entry.formula = row.formula;
      entry.arity = entry.most = arity_of(*row.formula);
    }
    for_each_word(row.names, [&](std::string_view name) { table[name] = entry; });
  }
  for_each_word(syntax::single_precision, [&](std::string_view name) {
    table[name] = table.at(name.substr(0, name.size() - 1));
  });
  return table;
}

inline const function_table& library_functions() {
  static const function_table table = list_functions();
  return table;
}

/// Looks a function up, ignoring case, first in the family and then without it. Null if
/// unavailable.
inline const function_entry* find_function(std::string_view name, std::string_view family = {}) {
  std::string key(family);
  for (const char letter : name) {
    key += lowercase(letter);
  }
  const auto found = library_functions().find(key);
  if (found == library_functions().end()) {
    return family.empty() ? nullptr : find_function(name);
  }
  const function_entry& entry = found->second;
  const bool is_available = entry.op != nullptr || entry.formula != nullptr ||
                            entry.build != nullptr || entry.on_values != nullptr;
  return is_available ? &entry : nullptr;
}

/// Whether a function of this family takes an integer as a double. JavaScript and spreadsheets have
/// no other numbers, and few of C's and Python's functions keep an integer.
inline bool takes_doubles(std::string_view name, std::string_view family) {
  bool keeps_integers = false;
  for_each_word("abs min max clamp prod floor ceil trunc", [&](std::string_view other) {
    keeps_integers = keeps_integers || is_same_in_any_case(name, other);
  });
  return family == "js." || family == spreadsheet_family || (family == "math." && !keeps_integers);
}

} // namespace sinter::detail::runtime::io
