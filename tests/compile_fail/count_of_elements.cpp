// expect: use iterate_while
#include <sinter/sinter.hpp>

auto run(const sinter::array<double>& xs) {
  return sinter::fuse([](auto x) { return iterate(x, x, [](auto, auto s) { return s * s; }); })(xs);
}
