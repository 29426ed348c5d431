// A formula of a runtime graph at one point, on the real kernels: as written, or in a mode.
#pragma once

#include <sinter/runtime.hpp>

#include <complex>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace test {

enum class mode : std::uint8_t { as_written, strict, stable, fast };

inline constexpr mode modes[] = {mode::strict, mode::stable, mode::fast};

std::string name_of(mode chosen);

/// For any mode but `as_written`.
const sinter::pipeline& optimizer_of(mode chosen);

using value = sinter::graph::value;

/// It holds a value of any dtype exactly.
using number = std::complex<long double>;

/// A number for each input of a graph, used or not.
using point = std::vector<number>;

class runnable {
public:
  runnable(const value& formula, mode chosen);
  runnable(const value& formula, const sinter::pipeline& optimizer)
      : runnable(formula, &optimizer) {}

  number operator()(const point& at) const;

  /// That of the results. Plain numbers alone take it from the arrays beside them.
  [[nodiscard]] sinter::dtype type() const { return type_; }

private:
  runnable(const value& formula, const sinter::pipeline* optimizer);

  sinter::dtype type_{};
  std::vector<sinter::dtype> inputs_;
  sinter::compiled_function function_;
};

/// The nearest number that a dtype holds; an integer is clamped.
number rounded(number x, sinter::dtype type);

/// The distance from x to the next number of a float or complex dtype, away from zero.
long double spacing(long double x, sinter::dtype type);

/// How many steps between doubles separate them, where an infinity follows the greatest double.
double doubles_between(double a, double b);

/// The same, but it is infinite if they differ and one of them is not finite.
double steps_between(double a, double b);

/// From text like "x=1,y=2". A name that the graph lacks is left out.
point point_in(const sinter::graph& g, const std::string& text);

std::string text_of(number x);
inline std::string text_of(long double x) { return text_of(number(x)); }

/// The inputs that the formula uses, as `point_in` reads them.
std::string text_of(const point& at, const value& formula);

/// On one line.
std::string text_of(const value& formula);

} // namespace test
