// expect: write where(condition, a, b)
// then: the lambda has two return types
#include <sinter/sinter.hpp>

constexpr auto magnitude = sinter::fuse([](auto x) {
  if (x > 0) {
    return x;
  }
  return -x;
});

double run(double x) { return magnitude(x); }
