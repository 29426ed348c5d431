// Known hard cases under `accurate`, in both engines; its limit, its refusals and its report.
#include "math/special_reference.hpp"
#include "special/support.hpp"
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"

#include <sinter/accurate.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace {

using sinter::accurate;
using test::relative_error;
using doubles = std::vector<double>;
namespace exact = test::reference;

double at(const std::string& formula, const std::string& names, const doubles& point) {
  return test::evaluated_at(formula, names, point, accurate);
}

bool is_refused(const std::string& cause, const auto& action) {
  return test::mentions(test::message_of<sinter::rewrite_error>(action), cause);
}

constexpr auto hard = [](auto a, auto b, auto c, auto d) {
  const auto rump = 333.75 * pow(b, 6) +
                    a * a * (11 * a * a * b * b - pow(b, 6) - 121 * pow(b, 4) - 2) +
                    5.5 * pow(b, 8) + a / (2 * b);
  return sinter::outputs(a - sin(a), a * d - b * c, rump, a * b / c, diff(erf(a) / a, a),
                         a * b < c * d);
};

TEST_CASE("hard formulas are right, with the same bits in both engines", "[accurate]") {
  const doubles as{1e-5, 1 + 0x1p-30, 77617, 1e200, 0x1p-40, 0.5};
  const doubles bs{1, 1, 33096, 1e200, 1, 2};
  const doubles cs{1, 1, 1, 1e250, 1, 3};
  const doubles ds{1, 1 - 0x1p-30, 1, 1, 1, 4};
  const auto [sine, determinant, rump, quotient, slope, is_less] =
      sinter::fuse(hard, accurate)(as, bs, cs, ds);
  CHECK(relative_error(sine[0], (as[0] - sin(exact::real(as[0]))).value()) < 1e-12);
  CHECK(determinant[1] == -0x1p-60);
  CHECK(relative_error(rump[2], -54767.0L / 66192) < 1e-12);
  CHECK(relative_error(quotient[3], 1e150L) < 1e-12);
  CHECK(relative_error(slope[4], -0x1p-38L / 3 * test::libm::inv_sqrtpi) < 1e-12);
  CHECK((!is_less[1] && is_less[5]));

  sinter::graph g;
  const std::vector x{g.input("a"), g.input("b"), g.input("c"), g.input("d")};
  const auto got = sinter::compile(x, hard(x[0], x[1], x[2], x[3]), accurate)(as, bs, cs, ds);
  std::size_t k = 0;
  for (const auto* fused : {&sine, &determinant, &rump, &quotient, &slope}) {
    CHECK(test::first_difference(got[k++].as<double>(), *fused) == -1);
  }
}

TEST_CASE("floats are computed in double, and plain numbers are not rounded on the way",
          "[accurate]") {
  using namespace sinter::literals;
  constexpr auto f = sinter::fuse(
      [](auto x, auto y) {
        return sinter::outputs((x + y) - x, x * x / x, 3 * (1_c / 3_c) * y - y);
      },
      accurate);
  const auto [sum, square, third] = f(std::vector{1e30F}, std::vector{0.1F});
  CHECK((sum[0] == 0.1F && square[0] == 1e30F && third[0] == 0));
  CHECK(relative_error(at("x - 1 / 3", "x", {1.0 / 3}), -0x1p-54L / 3) < 1e-12);
  CHECK(at("(1 + 1e-300 - 1) * x", "x", {1}) == 1e-300);
  CHECK(relative_error(at("(1 + x)^(1 / x)", "x", {5e-324}), std::numbers::e) < 1e-12);
  CHECK(at("x - float32(x * x)", "x", {1 + 0x1p-30}) == 0x1p-30);
}

TEST_CASE("a comparison or a rounding that is in doubt is decided", "[accurate]") {
  CHECK(at("floor(1 - x * x)", "x", {1e-200}) == 0);
  CHECK(at("where(x + 1 > 1, 2, 3) * x", "x", {0x1p-60}) == 0x1p-59);
  CHECK(at("float64(int32(3 - x))", "x", {1e-30}) == 2);
  CHECK(at("sign(x * x * x)", "x", {-1e-200}) == -1);
  CHECK(at("(1 / x)^acos(y)", "xy", {1, 2}) == 1);
  CHECK(at("floor(log2(x))", "x", {8}) == 3);
  CHECK(at("float64(isinf(x * x))", "x", {1e300}) == 0);
}

TEST_CASE("zeros, NaN and infinities do not climb to the limit", "[accurate]") {
  const sinter::accuracy_report report;
  CHECK(at("x * y - y * x + (x + y) - x - y", "xy", {0.1, 0.3}) == 0);
  CHECK(std::isnan(at("log(x - y) + 1", "xy", {0.1, 0.3})));
  CHECK(std::isnan(at("x * y + 1", "xy", {test::nan, 0.3})));
  CHECK(at("1 / (x * y - 6)", "xy", {2, 3}) == test::inf);
  CHECK(at("exp(x * y) + y", "xy", {1e300, 3}) == test::inf);
  CHECK(at("y / exp(x)", "xy", {1e300, 3}) == 0);
  CHECK(at("x * y - 1", "xy", {test::inf, 3}) == test::inf);
  CHECK(report.recomputed >= 6);
  CHECK(report.most_bits == 128);

  // This zero cannot be proved, but it is found to round to 0.
  CHECK(at("sqrt(x) * sqrt(x) - x", "x", {2}) == 0);
  CHECK(report.most_bits == 4096);
  CHECK(report.unresolved == 0);
}

TEST_CASE("an element that reaches the limit is NaN, or an error if it cannot be that",
          "[accurate]") {
  const sinter::accuracy_report report;
  CHECK(std::isnan(at("floor(sqrt(x) * sqrt(x))", "x", {2})));
  CHECK(std::isnan(at("log(exp(x))", "x", {1e300})));
  CHECK(report.unresolved == 2);
  CHECK(test::refuses("cannot decide (sqrt(x) * sqrt(x)) < x with 16384 bits", [] {
    sinter::graph g;
    const auto formula = sinter::parse(g, "sqrt(x) * sqrt(x) < x");
    (void)sinter::compile(g.inputs(), {formula}, accurate)(doubles{2});
  }));
}

TEST_CASE("the report counts elements, and names the step that lost digits", "[accurate]") {
  doubles xs = test::uniform<double>(1001, 1, 2);
  xs[3] = 1e-4;
  xs[1000] = 1e-5;
  const sinter::accuracy_report report;
  (void)sinter::fuse([](auto x) { return 2 * (x - sin(x)); }, accurate).on(sinter::threads())(xs);
  std::ostringstream text;
  text << report;
  // The long double of AArch64 is enough for these, and that of x86-64 is not.
  const std::string bits = std::numeric_limits<long double>::digits == 113 ? "113" : "128";
  CHECK(text.str() == "computed again: 2, with up to " + bits +
                          " bits\n  x0 - sin(x0) lost up to 11 digits in 2 of them\n");
}

TEST_CASE("ordinary inputs and zeros are not computed again", "[accurate]") {
  const doubles xs{0, 0, 1, -3, 0.25, 30};
  const doubles ys{0, 2, 0, 0.5, -1, 1};
  const sinter::accuracy_report report;
  for (const char* formula : {"x * y * (x - y)", "max(x * y - 0.3, 0)", "y * log(1 + exp(x))",
                              "where(x > 0, sqrt(x * x + y * y), 0) * y", "sin(x) * y / 3"}) {
    (void)test::evaluated<double>(formula, "xy", {xs, ys}, accurate);
  }
  CHECK(report.recomputed == 0);
}

TEST_CASE("a sum is that of its accurate terms, even where it cancels", "[accurate]") {
  const doubles xs{1e16, 1, -1e16, 0x1p-10, 3e15, -3e15};
  CHECK(sinter::fuse([](auto x) { return sum(x); }, accurate)(xs) == 1 + 0x1p-10);
  CHECK(test::evaluated<double>("mean(reshape(x, 2, 3), 1)", "x", {xs}, accurate) ==
        doubles{1.0 / 3, 0x1p-10 / 3});
  CHECK(test::evaluated<float>("sum(x)", "x", {{1e30F, 1e20F, -1e30F}}, accurate)[0] == 1e20F);
  CHECK(test::evaluated<double>("sum(x)", "x", {{test::inf, 1}}, accurate)[0] == test::inf);
  CHECK(relative_error(
            test::evaluated<double>("sum(x - sin(x))", "x", {{0x1p-30, 0x1p-30}}, accurate)[0],
            0x1p-90L / 3) < 1e-12);
  CHECK(relative_error(
            test::evaluated<double>("grad(sum(x - sin(x)), x)", "x", {{0x1p-30, 1}}, accurate)[0],
            0x1p-61L) < 1e-12);
  CHECK(relative_error(test::evaluated<double>("logsumexp(x)", "x", {{-900, -903}}, accurate)[0],
                       -899.9514126484263L) < 1e-12);
}

doubles on_array(const std::string& formula, const doubles& xs) {
  return test::evaluated<double>(formula, "x", {xs}, accurate);
}

TEST_CASE("an extreme is found among the elements, though it is rounded", "[accurate]") {
  const doubles xs{1e-6, 3e-6, 2e-6};
  CHECK(on_array("float64(argmax(x - sin(x)))", xs)[0] == 1);
  CHECK(on_array("float64(argmin(float32(x) / 3, 0))", xs)[0] == 0);
  CHECK(on_array("float64(x / 3 < reduce_max(x / 3))", xs) == doubles{1, 0, 1});
  const doubles slopes = on_array("grad(reduce_max(x / 3), x)", xs);
  CHECK(slopes == doubles{0, 1.0 / 3, 0});
}

TEST_CASE("totals of exponentials and of squares stay in range", "[accurate]") {
  const long double wanted = 1001 + std::log1p(std::exp(-1.0L));
  CHECK(relative_error(on_array("log(sum(exp(x)))", {1000, 1001})[0], wanted) < 1e-12);
  CHECK(relative_error(
            sinter::fuse([](auto x) { return log(sum(exp(x))); }, accurate)(doubles{-1001, -1002}),
            wanted - 2002) < 1e-12);
  CHECK(relative_error(on_array("exp(x) / sum(exp(x))", {-900, -900})[0], 0.5L) < 1e-12);
  CHECK(relative_error(on_array("grad(log(mean(exp(3 * x))), x)", {900, 900})[0], 1.5L) < 1e-12);
  CHECK(relative_error(on_array("sqrt(sum(x * x))", {3e200, 4e200})[0], 5e200L) < 1e-12);
  CHECK(relative_error(on_array("grad(sqrt(sum(x * x)), x)", {3e-200, 4e-200})[0], 0.6L) < 1e-12);
}

TEST_CASE("an op that states its error may have left the range", "[accurate]") {
  CHECK(relative_error(at("i0(x) / exp(x)", "x", {800}), i0e(exact::real(800)).value()) < 1e-12);
  CHECK(relative_error(at("diff(diff(i0(x), x), x)", "x", {1e-9}), 0.5L) < 1e-12);
  CHECK(relative_error(at("polygamma(1, x)", "x", {-0.5}),
                       4 + std::numbers::pi * std::numbers::pi / 2) < 1e-12);
  CHECK(std::isnan(at("polygamma(3, x) * x^3", "x", {1e200})));
  CHECK(std::isnan(at("polygamma(3, x) * x^4", "x", {1e-200})));
  CHECK(at("ndtri(x)", "x", {1}) == test::inf);
}

TEST_CASE("each step of a loop is accurate", "[accurate]") {
  constexpr auto formula = [](auto x) {
    const auto last =
        sinter::iterate(2, x, [](auto /*i*/, auto state) { return state - sin(state); });
    return sinter::outputs(last, diff(last, x));
  };
  const auto [last, slope] = sinter::fuse(formula, accurate)(doubles{0x1p-30});
  CHECK(relative_error(last[0], 0x1p-270L / 1296) < 1e-11);
  CHECK(relative_error(slope[0], 0x1p-240L / 144) < 1e-11);

  sinter::graph g;
  const auto x = g.input("x");
  CHECK(sinter::compile({x}, formula(x), accurate)(doubles{0x1p-30})[1].as<double>()[0] ==
        slope[0]);
  CHECK(relative_error(
            test::evaluated<double>("cumsum(x - sin(x))", "x", {{0x1p-30, 0x1p-30}}, accurate)[1],
            0x1p-90L / 3) < 1e-12);
}

TEST_CASE("the special functions are accurate, or refused by name", "[accurate]") {
  const exact::working_precision raised(400);
  const exact::real x = 0.3;
  const exact::real far = 1e15;
  CHECK(relative_error(at("lgamma(x + 7) - lgamma(x) - 7 * log(x)", "x", {1e15}),
                       (lgamma(far + 7) - lgamma(far) - 7 * log(far)).value()) < 1e-12);
  CHECK(relative_error(at("diff(lbeta(x, 7), x) + 7 / x", "x", {1e15}),
                       (digamma(far) - digamma(far + 7) + 7 / far).value()) < 1e-12);
  CHECK(
      relative_error(
          at("log_ndtr(-200 * x) + logit(x) * sinc(x) + exprel(x) + xlogy(x, x) + tgamma(x)", "x",
             {0.3}),
          (log_ndtr(-200 * x) + logit(x) * sinc(x) + exprel(x) + xlogy(x, x) + tgamma(x)).value()) <
      1e-12);
  CHECK(relative_error(at("i0(3 * x) + erfinv(x) + diff(diff(digamma(x), x), x)", "x", {0.3}),
                       (i0(3 * x) + erfinv(x) + polygamma(2, x)).value()) < 1e-12);
  CHECK(relative_error(at("diff(diff(sinc(x), x), x)", "x", {0}),
                       -std::numbers::pi * std::numbers::pi / 3) < 1e-12);
  const long double peak = test::libm::inv_sqrtpi;
  CHECK(relative_error(at("erfcx(3 * x)", "x", {1e300}), peak / 3e300L) < 1e-12);
  CHECK(relative_error(at("diff(erfcx(x), x)", "x", {1e20}), -peak / 1e40L) < 1e-12);
  CHECK(relative_error(at("log_ndtr(x) + x * x / 2", "x", {-1e20}),
                       std::log(peak / std::sqrt(2.0L) / 1e20L)) < 1e-12);
  CHECK(is_refused("cannot bound the error of gammainc",
                   [] { (void)at("gammainc(x, 2)", "x", {1}); }));
  CHECK(is_refused("is for real numbers", [] { (void)at("abs(complex(x, 2))", "x", {1}); }));
}

struct unknown_op {
  static constexpr sinter::op_traits traits{.name = "unknown"};
  static double eval(double x) { return std::cbrt(x); }
};

struct stated_op : unknown_op {
  static constexpr sinter::op_traits traits{.name = "stated"};
  static constexpr double error_in_ulp = 4;
};

TEST_CASE("a user's op is refused unless it states its error", "[accurate]") {
  constexpr auto formula = [](auto x, auto y) {
    return sinter::apply_op<stated_op>(x - sin(x)) - y;
  };
  const long double root = 0x1p-30L / std::cbrt(6.0L);
  const auto got = sinter::fuse(formula, accurate)(doubles{0x1p-30, 0x1p-30},
                                                   doubles{0, static_cast<double>(root)});
  CHECK(relative_error(got[0], root) < 1e-12);
  // More digits of the op are not to be had.
  CHECK(std::isnan(got[1]));

  sinter::graph g;
  const auto x = g.input("x");
  CHECK(sinter::compile({x}, {formula(x, 0.0)}, accurate)(doubles{0x1p-30})[0].as<double>()[0] ==
        got[0]);
  CHECK(is_refused("cannot bound the error of unknown",
                   [&] { (void)optimize(sinter::apply_op<unknown_op>(x), accurate); }));
  const auto lookup = sinter::routine("lookup", [](std::span<const double>, std::span<double>) {});
  CHECK(
      is_refused("cannot bound the error of lookup", [&] { (void)optimize(lookup(x), accurate); }));
}

TEST_CASE("accurate leaves MPFR's range and flags as they were", "[accurate]") {
  const mpfr_exp_t most = mpfr_get_emax();
  mpfr_clear_flags();
  CHECK(relative_error(at("exp(x + 1) / exp(x)", "x", {1e15}), std::numbers::e) < 1e-12);
  CHECK((mpfr_get_emax() == most && mpfr_flags_save() == 0));
}

} // namespace
