// expect: write sinter::sqrt(2) for std::sqrt(2.0)
#include <sinter/sinter.hpp>

double root_two();

double run(double x) {
  return sinter::fuse([](auto y) { return y / root_two(); })(x);
}
