// expect: write pow(x, y)
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return 3 * (y ^ 2) + 1; })(x);
}
