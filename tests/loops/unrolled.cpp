// Seeded programs with loops, against the same programs with their loops unrolled.
#include "loops/support.hpp"

#include <cstddef>
#include <random>
#include <vector>

namespace {

using value = sinter::graph::value;
using values = std::vector<value>;

/// It makes the same choices for a seed, whether it unrolls or not.
struct program_maker {
  bool unrolls;

  /// Some values that are made of those in scope.
  [[nodiscard]] values block(values scope, std::size_t count, unsigned seed, int depth) const {
    std::minstd_rand engine(seed);
    const auto any = [&] {
      return scope[scope.size() - 1 -
                   engine() % std::min<std::size_t>(scope.size(), 4 + engine() % 30)];
    };
    for (std::size_t left = engine() % 12; left != 0; --left) {
      const value a = any();
      const value b = any();
      const value c = any();
      switch (engine() % (depth == 0 ? 6 : 8)) {
      case 0:
        scope.push_back(a * b - c);
        break;
      case 1:
        scope.push_back(sin(a + b));
        break;
      case 2:
        scope.push_back(where(a < b, exp(-c * c), b));
        break;
      case 3:
        scope.push_back(a / (2 + b * b));
        break;
      case 4:
        // The rare case of log is taken in some lanes.
        scope.push_back(where(a > 0.25, log(a), 0.5 * c));
        break;
      case 5:
        scope.push_back(tanh(a) + 0.5);
        break;
      default:
        values starts(1 + engine() % (engine() % 4 == 0 ? 20 : 3));
        std::ranges::generate(starts, any);
        const auto steps = static_cast<int>(engine() % 4);
        for (const value& each :
             loop(scope, starts, steps, static_cast<unsigned>(engine()), depth - 1)) {
          scope.push_back(each);
        }
      }
    }
    values chosen(count);
    std::ranges::generate(chosen, any);
    return chosen;
  }

  /// Two more states go round by `iterate_while`, if the seed is odd.
  [[nodiscard]] values loop(const values& scope, values state, int steps, unsigned seed,
                            int depth) const {
    const auto step = [&](const value& i, const values& given) {
      values inner = scope;
      inner.push_back(i * scope[0]);
      inner.insert(inner.end(), given.begin(), given.end());
      return block(inner, given.size(), seed, depth);
    };
    if (seed % 2 != 0) {
      const auto once = [&](const value& s, const value& fuel) {
        return sinter::outputs(step(0, {s})[0], fuel - 0.4);
      };
      const value fuel = abs(sin(state[0]));
      if (!unrolls) {
        return {sinter::iterate_while(
                    3, sinter::outputs(state[0], fuel),
                    [](const value&, const value& left) { return left > 0; }, once)
                    .get<0>()};
      }
      state = {state[0], fuel};
      for (int i = 0; i < 3; ++i) {
        const auto [next, left] = once(state[0], state[1]);
        state = {where(state[1] > 0, next, state[0]), where(state[1] > 0, left, state[1])};
      }
      return {state[0]};
    }
    for (int i = 0; unrolls && i < steps; ++i) {
      state = step(i, state);
    }
    return unrolls ? state : sinter::iterate(steps, state, step);
  }
};

} // namespace

TEST_CASE("loops give the bits of their unrolled steps, and their derivatives", "[loops]") {
  const std::vector<double> xs = test::uniform<double>(77, -1, 1, 1);
  const std::vector<double> ys = test::uniform<double>(77, -1, 1, 2);
  for (unsigned seed = 1; seed <= 60U * static_cast<unsigned>(test::effort()); ++seed) {
    CAPTURE(seed);
    const auto results_of = [&](bool unrolls, bool differentiates,
                                const sinter::pipeline& optimizer) {
      const auto formula = [&](const value& p, const value& x, const value& y) {
        const values scope = seed % 5 == 0 ? values{p, p * p} : values{p, x, y};
        const value last =
            program_maker{unrolls}.loop(scope, {scope[1], p, scope.back()}, 3, seed * 7919,
                                        1 + static_cast<int>(seed % 3 == 0))[0] +
            x;
        return differentiates ? sinter::outputs(diff(last, x), diff(last, p))
                              : sinter::outputs(last, p * y);
      };
      return test::on_graph(formula, optimizer, 0.7, xs, ys);
    };
    const test::results exact = results_of(true, false, sinter::strict);
    test::check_same_bits(results_of(false, false, sinter::strict), exact);
    CHECK(test::holds(results_of(false, false, sinter::fast)[0], {77}, test::doubles_in(exact[0]),
                      1e-10));
    const test::results wanted = results_of(true, true, sinter::strict);
    const test::results got = results_of(false, true, sinter::stable);
    CHECK(test::holds(got[0], {77}, test::doubles_in(wanted[0]), 1e-10));
    CHECK(test::holds(got[1], {77}, test::doubles_in(wanted[1]), 1e-10));
  }
}
