// expect: that are not const
#include <sinter/sinter.hpp>

void run(const sinter::array<double>& xs) {
  sinter::fuse([](auto x) { return x + 1; }).into(xs)(xs);
}
