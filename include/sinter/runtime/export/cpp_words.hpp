// Spells users' names, dtypes, constants and functions in exported C++.
#pragma once

#include <sinter/runtime/text/brevity.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

constexpr bool is_alphanumeric(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Makes an identifier suffix from a name: each run of ASCII letters and digits, after an
/// underscore. A name is never used alone, since any word may be a macro where the code is pasted.
inline std::string identifier_tail(std::string_view name) {
  constexpr std::size_t longest = 32;
  std::string tail;
  bool starts_a_run = true;
  for (const char c : name) {
    if (is_alphanumeric(c) && tail.size() < longest) {
      append(tail, {starts_a_run ? "_" : "", {&c, 1}});
    }
    starts_a_run = !is_alphanumeric(c);
  }
  return tail;
}

/// Quotes and escapes a name so that it cannot end a comment, continue a line, or form a trigraph.
inline std::string commented_name(std::string_view name) {
  constexpr std::size_t longest = 64;
  constexpr std::string_view harmless = " _/.,:+-=()[]";
  std::string text = "\"";
  for (const char c : name.substr(0, longest)) {
    if (is_alphanumeric(c) || harmless.find(c) != std::string_view::npos) {
      text += c;
    } else {
      append(text, {"\\x", hexadecimal(static_cast<unsigned char>(c), 2)});
    }
  }
  return text + (name.size() > longest ? "\"..." : "\"");
}

/// Maps a weak dtype to the dtype that holds it, which computes the same bits. Exported code avoids
/// weak dtypes, since their meaning depends on the other operands.
constexpr dtype strong(dtype type) { return is_weak(type) ? about(type).held : type; }

inline std::string cpp_type(dtype type) {
  constexpr std::string_view inexact[] = {"sinter::float16", "float", "double",
                                          "std::complex<float>", "std::complex<double>"};
  type = strong(type);
  if (is_inexact(type)) {
    return std::string(inexact[index_of(type) - index_of(dtype::float16)]);
  }
  return type == dtype::boolean ? "bool" : joined({"std::", name_of(type), "_t"});
}

inline std::string cpp_cast(dtype type, std::string_view operand) {
  return joined({"sinter::cast<", cpp_type(type), ">(", operand, ")"});
}

/// The text of a plain literal, and the constant that the compiler makes of it.
struct cpp_literal {
  std::string text;
  term value;
};

/// Reads a number as `operator""_c`, with an optional minus before it, would.
inline cpp_literal literal_from(const std::string& number) {
  const bool is_negative = number.starts_with('-');
  literal value = read_literal(std::string_view(number).substr(is_negative ? 1 : 0));
  if (is_negative) {
    const wide size = exact_value(value.bits, value.type);
    value = is_integer(value.type) ? as_literal(0 - size, true) : as_literal(-size, false);
  }
  return {number + "_c", leaf_term(role::constant, value.type, false, value.bits)};
}

/// The shortest literal that converts to this constant. There is none for a float16 constant that
/// still has the precision of a float.
inline std::optional<cpp_literal> literal_for(const term& constant) {
  term wanted = constant;
  wanted.type = strong(constant.type);
  const auto real = std::bit_cast<double>(wanted.payload);
  if (wanted.type == dtype::boolean) {
    return literal_from(wanted.payload == 0 ? "0" : "1");
  }
  if (is_inexact(wanted.type) && !std::isfinite(real)) {
    const char* const infinity = real < 0 ? "(-1.0_c / 0.0_c)" : "(1.0_c / 0.0_c)";
    return cpp_literal{std::isnan(real) ? "(0.0_c / 0.0_c)" : infinity,
                       leaf_term(role::constant, dtype::weak_real, false, wanted.payload)};
  }
  // A float's shortest digits may round differently through a double, so try the double's too.
  for (const dtype digits : {wanted.type, is_inexact(wanted.type) ? dtype::float64 : wanted.type}) {
    std::string number = number_text(wanted.payload, digits);
    number += is_inexact(digits) && number.find_first_of(".e") == std::string::npos ? ".0" : "";
    if (cpp_literal found = literal_from(number); converts_to(found.value, wanted)) {
      return found;
    }
  }
  return std::nullopt;
}

/// An expression for a constant that has the same dtype and bits in any context.
inline std::string typed_literal(const term& constant) {
  if (const std::optional<cpp_literal> plain = literal_for(constant)) {
    return cpp_cast(constant.type, plain->text);
  }
  return joined({"sinter::constant_with_bits<sinter::dtype::", name_of(strong(constant.type)), ", ",
                 std::to_string(constant.payload), "U>"});
}

inline std::string by_name(std::string_view op) {
  return joined({"sinter::named_op<\"", op, "\">"});
}

/// The C++ function that applies a library op that is not an operator.
inline std::string cpp_function(std::string_view op) {
  constexpr std::string_view with_a_function =
      " abs acos acosh angle asin asinh atan atan2 atanh cbrt ceil clip conj copysign cos cosh"
      " deg2rad digamma erf erfc erfcx exp exp2 expm1 floor floor_div fma fmod hypot imag isfinite"
      " isinf lgamma log log10 log1mexp log1p log2 log_erfc logaddexp max min ones_like pow rad2deg"
      " real rint round second sigmoid sign sin sinh softplus sqrt stop_gradient tan tanh trunc"
      " where zeros_like betainc erfcinv erfinv exprel gammainc gammaincc i0 i0e i1 i1e lbeta"
      " log_ndtr logit ndtr ndtri polygamma sinc tgamma xlog1py xlogy ";
  if (with_a_function.find(joined({" ", op, " "})) != std::string_view::npos) {
    return joined({"sinter::", op});
  }
  return op == "complex" ? "sinter::make_complex" : by_name(op);
}

} // namespace sinter::detail::runtime::io
