// Prints the bits of some formulas at ordinary and special numbers. Flags must not change them. It
// does no arithmetic of its own, which they could change.
#include <sinter/sinter.hpp>

#include <array>
#include <bit>
#include <cfenv>
#include <cinttypes>
#include <cstdint>
#include <cstdio>

namespace {

constexpr auto formulas = sinter::fuse([](auto x) {
  return sinter::outputs(exp(x), log1p(x), sin(x), x / 3 + 0.1, (x + 1e16) - 1e16, x + 0.0, rint(x),
                         min(x, -x), x - x, where(isnan(x) | isinf(x), 1.0, 2.0),
                         sinter::cast<double>(sqrt(sinter::cast<float>(x)) / 3));
});

} // namespace

int main() {
  // Linking with some flags makes the program flush subnormal numbers.
  std::fesetenv(FE_DFL_ENV);
  // 0.3142, -2.5, 1e-20, 7, 1e22, the least subnormal, both zeros, both infinities and NaN.
  constexpr std::array<std::uint64_t, 11> bits{0x3FD41BDA5119CE07,
                                               0xC004000000000000,
                                               0x3BC79CA10C924223,
                                               0x401C000000000000,
                                               0x4480F0CF064DD592,
                                               1,
                                               0,
                                               0x8000000000000000,
                                               0x7FF0000000000000,
                                               0xFFF0000000000000,
                                               0x7FF8000000000000};
  using numbers = std::array<double, bits.size()>;
  std::array<numbers, 11> all{};
  auto& [a, b, c, d, e, f, g, h, i, j, k] = all;
  formulas.into(a, b, c, d, e, f, g, h, i, j, k)(std::bit_cast<numbers>(bits));
  for (const numbers& results : all) {
    for (const std::uint64_t each : std::bit_cast<std::array<std::uint64_t, 11>>(results)) {
      const bool is_nan = each << 1 > bits[8] << 1;
      std::printf("%" PRIx64 " ", is_nan ? bits.back() : each);
    }
    std::puts("");
  }
}
