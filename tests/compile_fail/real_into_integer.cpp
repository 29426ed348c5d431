// expect: with cast<T>(x)
#include <sinter/sinter.hpp>

void run(sinter::array<int>& xs) {
  sinter::fuse([](auto x) { return x / 2; }).into(xs)(xs);
}
