// expect: needs a number
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return y * ((y > 0) - (y > 1)); })(x);
}
