// Random numbers that are pure functions of a seed and some counters.
#pragma once

#include <sinter/math/random.hpp>
#include <sinter/ops/identity.hpp>
#include <sinter/ops/normal.hpp>

#include <concepts>

namespace sinter {
namespace detail {

constexpr typing::signature from_words(typing::operand_types given, dtype result) {
  typing::signature typed = all_in(dtype::uint64);
  typed.result = result;
  for (const dtype each : bare(given)) {
    typed.error = is_inexact(each) ? type_error::needs_integer : typed.error;
  }
  return typed;
}

/// philox(key, low, high): 64 random bits for the counter that has these halves.
struct philox_op : stepwise {
  static constexpr typing::signature typed(typing::operand_types given) {
    return from_words(given, dtype::uint64);
  }
  static constexpr op_traits traits{.name = "philox", .arity = 3, .typing = typed, .lengthy = true};
  SINTER_INLINE static auto eval(const auto& key, const auto& low, const auto& high) {
    return math::random_bits(key, low, high);
  }
};

struct unit_interval_op : stepwise {
  static constexpr typing::signature typed(typing::operand_types given) {
    return from_words(given, dtype::float64);
  }
  static constexpr auto traits = exact("unit_interval", 1, typed);
  static constexpr behaviour behaves{op_class::jumps, {0x1p-53F, 1}};
  static auto eval(const auto& bits) { return math::unit_interval(bits); }
};

/// Philox takes two counters. Where there are more, the first two make the key for the rest.
constexpr auto random_bits(const auto& key, const auto& first, const auto& second,
                           const auto&... rest) {
  auto bits = apply_op<philox_op>(key, first, second);
  if constexpr (sizeof...(rest) == 0) {
    return bits;
  } else if constexpr (sizeof...(rest) == 1) {
    return random_bits(bits, rest..., 0_c);
  } else {
    return random_bits(bits, rest...);
  }
}

constexpr auto random_bits(const auto& key, const auto& only) {
  return random_bits(key, only, 0_c);
}

constexpr auto random_bits(const auto& key) { return random_bits(key, 0_c, 0_c); }

template <class T>
concept random_real = std::same_as<T, float> || std::same_as<T, double>;

} // namespace detail

/// A number that is uniform between 0 and 1, and is neither. The seed and the counters are
/// integers, and the same ones always give the same number.
template <detail::random_real T = double, operand Seed, operand... Counters>
constexpr auto random_uniform(Seed seed, Counters... counters) {
  using namespace detail;
  auto uniform = apply_op<unit_interval_op>(random_bits(seed, counters...));
  if constexpr (std::same_as<T, float>) {
    return cast<float>((floor(uniform * 8388608_c) + 0.5_c) / 8388608_c);
  } else {
    return uniform;
  }
}

/// A standard normal number: the `ndtri` of the uniform one.
template <detail::random_real T = double, operand Seed, operand... Counters>
constexpr auto random_normal(Seed seed, Counters... counters) {
  return ndtri(random_uniform<T>(seed, counters...));
}

} // namespace sinter
