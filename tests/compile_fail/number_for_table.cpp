// expect: a table needs an array of one axis
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](sinter::table entries) { return entries[0]; })(x);
}
