// expect: captures nothing
#include <sinter/sinter.hpp>

double scaled(double x, double scale) {
  return sinter::fuse([scale](auto y) { return scale * y; })(x);
}
