// Formulas on which a rule fires: its pattern, with each variable bound to an input, a constant, or
// one of some subexpressions that are related in the ways that guards ask for.
#pragma once

#include "rules/library.hpp"
#include "support/tables.hpp"

#include <sinter/runtime/optimize/pattern_match.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace test {

/// x, y and z are arrays, p and q parameters, u and v conditions, and w and n plain numbers. The
/// simplest come first, and are drawn most often. If no binding satisfies a new guard, add one.
inline constexpr const char* subexpressions =
    "x;y;z;p;u;v;q;w;n;-x;x + 1;x + y;1 - x;x * y;x * x;x - 1;x - y;y - x;2 * x;-y;exp(x);exp(y);"
    "x < y;x + 2;x + z;y + 1;x + p;y * y;x / y;1 / x;abs(x);sqrt(x);log(x);exp(-x);0.5 * x;-(x * "
    "x);"
    "-(x * y);-(2 * x);p * x;p * q;p + q;x + y + 1;x + y + z;1 + x - y;x + y - 1;x - y - z;"
    "1 - x - y;x * x + 1;x * x - 1;1 - x * x;x * x + y;x * x - y;x * x + 4;x * x + y * y;"
    "x * x - y * z;x * x - 4 * y * z;x * x + y * y + z * z;x * x + y * y + 1;2 * x * x;exp(x) + 1;"
    "exp(x) + y;y - exp(x);exp(x) - y;exp(x) + 2;exp(x) + exp(y);exp(x) - exp(y);exp(x) + exp(-x);"
    "exp(y) + exp(z);exp(x) + exp(y) + 1;exp(x) + exp(y) + exp(z);y * exp(x);exp(x) / y;"
    "exp(x) + y + 1;cos(x) + y;y - cos(x);sigmoid(x);y * sigmoid(x);1 + x * y;1 + x / y;"
    "2 * x + 1;x * y * z;floor(x);hypot(x, y);sqrt(x * x + 1)";

inline constexpr std::array constant_values{2.0,
                                            3.0,
                                            0.5,
                                            1.0,
                                            4.0,
                                            -2.0,
                                            -1.0,
                                            0.0,
                                            0.25,
                                            -0.5,
                                            1.5,
                                            5.0,
                                            6.0,
                                            8.0,
                                            10.0,
                                            0.1,
                                            2.5,
                                            -3.0,
                                            -0.25,
                                            -0.3,
                                            -7.0,
                                            7.0,
                                            12.0,
                                            31.0,
                                            32.0,
                                            -32.0,
                                            100.0,
                                            1e-3,
                                            1e10,
                                            std::numbers::sqrt2,
                                            std::numbers::ln2};

struct instance {
  value formula;
  /// What the variables stand for.
  std::vector<value> matched{};
};

/// The bindings for one dtype, in a graph of their own.
class binding_pool {
  using access = sinter::detail::runtime::access;
  using node_ref = sinter::detail::runtime::node_ref;

public:
  explicit binding_pool(sinter::dtype type) {
    using sinter::dtype;
    for (const char* name : {"x", "y", "z"}) {
      (void)graph_.input(name, type);
    }
    (void)graph_.parameter("p", type);
    (void)graph_.parameter("q", type);
    (void)graph_.input("u", dtype::boolean);
    (void)graph_.input("v", dtype::boolean);
    (void)graph_.parameter("w", dtype::weak_real);
    (void)graph_.parameter("n", dtype::weak_int64);
    for (const std::string& text : split(subexpressions, ';')) {
      add(text, type);
    }
    for (const double x : constant_values) {
      if (sinter::detail::is_inexact(type) || rounded(x, type) == number(x)) {
        constants_.push_back(access::node_of(graph_.constant(x, type)));
      }
    }
  }

  /// Up to `count` different formulas for which the optimizer's report lists the rule.
  std::vector<instance> instances(const library_rule& rule, std::size_t count,
                                  std::mt19937& engine) {
    const unsigned variables = sinter::detail::runtime::variables_in(*rule.entry->pattern);
    std::vector<instance> found;
    std::set<sinter::detail::runtime::bound_refs> tried;
    for (std::size_t i = 0; i < 6000 * count && tried.size() < 100 * count && found.size() < count;
         ++i) {
      // Early draws, and the first instances, are from among the simplest.
      const auto bound = draw(variables, 3 + i / 4 + 12 * found.size(), engine);
      if (rule.entry->holds(bound.data(), 0) && tried.insert(bound).second) {
        try_binding(rule, bound, found);
      }
    }
    return found;
  }

private:
  /// It leaves out what this dtype does not have, or would be promoted for.
  void add(const std::string& text, sinter::dtype type) {
    try {
      const value x = sinter::parse(graph_, text);
      if (x.type() == type || x.type() == sinter::dtype::boolean || text.size() == 1) {
        choices_.push_back(access::node_of(x));
      }
    } catch (const sinter::argument_error&) {
      return;
    }
  }

  sinter::detail::runtime::bound_refs draw(unsigned variables, std::size_t reach,
                                           std::mt19937& engine) const {
    sinter::detail::runtime::bound_refs bound{};
    for (std::size_t i = 0; i < bound.size(); ++i) {
      if ((variables >> i & 1U) != 0) {
        const bool is_constant = i >= decltype(sinter::patterns::j)::index || engine() % 10 == 0;
        const auto& from = is_constant ? constants_ : choices_;
        const std::size_t first = std::min(engine() % 3 == 0 ? 4 : reach, from.size());
        bound[i] = from[engine() % first];
      }
    }
    return bound;
  }

  void try_binding(const library_rule& rule, sinter::detail::runtime::bound_refs bound,
                   std::vector<instance>& found) {
    const auto& nodes = sinter::detail::runtime::arena_of(graph_);
    node_ref node = nullptr;
    try {
      node = nodes->substitute(*rule.entry->pattern, bound.data());
    } catch (const sinter::argument_error&) {
      return;
    }
    const value formula = access::wrap(nodes, node);
    if (!sinter::detail::runtime::match_rule(*rule.entry, node, bound, nullptr, 0) ||
        std::ranges::any_of(found,
                            [&](const instance& other) { return other.formula.is(formula); })) {
      return;
    }
    if (fires(rule, formula)) {
      found.push_back({formula});
      for (const node_ref each : bound) {
        if (each != nullptr) {
          found.back().matched.push_back(access::wrap(nodes, each));
        }
      }
    }
  }

  sinter::graph graph_;
  std::vector<node_ref> choices_;
  std::vector<node_ref> constants_;
};

} // namespace test
