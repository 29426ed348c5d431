// expect: a square mat, of at most 4 x 4
#include <sinter/sinter.hpp>

#include <array>

double run(std::array<std::array<double, 5>, 5> a) {
  return sinter::fuse([](sinter::mat<5, 5> m) { return det(m); })(a);
}
