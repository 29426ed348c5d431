// expect: needs x to be an argument of the formula
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](sinter::var y) {
    y *= 2;
    return diff(y * y, y);
  })(x);
}
