// expect: each index must be within its vec or mat
#include <sinter/sinter.hpp>

#include <array>

double run(std::array<double, 2> a) {
  return sinter::fuse([](sinter::vec<2> v) { return v[0] + v[2]; })(a);
}
