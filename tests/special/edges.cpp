// The special functions at poles, infinities and the ends of their domains, their derivatives, and
// their names.
#include "math/special_reference.hpp"
#include "special/support.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace {

using test::evaluated;
using test::evaluated_at;
using test::inf;
using test::nan;
using test::relative_error;
namespace exact = test::reference;

struct edge {
  std::string formula;
  std::vector<double> at;
  double value;
};

const std::vector<edge>& edges() {
  static const std::vector<edge> all{
      // clang-format off
      {"ndtr(x)", {0}, 0.5},      {"ndtr(x)", {inf}, 1},         {"ndtr(x)", {-inf}, 0},
      {"log_ndtr(x)", {inf}, -0.0}, {"log_ndtr(x)", {-inf}, -inf},
      {"erfinv(x)", {0}, 0},      {"erfinv(x)", {1}, inf},       {"erfinv(x)", {-1}, -inf},  {"erfinv(x)", {1.5}, nan},
      {"erfinv(x)", {inf}, nan},  {"erfinv(x)", {-5}, nan},
      {"erfcinv(x)", {0}, inf},   {"erfcinv(x)", {1}, -0.0},     {"erfcinv(x)", {2}, -inf},  {"erfcinv(x)", {-1}, nan},
      {"erfcinv(x)", {3}, nan},
      {"logit(x)", {0}, -inf},    {"logit(x)", {-0.0}, -inf},    {"logit(x)", {0.5}, 0},     {"logit(x)", {1}, inf},
      {"logit(x)", {2}, nan},     {"logit(x)", {-1}, nan},       {"logit(x)", {inf}, nan},   {"logit(x)", {1e30}, nan},
      {"tgamma(x)", {0}, inf},    {"tgamma(x)", {-0.0}, -inf},   {"tgamma(x)", {-1}, nan},   {"tgamma(x)", {inf}, inf},
      {"tgamma(x)", {-inf}, nan}, {"tgamma(x)", {1}, 1},         {"tgamma(x)", {11}, 3628800}, {"tgamma(x)", {-300.5}, -0.0},
      {"exprel(x)", {0}, 1},      {"exprel(x)", {inf}, inf},     {"exprel(x)", {-inf}, 0},
      {"sinc(x)", {0}, 1},        {"sinc(x)", {2}, 0},           {"sinc(x)", {inf}, nan},
      {"i0(x)", {0}, 1},          {"i0(x)", {inf}, nan},         {"i0(x)", {-1e4}, inf},
      {"i1(x)", {0}, 0},          {"i1(x)", {inf}, nan},         {"i1(x)", {-1e4}, -inf},
      {"i0e(x)", {0}, 1},         {"i0e(x)", {-inf}, 0},         {"i1e(x)", {0}, 0},         {"i1e(x)", {-inf}, -0.0},
      {"xlogy(x, y)", {0, 0}, 0}, {"xlogy(x, y)", {0, inf}, 0},  {"xlogy(x, y)", {0, -1}, 0}, {"xlogy(x, y)", {2, 0}, -inf},
      {"xlog1py(x, y)", {0, -1}, 0}, {"xlog1py(x, y)", {2, -1}, -inf}, {"xlog1py(x, y)", {inf, 0}, nan},
      {"lbeta(x, y)", {1, 1}, 0},    {"lbeta(x, y)", {0, 1.5}, inf},   {"lbeta(x, y)", {0, 0}, inf},
      {"lbeta(x, y)", {1.5, inf}, -inf}, {"lbeta(x, y)", {inf, inf}, nan}, {"lbeta(x, y)", {-1, inf}, inf},
      {"lbeta(x, y)", {-1, 1}, 0},   {"lbeta(x, y)", {-2, 3}, inf},    {"lbeta(x, y)", {-1.5, 0.5}, -inf},
      {"polygamma(x, y)", {0, 0}, -inf}, {"polygamma(x, y)", {1, -1}, inf},  {"polygamma(x, y)", {2, 0}, -inf},
      {"polygamma(x, y)", {3, -4}, inf}, {"polygamma(x, y)", {2, inf}, -0.0}, {"polygamma(x, y)", {3, inf}, 0},
      {"polygamma(x, y)", {1, -inf}, inf}, {"polygamma(x, y)", {-1, 2}, nan}, {"polygamma(x, y)", {1.5, 2}, nan},
      {"gammainc(x, y)", {1.5, 0}, 0},   {"gammainc(x, y)", {1.5, inf}, 1},  {"gammainc(x, y)", {0, 1.5}, 1},
      {"gammainc(x, y)", {0, 0}, nan},   {"gammainc(x, y)", {inf, 1.5}, 0},  {"gammainc(x, y)", {inf, inf}, nan},
      {"gammainc(x, y)", {-1, 1}, nan},  {"gammainc(x, y)", {1, -1}, nan},   {"gammainc(x, y)", {2, 1e30}, 1},
      {"gammaincc(x, y)", {1.5, 0}, 1},  {"gammaincc(x, y)", {1.5, inf}, 0}, {"gammaincc(x, y)", {0, 1.5}, 0},
      {"gammaincc(x, y)", {1e30, 1}, 1}, {"log(gammaincc(x, y))", {1.5, inf}, -inf}, {"log(gammainc(x, y))", {1.5, 0}, -inf},
      {"betainc(x, y, z)", {2, 3, 0}, 0},   {"betainc(x, y, z)", {2, 3, 1}, 1},     {"betainc(x, y, z)", {2, 3, 1.5}, nan},
      {"betainc(x, y, z)", {0, 3, 0.5}, 1}, {"betainc(x, y, z)", {2, 0, 0.5}, 0},   {"betainc(x, y, z)", {0, 0, 0.5}, nan},
      {"betainc(x, y, z)", {inf, 3, 0.5}, 0}, {"betainc(x, y, z)", {2, inf, 0.5}, 1}, {"betainc(x, y, z)", {inf, inf, 1}, nan},
      {"betainc(x, y, z)", {0, 3, 0}, 0},   {"betainc(x, y, z)", {2, 0, 1}, 1},     {"betainc(x, y, z)", {-1, 3, 0.5}, nan},
      {"diff(xlogy(x, y), y)", {0, 0}, 0},  {"diff(sinc(x), x) + 0", {0}, 0},       {"diff(exprel(x), x)", {0}, 0.5},
      {"diff(i1(x), x)", {0}, 0.5},         {"diff(i1e(x), x)", {0}, 0.5},          {"diff(ndtr(x), x)", {inf}, 0},
      {"diff(gammainc(x, y), y)", {1, 0}, 1}, {"diff(gammainc(x, y), y)", {0.5, 0}, inf}, {"abs(diff(gammainc(x, y), x))", {2, 0}, 0},
      {"diff(betainc(x, y, z), z)", {1, 3, 0}, 3}, {"diff(betainc(x, y, z), z)", {2, 3, 1}, 0},
      {"abs(diff(log(gammaincc(x, y)), y))", {2, 0}, 0}, {"abs(diff(log(gammaincc(x, y)), x))", {2, 0}, 0} // clang-format on
  };
  return all;
}

TEMPLATE_TEST_CASE("the special functions have SciPy's values at their edges", "[special]", float,
                   double) {
  for (const auto& [formula, at, value] : edges()) {
    // The row after the first has a NaN in one operand each.
    std::vector<std::vector<TestType>> columns;
    for (std::size_t i = 0; i < at.size(); ++i) {
      columns.emplace_back(1 + at.size(), static_cast<TestType>(at[i])).at(1 + i) =
          static_cast<TestType>(nan);
    }
    const auto got = evaluated(formula, std::string("xyz").substr(0, at.size()), columns);
    INFO(formula << " at " << at[0] << ", " << at.back() << " is " << got[0]);
    CHECK(test::same(got[0], static_cast<TestType>(value)));
    for (std::size_t i = 1; i < got.size() && formula.find("diff") == std::string::npos; ++i) {
      INFO("with a NaN in operand " << i);
      CHECK(std::isnan(got[i]));
    }
  }
}

TEST_CASE("the factorials up to 17! are exact", "[special]") {
  double factorial = 1;
  for (int n = 1; n <= 18; factorial *= n++) {
    CHECK(evaluated_at("tgamma(x)", "x", {static_cast<double>(n)}) == factorial);
  }
}

TEST_CASE("the rows of special values for tgamma", "[special]") {
  std::size_t count = 0;
  for (const auto& cells : test::rows_of("special_values.tsv")) {
    if (cells.at(0) == "tgamma") {
      const double got = evaluated_at("float64(tgamma(" + cells[1] + "(x)))", "x",
                                      {std::strtod(cells.at(2).c_str(), nullptr)});
      CAPTURE(cells, got);
      const long double wanted = std::strtold(cells.at(4).c_str(), nullptr);
      CHECK((cells[1] == "float32" ? test::ulps(static_cast<float>(got), wanted)
                                   : test::ulps(got, wanted)) <= 4);
      ++count;
    }
  }
  CHECK(count == 16);
}

TEST_CASE("a shape beyond the limit gives NaN near the mean, and a number in the tails",
          "[special]") {
  CHECK(relative_error(evaluated_at("gammainc(a, x)", "ax", {1e9, 1e9}), 0.50000420522087007L) <
        1e-10);
  CHECK(std::isnan(evaluated_at("gammainc(a, x)", "ax", {1e15, 1e15})));
  CHECK(evaluated_at("gammainc(a, x)", "ax", {1e12, 2e12}) == 1);
}

TEST_CASE("the slope of betainc in a large shape, beside a tiny one", "[special]") {
  const exact::working_precision raised(400);
  const exact::real a = 0.0011028338307771568;
  const exact::real x = 9.941686375511166e-06;
  const exact::real b = 1e5;
  const exact::real step = 0x1p-80;
  const exact::real slope =
      (exact::betainc(a, b + step, x) - exact::betainc(a, b - step, x)) / (2 * step);
  const std::vector at{0.0011028338307771568, 1e5, 9.941686375511166e-06};
  CHECK(relative_error(evaluated_at("diff(betainc(a, b, x), b)", "abx", at), slope.value()) <
        1e-13);
}

TEST_CASE("the first two derivatives of each special function", "[special]") {
  using function = exact::real (*)(const exact::real&);
  struct row {
    std::string formula;
    function exact;
    std::vector<double> points;
  };
  const std::vector<double> line{-30, -7.8, -1.9, -0.6, -1e-9, 1e-30, 0.3, 1.1, 2.1, 8.5};
  const std::vector<double> fractions{1e-20, 1e-3, 0.3, 0.9, 1 - 1e-9};
  const std::vector<row> rows{
      {"ndtr(x)", exact::ndtr, line},
      {"log_ndtr(x)", exact::log_ndtr, line},
      {"erfinv(x)", exact::erfinv, {-0.9, 1e-3, 0.3}},
      {"erfcinv(x)", exact::erfcinv, fractions},
      {"logit(x)", exact::logit, fractions},
      {"tgamma(x)", exact::tgamma, {-7.8, -0.6, 1e-9, 2.1, 100}},
      {"exprel(x)", exact::exprel, line},
      {"sinc(x)", exact::sinc, {-7.8, -1e-9, 0.3, 0.6, 0.65, 1.1}},
      {"i0(x)", exact::i0, line},
      {"i1(x)", exact::i1, line},
      {"i0e(x)", exact::i0e, line},
      {"i1e(x)", exact::i1e, line},
      {"lbeta(x, 2.5)",
       [](const exact::real& x) { return lbeta(x, 2.5); },
       {-0.6, 1e-9, 2.1, 100, 1e15}},
      {"polygamma(2, x)",
       [](const exact::real& x) { return polygamma(2, x); },
       {-0.6, 1e-9, 2.1, 1e15}},
      {"xlogy(x, x)", [](const exact::real& x) { return xlogy(x, x); }, fractions},
      {"xlog1py(x, x)", [](const exact::real& x) { return xlog1py(x, x); }, fractions},
      {"gammainc(2.5, x)", [](const exact::real& x) { return gammainc(2.5, x); }, {1e-9, 2.1, 100}},
      {"log(gammaincc(2.5, x))",
       [](const exact::real& x) { return log(gammaincc(2.5, x)); },
       {1e-9, 2.1, 9}},
      {"betainc(2.5, 0.5, x)", [](const exact::real& x) { return betainc(2.5, 0.5, x); },
       fractions}};
  const exact::working_precision raised(700);
  for (const auto& [formula, f, points] : rows) {
    const auto first = evaluated<double>("diff(" + formula + ", x)", "x", {points});
    const auto second = evaluated<double>("diff(diff(" + formula + ", x), x)", "x", {points});
    const auto slope = [function_of_x = f](const exact::real& x) {
      return exact::slope_of(function_of_x, x);
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
      INFO(formula << " at " << points[i]);
      CHECK(relative_error(first[i], slope(points[i]).value()) < 5e-14);
      CHECK(relative_error(second[i], exact::slope_of(slope, points[i]).value()) < 1e-12);
    }
  }
}

TEST_CASE("lgamma has derivatives of any order", "[special]") {
  std::string formula = "lgamma(x)";
  for (int order = 0; order < 8; ++order) {
    formula = "diff(" + std::move(formula) + ", x)";
    CHECK(test::ulps(evaluated_at(formula, "x", {2.5}), exact::polygamma(order, 2.5).value()) <= 8);
  }
}

TEST_CASE("a shape has mixed derivatives, and a second one is refused by name", "[special]") {
  for (const std::string f :
       {"gammainc(a, x)", "log(gammaincc(a, x))", "betainc(a, 3, x)", "betainc(3, a, x)"}) {
    const auto slope = [&](double a) { return evaluated_at("diff(" + f + ", x)", "ax", {a, 0.4}); };
    const double wanted = (slope(2.5 + 1e-5) - slope(2.5 - 1e-5)) / 2e-5;
    CHECK(relative_error(evaluated_at("diff(diff(" + f + ", a), x)", "ax", {2.5, 0.4}), wanted) <
          1e-8);
    CHECK(relative_error(evaluated_at("diff(diff(" + f + ", x), a)", "ax", {2.5, 0.4}), wanted) <
          1e-8);
    CHECK(test::refuses("_slope_in_", [&] {
      (void)evaluated_at("diff(diff(" + f + ", a), a)", "ax", {2.5, 0.4});
    }));
  }
}

TEST_CASE("text has SciPy's names", "[special]") {
  CHECK(evaluated_at("scipy.special.gamma(x)", "x", {5}) == 24);
  CHECK(evaluated_at("special.betaln(x, 3)", "x", {5}) == evaluated_at("lbeta(3, x)", "x", {5}));
  CHECK(evaluated_at("psi(x)", "x", {5}) == evaluated_at("polygamma(0, x)", "x", {5}));
  CHECK(relative_error(evaluated_at("np.sinc(x)", "x", {0.5}), 2 * std::numbers::inv_pi) < 1e-15);
}

/// Not the normalized function that the library has.
template <class T>
constexpr auto sinc(T x) {
  return sin(x) / x;
}

struct own_ndtr_op {
  static constexpr sinter::op_traits traits{.name = "ndtr"};
  static double eval(double x) { return x; }
};

TEST_CASE("a user's function or op with the name of a special function keeps its meaning",
          "[special]") {
  constexpr auto formula = [](auto x) {
    return sinter::outputs(sinc(x), log(sinter::apply_op<own_ndtr_op>(x)) + log(ndtr(x)));
  };
  const auto [own, mixed] = sinter::fuse(formula)(2.0);
  CHECK(relative_error(own, std::sin(2.0) / 2) < 1e-15);
  CHECK(relative_error(mixed, std::numbers::ln2 + exact::log_ndtr(2).value()) < 1e-15);
}

} // namespace
