// sin and cos on packs.
#pragma once

#include <sinter/math/basics.hpp>
#include <sinter/math/coefficients.hpp>

#include <cmath>
#include <cstddef>
#include <numbers>

namespace sinter::detail::math {

/// Below this, the parts of pi/2 leave a remainder with full accuracy, even next to a zero.
template <class T>
inline constexpr T reduction_limit = sizeof(T) == 8 ? 0x1p20 : 0x1p12;

/// x - k * (the sum of the parts)
template <real_pack P, std::size_t Size>
SINTER_INLINE P less_multiple(P x, const P& k, const scalar_t<P> (&parts)[Size]) {
#pragma GCC unroll 8
  for (const auto part : parts) {
    x = muladd(k, -part, x);
  }
  return x;
}

/// sin(x + QuarterTurns * pi/2), for 0 <= x < reduction_limit.
template <int QuarterTurns, real_pack P>
SINTER_INLINE P shifted_sin(const P& x) {
  using T = scalar_t<P>;
  using table = coefficients<T>;
  constexpr T rounder = format<T>::rounder;

  const P shifted = muladd(x, 2 * std::numbers::inv_pi_v<T>, rounder);
  const P k = shifted - rounder;
  const P r = simd::has_fma ? less_multiple(x, k, table::half_pi_fused)
                            : less_multiple(x, k, table::half_pi_unfused);

  const P z = r * r;
  const P sine = muladd(r * z, polynomial(z, table::sin), r);
  const P cosine = muladd(z, polynomial(z, table::cos), 1);

  // The quadrant's lowest bit picks the function, and the next its sign.
  const P quadrant = add_bits(shifted, QuarterTurns) << (8 * sizeof(T) - 2);
  return select(abs(quadrant) > 0, cosine, sine) ^ sign_bit(quadrant);
}

template <real_pack P>
P sin(const P& x) {
  const auto common = abs(x) < reduction_limit<scalar_t<P>>;
  const P result = shifted_sin<0>(abs(x)) ^ sign_bit(x);
  if (!all(common)) [[unlikely]] {
    return mend_lanes(result, common, [](auto lane) { return std::sin(lane); }, P(x));
  }
  return result;
}

template <real_pack P>
P cos(const P& x) {
  const auto common = abs(x) < reduction_limit<scalar_t<P>>;
  const P result = shifted_sin<1>(abs(x));
  if (!all(common)) [[unlikely]] {
    return mend_lanes(result, common, [](auto lane) { return std::cos(lane); }, P(x));
  }
  return result;
}

} // namespace sinter::detail::math
