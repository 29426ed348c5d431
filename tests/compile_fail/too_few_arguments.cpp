// expect: wrong number of arguments
#include <sinter/sinter.hpp>

constexpr auto product = sinter::fuse([](auto x, auto y) { return sinter::outputs(x * y, x / y); });

auto run(const sinter::array<double>& xs) {
  auto [times, over] = product(xs);
  return times[0] + over[0];
}
