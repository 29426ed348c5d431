// expect: cannot enter a reduction
#include <sinter/sinter.hpp>

auto run(const sinter::array<double>& xs) {
  return sinter::fuse(
      [](auto x) { return iterate(3, x, [](auto, auto s) { return s - mean(s); }); })(xs);
}
