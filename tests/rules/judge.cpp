// The promises of docs/numerics.md, as code.
#include "rules/judge.hpp"

#include "support/libm.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace test::inline accuracy {
namespace {

using sinter::dtype;
namespace detail = sinter::detail;

bool has_nan(number x) { return std::isnan(x.real()) || std::isnan(x.imag()); }
bool is_infinite(number x) { return std::isinf(x.real()); }
bool is_finite(number x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }
bool same_bits(number a, number b) { return same(a.real(), b.real()) && same(a.imag(), b.imag()); }
std::size_t position_of(const value& x) { return detail::runtime::access::node_of(x)->payload; }

/// A constant is not an input: no rule may count on its having been rounded.
std::vector<const detail::term*> inexact_among(const std::vector<value>& all) {
  std::vector<const detail::term*> nodes;
  for (const value& x : all) {
    const detail::term* node = detail::runtime::access::node_of(x);
    if (detail::is_inexact(x.type()) && !x.number() && std::ranges::count(nodes, node) == 0) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

/// The power of two at which a dtype overflows.
long double limit_of(dtype type) { return 4 * spacing(1, type) / spacing(0, type); }

long double sample(dtype type, const std::vector<long double>& landmarks, std::mt19937& engine) {
  const auto unit = [&] { return std::ldexp(static_cast<long double>(engine()), -32); };
  const auto pick = [&](const auto& all) { return all[engine() % std::size(all)]; };
  const auto near = [&](long double x) {
    const long double offset = unit() - 0.5L;
    return x * (1 + offset * std::pow(spacing(1, type), unit()));
  };
  const long double limit = limit_of(type);
  const long double least = spacing(0, type);
  const long double sign = engine() % 5 < 2 ? -1 : 1;
  switch (engine() % 14) {
  case 0:
    return sign *
           pick(std::array<long double, 8>{0, 0, 1, 1, HUGE_VALL, HUGE_VALL, std::nanl(""), 2});
  case 1:
    return sign * pick(std::array{0.5L, 3.0L, least, 3 * least, 4 / limit, 0.6L * limit,
                                  limit - spacing(limit, type), spacing(1, type)});
  case 2:
    return sign * std::pow(limit, unit());
  case 3:
    return sign * std::pow(least, unit());
  case 4:
    return sign * std::pow(spacing(1, type), 2.4L * unit() - 1.2L);
  case 5:
    return sign * near(pick(std::array{1, 2, 3, 4, 8}) * libm::pi / 2);
  case 6: {
    const long double edge = pick(std::array{std::log(limit), std::log(least), std::log(limit) / 2,
                                             std::sqrt(std::log(limit)), std::sqrt(limit)});
    return sign * edge * (0.97L + 0.06L * unit());
  }
  case 7:
    return sign * pick(landmarks);
  case 8:
  case 9:
    return sign * near(pick(landmarks));
  case 10:
    return sign * 50 * unit();
  default:
    return sign * 3 * unit();
  }
}

} // namespace

std::vector<point> points_for(const value& formula, std::size_t count, std::mt19937& engine) {
  std::vector<long double> constants{1};
  for (const value& constant : sinter::dependencies({formula}, {"constant"})) {
    constants.push_back(constant.number().value_or(1));
  }
  const std::vector<value> inputs = sinter::inputs_of({formula});
  std::vector<point> points(count, point(formula.owner().inputs().size()));
  for (point& at : points) {
    std::vector<long double> landmarks = constants;
    for (const value& input : inputs) {
      const dtype type = input.type();
      const dtype drawn = detail::is_inexact(type) ? type : dtype::float32;
      const number x{sample(drawn, landmarks, engine), sample(drawn, landmarks, engine)};
      // A call refuses a plain integer that does not fit the integer type that it meets.
      const bool is_plain = input.type() == dtype::weak_int64;
      at[position_of(input)] = is_plain ? rounded(abs(x), dtype::int8) : rounded(x, type);
      landmarks.insert(landmarks.end(), constants.size(), at[position_of(input)].real());
    }
  }
  return points;
}

judge::judge(const value& given, mode chosen, const std::vector<value>& matched)
    : formula(detail::runtime::access::node_of(given)->unexpanded
                  ? optimize(given, optimizer_of(mode::strict))
                  : given),
      optimized(optimize(given, optimizer_of(chosen))), before(formula, mode::as_written),
      after(given, chosen), mode_(chosen), is_derivative_(!formula.is(given)), exact_(formula),
      exact_optimized_(optimized), inputs_(inexact_among(sinter::inputs_of({given}))),
      matched_(inexact_among(matched)) {}

std::optional<number> judge::exact_at(const point& at, nudge change) const {
  if (const std::optional<number> own = exact_(at, change)) {
    return own;
  }
  const std::optional<number> other = exact_optimized_(at, change);
  return other && is_finite(*other) ? other : std::nullopt;
}

long double judge::error_of(number got, number exact) const {
  if (has_nan(got) || has_nan(exact)) {
    return has_nan(got) && has_nan(exact) ? 0 : HUGE_VALL;
  }
  const long double limit = limit_of(before.type());
  const auto clamped = [limit](number x) {
    return number(std::clamp(x.real(), -limit, limit), std::clamp(x.imag(), -limit, limit));
  };
  return abs(clamped(got) - clamped(exact)) / spacing(abs(clamped(exact)), before.type());
}

long double judge::sensitivity_at(const point& at, number exact) const {
  const auto wrapped = [&](const detail::term* node) {
    return detail::runtime::access::wrap(detail::runtime::access::arena_of(formula), node);
  };
  const auto effect_of = [&](const std::vector<const detail::term*>& nodes) {
    long double sum = 0;
    for (const detail::term* node : nodes) {
      const long double ulp =
          spacing(abs(exact_formula(wrapped(node))(at).value_or(0)), node->type);
      long double worst = 0;
      for (const int direction : {1, -1}) {
        const std::optional<number> there = exact_at(at, {node, direction * ulp});
        worst = there && !has_nan(*there) ? std::max(worst, error_of(*there, exact)) : worst;
      }
      sum += worst;
    }
    return sum;
  };
  return std::max(effect_of(inputs_), effect_of(matched_));
}

bool judge::is_well_conditioned(const point& at, number exact) const {
  return is_finite(exact) && error_of(before(at), exact) <= 16 && exact_.stays_in_range(at) &&
         sensitivity_at(at, exact) <= 16;
}

/// Arithmetic on an infinity may make a NaN of what has a limit, as in exp(a) / (1 + exp(a)). Then
/// the result must be what the formula approaches, whichever input goes faster. The infinity is an
/// input, or comes from one that is 0.
bool judge::could_be_limit(const point& at, number got) const {
  const bool is_from_pole = std::ranges::none_of(at, is_infinite);
  if (is_from_pole &&
      std::ranges::none_of(inputs_, [&](auto* input) { return at[input->payload] == number(); })) {
    return true; // The pole is elsewhere, and there is no telling from which side to approach it.
  }
  const auto on_the_way = [&](long double size, long double ratio) {
    point moved = at;
    for (const detail::term* input : inputs_) {
      if (number& x = moved[input->payload]; is_from_pole ? x == number() : is_infinite(x)) {
        size *= ratio;
        x = std::copysign(is_from_pole ? 1 / size : size, x.real());
      }
    }
    return exact_(moved);
  };
  const auto approaches = [&](long double far, long double farther, long double ratio) {
    const std::optional<number> first = on_the_way(far, ratio);
    const std::optional<number> second = on_the_way(farther, ratio);
    if (!first || !second) {
      return true;
    }
    if (is_infinite(got)) {
      return second->real() * got.real() > 0 && abs(*second) >= abs(*first);
    }
    return error_of(got, *second) <= 8 + sensitivity_at(at, *second) ||
           abs(*second - got) < 0.99L * abs(*first - got);
  };
  // Only smaller numbers leave exp within MPFR's range, and those are far only from small inputs.
  const bool is_small = std::ranges::all_of(at, [&](number x) {
    return is_infinite(x) || x == number() || std::abs(std::ilogb(x.real())) < 4;
  });
  return std::ranges::all_of(std::array{0.25L, 4.0L}, [&](long double ratio) {
    return approaches(0x1p2100L, 0x1p2200L, ratio) &&
           (!is_small || on_the_way(0x1p2100L, ratio) || approaches(0x1p12L, 0x1p22L, ratio));
  });
}

std::string judge::breach_of_stable(const point& at, number written, number got) const {
  const std::optional<number> exact = exact_(at);
  if (!exact) {
    return "";
  }
  if (has_nan(*exact)) {
    const bool is_from_infinity = exact_.meets_infinity(at) && std::ranges::none_of(at, has_nan);
    return has_nan(written) && !has_nan(got) && !is_derivative_ &&
                   !(is_from_infinity && could_be_limit(at, got)) && exact_.own_error(at) == 0
               ? "a NaN that the mathematics demands became a number"
               : "";
  }
  if (!is_finite(written)) {
    return same_bits(written, *exact) && !is_derivative_ && exact_.own_error(at) == 0
               ? "an infinity that the mathematics demands is gone"
               : "";
  }
  if (!is_finite(got) && is_finite(rounded(*exact, before.type()))) {
    return exact_.is_on_edge_of_range(at) ? "" : "a finite result is finite no more";
  }
  const long double error = error_of(got, *exact);
  const long double needed = (error - 8) / 4;
  if (error_of(written, *exact) >= needed) {
    return "";
  }
  const long double own = exact_.own_error(at) / spacing(abs(*exact), before.type());
  return own >= needed ? ""
                       : "the error is " + text_of(std::rint(static_cast<double>(error))) +
                             " ULP, and that of the written formula " +
                             text_of(std::rint(static_cast<double>(own)));
}

/// The one exception that docs/numerics.md makes for `fast`: at a huge or tiny input, a product
/// that the algebra has regrouped leaves the range on its way.
bool judge::is_regrouped_out_of_range(const point& at) const {
  const auto is_extreme = [&](const detail::term* input) {
    const long double size = abs(at[input->payload]);
    const long double bound = std::pow(limit_of(input->type), 0.125L);
    return size > bound || (size != 0 && size < 1 / bound);
  };
  sinter::report record;
  (void)sinter::optimize(formula, optimizer_of(mode_), record);
  const auto has_fired = [&](const char* step) { return record[step].fired != 0; };
  return std::ranges::any_of(inputs_, is_extreme) && !exact_optimized_.stays_in_range(at) &&
         std::ranges::any_of(
             std::array{"collect", "factor_out", "multiply_out", "shared_reciprocal"}, has_fired);
}

std::string judge::breach_of_fast(const point& at, number got) const {
  const std::optional<number> exact = exact_at(at);
  if (!exact || error_of(got, *exact) <= 64 || !is_well_conditioned(at, *exact) ||
      is_regrouped_out_of_range(at)) {
    return "";
  }
  return "it is wrong where the formula is finite and well conditioned";
}

std::string judge::breach_at(const point& at) const {
  const number written = before(at);
  const number got = after(at);
  std::string breach;
  if (same_bits(written, got)) {
    return breach;
  }
  const bool is_exact =
      mode_ == mode::strict || (inputs_.empty() && !detail::is_inexact(before.type()));
  if (is_exact) {
    breach = "the bits differ";
  } else if (is_finite(written) && is_finite(got) && error_of(got, written) <= 4) {
    // So close to the written form, it cannot be 8 ULP further from the exact value.
    return breach;
  } else if (mode_ == mode::stable) {
    breach = breach_of_stable(at, written, got);
  } else if (is_finite(written)) {
    breach = breach_of_fast(at, got);
  }
  if (breach.empty()) {
    return breach;
  }
  const std::optional<number> exact = is_exact ? written : exact_at(at);
  return breach + " | " + std::string(detail::name_of(before.type())) + ' ' + text_of(formula) +
         " -> " + text_of(optimized) + " | at " + text_of(at, formula) + " | written " +
         text_of(written) + ", optimized " + text_of(got) + ", exact " +
         (exact ? text_of(*exact) : "unknown");
}

std::string judge::first_breach(const std::vector<point>& points) const {
  for (const point& at : points) {
    if (std::string breach = breach_at(at); !breach.empty()) {
      return breach;
    }
  }
  return "";
}

} // namespace test::inline accuracy
