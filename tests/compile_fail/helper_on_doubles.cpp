// expect: an expression is not a double
#include <sinter/sinter.hpp>

constexpr double twice(double x) { return 2 * x; }

double run(double x) {
  return sinter::fuse([](auto y) { return twice(y) + y; })(x);
}
