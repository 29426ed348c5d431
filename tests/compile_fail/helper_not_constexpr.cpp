// expect: mark helpers constexpr
#include <sinter/sinter.hpp>

auto twice(auto x) { return 2 * x; }

double run(double x) {
  return sinter::fuse([](auto y) { return twice(y) + 1; })(x);
}
