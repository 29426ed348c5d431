// expect: take its real, imag, abs or angle
#include <sinter/sinter.hpp>

double run(std::complex<double> x) {
  return sinter::fuse([](auto z) { return sinter::cast<double>(z) + erf(z); })(x);
}
