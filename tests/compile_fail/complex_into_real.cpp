// expect: take its real, imag, abs or angle
#include <sinter/sinter.hpp>

void run(sinter::array<double>& xs) {
  sinter::fuse([](auto x) { return make_complex(x, 1); }).into(xs)(xs);
}
