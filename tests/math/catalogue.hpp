// Every elementary function, with its error bound.
#pragma once

#include "math/reference.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace test {

/// One generic lambda is both the formula and its reference.
template <class Formula>
struct entry {
  std::string_view name;
  double bound{};
  Formula formula;
};

template <class Formula>
entry(const char*, int, Formula) -> entry<Formula>;

struct function {
  std::string_view name;
  double bound;
  reference::real (*exact)(reference::real, reference::real);
};

template <class... Formulas>
struct catalogue_of {
  std::array<function, sizeof...(Formulas)> functions;

  constexpr explicit catalogue_of(entry<Formulas>... entries)
      : functions{{{entries.name, entries.bound, entries.formula}...}} {}

  /// Past the end if there is no such function.
  [[nodiscard]] std::size_t index_of(std::string_view name) const {
    return static_cast<std::size_t>(std::ranges::find(functions, name, &function::name) -
                                    functions.begin());
  }

  void for_each(auto action) const {
    std::size_t index = 0;
    (action(index++, Formulas{}), ...);
  }

  /// Output<Formula> of every function at these points. One kernel for all compiles much faster
  /// than one for each.
  template <template <class> class Output, class T>
  [[nodiscard]] auto run(const std::vector<T>& xs, const std::vector<T>& ys, auto optimizer) const {
    const auto all = [](auto x, auto y) { return sinter::outputs(Output<Formulas>{}(x, y)...); };
    return std::apply([](auto... results) { return std::array{std::move(results)...}; },
                      sinter::fuse(all, optimizer)(xs, ys));
  }
};

inline constexpr catalogue_of catalogue{
    // clang-format off
    entry{"exp",       2, [](auto x, auto)   { return exp(x); }},
    entry{"exp2",      2, [](auto x, auto)   { return exp2(x); }},
    entry{"expm1",     2, [](auto x, auto)   { return expm1(x); }},
    entry{"log",       2, [](auto x, auto)   { return log(x); }},
    entry{"log2",      2, [](auto x, auto)   { return log2(x); }},
    entry{"log10",     2, [](auto x, auto)   { return log10(x); }},
    entry{"log1p",     2, [](auto x, auto)   { return log1p(x); }},
    entry{"pow",       2, [](auto x, auto y) { return pow(x, y); }},
    entry{"hypot",     2, [](auto x, auto y) { return hypot(x, y); }},
    entry{"cbrt",      4, [](auto x, auto)   { return cbrt(x); }},
    entry{"sin",       4, [](auto x, auto)   { return sin(x); }},
    entry{"cos",       4, [](auto x, auto)   { return cos(x); }},
    entry{"tan",       4, [](auto x, auto)   { return tan(x); }},
    entry{"asin",      4, [](auto x, auto)   { return asin(x); }},
    entry{"acos",      4, [](auto x, auto)   { return acos(x); }},
    entry{"atan",      4, [](auto x, auto)   { return atan(x); }},
    entry{"atan2",     4, [](auto x, auto y) { return atan2(x, y); }},
    entry{"sinh",      4, [](auto x, auto)   { return sinh(x); }},
    entry{"cosh",      4, [](auto x, auto)   { return cosh(x); }},
    entry{"tanh",      4, [](auto x, auto)   { return tanh(x); }},
    entry{"asinh",     4, [](auto x, auto)   { return asinh(x); }},
    entry{"acosh",     4, [](auto x, auto)   { return acosh(x); }},
    entry{"atanh",     4, [](auto x, auto)   { return atanh(x); }},
    entry{"erf",       4, [](auto x, auto)   { return erf(x); }},
    entry{"erfc",      4, [](auto x, auto)   { return erfc(x); }},
    entry{"erfcx",     4, [](auto x, auto)   { return erfcx(x); }},
    entry{"log_erfc",  4, [](auto x, auto)   { return log_erfc(x); }},
    entry{"lgamma",    4, [](auto x, auto)   { return lgamma(x); }},
    entry{"digamma",   4, [](auto x, auto)   { return digamma(x); }},
    entry{"sigmoid",   4, [](auto x, auto)   { return sigmoid(x); }},
    entry{"softplus",  4, [](auto x, auto)   { return softplus(x); }},
    entry{"log1mexp",  4, [](auto x, auto)   { return log1mexp(x); }},
    entry{"logaddexp", 4, [](auto x, auto y) { return logaddexp(x, y); }}
    // clang-format on
};

} // namespace test
