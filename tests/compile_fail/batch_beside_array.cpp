// expect: xsimd batches go only with numbers
#include <sinter/sinter.hpp>

#include <xsimd/xsimd.hpp>

#include <vector>

auto run(xsimd::batch<float> x, const std::vector<float>& y) {
  return sinter::fuse([](auto a, auto b) { return a + b; })(x, y);
}
