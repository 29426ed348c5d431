// expect: must be `auto`
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](double y) { return y + 1; })(x);
}
