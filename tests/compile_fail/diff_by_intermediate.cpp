// expect: needs x to be an argument
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return diff(exp(y * y), y * y); })(x);
}
