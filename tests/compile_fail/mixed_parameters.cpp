// expect: must be all `auto`, or all var, vec, mat and table
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto a, sinter::var b) { return a + b; })(x, x);
}
