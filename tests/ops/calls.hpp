// Ops of more than three operands or of several results, for the tests of each engine.
#pragma once

#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace test::calls {

using namespace sinter::literals;

/// a * b + c * d + e, on packs.
struct dot_op {
  static constexpr sinter::op_traits traits{.name = "dot", .arity = 5};
  static auto eval(auto a, auto b, auto c, auto d, auto e) { return (a * b + c * d) + e; }
  static constexpr auto fold(auto a, auto b, auto c, auto d, auto e) { return (a * b + c * d) + e; }
  static constexpr auto pullback(auto g, auto /*result*/, auto a, auto b, auto c, auto d,
                                 auto /*e*/) {
    return sinter::slopes(g * b, g * a, g * d, g * c, g);
  }
};

inline std::size_t evaluations = 0;

/// On numbers. It counts its evaluations.
struct sincos_op {
  static constexpr sinter::op_traits traits{.name = "sincos", .lengthy = true, .results = 2};
  static constexpr sinter::dtype dtypes[] = {sinter::dtype::float32, sinter::dtype::float64};
  static std::pair<double, double> eval(double x) {
    ++evaluations;
    return {std::sin(x), std::cos(x)};
  }
  static constexpr auto pullback(auto g, auto results, auto /*x*/) {
    const auto [sine, cosine] = results;
    return sinter::slopes(g * cosine, -g * sine);
  }
};

/// The root of x, x * y, and y itself, whose derivative in y is not written.
struct three_op {
  static constexpr sinter::op_traits traits{.name = "three", .arity = 2, .results = 3};
  static auto eval(auto x, auto y) { return std::array{sqrt(x), x * y, y}; }
  static constexpr auto pullback(auto g, auto results, auto x, auto y) {
    const auto [root, product, same] = results;
    return slopes(slopes(g / (2_c * root), sinter::no_slope), slopes(g * y, g * x),
                  slopes(sinter::no_slope, sinter::missing_slope));
  }
};

/// The product of a + bi and c + di, as a formula.
struct turn_op {
  static constexpr sinter::op_traits traits{.name = "turn", .arity = 4, .results = 2};
  static constexpr auto lower(auto a, auto b, auto c, auto d) {
    return sinter::outputs(a * c - b * d, a * d + b * c);
  }
  static constexpr auto pullback(auto g, auto /*results*/, auto a, auto b, auto c, auto d) {
    return slopes(slopes(g * c, -g * d, g * a, -g * b), slopes(g * d, g * c, g * b, g * a));
  }
};

/// The one of three reals that an integer picks, and its negative.
struct pick_op {
  static constexpr sinter::typing::signature typed(sinter::typing::operand_types given) {
    sinter::typing::signature all = sinter::typing::to_float(given.first(3));
    all.operands[3] = sinter::dtype::int32;
    return all;
  }
  static constexpr sinter::op_traits traits{
      .name = "pick", .arity = 4, .typing = typed, .results = 2};
  static std::tuple<double, float> eval(double a, double b, double c, std::int32_t which) {
    const double picked = std::array{a, b, c}.at(static_cast<std::size_t>(which % 3));
    return {picked, static_cast<float>(-picked)};
  }
};

constexpr auto dot = [](auto... xs) { return sinter::apply_op<dot_op>(xs...); };
constexpr auto sine_and_cosine = [](auto x) { return sinter::apply_op<sincos_op>(x); };
constexpr auto three = [](auto x, auto y) { return sinter::apply_op<three_op>(x, y); };
constexpr auto turn = [](auto... xs) { return sinter::apply_op<turn_op>(xs...); };
constexpr auto pick = [](auto... xs) { return sinter::apply_op<pick_op>(xs...); };

} // namespace test::calls
