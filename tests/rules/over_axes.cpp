// Sums of exponentials and of squares, over axes and term by term, where they leave the range.
#include "rules/evaluation.hpp"
#include "support/arrays.hpp"
#include "support/both_engines.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

namespace {

using test::are_within;
using test::doubles;
using test::in_both_engines;
using test::value;

constexpr double lesser_share = 0.2689414213699951;
constexpr double greater_share = 0.7310585786300049;
constexpr double log_of_greater_share = -0.3132616875182228;

TEST_CASE("log-sum-exp, softmax and a norm are in range in both engines", "[rules]") {
  const auto log_sum_exp = [](auto x) { return log(sum(exp(x))); };
  CHECK(in_both_engines(log_sum_exp, doubles{-900, -903}) == doubles{-899.9514126484263});
  CHECK(in_both_engines(log_sum_exp, doubles{}) == doubles{-test::inf});
  CHECK(in_both_engines(log_sum_exp, doubles{-test::inf, -test::inf}) == doubles{-test::inf});
  CHECK(in_both_engines(log_sum_exp, doubles{1, test::inf}) == doubles{test::inf});
  CHECK(std::isnan(in_both_engines(log_sum_exp, doubles{1000, test::nan})[0]));

  CHECK(are_within(
      2, in_both_engines([](auto x) { return exp(x) / sum(exp(x)); }, doubles{1000, 1001}),
      {lesser_share, greater_share}));
  CHECK(are_within(
      2, in_both_engines([](auto x) { return grad(log(sum(exp(x))), x); }, doubles{-1001, -1000}),
      {lesser_share, greater_share}));

  const auto norm = [](auto x) { return sqrt(sum(pow(x, 2))); };
  CHECK(are_within(1, in_both_engines(norm, doubles{3e200, 4e200}), {5e200}));
  CHECK(are_within(1, in_both_engines(norm, doubles{3e-200, 4e-200}), {5e-200}));
  CHECK(in_both_engines(norm, doubles{}) == doubles{0});
  CHECK(in_both_engines(norm, doubles{1, -test::inf}) == doubles{test::inf});
}

/// The result of a text in an array x and weights w. Text has no `keepdims`, so the sums that keep
/// their last axis are written in C++.
doubles result_of(const std::string& text, const auto& elements, const doubles& weights) {
  sinter::graph g;
  const value x = g.input("x");
  const value w = g.input("w");
  const auto f = sinter::compile({x, w}, {sinter::parse(g, text)});
  return test::doubles_in(f(elements, weights)[0]);
}

value row_sums(const value& x) { return sum(x, -1, sinter::keepdims); }

/// Only the middle row is in range.
constexpr double table[]{1000, 1001, 0, 1, -1001, -1000};
const sinter::view<const double, 2> exponents(table, sinter::shape(3, 2));

doubles thrice(double a, double b) { return {a, b, a, b, a, b}; }

const doubles shares = thrice(lesser_share, greater_share);

TEST_CASE("each spelling of a sum of exponentials is stabilized, in each row alone", "[rules]") {
  const double top = -log_of_greater_share;
  const double ln2 = std::numbers::ln2;
  for (const auto& [text, wanted] : std::vector<std::pair<std::string, doubles>>{
           {"log(sum(exp(x), 1))", {1001 + top, 1 + top, -1000 + top}},
           {"log(sum(exp(x), 0))", {1000, 1001}},
           {"log(sum(exp(x), 0, 1))", {1001 + top}},
           {"log(mean(exp(x), -1))", {1001 + top - ln2, 1 + top - ln2, -1000 + top - ln2}},
           {"log(sum(w * exp(x), 1))", {1001 + top + ln2, 1 + top + ln2, -1000 + top + ln2}},
           {"0.5 * log(sum(exp(2 * x / w), 1))", {500.5 + top / 2, 0.5 + top / 2, top / 2 - 500}},
           {"exp(x) / sum(exp(x), 0)", {1, 1, 0, 0, 0, 0}},
           {"grad(sum(log(sum(exp(x), 1))), x)", shares},
           {"grad(sum(log(mean(w * exp(x), 1))), x)", shares},
           {"grad(sum(log(sum(w * exp(x), 1))), w)", {1.5 * lesser_share, 1.5 * greater_share}}}) {
    INFO(text);
    CHECK(are_within(4, result_of(text, exponents, {2, 2}), wanted));
  }
}

TEST_CASE("each spelling of softmax is stabilized, in each row alone", "[rules]") {
  using formula = value (*)(value, value);
  const auto check = [](formula f, const doubles& wanted, double limit = 4) {
    CHECK(are_within(limit, test::in_a_graph(f, exponents, doubles{2, 2}), wanted));
  };
  check([](value x, value) { return exp(x) / row_sums(exp(x)); }, shares);
  check([](value x, value w) { return w * exp(x) / row_sums(w * exp(x)); }, shares);
  check([](value x, value w) { return exp(2 * x / w) / row_sums(exp(2 * x / w)); }, shares);
  check([](value x, value) { return exp(x - log(row_sums(exp(x)))); }, shares);
  const doubles log_shares = thrice(log_of_greater_share - 1, log_of_greater_share);
  check([](value x, value) { return x - log(row_sums(exp(x))); }, log_shares);
  check([](value x, value) { return log(exp(x) / row_sums(exp(x))); }, log_shares);

  const double spread = lesser_share * greater_share;
  check([](value x, value) { return grad(sum(square(exp(x) / row_sums(exp(x)))), x); },
        thrice(2 * spread * (lesser_share - greater_share),
               2 * spread * (greater_share - lesser_share)),
        16);
  check([](value x, value) { return grad(sum(log(exp(x) / row_sums(exp(x)))), x); },
        thrice(1 - 2 * lesser_share, 1 - 2 * greater_share), 8);
}

TEST_CASE("a weight of 0 or a mask hides the greatest exponent", "[rules]") {
  const doubles x{5000, -1001, -1000};
  CHECK(are_within(1, result_of("log(sum(w * exp(x)))", x, {0, 1, 1}),
                   {-1000 - log_of_greater_share}));
  CHECK(are_within(1, result_of("log(sum(where(w > 0, exp(x), 0)))", x, {0, 1, 1}),
                   {-1000 - log_of_greater_share}));
  CHECK(are_within(4, result_of("e = where(w == 0, 0, exp(x)); e / sum(e)", x, {0, 1, 1}),
                   {0, lesser_share, greater_share}));
  CHECK(are_within(4, result_of("grad(log(sum(w * exp(x))), x)", x, {0, 1, 1}),
                   {0, lesser_share, greater_share}));
}

TEST_CASE("each spelling of a norm is stabilized, in each row alone", "[rules]") {
  const doubles elements{3e200, 4e200, 3, 4, 3e-200, -4e-200, 0, 0};
  const sinter::view<const double, 2> rows(elements.data(), sinter::shape(4, 2));
  const auto times = [](double k) { return doubles{k * 5e200, k * 5, k * 5e-200, 0}; };
  for (const auto& [text, wanted] : std::vector<std::pair<std::string, doubles>>{
           {"sqrt(sum(x * x, 1))", times(1)},
           {"sum(x^2, -1)^0.5", times(1)},
           {"sqrt(sum(abs(x)^2, 1))", times(1)},
           {"sqrt(sum(w * x^2, 1))", times(2)},
           {"sqrt(sum((x / w)^2, 1))", times(0.25)},
           {"sqrt(mean(x^2, 1))", times(std::sqrt(0.5))},
           {"sqrt(sum(x^2, 1) / 2)", times(std::sqrt(0.5))},
           {"grad(sum(sqrt(sum(x^2, 1))), x)", {0.6, 0.8, 0.6, 0.8, 0.6, -0.8, 0, 0}}}) {
    INFO(text);
    CHECK(are_within(4, result_of(text, rows, {4, 4}), wanted));
  }
}

TEST_CASE("a sum of exponentials may be written with any number of terms", "[rules]") {
  for (const int terms : {2, 12, 13, 200}) {
    const auto total = [&](auto x) {
      auto all = exp(x);
      for (int i = 1; i < terms; ++i) {
        all = all + exp(x - i);
      }
      return all;
    };
    const double excess = std::log(std::expm1(-terms) / std::expm1(-1));
    INFO(terms);
    CHECK(are_within(
        8, test::in_a_graph([&](auto x) { return log(total(x)); }, doubles{1000, 0, -1000}),
        {1000 + excess, excess, -1000 + excess}));
    CHECK(are_within(
        8, test::in_a_graph([&](auto x) { return exp(x) / total(x); }, doubles{1000, -1000}),
        doubles(2, std::exp(-excess))));
  }
  const auto thirteen = [](auto x) {
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return log((... + exp(x - I)));
    }(std::make_integer_sequence<int, 13>{});
  };
  CHECK(in_both_engines(thirteen, doubles{1000}) == doubles{1000.4586728850551});
}

} // namespace
