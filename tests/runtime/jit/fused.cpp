// Random formulas give the same bits from `fuse`, the interpreter and machine code.
#include "runtime/jit/ways.hpp"

#include <sinter/sinter.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace {

constexpr std::uint32_t next(std::uint32_t seed) {
  return (seed ^ seed >> 15) * 0x2c1b'3c6dU + 0x297a'2d39U;
}

template <std::uint32_t Choice>
constexpr auto random_op(auto a, auto b) {
  // clang-format off
  constexpr std::tuple ops{
      [](auto x, auto y) { return x + y; },          [](auto x, auto y) { return x - 0.3 * y; },
      [](auto x, auto y) { return x * y; },          [](auto x, auto y) { return x / y; },
      [](auto x, auto y) { return max(x, y); },      [](auto x, auto y) { return sqrt(abs(x)) * y; },
      [](auto x, auto y) { return y * exp(-x); },    [](auto x, auto y) { return log(x * x) - y; },
      [](auto x, auto y) { return sin(x) + y; },     [](auto x, auto y) { return floor(x) / (1 + y); },
      [](auto x, auto y) { return erf(x) * y; },     [](auto x, auto y) { return where(x < y, tanh(x), y); }};
  // clang-format on
  return std::get<Choice % std::tuple_size_v<decltype(ops)>>(ops)(a, b);
}

/// Each step takes the last value and one of the three before it.
template <std::uint32_t Seed, std::size_t Steps>
constexpr auto random_formula(auto a, auto b, auto c, auto last) {
  if constexpr (Steps == 0) {
    return last;
  } else {
    const auto other = std::get<(Seed >> 8) % 3>(std::tuple(a, b, c));
    return random_formula<next(Seed), Steps - 1>(b, c, last, random_op<(Seed >> 16)>(last, other));
  }
}

template <class T, std::uint32_t Seed>
void check_formulas(auto optimizer) {
  constexpr auto formula = [](auto x, auto y, auto w) {
    return sinter::outputs(random_formula<next(Seed), 6>(w, y, w, x),
                           random_formula<next(Seed + 1), 6>(x, w, x, y),
                           random_formula<next(Seed + 2), 6>(y, x, w, x));
  };
  const auto fused = sinter::fuse(formula, optimizer);
  sinter::graph g;
  const std::vector inputs{g.input("x", sinter::dtype_of<T>), g.input("y", sinter::dtype_of<T>),
                           g.parameter("w", sinter::dtype_of<T>)};
  const auto [a, b, c] = formula(inputs[0], inputs[1], inputs[2]);
  const test::every_way compiled(inputs, {a, b, c}, optimizer);

  const std::vector<T> xs = test::assorted<T>(40, Seed);
  const std::vector<T> ys = test::shuffled(xs, Seed);
  std::size_t start = 0;
  for (const T w : test::special_values<T>()) {
    for (const std::size_t length : {1 + start % 19, xs.size() - start}) {
      CAPTURE(Seed, w, start, length);
      const std::span x(xs.data() + start, length);
      const std::span y(ys.data() + start, length);
      const auto [first, second, third] = fused(x, y, w);
      const std::vector got = compiled(x, y, w);
      CHECK(test::first_difference(got[0].template as<T>(), first) == -1);
      CHECK(test::first_difference(got[1].template as<T>(), second) == -1);
      CHECK(test::first_difference(got[2].template as<T>(), third) == -1);
    }
    start += 7;
  }
}

} // namespace

TEST_CASE("random formulas have the same bits in fuse, the interpreter and machine code", "[jit]") {
  check_formulas<float, 10>(sinter::stable);
  check_formulas<double, 20>(sinter::stable);
  check_formulas<double, 30>(sinter::fast);
}
