// Defines what evaluation.hpp declares. Only this file turns the three optimizers into data.
#include "rules/evaluation.hpp"

#include "support/tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <utility>

namespace test {
namespace {

using sinter::dtype;
namespace detail = sinter::detail;

/// The bits of the significand, and the least exponent of a normal number.
std::pair<int, int> format_of(dtype type) {
  switch (detail::about(type).width) {
  case 2:
    return {11, -14};
  case 4:
    return {24, -126};
  default:
    return {53, -1022};
  }
}

long double rounded_part(long double x, dtype type) {
  if (!std::isfinite(x)) {
    return x;
  }
  const long double step = spacing(x, type);
  const long double nearest = std::nearbyint(x / step) * step;
  const bool overflows = std::abs(nearest) >= std::ldexp(1.0L, 2 - format_of(type).second);
  return overflows ? x * std::numeric_limits<long double>::infinity() : nearest;
}

sinter::any_argument argument_for(number x, dtype type) {
  if (detail::is_complex(type)) {
    return std::complex<double>(x);
  }
  if (detail::is_inexact(type)) {
    return static_cast<double>(x.real());
  }
  if (x.real() < 0) {
    return static_cast<std::int64_t>(x.real());
  }
  return static_cast<std::uint64_t>(x.real());
}

template <class T>
number widened(T x) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<long double>(x);
  } else if constexpr (std::is_same_v<T, sinter::float16>) {
    return static_cast<float>(x);
  } else {
    return x;
  }
}

std::string shortest(long double x) {
  std::array<char, 64> text{};
  const auto narrow = static_cast<double>(x);
  const auto end = narrow == x ? std::to_chars(text.begin(), text.end(), narrow)
                               : std::to_chars(text.begin(), text.end(), x);
  return {text.data(), end.ptr};
}

} // namespace

std::string name_of(mode chosen) {
  return std::array{"as written", "strict", "stable", "fast"}[static_cast<std::size_t>(chosen)];
}

const sinter::pipeline& optimizer_of(mode chosen) {
  static const std::array<sinter::pipeline, 3> all{sinter::strict, sinter::stable, sinter::fast};
  return all.at(static_cast<std::size_t>(chosen) - 1);
}

runnable::runnable(const value& formula, mode chosen)
    : runnable(formula, chosen == mode::as_written ? nullptr : &optimizer_of(chosen)) {}

runnable::runnable(const value& formula, const sinter::pipeline* optimizer) {
  using detail::runtime::access;
  const auto& nodes = access::arena_of(formula);
  for (const detail::term* input : nodes->inputs()) {
    inputs_.push_back(input->type);
  }
  function_ =
      detail::runtime::compile_nodes(nodes, nodes->inputs(), {access::node_of(formula)}, optimizer);
  type_ = function_(std::vector<sinter::any_argument>(inputs_.size(), 0))[0].type();
}

number runnable::operator()(const point& at) const {
  std::vector<sinter::any_argument> given;
  given.reserve(inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    given.push_back(argument_for(at[i], inputs_[i]));
  }
  const sinter::any_array result = std::move(function_(given)[0]);
  return boost::mp11::mp_with_index<detail::strong_dtypes>(detail::index_of(type_), [&](auto i) {
    return widened(result.item<boost::mp11::mp_at<detail::storage_types, decltype(i)>>());
  });
}

number rounded(number x, dtype type) {
  if (detail::is_inexact(type)) {
    return {rounded_part(x.real(), type),
            detail::is_complex(type) ? rounded_part(x.imag(), type) : 0};
  }
  if (type == dtype::boolean) {
    return x.real() > 0 ? 1 : 0;
  }
  const long double count = std::ldexp(1.0L, 8 * static_cast<int>(detail::about(type).width));
  const long double least = detail::is_unsigned(type) ? 0 : -count / 2;
  return std::isnan(x.real()) ? 0 : std::clamp(std::rint(x.real()), least, least + count - 1) + 0;
}

long double spacing(long double x, dtype type) {
  const auto [digits, least] = format_of(type);
  return std::ldexp(1.0L, std::clamp(std::ilogb(x), least, 1 - least) + 1 - digits);
}

double doubles_between(double a, double b) {
  const auto rank = [](double x) {
    const auto size = static_cast<long double>(std::bit_cast<std::int64_t>(std::abs(x)));
    return std::signbit(x) ? -size : size;
  };
  return static_cast<double>(std::abs(rank(a) - rank(b)));
}

double steps_between(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) {
    const bool same = a == b || (std::isnan(a) && std::isnan(b));
    return same ? 0 : std::numeric_limits<double>::infinity();
  }
  return doubles_between(a, b);
}

point point_in(const sinter::graph& g, const std::string& text) {
  point at(g.inputs().size());
  for (const std::string& each : split(text, ',')) {
    const std::size_t sign = each.find('=');
    if (const auto input = g.find(each.substr(0, sign))) {
      at[detail::runtime::access::node_of(*input)->payload] =
          rounded(std::strtod(&each[sign + 1], nullptr), input->type());
    }
  }
  return at;
}

std::string text_of(number x) {
  return x.imag() == 0 ? shortest(x.real())
                       : shortest(x.real()).append(":").append(shortest(x.imag()));
}

std::string text_of(const point& at, const value& formula) {
  std::string text;
  for (const value& input : sinter::inputs_of({formula})) {
    text.append(text.empty() ? "" : ",").append(input.name()).append("=");
    text += text_of(at[detail::runtime::access::node_of(input)->payload]);
  }
  return text;
}

std::string text_of(const value& formula) {
  std::string text;
  for (const std::string& line : split(sinter::to_text(formula), '\n')) {
    text.append(text.empty() ? "" : "; ").append(line);
  }
  return text;
}

} // namespace test
