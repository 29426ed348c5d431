// The reverse mode of loops with many states, and its checkpoints.
#include "loops/support.hpp"
#include "support/allocations.hpp"

#include <sinter/core/checkpoints.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace {

using sinter::var;
using value = sinter::graph::value;

constexpr std::size_t ring_size = 8;

/// A ring of oscillators, each of which is pulled by the mean of all. The counter is rewound too.
template <class Vector, class Real>
constexpr Vector ring_step(const Real& i, Vector u, const Real& pull, const Real& drive) {
  Real centre = 0;
  for (std::size_t k = 0; k < ring_size; ++k) {
    centre += u[k] * u[(k + 1) % ring_size];
  }
  const Real push = where(i < 3, drive, 0.5 * drive) - pull * centre;
  for (std::size_t k = 0; k < ring_size; ++k) {
    u[k] += 0.002 * (push * u[(k + 3) % ring_size] - u[k]);
  }
  return u;
}

value ring(const value& x, const value& pull, const value& drive, int steps, bool unrolls) {
  std::vector<value> u(ring_size, x);
  u[1] = 0.5;
  u[2] = x * pull;
  const auto step = [&](const value& i, const std::vector<value>& given) {
    return ring_step(i, given, pull, drive);
  };
  for (int i = 0; unrolls && i < steps; ++i) {
    u = step(i, u);
  }
  u = unrolls ? u : sinter::iterate(steps, u, step);
  return where(x > 5, x, u[0] * u[5] + sin(u[2]));
}

bool rewinds(const value& derivative) {
  return sinter::to_text(optimize(derivative, sinter::strict)).find("rewound(") !=
         std::string::npos;
}

} // namespace

TEST_CASE("the checkpoints give each position, at one replay for each digit of the count",
          "[loops]") {
  using namespace sinter::detail;
  CHECK(most_checkpoints == 121);
  for (const auto& [count, digits] : {std::pair(1U, 1U),
                                      {15U, 1U},
                                      {16U, 1U},
                                      {17U, 2U},
                                      {256U, 2U},
                                      {257U, 3U},
                                      {4097U, 4U},
                                      {70'001U, 5U}}) {
    std::vector<std::uint32_t> saved(checkpoints_for(count));
    std::uint32_t steps = 0;
    std::uint32_t mistakes = 0;
    for (std::uint32_t left = count; left != 0; --left) {
      std::uint32_t position = restart_for(left, count);
      mistakes += saved.at(checkpoint_of(position)) == position ? 0U : 1U;
      for (; ++position != left; ++steps) {
        saved.at(checkpoint_of(position)) = position;
      }
    }
    CHECK((mistakes == 0 && steps <= digits * count));
  }
}

TEST_CASE("a loop with many states goes backwards, and has the derivatives of its unrolled steps",
          "[loops]") {
  std::vector<double> xs = test::uniform<double>(41, -1, 1);
  xs[7] = 1e200;
  for (const int steps : {0, 1, 2, 16, 17, 290}) {
    CAPTURE(steps);
    const auto slopes = [&](bool unrolls) {
      const auto formula = [&](const value& x, const value& pull, const value& drive) {
        const value y = ring(x, pull, drive, steps, unrolls);
        const value cost = sum(square(min(y, 9) - mean(min(x, 1))));
        const value alone = ring(drive, pull, drive, steps, unrolls);
        CHECK(rewinds(diff(y, x)) != unrolls);
        CHECK(rewinds(grad(cost, pull)) != unrolls);
        return sinter::outputs(diff(y, x), diff(y, drive), grad(cost, pull), grad(cost, x),
                               diff(alone, pull), diff(diff(steps < 20 ? y : x, x), pull));
      };
      return unrolls ? test::on_graph(formula, sinter::strict, xs, 0.3, 1.5)
                     : test::on_graph(formula, sinter::stable, xs, 0.3, 1.5);
    };
    const test::results wanted = slopes(true);
    const test::results got = slopes(false);
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      CAPTURE(k);
      CHECK(test::holds(got[k], wanted[k].shape(), test::doubles_in(wanted[k]), 1e-12));
    }
  }
}

TEST_CASE("both engines rewind a loop with the same bits, in bounded memory", "[loops]") {
  constexpr auto formula = [](var x, var pull, var drive, var steps) {
    using state = sinter::vec<ring_size>;
    const state end =
        iterate(steps, state{x, 0.5, x, x, x, x, x, x},
                [=](const var& i, const state& u) { return ring_step(i, u, pull, drive); });
    return sinter::outputs(grad(sum(end[0] * end[5]), x, pull));
  };
  const std::vector<double> xs = test::uniform<double>(41, -1, 1);
  CHECK(test::mentions(sinter::fuse(formula).explain(xs, 0.3, 1.5, 300), "rewound("));
  for (const int steps : {0, 300}) {
    const test::results got = test::everywhere(formula, xs, 0.3, 1.5, steps);
    CHECK(got[0].as<double>()[3] != 0);
  }
  const std::vector few{0.5};
  const auto bytes_for = [&](int steps) {
    return test::bytes_allocated_in([&] { (void)sinter::fuse(formula)(few, 0.3, 1.5, steps); });
  };
  CHECK(bytes_for(5000) < 121 * (ring_size + 1) * 256 + 20'000);
}
