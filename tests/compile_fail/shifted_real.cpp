// expect: this op needs integers
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return y + (y << 1); })(x);
}
