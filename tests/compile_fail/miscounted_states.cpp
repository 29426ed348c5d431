// expect: as many values as the state has
#include <sinter/sinter.hpp>

auto run(const sinter::array<double>& xs) {
  return sinter::fuse([](auto x) {
    return iterate(3, x, [](auto i, auto s) { return sinter::outputs(s, i); });
  })(xs);
}
