// The root of a function in a bracket, by Chandrupatla's method: inverse quadratic interpolation
// where the last three points allow it, and bisection elsewhere. It needs no derivative.
#pragma once

#include <sinter/ops/logic.hpp>
#include <sinter/ops/recurrence.hpp>
#include <sinter/ops/sign.hpp>

namespace sinter {
namespace detail {

/// Bisection takes 2,099 steps from the widest bracket of doubles to the narrowest.
inline constexpr auto most_root_steps = 4400_c;

/// A point, and the function's value there.
template <class X, class Y>
struct sample {
  X x;
  Y y;
};

template <class X, class Y>
sample(X, Y) -> sample<X, Y>;

constexpr auto chosen_sample(const auto& condition, const auto& first, const auto& second) {
  return sample{where(condition, first.x, second.x), where(condition, first.y, second.y)};
}

/// The distance from 1 to the next number in the dtype of this zero.
constexpr auto epsilon_like(const auto& zero) {
  const auto third = apply_op<strict_op<div_op>>(zero + 4_c, 3_c) - 1_c;
  return abs(apply_op<strict_op<mul_op>>(third, 3_c) - 1_c);
}

/// Where the parabola x(y) through the newest point a, the other end b and the point c that has
/// left the bracket meets y = 0. It is NaN unless the parabola is monotonic over the bracket.
constexpr auto interpolated_root(const auto& a, const auto& b, const auto& c) {
  const auto along = (a.x - b.x) / (c.x - b.x);
  const auto rise = (a.y - b.y) / (c.y - b.y);
  const auto is_monotonic = (rise * rise < along) & ((1_c - rise) * (1_c - rise) < 1_c - along);
  const auto pull = (c.x - a.x) * (b.y / (c.y - a.y)) - (b.x - a.x) * (c.y / (b.y - a.y));
  return where(is_monotonic, a.x + a.y / (c.y - b.y) * pull, not_a_number);
}

/// One step takes in the sample `latest`, and chooses the next point. The first two points are the
/// ends, so that the function is compiled once. Until the ends have shown a change of sign, `b.y`
/// is NaN.
constexpr auto root_step(const auto& ends, const auto& epsilon, const auto& count,
                         const auto& latest, const auto& newer, const auto& older,
                         const auto& largest) {
  const auto keeps_sign =
      ((latest.y < 0_c) & (newer.y < 0_c)) | ((latest.y > 0_c) & (newer.y > 0_c));
  const auto other = chosen_sample(keeps_sign, older, newer);
  const auto dropped = chosen_sample(keeps_sign, newer, older);

  const auto low = where(latest.x < other.x, latest.x, other.x);
  const auto high = where(latest.x < other.x, other.x, latest.x);
  const auto is_inside = [&](const auto& x) { return (low < x) & (x < high); };
  const auto middle = apply_op<strict_op<add_op>>(0.5_c * low, 0.5_c * high);
  // A step of at least one unit in the last place closes the bracket from its far side.
  const auto least = epsilon * abs(latest.x);
  const auto guess = interpolated_root(latest, other, dropped);
  const auto above = where(guess < low + least, low + least, guess);
  const auto trial = where(high - least < above, high - least, above);
  const auto inner = where(is_inside(trial), trial, middle);

  // Beside a pole the values grow as the bracket shrinks.
  const auto size = abs(latest.y);
  const auto most = where(largest < abs(dropped.y), abs(dropped.y), largest);
  const auto is_pole =
      ((0_c < most) & ((most < size) | (most < abs(other.y)))) | isinf(size) | isinf(other.y);
  const auto is_root = (size > 0_c) & (other.y == other.y) & ~is_pole & isfinite(middle);
  const auto nearer = where(abs(other.y) < size, other.x, latest.x);
  const auto going =
      (count < 1_c) | ((size > 0_c) & ((count < 2_c) | ((other.y == other.y) & is_inside(middle))));
  const auto best = where(size == 0_c, latest.x, where(is_root & ~going, nearer, not_a_number));

  const auto next = where(count < 1_c, ends.x, where(count < 2_c, ends.y, inner));
  return outputs(going, best, next, other.x, other.y, most);
}

} // namespace detail

/// Where `f(x)` is 0 between `low` and `high`, to the last digit. It is NaN unless f changes its
/// sign there. Its derivatives are those of the implicit function.
template <class F, operand Low, operand High>
constexpr auto root(const F& f, const Low& low, const High& high) {
  using namespace detail;
  const auto ends = unpacked(flattened_state(outputs(low, high)),
                             [](const auto& x, const auto& y) { return sample{x, y}; });
  const auto value_at = [&](const auto& x) { return next_states(f(x), x); };
  const auto real = common_zero(common_zero(ends.x, ends.y), 0.0_c);
  const auto typed = recurrence_of(outputs(real), 0, value_at, 1);
  const auto zero = common_zero(typed.states.template get<0>(), real);
  const auto none = zero + not_a_number;

  const auto advance = [&](const auto& going, const auto& best, const auto& count, const auto& x,
                           const auto& y, const auto& ax, const auto& ay, const auto& bx,
                           const auto& by, const auto& largest) {
    const auto made = root_step(ends, epsilon_like(zero), count, sample{x, y}, sample{ax, ay},
                                sample{bx, by}, largest);
    const auto goes_on = going & made.template get<0>();
    const auto next = made.template get<2>();
    // A lane that has ended keeps only its result, and stays at a point where f is known to work.
    const auto at = where(goes_on, next, x);
    return outputs(goes_on, where(going, made.template get<1>(), best), count + 1_c, at,
                   value_at(at), x, y, made.template get<3>(), made.template get<4>(),
                   made.template get<5>());
  };
  const auto all = recurrence_of(
      outputs(truth<true>{}, none, zero, none, none, none, none, none, none, zero), 0, advance, 1);
  const auto loop = all.loop(most_root_steps, all.states.template get<0>());
  return apply_op<implicit_op>(apply_op<loop_result_op>(loop, all.states.template get<1>()),
                               typed.states.template get<0>(), typed.nexts.template get<0>());
}

} // namespace sinter
