// Every op as a formula of three operands, and kernels that compute all of them at once.
// The names are NumPy's, where it has the op.
#pragma once

#include "ops/columns.hpp"

#include <sinter/sinter.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace test {

using sinter::detail::booleans;
using sinter::detail::complexes;
using sinter::detail::integers;
using sinter::detail::mp_list;
using sinter::detail::reals;

inline constexpr unsigned discrete = booleans | integers;
inline constexpr unsigned real_kinds = discrete | reals;
inline constexpr unsigned any_kind = real_kinds | complexes;

/// `Kinds` are those of the operands' promoted type that the op takes.
template <sinter::detail::label Name, unsigned Kinds, std::size_t Arity, class Formula>
struct op {
  static constexpr std::string_view name = Name.view();
  static constexpr unsigned kinds = Kinds;
  static constexpr std::size_t arity = Arity;

  static constexpr auto of(auto x, auto y, auto z) {
    if constexpr (Arity == 1) {
      return Formula{}(x);
    } else if constexpr (Arity == 2) {
      return Formula{}(x, y);
    } else {
      return Formula{}(x, y, z);
    }
  }
};

template <sinter::detail::label Name, unsigned Kinds = any_kind, class F>
constexpr op<Name, Kinds, 1, F> unary(F /*formula*/) {
  return {};
}

template <sinter::detail::label Name, unsigned Kinds = any_kind, class F>
constexpr op<Name, Kinds, 2, F> binary(F /*formula*/) {
  return {};
}

template <sinter::detail::label Name, unsigned Kinds = any_kind, class F>
constexpr op<Name, Kinds, 3, F> ternary(F /*formula*/) {
  return {};
}

template <sinter::dtype Type>
struct cast_to {
  static constexpr std::string_view name = sinter::detail::name_of(Type);
  static constexpr unsigned kinds =
      sinter::detail::is_complex(Type) || Type == sinter::dtype::boolean ? any_kind : real_kinds;
  static constexpr std::size_t arity = 1;
  static constexpr auto of(auto x, auto /*y*/, auto /*z*/) { return sinter::cast<Type>(x); }
};

template <class... Ops>
constexpr mp_list<Ops...> table(Ops... /*ops*/) {
  return {};
}

// clang-format off

/// Those that tests/data/ops.tsv has for operands of two different types.
inline constexpr auto operators = table(
    binary<"add">                     ([](auto x, auto y) { return x + y; }),
    binary<"subtract">                ([](auto x, auto y) { return x - y; }),
    binary<"multiply">                ([](auto x, auto y) { return x * y; }),
    binary<"divide">                  ([](auto x, auto y) { return x / y; }),
    binary<"floor_divide", real_kinds>([](auto x, auto y) { return floor_div(x, y); }),
    binary<"mod", real_kinds>         ([](auto x, auto y) { return x % y; }),
    binary<"pow">                     ([](auto x, auto y) { return pow(x, y); }),
    binary<"minimum">                 ([](auto x, auto y) { return min(x, y); }),
    binary<"maximum">                 ([](auto x, auto y) { return max(x, y); }),
    binary<"less">                    ([](auto x, auto y) { return x < y; }),
    binary<"less_equal">              ([](auto x, auto y) { return x <= y; }),
    binary<"greater">                 ([](auto x, auto y) { return x > y; }),
    binary<"greater_equal">           ([](auto x, auto y) { return x >= y; }),
    binary<"equal">                   ([](auto x, auto y) { return x == y; }),
    binary<"not_equal">               ([](auto x, auto y) { return x != y; }),
    binary<"bitwise_and", discrete>   ([](auto x, auto y) { return x & y; }),
    binary<"bitwise_or", discrete>    ([](auto x, auto y) { return x | y; }),
    binary<"bitwise_xor", discrete>   ([](auto x, auto y) { return x ^ y; }));

inline constexpr auto simple_ops = table(
    unary<"invert", discrete>       ([](auto x) { return ~x; }),
    unary<"logical_not">            ([](auto x) { return !x; }),
    unary<"negative">               ([](auto x) { return -x; }),
    unary<"abs">                    ([](auto x) { return abs(x); }),
    unary<"sign", real_kinds>       ([](auto x) { return sign(x); }),
    unary<"square">                 ([](auto x) { return square(x); }),
    unary<"reciprocal">             ([](auto x) { return reciprocal(x); }),
    unary<"sqrt">                   ([](auto x) { return sqrt(x); }),
    unary<"floor", real_kinds>      ([](auto x) { return floor(x); }),
    unary<"ceil", real_kinds>       ([](auto x) { return ceil(x); }),
    unary<"trunc", real_kinds>      ([](auto x) { return trunc(x); }),
    unary<"rint", real_kinds>       ([](auto x) { return rint(x); }),
    unary<"round", real_kinds>      ([](auto x) { return round(x); }),
    unary<"deg2rad", real_kinds>    ([](auto x) { return deg2rad(x); }),
    unary<"rad2deg", real_kinds>    ([](auto x) { return rad2deg(x); }),
    unary<"isnan">                  ([](auto x) { return isnan(x); }),
    unary<"isinf">                  ([](auto x) { return isinf(x); }),
    unary<"isfinite">               ([](auto x) { return isfinite(x); }),
    unary<"real">                   ([](auto x) { return real(x); }),
    unary<"imag">                   ([](auto x) { return imag(x); }),
    unary<"conj">                   ([](auto x) { return conj(x); }),
    unary<"angle">                  ([](auto x) { return angle(x); }),
    unary<"identity">               ([](auto x) { return identity_of(x); }),
    unary<"stop_gradient">          ([](auto x) { return stop_gradient(x); }),
    unary<"zeros_like">             ([](auto x) { return zeros_like(x); }),
    unary<"ones_like">              ([](auto x) { return ones_like(x); }),
    binary<"second">                ([](auto x, auto y) { return second(x, y); }),
    binary<"logical_and">           ([](auto x, auto y) { return x && y; }),
    binary<"logical_or">            ([](auto x, auto y) { return x || y; }),
    binary<"left_shift", discrete>  ([](auto x, auto y) { return x << y; }),
    binary<"right_shift", discrete> ([](auto x, auto y) { return x >> y; }),
    binary<"fmod", real_kinds>      ([](auto x, auto y) { return fmod(x, y); }),
    binary<"copysign", real_kinds>  ([](auto x, auto y) { return copysign(x, y); }),
    binary<"complex", real_kinds>   ([](auto x, auto y) { return make_complex(x, y); }),
    binary<"polar", real_kinds>     ([](auto x, auto y) { return complex_from_polar(x, y); }),
    ternary<"where">                ([](auto x, auto y, auto z) { return where(x, y, z); }),
    ternary<"clip", real_kinds>     ([](auto x, auto y, auto z) { return clip(x, y, z); }),
    ternary<"fma", real_kinds>      ([](auto x, auto y, auto z) { return fma(x, y, z); }),
    ternary<"add3", discrete>       ([](auto x, auto y, auto z) { return add(x, y, z); }),
    ternary<"multiply3", discrete>  ([](auto x, auto y, auto z) { return multiply(x, y, z); }),
    ternary<"in_closed">            ([](auto x, auto y, auto z) { return in_range(x, y, z); }),
    ternary<"in_open">              ([](auto x, auto y, auto z) { return sinter::in_range<sinter::interval::open>(x, y, z); }),
    ternary<"in_closed_open">       ([](auto x, auto y, auto z) { return sinter::in_range<sinter::interval::closed_open>(x, y, z); }),
    ternary<"in_open_closed">       ([](auto x, auto y, auto z) { return sinter::in_range<sinter::interval::open_closed>(x, y, z); }));

inline constexpr auto functions = table(
    unary<"exp">                   ([](auto x) { return exp(x); }),
    unary<"exp2">                  ([](auto x) { return exp2(x); }),
    unary<"expm1">                 ([](auto x) { return expm1(x); }),
    unary<"log">                   ([](auto x) { return log(x); }),
    unary<"log2">                  ([](auto x) { return log2(x); }),
    unary<"log10">                 ([](auto x) { return log10(x); }),
    unary<"log1p">                 ([](auto x) { return log1p(x); }),
    unary<"sin">                   ([](auto x) { return sin(x); }),
    unary<"cos">                   ([](auto x) { return cos(x); }),
    unary<"tan">                   ([](auto x) { return tan(x); }),
    unary<"asin">                  ([](auto x) { return asin(x); }),
    unary<"acos">                  ([](auto x) { return acos(x); }),
    unary<"atan">                  ([](auto x) { return atan(x); }),
    unary<"sinh">                  ([](auto x) { return sinh(x); }),
    unary<"cosh">                  ([](auto x) { return cosh(x); }),
    unary<"tanh">                  ([](auto x) { return tanh(x); }),
    unary<"asinh">                 ([](auto x) { return asinh(x); }),
    unary<"acosh">                 ([](auto x) { return acosh(x); }),
    unary<"atanh">                 ([](auto x) { return atanh(x); }),
    unary<"cbrt", real_kinds>      ([](auto x) { return cbrt(x); }),
    unary<"erf", real_kinds>       ([](auto x) { return erf(x); }),
    unary<"erfc", real_kinds>      ([](auto x) { return erfc(x); }),
    unary<"erfcx", real_kinds>     ([](auto x) { return erfcx(x); }),
    unary<"log_erfc", real_kinds>  ([](auto x) { return log_erfc(x); }),
    unary<"lgamma", real_kinds>    ([](auto x) { return lgamma(x); }),
    unary<"digamma", real_kinds>   ([](auto x) { return digamma(x); }),
    unary<"sigmoid", real_kinds>   ([](auto x) { return sigmoid(x); }),
    unary<"softplus", real_kinds>  ([](auto x) { return softplus(x); }),
    unary<"log1mexp", real_kinds>  ([](auto x) { return log1mexp(x); }),
    binary<"atan2", real_kinds>    ([](auto x, auto y) { return atan2(x, y); }),
    binary<"hypot", real_kinds>    ([](auto x, auto y) { return hypot(x, y); }),
    binary<"logaddexp", real_kinds>([](auto x, auto y) { return logaddexp(x, y); }));

// clang-format on

template <class Index>
using cast_at = cast_to<static_cast<sinter::dtype>(Index::value)>;

// Tables go by short names, as they end up in the name of every class that is made for a formula.

struct operator_list {
  using type = std::remove_const_t<decltype(operators)>;
};

struct every_op {
  using type = sinter::detail::mp_append<
      operator_list::type, std::remove_const_t<decltype(simple_ops)>,
      std::remove_const_t<decltype(functions)>,
      sinter::detail::mp_transform<cast_at,
                                   sinter::detail::mp_iota_c<sinter::detail::strong_dtypes>>>;
};

template <sinter::dtype Type>
struct takes {
  template <class Op>
  using fn = sinter::detail::mp_bool<(Op::kinds & sinter::detail::about(Type).kind) != 0>;
};

/// The ops of `Table::type` that take operands of this type.
template <class Table, sinter::dtype Type>
struct selection {
  using type = sinter::detail::mp_filter_q<takes<Type>, typename Table::type>;
};

/// Arithmetic on conditions gives a plain integer, which is stored as an int64.
constexpr sinter::dtype stored(sinter::dtype type) {
  return sinter::detail::stored_as(type, sinter::dtype::float64);
}

template <class Op, class T, class U = T>
inline constexpr sinter::dtype result_of = stored(decltype(Op::of(
    sinter::symbol<"x", T>, sinter::symbol<"y", U>, sinter::symbol<"z", U>))::info.type);

inline columns by_name(std::span<const std::string_view> names, std::vector<column> results) {
  columns all;
  for (std::size_t i = 0; i < names.size(); ++i) {
    all.emplace(names[i], std::move(results[i]));
  }
  return all;
}

template <class Selection>
struct all_at_once {
  constexpr auto operator()(auto x, auto y, auto z) const {
    return [=]<class... Ops>(mp_list<Ops...>) {
      return sinter::outputs(Ops::of(x, y, z)...);
    }(typename Selection::type{});
  }
};

using operand_values = std::span<const scalar>;
using runner = columns (*)(operand_values, operand_values, operand_values);

/// The first operand is a T, and the others are Us.
template <class Table, class T, class U = T>
columns run(operand_values x, operand_values y, operand_values z) {
  constexpr auto first = sinter::dtype_of<T>;
  constexpr auto other = sinter::dtype_of<U>;
  using chosen = selection<Table, promote(first, other)>;
  return [&]<class... Chosen>(mp_list<Chosen...>) {
    return by_name(std::array{Chosen::name...},
                   outputs_of<result_of<Chosen, T, U>...>(
                       sinter::fuse(all_at_once<chosen>{}, sinter::strict), x.size(),
                       buffer(first, x).as<first>(), buffer(other, y).as<other>(),
                       buffer(other, z).as<other>()));
  }(typename chosen::type{});
}

// The kernels are spread over several files, which compile side by side.

runner runner_for(sinter::dtype type);
runner complex_runner_for(sinter::dtype type);

/// Null for a pair that tests/data/ops.tsv does not have.
runner runner_for(sinter::dtype first, sinter::dtype second);

} // namespace test
