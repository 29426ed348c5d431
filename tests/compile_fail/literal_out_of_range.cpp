// expect: outside the range of the integer type
#include <sinter/sinter.hpp>

auto run(const sinter::array<std::uint8_t>& xs) {
  return sinter::fuse([](auto x) { return x + 256; })(xs);
}
