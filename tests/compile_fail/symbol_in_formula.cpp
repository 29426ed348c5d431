// expect: cannot use a symbol
#include <sinter/sinter.hpp>

double run(double x) {
  return sinter::fuse([](auto y) { return y + sinter::symbol<"z", double>; })(x);
}
