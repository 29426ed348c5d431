// expect: write where(condition, a, b)
#include <sinter/sinter.hpp>

template <class T>
constexpr T payoff(T x) {
  if (x > 0) {
    x *= 2;
  }
  return x;
}

double run(double x) {
  return sinter::fuse([](sinter::var y) { return payoff(y); })(x);
}
