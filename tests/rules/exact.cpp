// Evaluates a graph twice, the second time with noise in the last bits of every rounded step. If
// the two agree, no cancellation has reached the bits that count; if not, it takes more bits.
#include "rules/exact.hpp"

#include "math/special_reference.hpp"
#include "rules/exact_ops.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace test::inline accuracy {
namespace {

using reference::real;
using reference::working_precision;
using sinter::detail::role;
using sinter::detail::term;
using steps = std::vector<exact_formula::step>;

long double constant_in(const term& node) { return node.value().rounded(sinter::dtype::float64); }

real value_of(const term& node, operands given, const point& at) {
  if (node.arity == 0) {
    return node.kind == role::constant ? constant_in(node) : at[node.payload].real();
  }
  if (node.op->is_cast && node.type != sinter::dtype::boolean) {
    return sinter::detail::is_integer(node.type) ? apply("trunc", given) : *given[0];
  }
  return apply(node.op->name, given);
}

real nudged(const real& x, const term& node, nudge change) {
  return &node == change.node ? x + change.by : x;
}

/// In ULP.
long double error_bound(const sinter::detail::op_info& op) {
  constexpr std::string_view within_two = " exp exp2 expm1 log log2 log10 log1p pow hypot ";
  if (op.exact) {
    return 0.5;
  }
  return within_two.find(' ' + std::string(op.name) + ' ') != std::string_view::npos ? 2 : 4;
}

/// The value of each step, with noise of this sign, if it is not 0. `is_rounded` tells whether any
/// was.
std::vector<real> evaluate(const steps& all, const point& at, nudge change, int noise_sign,
                           bool& is_rounded) {
  std::vector<real> values;
  values.reserve(all.size());
  for (const auto& [node, places] : all) {
    const real* given[sinter::detail::max_arity]{};
    std::ranges::transform(places, given, [&](std::size_t i) { return &values[i]; });
    mpfr_clear_inexflag();
    const real result = nudged(value_of(*node, given, at), *node, change);
    const bool is_inexact = mpfr_inexflag_p() != 0;
    is_rounded = is_rounded || is_inexact;
    // Each step has noise of its own, so that it does not cancel.
    const auto size = static_cast<long double>(16 + node->id.low % 1000);
    const long double noise = noise_sign * (node->id.high % 2 == 0 ? size : -size);
    const auto place = static_cast<int>(real::precision);
    values.push_back(noise_sign != 0 && is_inexact && mpfr_regular_p(result.digits()) != 0
                         ? result + result * std::ldexp(noise, -place)
                         : result);
  }
  return values;
}

/// A finite number stays finite.
long double narrowed(const real& x) {
  return mpfr_number_p(x.digits()) != 0 ? std::clamp(x.value(), -0x1p9000L, 0x1p9000L) : x.value();
}

/// A step that rounding alone has put on a pole, or outside a domain, moves under the noise.
bool agree(const real& x, const real& y) {
  const long double a = narrowed(x);
  const long double b = narrowed(y);
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         (std::isfinite(a) && std::abs(a - b) <= 0x1p-62L * std::abs(a) + 0x1p-1100L);
}

/// A negative number that has no bits left for its fraction is a pole of the gamma functions, with
/// noise or without.
bool is_false_pole(const exact_formula::step& own, const std::vector<real>& values) {
  if (own.operands.empty() || !own.node->op->name.ends_with("gamma")) {
    return false;
  }
  const real& x = values[own.operands.back()];
  return mpfr_regular_p(x.digits()) != 0 && x.value() < 0 &&
         mpfr_get_exp(x.digits()) > real::precision - 64;
}

/// Noise may leave a NaN as it is, so then every step has to agree. It may also miss the NaN of a
/// root or a power, whose operand has cancelled to 0 from below.
bool is_settled(const steps& all, const std::vector<real>& values, const std::vector<real>& noisy) {
  if (std::ranges::any_of(all, [&](const auto& each) { return is_false_pole(each, values); })) {
    return false;
  }
  if (is_nan(values.back())) {
    return std::ranges::equal(values, noisy, agree);
  }
  return agree(values.back(), noisy.back()) && std::ranges::all_of(all, [&](const auto& each) {
           return each.operands.empty() ||
                  edge_of(*each.node, 0) == sinter::detail::edge_kind::none ||
                  (agree(values[each.operands[0]], noisy[each.operands[0]]) &&
                   mpfr_sgn(values[each.operands[0]].digits()) ==
                       mpfr_sgn(noisy[each.operands[0]].digits()));
         });
}

/// With fewer, 1 + x * x could come out as 1 with and without the noise.
mpfr_prec_t least_bits(const point& at) {
  int widest = 0;
  for (const number x : at) {
    widest = std::max(widest, std::isnormal(x.real()) ? std::abs(std::ilogb(x.real())) : 0);
  }
  return 2 * std::min(widest, 1100) + 128;
}

/// For each step, the most that its op may be off by if it has to round, and else 0. The steps
/// before it have rounded to the nearest number, or to a neighbour of that.
std::vector<long double> roundings(const steps& all, const point& at) {
  std::vector<long double> found(all.size());
  for (const int direction : {0, 1, -1}) {
    std::vector<real> values;
    values.reserve(all.size());
    for (const auto& [node, places] : all) {
      const real* given[sinter::detail::max_arity]{};
      std::ranges::transform(places, given, [&](std::size_t i) { return &values[i]; });
      mpfr_clear_inexflag();
      const real result = value_of(*node, given, at);
      const bool is_inexact = mpfr_inexflag_p() != 0;
      const long double kept = sinter::detail::is_inexact(node->type)
                                   ? rounded(result.value(), node->type).real()
                                   : result.value();
      const bool rounds =
          node->arity != 0 && std::isfinite(kept) && (is_inexact || !is_equal(kept, result));
      if (long double& own = found[values.size()]; rounds && own == 0) {
        own = error_bound(*node->op) * spacing(kept, node->type);
      }
      values.emplace_back(rounds ? kept + direction * spacing(kept, node->type) : kept);
    }
  }
  return found;
}

long double distance(const real& x, const real& y) {
  if (is_nan(x) || is_nan(y)) {
    return is_nan(x) && is_nan(y) ? 0 : HUGE_VALL;
  }
  return is_equal(x, y) ? 0 : std::abs((x - y).value());
}

/// What the errors of its operands do to a step: of each alone, added up, or of all at once.
long double inherited_error(const exact_formula::step& own, const real& result,
                            const std::vector<real>& values, const std::vector<long double>& errors,
                            const point& at) {
  const auto effect = [&](std::size_t first, std::size_t last) {
    long double worst = 0;
    for (const int direction : {1, -1}) {
      std::vector<real> moved;
      moved.reserve(own.operands.size());
      const real* given[sinter::detail::max_arity]{};
      for (std::size_t slot = 0; slot < own.operands.size(); ++slot) {
        const long double error = slot >= first && slot < last ? errors[own.operands[slot]] : 0;
        const real& x = values[own.operands[slot]];
        if (is_nan(x) && error != 0 && is_nan(result)) {
          return HUGE_VALL;
        }
        given[slot] = error == 0 ? &x : &moved.emplace_back(x + direction * error);
      }
      worst = std::max(worst, distance(value_of(*own.node, given, at), result));
    }
    return worst;
  };
  long double sum = 0;
  for (std::size_t slot = 0; slot < own.operands.size(); ++slot) {
    sum += effect(slot, slot + 1);
  }
  // The ends of a range say nothing of an angle that goes through whole turns.
  const std::string_view name = own.operands.empty() ? "" : own.node->op->name;
  const bool turns =
      (name == "sin" || name == "cos" || name == "tan") && errors[own.operands[0]] > 1;
  return turns ? HUGE_VALL : std::max(sum, effect(0, own.operands.size()));
}

/// MPFR has no complex numbers. The rules for them have little to cancel, so long double serves.
number complex_value(const term& node, const point& at, nudge change) {
  if (&node == change.node) {
    return complex_value(node, at, {}) + change.by;
  }
  if (node.arity == 0) {
    return node.kind == role::constant ? constant_in(node) : at[node.payload];
  }
  const number x = complex_value(*node.operands[0], at, change);
  const number y = node.arity > 1 ? complex_value(*node.operands[1], at, change) : 0;
  const std::map<std::string_view, number> results{
      {"add", x + y},     {"sub", x - y},     {"mul", x * y},
      {"div", x / y},     {"neg", -x},        {"conj", conj(x)},
      {"abs", abs(x)},    {"real", x.real()}, {"imag", x.imag()},
      {"pow", pow(x, y)}, {"exp", exp(x)},    {"log", log(x)},
      {"sqrt", sqrt(x)},  {"cos", cos(x)},    {"complex", {x.real(), y.real()}}};
  return node.op->is_cast ? x : results.at(node.op->name);
}

} // namespace

exact_formula::exact_formula(const value& formula) : formula_(formula) {
  std::map<const term*, std::size_t> places;
  for (const value& each : sinter::dependencies({formula})) {
    const term* node = sinter::detail::runtime::access::node_of(each);
    places[node] = steps_.size();
    steps_.push_back({node, {}});
    for (const term* operand : sinter::detail::runtime::operands_of(node)) {
      steps_.back().operands.push_back(places.at(operand));
    }
    has_complex_ = has_complex_ || sinter::detail::is_complex(node->type);
  }
}

std::optional<number> exact_formula::operator()(const point& at, nudge change,
                                                int noise_sign) const {
  if (has_complex_) {
    const number result = complex_value(*steps_.back().node, at, change);
    return std::isfinite(result.real() + result.imag()) ? std::optional(result) : std::nullopt;
  }
  for (const mpfr_prec_t bits : {192, 512, 1280, 2560, 4608}) {
    if (bits < least_bits(at)) {
      continue;
    }
    const working_precision raised(bits);
    mpfr_clear_flags();
    bool is_rounded = false;
    const std::vector<real> values = evaluate(steps_, at, change, 0, is_rounded);
    if (mpfr_overflow_p() != 0 || mpfr_underflow_p() != 0) {
      break;
    }
    if (!is_rounded ||
        is_settled(steps_, values, evaluate(steps_, at, change, noise_sign, is_rounded))) {
      return narrowed(values.back());
    }
  }
  return std::nullopt;
}

long double exact_formula::own_error(const point& at) const {
  if (has_complex_) {
    const number exact = complex_value(*steps_.back().node, at, {});
    long double sum = 0;
    for (const auto& [node, places] : steps_) {
      const long double bound =
          places.empty() ? 0 : 4 * spacing(abs(complex_value(*node, at, {})), node->type);
      sum += abs(complex_value(*steps_.back().node, at, {node, bound}) - exact);
    }
    return sum;
  }
  const working_precision raised(least_bits(at) + 256);
  bool is_rounded = false;
  const std::vector<real> values = evaluate(steps_, at, {}, 0, is_rounded);
  std::vector<long double> errors = roundings(steps_, at);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    errors[i] = (is_nan(values[i]) ? 0 : errors[i]) +
                inherited_error(steps_[i], values[i], values, errors, at);
  }
  return errors.back();
}

std::array<long double, 2> exact_formula::slopes_at(const point& at, const value& input) const {
  const working_precision raised(640);
  const auto moved = [&](long double by) {
    bool is_rounded = false;
    return evaluate(steps_, at, {sinter::detail::runtime::access::node_of(input), by}, 0,
                    is_rounded)
        .back();
  };
  constexpr long double size = 0x1p-200L;
  const real middle = moved(-0.0L);
  return {((middle - moved(-size)) / size).value(), ((moved(size) - middle) / size).value()};
}

bool exact_formula::is_defined(const point& at) const {
  bool is_rounded = false;
  return std::ranges::all_of(evaluate(steps_, at, {}, 0, is_rounded),
                             [](const real& x) { return mpfr_number_p(x.digits()) != 0; });
}

bool exact_formula::meets_infinity(const point& at) const {
  bool is_rounded = false;
  return std::ranges::any_of(evaluate(steps_, at, {}, 0, is_rounded),
                             [](const real& x) { return mpfr_inf_p(x.digits()) != 0; });
}

bool exact_formula::is_on_edge_of_range(const point& at) const {
  bool is_rounded = false;
  const std::vector<real> values = evaluate(steps_, at, {}, 0, is_rounded);
  return !std::ranges::equal(values, steps_, [](const real& x, const step& each) {
    const sinter::dtype type = each.node->type;
    const auto overflows = [&](long double ulps) {
      return std::isinf(rounded(narrowed(x) * (1 + ulps * spacing(1, type)), type).real());
    };
    return each.node->arity == 0 || !sinter::detail::is_inexact(type) ||
           overflows(-8) == overflows(8);
  });
}

bool exact_formula::stays_in_range(const point& at, long double margin) const {
  if (has_complex_) {
    return true;
  }
  const working_precision raised(least_bits(at));
  mpfr_clear_flags();
  bool is_rounded = false;
  const std::vector<real> values = evaluate(steps_, at, {}, 0, is_rounded);
  return mpfr_underflow_p() == 0 &&
         std::ranges::equal(values, steps_, [margin](const real& x, const step& each) {
           const sinter::dtype type = each.node->type;
           const long double size = std::abs(narrowed(x));
           const bool is_normal = size > spacing(0, type) / spacing(1, type) &&
                                  std::isfinite(rounded(margin * size, type).real());
           return !is_true(x) || is_normal || !sinter::detail::is_inexact(type);
         });
}

} // namespace test::inline accuracy
