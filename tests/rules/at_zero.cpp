// Derivatives where some of the data are 0, left out or not finite.
#include "support/both_engines.hpp"

#include <cmath>
#include <cstdint>
#include <vector>

namespace {

using test::are_within;
using test::doubles;
using test::in_both_engines;

TEST_CASE("the mixed derivatives of a power agree at an exponent of 0", "[diff]") {
  CHECK(in_both_engines([](auto x, auto y) { return diff(diff(pow(x, y), x), y); }, doubles{2},
                        doubles{0}) == doubles{0.5});
  CHECK(in_both_engines([](auto x, auto y) { return diff(diff(pow(x, y), y), x); }, doubles{2},
                        doubles{0}) == doubles{0.5});
}

TEST_CASE("a factor or dividend of 0 hides an infinite derivative", "[diff]") {
  CHECK(in_both_engines([](auto d, auto t) { return diff(sqrt(d * t), d); }, doubles{2, 0, 4},
                        doubles{0, 1, 4}) == doubles{0, test::inf, 0.5});
  CHECK(in_both_engines([](auto t, auto a, auto b) { return diff(exp(-pow(t / b, a)), b); },
                        doubles{0}, doubles{0.5}, doubles{2}) == doubles{0});
  const auto mixed = [](auto d, auto s, auto h) { return diff(diff(sqrt(2 * d * s / h), h), d); };
  CHECK(in_both_engines(mixed, doubles{0}, doubles{0}, doubles{9}) == doubles{0});
  CHECK(test::in_a_graph([](auto d, auto t) { return grad(sum(sqrt(d * t)), d); }, doubles{4},
                         doubles{0, 4}) == doubles{0.5});
}

TEST_CASE("the divisor cancels in the derivative of a logarithm of a quotient", "[diff]") {
  CHECK(in_both_engines([](auto a, auto b) { return diff(log(a / b), a); }, doubles{4, 0, 1e-300},
                        doubles{49, 2, 1e300}) == doubles{0.25, test::inf, 1 / 1e-300});
  CHECK(in_both_engines([](auto a, auto b) { return diff(log(a / b), b); }, doubles{2, 0},
                        doubles{4, 2}) == doubles{-0.25, 0});
}

TEST_CASE("a norm and its square have derivatives at the origin", "[diff]") {
  const auto curvature = [](auto x, auto y) {
    return diff(diff(pow(sqrt(pow(x, 2) + pow(y, 2)), 2), x), x);
  };
  CHECK(in_both_engines(curvature, doubles{0, 3}, doubles{0, 4}) == doubles{2, 2});
  const auto direction = [](auto x) { return grad(sqrt(sum(x * x)), x); };
  CHECK(in_both_engines(direction, doubles{0, 0}) == doubles{0, 0});
  CHECK(are_within(2, in_both_engines(direction, doubles{3e200, 4e200}), {0.6, 0.8}));
  CHECK(are_within(2, in_both_engines(direction, doubles{3e-200, -4e-200}), {0.6, -0.8}));
}

TEST_CASE("the derivatives of a product are right where it is 0 or out of range", "[diff]") {
  const auto gradient = [](auto x) { return grad(prod(x), x); };
  CHECK(are_within(2, in_both_engines(gradient, doubles{1e-200, 1e-200, 5}), {5e-200, 5e-200, 0}));
  CHECK(in_both_engines(gradient, doubles{2, 0, 5}) == doubles{0, 10, 0});
  const auto row_of_hessian = [](auto x, auto row) { return grad(sum(row * grad(prod(x), x)), x); };
  CHECK(in_both_engines(row_of_hessian, doubles{0, 0, 3}, doubles{1, 0, 0}) == doubles{0, 3, 0});
  CHECK(in_both_engines(row_of_hessian, doubles{2, 0, 3}, doubles{1, 0, 0}) == doubles{0, 3, 0});
}

TEST_CASE("the gradient of a long mean of float16 does not underflow", "[diff]") {
  const auto gradient = [](auto x, auto w) { return grad(mean(x * w), w); };
  CHECK(in_both_engines(gradient, std::vector(70'000, sinter::float16(3.0F)),
                        std::vector(1, sinter::float16(1.0F))) == doubles{3});
}

TEST_CASE("an element that gather skips adds 0 to a gradient", "[diff]") {
  const auto gradient = [](auto x, auto at) { return grad(sum(gather(sqrt(x), at)), x); };
  CHECK(test::in_a_graph(gradient, doubles{0, 4, 9, -1}, std::vector<std::int64_t>{1}) ==
        doubles{0, 0.25, 0, 0});
}

struct bessel_op {
  static constexpr sinter::op_traits traits{.name = "bessel_j", .arity = 2};
  /// The series, for a small x.
  static double eval(double order, double x) {
    double sum = 1;
    for (int k = 12; k > 0; --k) {
      sum = 1 - sum * x * x / (4 * k * (k + order));
    }
    return sum * std::pow(x / 2, order) / std::tgamma(order + 1);
  }
  static constexpr auto pullback(auto g, auto result, auto order, auto x) {
    using namespace sinter::literals;
    return slopes(sinter::missing_slope,
                  g * (order / x * result - sinter::apply_op<bessel_op>(order + 1_c, x)));
  }
};

TEST_CASE("a missing derivative is an error only where it is needed", "[diff]") {
  const auto in_x = [](auto n, auto x) { return diff(sinter::apply_op<bessel_op>(n, x), x); };
  CHECK(are_within(16, in_both_engines(in_x, doubles{0}, doubles{1}), {-0.4400505857449335}));
  const auto in_order = [](auto n, auto x) { return diff(sinter::apply_op<bessel_op>(n, x), n); };
  CHECK(test::refuses("bessel_j has a missing_slope for operand",
                      [&] { return test::in_a_graph(in_order, doubles{0}, doubles{1}); }));
}

} // namespace
