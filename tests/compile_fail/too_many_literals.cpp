// expect: more than 4096 plain literals
#include <sinter/sinter.hpp>

template <int Steps>
constexpr auto iterate(auto y) {
  if constexpr (Steps == 0) {
    return y;
  } else {
    return iterate<Steps - 1>(0.5 * (y + y));
  }
}

double run(double x) {
  return sinter::fuse([](auto y) { return iterate<60>(y); })(x);
}
