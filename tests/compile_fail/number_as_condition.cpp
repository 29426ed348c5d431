// expect: needs a condition
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return where(y, 1, y); })(x);
}
