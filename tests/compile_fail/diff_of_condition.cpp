// expect: needs numbers, and was given a condition
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return diff(y > 0, y); })(x);
}
