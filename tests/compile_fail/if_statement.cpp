// expect: write where(condition, a, b)
#include <sinter/sinter.hpp>

constexpr auto payoff = sinter::fuse([](auto x) {
  if (x > 0) {
    return 2 * x;
  }
  return 0 * x;
});

double run(double x) { return payoff(x); }
