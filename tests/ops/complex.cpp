// Complex numbers: what tests/ops/every_op.cpp cannot see, as it measures errors against a
// magnitude.
#include "ops/every_op.hpp"
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <utility>

namespace {

using namespace std::complex_literals;
using namespace sinter::literals;
using sinter::dtype;
using test::scalar;
using complex = std::complex<double>;

scalar value_of(const std::string& op, scalar x, scalar y = {}) {
  const test::scalars xs{x};
  const test::scalars ys{y};
  return test::runner_for(dtype::complex128)(xs, ys, ys).at(op).values[0];
}

bool each_part_near(scalar got, scalar wanted) {
  return test::ulps(static_cast<double>(got.real()), wanted.real()) <= 8 &&
         test::ulps(static_cast<double>(got.imag()), wanted.imag()) <= 8;
}

// clang-format off
const std::map<std::string, scalar (*)(scalar)> library{
    {"acos",  [](scalar z) { return test::libm::acos(z); }},
    {"acosh", [](scalar z) { return test::libm::acosh(z); }},
    {"asin",  [](scalar z) { return test::libm::asin(z); }},
    {"asinh", [](scalar z) { return test::libm::asinh(z); }},
    {"atan",  [](scalar z) { return test::libm::atan(z); }},
    {"atanh", [](scalar z) { return test::libm::atanh(z); }},
    {"cos",   [](scalar z) { return test::libm::cos(z); }},
    {"cosh",  [](scalar z) { return test::libm::cosh(z); }},
    {"exp",   [](scalar z) { return test::libm::exp(z); }},
    {"log",   [](scalar z) { return test::libm::log(z); }},
    {"sin",   [](scalar z) { return test::libm::sin(z); }},
    {"sinh",  [](scalar z) { return test::libm::sinh(z); }},
    {"sqrt",  [](scalar z) { return test::libm::sqrt(z); }},
    {"tan",   [](scalar z) { return test::libm::tan(z); }},
    {"tanh",  [](scalar z) { return test::libm::tanh(z); }}};
// clang-format on

} // namespace

TEST_CASE("on both sides of both axes, each part is accurate and has its sign", "[ops]") {
  for (const auto& [op, exact] : library) {
    for (const long double along : {-3.0L, -1.0L, -0.5L, -0.0L, 0.0L, 0.5L, 1.0L, 3.0L}) {
      for (const long double off : {-0x1p-70L, -0.0L, 0.0L, 0x1p-70L}) {
        for (const scalar z : {scalar(along, off), scalar(off, along)}) {
          const std::string& name = op;
          const scalar got = value_of(op, z);
          const scalar wanted = exact(z);
          CAPTURE(name, z, got, wanted);
          CHECK(each_part_near(got, wanted));
        }
      }
    }
  }
}

TEST_CASE("infinities and NaN give C's magnitudes", "[ops]") {
  const auto sizes = [](scalar z) { return scalar(std::abs(z.real()), std::abs(z.imag())); };
  for (const auto& [op, exact] : library) {
    for (const long double special : {-test::inf, test::inf, test::nan}) {
      for (const long double other : {-2.0, 0.0, 0.5, test::inf, test::nan}) {
        for (const scalar z : {scalar(special, other), scalar(other, special)}) {
          const std::string& name = op;
          CAPTURE(name, z);
          CHECK(each_part_near(sizes(value_of(op, z)), sizes(exact(z))));
        }
      }
    }
  }
}

TEST_CASE("nothing overflows or cancels early", "[ops]") {
  constexpr long double huge = 0x1.8p1023L;
  constexpr long double tiny = 0x1p-1074L;
  CHECK(value_of("divide", {huge, huge}, {huge, huge}) == 1.0L);
  CHECK(value_of("divide", {3 * tiny, 4 * tiny}, {tiny, 2 * tiny}) == scalar(2.2, -0.4));
  CHECK(each_part_near(value_of("exp2", {1024.25, 1}),
                       std::polar(std::exp2(1024.25L), test::libm::ln2)));
  CHECK(each_part_near(value_of("exp", {710, 0.75}), test::libm::exp(scalar(710, 0.75))));
  CHECK(each_part_near(value_of("log", {0.6, 0.8}), test::libm::log(scalar(0.6, 0.8))));
  CHECK(each_part_near(value_of("log1p", {1e-30, 1e-20}), {1e-30L + 5e-41L, 1e-20}));
  CHECK(each_part_near(value_of("expm1", {1e-30, 1e-20}), {1e-30L - 5e-41L, 1e-20}));
  CHECK(
      each_part_near(value_of("pow", {1e200, 1e200}, 0.5), test::libm::sqrt(scalar(1e200, 1e200))));
}

TEST_CASE("small whole powers are multiplied out", "[ops]") {
  CHECK(value_of("pow", {0, 1}, 2) == -1.0L);
  CHECK(value_of("pow", {1, 1}, -4) == -0.25L);
  CHECK(value_of("pow", 0, 0) == 1.0L);
  CHECK(value_of("pow", 0, {2.5, 1}) == 0.0L);
  constexpr auto f =
      sinter::fuse([](auto z, auto n) { return sinter::outputs(pow(z, 3), pow(z, n)); });
  CHECK(f(2.0 + 1i, 3) == std::tuple(2.0 + 11i, 2.0 + 11i));
}

TEST_CASE("parts of a complex number that was just made cost nothing", "[ops]") {
  using namespace test;
  using namespace test::symbols;
  STATIC_REQUIRE(
      becomes(real(make_complex(x, y)) - imag(make_complex(x, y)), x - y, sinter::strict));
  STATIC_REQUIRE(becomes(diff(abs(make_complex(x, y)), y),
                         where(abs(make_complex(x, y)) != 0_c, y / abs(make_complex(x, y)), 0_c),
                         sinter::strict));
}

TEST_CASE("what a slope means among complex numbers", "[ops]") {
  constexpr auto f = sinter::fuse([](auto z, auto t) {
    return sinter::outputs(diff(z * z, z), diff(square(abs(z)), z), diff(z * conj(z), z),
                           diff(exp(1i * t), t), diff(angle(z + 1i * t), t),
                           diff(diff(z * z * z, z), z), diff(tanh(z + 1000), z));
  });
  const auto [holomorphic, gradient, along_reals, turning, angle, second, flat] = f(3.0 + 4i, 0.0);
  CHECK(holomorphic == 6.0 + 8i);
  CHECK(sinter::approx_equal(gradient, 6.0 + 8i, 1e-15));
  CHECK(along_reals == 6.0);
  CHECK(turning == 1i);
  CHECK(sinter::approx_equal(angle, 3.0 / 25, 1e-15));
  CHECK(second == 18.0 + 24i);
  CHECK(flat == 0.0);
}

TEST_CASE("a slope on a cut is that of the side it is reached from", "[ops]") {
  constexpr auto f = sinter::fuse([](auto z) {
    return sinter::outputs(diff(asin(z), z), diff(acos(z), z), diff(asinh(z), z), diff(acosh(z), z),
                           diff(sqrt(z), z));
  });
  const auto slopes = [&](complex z) {
    return std::apply([](auto... all) { return std::array{all...}; }, f(z));
  };
  for (const double along : {-2.0, 2.0}) {
    for (const double off : {-1e-30, 1e-30}) {
      for (const auto& [on, near] : {std::pair(complex(along, 0 * off), complex(along, off)),
                                     std::pair(complex(0 * off, along), complex(off, along))}) {
        const auto agree = [](complex a, complex b) { return sinter::approx_equal(a, b, 1e-14); };
        CHECK(std::ranges::equal(slopes(on), slopes(near), agree));
      }
    }
  }
}
