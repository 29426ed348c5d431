// Every rule of the three optimizers gives the same graph in both engines.
// The type engine optimizes an instance of each, and the test rebuilds that in a runtime graph.
#include "rules/candidates.hpp"
#include "rules/library.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using namespace test::on_types;

/// A formula, and what the type engine makes of it.
struct outcome {
  std::string_view rule;
  test::mode chosen;
  const term* written = nullptr;
  const term* optimized = nullptr;
};

using optimizers = mp_list<void, strict_optimizer, stable_optimizer, fast_optimizer>;

template <test::mode Mode>
using optimizer_for = mp_at_c<optimizers, static_cast<std::size_t>(Mode)>;

template <test::mode Mode, class X>
using run = optimized<mp_list<X>, optimizer_for<Mode>, true>;

template <test::mode Mode, class X>
constexpr outcome outcome_of(std::string_view rule, X /*formula*/) {
  using result = mp_front<typename run<Mode, X>::roots>;
  return {rule, Mode, &X::info, &result::info};
}

/// Another rule may come first on one instance, and then it takes the next.
template <test::mode Mode, class Rule, std::size_t Skipped = 0>
constexpr outcome outcome_for() {
  if constexpr (choice_for<Rule, Skipped>.is_found) {
    using formula = decltype(instantiate<Rule, Skipped>(std::make_index_sequence<max_variables>{}));
    if constexpr (mp_contains<typename run<Mode, formula>::notes, typename Rule::name>::value ||
                  Skipped == 12) {
      return outcome_of<Mode>(Rule::name::value, formula{});
    } else {
      return outcome_for<Mode, Rule, Skipped + 1>();
    }
  } else {
    return {Rule::name::value, Mode};
  }
}

template <class Rule>
using is_pattern = boost::mp11::mp_bool<rewrite_rule<Rule> && !is_essential<Rule>::value>;

template <test::mode Mode>
using rules_for = boost::mp11::mp_copy_if<rules_of<typename optimizer_for<Mode>::plan>, is_pattern>;

template <test::mode Mode, class... Rules>
void add_outcomes(std::vector<outcome>& all, mp_list<Rules...> /*rules*/) {
  static constexpr outcome some[] = {outcome_for<Mode, Rules>()...};
  all.insert(all.end(), std::begin(some), std::end(some));
}

std::vector<outcome> outcomes() {
  using boost::mp11::mp_unique;
  using enum test::mode;
  using strict_rules = mp_unique<rules_for<strict>>;
  // An axis is a plain literal, which only a traced formula may have.
  constexpr auto norms = [](auto a) {
    const auto narrow = sinter::cast<float>(a);
    return sqrt(sum(narrow * narrow, 0));
  };
  using traced_norms = mp_front<traced<decltype(norms), argument<0, dtype::float64, true>>::roots>;
  constexpr auto totals = [](auto a, auto p) {
    return sum(2_c - a * a / p) * mean(p + abs(a) / p);
  };
  using traced_totals = mp_front<traced<decltype(totals), argument<0, dtype::float64, true>,
                                        std::remove_const_t<decltype(rate)>>::roots>;
  // The rules that are not patterns, and those that continue the work of others.
  std::vector<outcome> all{
      outcome_of<strict>("fold", x * (1_c / 3_c)),
      outcome_of<strict>("diff", diff(x * y, x)),
      outcome_of<strict>("diff", diff(z * log(x / y), x) + diff(z * log(x / y), y)),
      outcome_of<strict>("diff", diff(conj(wave) * wave, wave)),
      outcome_of<strict>("cast_there_and_back", sinter::cast<int>(sinter::cast<double>(count))),
      outcome_of<strict>("integer_algebra", (count + 3_c) - (2_c - count)),
      outcome_of<fast>("collect", x * y / x + z + 2_c - (z - 3_c)),
      outcome_of<fast>("factor_out", x * y + x * z),
      outcome_of<fast>("multiply_out", (y / x + z) * x),
      outcome_of<fast>("power_chain", x * x * x * x),
      outcome_of<fast>("shared_reciprocal", exp(x / rate) + y / rate),
      outcome_of<fast>("move_out_of_total", traced_totals{}),
      outcome_of<stable>("move_out_of_total", traced_totals{}),
      outcome_of<stable>("merge_constants", 3_c * (0.1_c * (x * y + z))),
      outcome_of<stable>("constant_reciprocal", exp(7_c * (x * y + z) / 10_c)),
      outcome_of<stable>("split_reciprocal", exp((x * y + z) / rate)),
      outcome_of<stable>("corrected_reciprocal", sqrt(x / rate - y)),
      outcome_of<stable>("split_reciprocal", x / z + y / z - (x - y) / z),
      outcome_of<stable>("square_of_quotient", x * x / (y * y) - x / y),
      outcome_of<stable>("square_of_quotient", 2_c * (x * x) / (y * y) - x / y),
      outcome_of<stable>("cancel_common_terms", sqrt(x + y + 3_c) - sqrt(1_c + x)),
      outcome_of<stable>("difference_of_values", lgamma(sqrt(x + y)) - lgamma(sqrt(x))),
      outcome_of<stable>("difference_of_values", 0.5_c - 2_c / (4_c + x)),
      outcome_of<stable>("difference_of_values", (x + y) * log(x + y) - x * log(x)),
      outcome_of<stable>("opposed_values", atan(x + y) + atan(z - x)),
      outcome_of<stable>("regrouped_change", z + sqrt(x + y) - y - sqrt(x)),
      outcome_of<stable>("removable_quotient", diff(x / (exp(x) - 1_c), x)),
      outcome_of<stable>("removable_product", diff(1_c / x * log1p(x * y), x)),
      outcome_of<stable>("lbeta", lgamma(x) + lgamma(y) - lgamma(x + y)),
      outcome_of<stable>("negated_lbeta", lgamma(x + y) - lgamma(x) - lgamma(y)),
      outcome_of<stable>("log_binomial", lgamma(x + y) - lgamma(x) - lgamma(y + 1_c)),
      outcome_of<stable>("negated_log_binomial", lgamma(x) - lgamma(x + y) + lgamma(y + 1_c)),
      outcome_of<stable>("regroup", exp(x) + y - 1_c),
      outcome_of<stable>("regroup", y * exp(x) - y),
      outcome_of<stable>("regroup", y * exp(x) / (1_c + exp(x))),
      outcome_of<stable>("top_exponent_of_sum", log(1_c + exp(x) + y * y * exp(z))),
      outcome_of<stable>("minus_log_sum_exp", x - log(sum(exp(x)) + exp(y))),
      outcome_of<stable>("root_of_reshaped", traced_norms{}),
      outcome_of<stable>("recover_negated_parameter", x / (1_c - pow(rate, 2.5_c))),
      outcome_of<stable>("inverse_power", pow(x, -6_c)),
      outcome_of<stable>("regrouped_twice", exp(x) + exp(y) + z - (1_c + (y * y + 1_c))),
      outcome_of<stable>("exp_of_exact_sum", exp(x) / exp(y)),
      outcome_of<stable>("sigmoid_of_exact_sum", exp(x) / (exp(x) + exp(y))),
      outcome_of<stable>("softplus_of_exact_sum", log(exp(x) / (exp(x) + exp(y))))};
  add_outcomes<strict>(all, strict_rules{});
  // The lint would spend minutes on these, and see the same code again.
#if !defined(__clang_analyzer__)
  using boost::mp11::mp_set_difference;
  using stable_rules = mp_unique<rules_for<stable>>;
  add_outcomes<stable>(all, mp_set_difference<stable_rules, strict_rules>{});
  add_outcomes<fast>(all,
                     mp_set_difference<mp_unique<rules_for<fast>>, strict_rules, stable_rules>{});
#endif
  return all;
}

runtime::node_ref rebuilt(runtime::arena& nodes, const term& node) {
  if (node.arity == 0) {
    return constant_term(node) ? nodes.constant(node.type, node.payload)
                               : nodes.inputs()[node.payload];
  }
  runtime::operand_refs operands{};
  for (std::size_t i = 0; i < node.arity; ++i) {
    operands[i] = rebuilt(nodes, *node.operands[i]);
  }
  const auto twins = std::ranges::find(runtime::library_entries(), node.op->name,
                                       [](const runtime::op_pair& op) { return op[0].name; });
  return nodes.make((*twins)[node.op->is_strict ? 1 : 0], operands);
}

/// Empty if there is none. It adds the rules that have fired to a set.
std::string fault_of(const outcome& typed, const sinter::graph& g, std::set<std::string>& fired) {
  const auto& nodes = runtime::arena_of(g);
  const test::value formula = runtime::access::wrap(nodes, rebuilt(*nodes, *typed.written));
  sinter::report record;
  const test::value result = optimize(formula, optimizer_of(typed.chosen), record);
  for (const std::string& name : record.fired()) {
    fired.insert(name);
  }
  if (runtime::access::node_of(result)->id != typed.optimized->id) {
    return test::text_of(formula) + " becomes " + formula_text(*typed.optimized) +
           " as a type, and " + test::text_of(result) + " in a graph";
  }
  return "";
}

TEST_CASE("both engines agree on every rule", "[rules][engines]") {
  sinter::graph g;
  for (const term* leaf : candidate_terms) {
    if (leaf->kind == role::argument && leaf->payload == g.inputs().size()) {
      const std::string name = formula_text(*leaf);
      (void)(leaf->varying ? g.input(name, leaf->type) : g.parameter(name, leaf->type));
    }
  }
  // Graphs hold nested functions in another way than types; tests/runtime/optimize/conformance.cpp
  // has those.
  std::set<std::string> fired{"inline"};
  std::string faults;
  for (const outcome& typed : outcomes()) {
    const std::string fault = typed.written == nullptr ? "" : fault_of(typed, g, fired);
    if (!fault.empty()) {
      faults += std::string(typed.rule) + " (" + name_of(typed.chosen) + "): " + fault + '\n';
    }
  }
  for (const test::library_rule& rule : test::library_rules()) {
    if (!fired.contains(rule.entry->name)) {
      faults += rule.entry->name + ": it has not fired, so it needs a formula in outcomes\n";
    }
  }
  std::cout << faults;
  CHECK(faults.empty());
}

/// Makes the terms of a pattern's instances, with commutative operands in a random order.
struct instance_maker {
  std::minstd_rand random{1}; // NOLINT(*-msc*): the test is to repeat
  std::deque<term> made;
  const term* bound[max_variables]{};

  template <class P>
  const term* of(P* /*constant*/) {
    return &P::info;
  }

  template <std::size_t Index, bool ConstantsOnly>
  const term* of(variable<Index, ConstantsOnly>* /*variable*/) {
    return bound[Index];
  }

  template <class Op, class... Ps>
  const term* of(pattern<Op, Ps...>* instance) {
    const term* operands[max_arity] = {of(static_cast<Ps*>(nullptr))...};
    if (Op::traits.commutative && random() % 2 == 0) {
      std::swap(operands[0], operands[1]);
    }
    return &made.emplace_back(operation_term(op_of<Op>, type_of(instance, bound).type, operands));
  }
};

template <class Rule>
void check_test(bool (*passes)(const term&)) {
  static constexpr auto all =
      terms_of(mp_append<related, decltype(test::on_types::list(
                                      y, wave, conj(wave), 2_c * x, -(x * x), exact_sum(x, y),
                                      1_c + exp(x) + exp(y), rules::shift_of(x, y), sum(exp(x)),
                                      sin(x), sin(x + z), sin(z - x), z / x, z))>{});
  instance_maker maker;
  std::size_t matches = 0;
  std::size_t missed = 0;
  for (int i = 0; i < 20000 || (matches == 0 && i < 2000000); ++i) {
    std::ranges::generate(maker.bound, [&] { return all[maker.random() % all.size()]; });
    if (suits<Rule>(maker.bound)) {
      ++matches;
      missed += passes(*maker.of(static_cast<typename Rule::before*>(nullptr))) ? 0U : 1U;
    }
  }
  INFO(Rule::name::value);
  CHECK(matches != 0);
  CHECK(missed == 0);
}

void check_tests(const void* /*other*/) {}

template <class Table, class Roots, class Operands, auto Test>
void check_tests(const lazy_rule_set<Table, Roots, Operands, Test>* /*shelf*/) {
  []<class... Rules>(mp_list<Rules...>) { (check_test<Rules>(Test), ...); }(opened<Table>{});
}

template <template <class...> class Branch, class... Parts>
void check_tests(const Branch<Parts...>* /*branch*/) {
  (check_tests(static_cast<Parts*>(nullptr)), ...);
}

// Only the type engine asks a shelf's test, so one that is too narrow would part the engines.
TEST_CASE("a shelf's test passes every node that one of its rules matches", "[rules][engines]") {
  check_tests(static_cast<stable_optimizer::plan*>(nullptr));
  check_tests(static_cast<fast_optimizer::plan*>(nullptr));
}

} // namespace
