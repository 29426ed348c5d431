// Every rule of the three optimizers fires, and keeps the promise of its mode.
// The rules are read from the optimizers, so a new one is tested without being named here.
#include "rules/instances.hpp"
#include "rules/judge.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace {

using sinter::dtype;

/// The `difference` of each op, in each operand, and some that compose.
std::vector<std::string> differences() {
  std::vector<std::string> all{"2 / (4 + x) - 0.5",
                               "0.5 - 1 / sqrt(4 - x)",
                               "cbrt(8 + x) - 2",
                               "3 / (2 + cos(x)) - 1",
                               "(2 + x) ** 3 - 8",
                               "log(1 + x) - log(x)",
                               "(1 + x) ** 2.5 - x ** 2.5",
                               "sin(x + y) + sin(z - x)",
                               "cos(x + y) - cos(-x)",
                               "z / (x + y) + z / (y - x)",
                               "(x + y) * log(x + y) - x * log(x)",
                               "(x + 1) / (x + 2) - x / (x + 1)"};
  for (const char* f :
       {"sqrt(#)",   "cbrt(#)",      "z / #",       "1 / (# * #)",  "# ** z",
        "z ** #",    "(1 + #) ** z", "hypot(#, z)", "z * exp(#)",   "exp2(#)",
        "expm1(#)",  "log(#)",       "log2(#)",     "log10(#)",     "log1p(#)",
        "sin(#)",    "cos(#)",       "tan(#)",      "asin(#)",      "acos(#)",
        "atan(#)",   "sinh(#)",      "cosh(#)",     "tanh(#)",      "asinh(#)",
        "acosh(#)",  "atanh(#)",     "sigmoid(#)",  "softplus(#)",  "logaddexp(#, z)",
        "erf(#)",    "erfc(#)",      "ndtr(#)",     "log_ndtr(#)",  "lgamma(#)",
        "tgamma(#)", "digamma(#)",   "lbeta(#, z)", "atan(sqrt(#))"}) {
    const auto at = [f](std::string_view operand) {
      std::string text;
      for (const char letter : std::string_view(f)) {
        text += letter == '#' ? operand : std::string_view(&letter, 1);
      }
      return text;
    };
    all.push_back(at("(x + y)") + " - " + at("x"));
  }
  return all;
}

/// tests/special/differences.cpp checks their derivatives.
std::vector<std::string> singularities() {
  return {"sin(x) / x", "x / (exp(x) - 1)", "1 / x * log1p(x * y)", "log(tanh(x) / x)"};
}

/// Formulas for the rules that are not patterns, or that expand the `gap` in another rule's
/// replacement; p is a parameter. Those of `diff` have no value as written, so
/// tests/rules/tables.cpp judges them; tests/typed/nest.cpp has those of `inline`.
const std::map<std::string, std::vector<std::string>>& builtin_instances() {
  static const std::map<std::string, std::vector<std::string>> all{
      {"fold", {"x * (1 / 3 + sqrt(2))", "x + (0.1 * 3 - 0.3)"}},
      {"cast_there_and_back",
       {"float32(float64(x))", "int8(int32(int8(x)))", "uint8(float32(uint8(x)))",
        "bool(int8(x < 1))"}},
      {"integer_algebra",
       {"(int8(x) + 100) - (int8(y) - 100) + int8(y)", "uint8(x) * 3 - uint8(x)",
        "int64(x) * int64(y) + int64(x) * int64(z)", "3 * int8(x) + int8(y) - int8(x) * 100",
        "uint8(x) * uint8(y) - uint8(x) ** 2"}},
      {"collect",
       {"x + y - x", "2 + x + 3", "x * y / x", "x / 3 * y * 6", "x / (y / z)",
        "exp(x) * y * exp(z)", "x ** y * x ** z", "2 * x * 3 * y / 12", "(x + y) - (y - 2) + x",
        "exp(x) * y / exp(y)", "x / y / x"}},
      {"factor_out",
       {"x * y + x * z", "x / z - y / z", "1 + x + x ** 2 / 2 + x ** 3 / 6",
        "1 + 2 * x + 3 * x ** 2 + x ** 3"}},
      {"multiply_out", {"(y / x + z) * x", "2 * (3 * x + 4)", "(1 / x + y) * x"}},
      {"power_chain", {"x * x * x * x", "x ** 3 * x ** 2 + exp(x ** 4)"}},
      {"shared_reciprocal", {"x / p", "exp(x / p) + y / p", "max(x / z, y / z)"}},
      {"merge_constants", {"3 * (0.1 * x) - y", "exp(7 * (x / 10))", "1e30 * (1e-20 * (3 * x))"}},
      {"constant_reciprocal", {"x / 3 - y", "exp(x / sqrt(2))", "7 * x / 10 - y", "3 * x / 3 - y"}},
      {"square_of_quotient",
       {"x * x / (y * y) - x / y", "2 * (x * x) / (y * y) - x / y",
        "p ** 12 / x ** 12 - p ** 6 / x ** 6"}},
      {"move_out_of_total", {"sum(2 - x * x / p)", "mean(p + abs(x) / 3)"}},
      {"cancel_common_terms", {"sqrt(x + y + 3) - sqrt(1 + x)", "sin(x - y) - sin(x + y)"}},
      {"common_factor", {"sqrt(3 * (x + 1)) - sqrt(3 * x)", "sin(y * (x + z)) - sin(y * x)"}},
      {"common_divisor", {"sqrt((x + 1) / 3) - sqrt(x / 3)", "log((x + z) / y) - log(x / y)"}},
      {"compose_differences", differences()},
      {"stated_form", differences()},
      {"removable_quotient", singularities()},
      {"removable_product", singularities()},
      {"cancel_zeros", singularities()},
      {"regroup", {"exp(x) + y - 1", "y * exp(x) - y", "y * exp(x) / (1 + exp(x))"}}};
  return all;
}

/// Whether a pattern has an op that only another rule makes, or one on whole arrays. Such a rule is
/// one step of a longer rewrite, and means nothing on arbitrary operands.
bool is_step(const sinter::detail::runtime::form& pattern) {
  static const std::set<std::string_view> made_by_rules{"where_rarely",
                                                        "with_slope_of",
                                                        "rewritten_or_written",
                                                        "regrouped_or_written",
                                                        "root_of_squares",
                                                        "rounding_error_of",
                                                        "largest_term_of",
                                                        "top_exponent_of",
                                                        "with_exponents_less",
                                                        "with_roots_times",
                                                        "sum_to_be_scaled",
                                                        "sum_with_shift",
                                                        "sum_with_shift_and_rest",
                                                        "better_or_written",
                                                        "with_slope_near_zero_of"};
  if (pattern.is != sinter::detail::runtime::form::kind::operation) {
    return false;
  }
  const auto& op = pattern.op();
  return made_by_rules.contains(op.name) || op.array != sinter::detail::array_kind::none ||
         std::ranges::any_of(std::span(pattern.operands).first(op.arity),
                             [](const auto* operand) { return is_step(*operand); });
}

/// Whole formulas for those rules, and for those that need such an op among their operands.
const std::vector<std::string>& whole_formulas() {
  static const std::vector<std::string> all{
      "log(1 + exp(x) + y * y * exp(z))", "x - log(exp(x) + z * exp(y) - exp(z) / y)",
      "log(z + y * (-exp(x) - exp(z)))", "log(exp(x) / (exp(x) + y * exp(z) + exp(y)))",
      "log(exp(z) / (y * exp(x) + exp(y)))", "log(exp(x) / exp(y) + z * exp(z))",
      "log(exp(x) + z * (exp(y) + z * exp(z)))", "exp(x) / (exp(x) + exp(y))",
      "log(exp(x) / (exp(x) + exp(y)))", "exp(x) / exp(y) / exp(z)", "y / (exp(x) - 1)",
      "y / (1 - exp(x))", "sqrt(x / (1 - p ** 2.5))", "1 / (y + sqrt(x / (exp(p) - 1 - p)))",
      "atan2(1 - exp(x), y)", "copysign(y, 1 - exp(x))", "sqrt(exp(x) - 1 - y)",
      "sqrt(cos(x) - cos(0.7))", "log(1 - y + y * exp(x))",
      "exp(x) + exp(y) + z - (1 + (y * y + 1))", "y * exp(x) / (z * (1 + exp(x)))",
      "y * exp(x) * z / exp(y)", "1 - y - exp(x)", "sqrt(x * x + y * y + z * z) ** 2",
      "sqrt(x * x + y * y + z * z)", "exp(x / p)", "x / p - y", "sqrt(x / p - y)",
      "1 / (x / 3 - y)", "x / z + y / z - (x - y) / z", "sin(x) / x", "log(ndtr(x + y) - ndtr(x))",
      "lgamma(x) + lgamma(y) - lgamma(x + y)", "lgamma(x + y) - lgamma(x) - lgamma(y)",
      "lgamma(x + 1) - lgamma(y + 1) - lgamma(x - y + 1)",
      "lgamma(x) - lgamma(x + y) + lgamma(y + 1)", "z + sqrt(x + y) - y - sqrt(x)",
      // The judge has no arrays, so tests/rules/over_axes.cpp checks the values of these.
      "x - log(sum(exp(x)) + exp(y))", "log(mean(y * exp(x), 0))",
      "log(sum(where(y > 0, exp(x), 0)))", "sqrt(sum(y * x ** 2 + (z * x) * x + z ** 2 / y, 0))",
      "sqrt(mean(x * x + y * y))"};
  return all;
}

std::vector<test::instance> fired_on(const test::library_rule& rule,
                                     const std::vector<std::string>& texts) {
  std::vector<test::instance> all;
  for (const std::string& text : texts) {
    for (const dtype type : {dtype::float64, dtype::float32}) {
      sinter::graph g;
      (void)g.parameter("p", type);
      all.push_back({sinter::parse(g, text, {.new_inputs = type})});
    }
  }
  std::erase_if(all, [&](const test::instance& each) { return !fires(rule, each.formula); });
  return all;
}

std::vector<test::instance> instances_of(const test::library_rule& rule, std::mt19937& engine) {
  if (builtin_instances().contains(rule.entry->name)) {
    return fired_on(rule, builtin_instances().at(rule.entry->name));
  }
  if (!rule.is_pattern() || is_step(*rule.entry->pattern)) {
    return fired_on(rule, whole_formulas());
  }
  std::vector<test::instance> all;
  static std::map<dtype, test::binding_pool> pools;
  for (std::size_t i = sinter::detail::strong_dtypes; i-- > 0;) {
    const auto type = static_cast<dtype>(i);
    const bool is_common = type == dtype::float64 || type == dtype::float32;
    const auto count = (is_common ? 8U : 1U) * static_cast<std::size_t>(test::effort());
    const auto some = pools.try_emplace(type, type).first->second.instances(rule, count, engine);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all.empty() ? fired_on(rule, whole_formulas()) : all;
}

struct totals {
  std::size_t instances = 0;
  std::size_t points = 0;
  std::set<std::tuple<std::string, dtype, test::mode>> judged;
};

/// Empty if there is none.
std::string fault_of(const test::library_rule& rule, totals& count) {
  const std::string& name = rule.entry->name;
  if (name == "diff" || name == "inline") {
    return "";
  }
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937 engine(seed);
  const std::vector<test::instance> instances = instances_of(rule, engine);
  for (const auto& [formula, matched] : instances) {
    // Many rules share one whole formula.
    const sinter::detail::term& root = *sinter::detail::runtime::access::node_of(formula);
    if (root.shaped ||
        (matched.empty() &&
         !count.judged.emplace(test::text_of(formula), formula.type(), rule.least).second)) {
      continue;
    }
    const auto points = test::points_for(formula, 200, engine);
    ++count.instances;
    count.points += points.size();
    const test::judge verdict(formula, rule.least, matched);
    if (std::string breach = verdict.first_breach(points); !breach.empty()) {
      return breach;
    }
  }
  return instances.empty() ? "it never fires" : "";
}

TEST_CASE("every rule fires, and keeps the promise of its mode", "[rules][promises]") {
  const std::vector<test::library_rule> rules = test::library_rules();
  totals count;
  std::string faults;
  for (const test::library_rule& rule : rules) {
    std::string fault;
    try {
      fault = fault_of(rule, count);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault.empty()) {
      faults += rule.entry->name + " (" + name_of(rule.least) + "): " + fault + '\n';
    }
  }
  // Catch2 would break the lines.
  std::cout << faults << rules.size() << " rules, " << count.instances << " instances, "
            << count.points << " points\n";
  CHECK(count.instances > rules.size());
  CHECK(faults.empty());
}

} // namespace
