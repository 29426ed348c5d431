// A program that is built without CMake, with the flags from sinter.pc.
#include <sinter/sinter.hpp>

int main() {
  return sinter::fuse([](auto x) { return log(1 + exp(x)); })(1000.0) == 1000 ? 0 : 1;
}
