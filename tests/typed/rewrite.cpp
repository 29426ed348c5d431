// The type engine, seen through types.
#include "support/catch.hpp"
#include "support/libm.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <cmath>
#include <concepts>
#include <numbers>

using namespace sinter::literals;
using namespace sinter::patterns;
using namespace test;
using namespace test::symbols;
using sinter::rule;

namespace {

constexpr auto only(auto... rules) { return sinter::strict.without<"exact">().with(rules...); }

constexpr double folded(auto subject, auto optimizer) {
  using result = decltype(sinter::optimize(subject, optimizer));
  static_assert(result::info.kind == sinter::detail::role::constant);
  return result::info.value().rounded(sinter::dtype::float64);
}

constexpr bool is_large(double value) { return value > 10; }

} // namespace

TEST_CASE("rewriting is a function from types to types", "[typed]") {
  STATIC_REQUIRE(
      std::same_as<decltype(sinter::optimize(log(1_c + x) * (3_c - 2_c), sinter::stable)),
                   decltype(log1p(x))>);
  STATIC_REQUIRE(becomes(sinter::outputs(x * 1_c, -(-y)), sinter::outputs(x, y), sinter::strict));
}

TEST_CASE("a repeated variable matches equal subexpressions", "[typed]") {
  constexpr auto optimizer = only(rule<"pythagoras">(sin(a) * sin(a) + cos(a) * cos(a), 1_c));
  STATIC_REQUIRE(
      becomes(z * (sin(x + y) * sin(y + x) + cos(x + y) * cos(x + y)), z * 1_c, optimizer));
  STATIC_REQUIRE(stays(sin(x) * sin(x) + cos(y) * cos(y), optimizer));
}

TEST_CASE("commutative operands match in any order, at any depth", "[typed]") {
  constexpr auto optimizer = only(rule<"factor">(a * b + a * c, a * (b + c)));
  STATIC_REQUIRE(becomes(x * y + x * z, x * (y + z), optimizer));
  STATIC_REQUIRE(becomes(x * y + y * z, y * (x + z), optimizer));
  STATIC_REQUIRE(becomes(x * z + y * z, z * (x + y), optimizer));
  STATIC_REQUIRE(stays(x - exp(y), only(rule<"ordered">(exp(a) - b, b))));
}

TEST_CASE("a constant in a pattern matches its value in any dtype, and no other", "[typed]") {
  constexpr auto optimizer = only(rule<"tenth">(0.1_c * a, a / 10_c), rule<"zero">(a - 0_c, a));
  STATIC_REQUIRE(becomes(x * 0.1_c, x / 10_c, optimizer));
  STATIC_REQUIRE(becomes(single * 0.1_c, single / 10_c, optimizer));
  STATIC_REQUIRE(stays(x * 0.10000000000000002_c, optimizer));
  STATIC_REQUIRE(stays(x - -0.0_c, optimizer));
}

TEST_CASE("guards decide, and are tried on each order of the operands", "[typed]") {
  constexpr auto large = rule<"large">(max(a, b), b).when(sinter::satisfies<is_large>(b));
  STATIC_REQUIRE(becomes(y + max(x, 20_c), y + 20_c, only(large)));
  STATIC_REQUIRE(stays(max(x, 5_c), only(large)));
  STATIC_REQUIRE(stays(max(x, y), only(large)));

  constexpr auto either =
      rule<"either">(pow(a, b), a).when(sinter::is_constant(a) || !sinter::is_parameter(b));
  STATIC_REQUIRE(becomes(pow(x, y), x, only(either)));
  STATIC_REQUIRE(stays(pow(x, 3_c), only(either)));

  constexpr auto real = rule<"real">(where(c, a, b), a).when(sinter::is_real(a));
  STATIC_REQUIRE(becomes(where(x < y, x, y), x, only(real)));
  STATIC_REQUIRE(stays(where(x < y, x < z, y < z), only(real)));
}

TEST_CASE("rules run to a fixed point, on what they make as well", "[typed]") {
  constexpr auto optimizer =
      only(rule<"split">(exp(a + b), exp(a) * exp(b)), rule<"undo">(exp(log(a)), a));
  STATIC_REQUIRE(becomes(exp(log(x) + (log(y) + z)), x * (y * exp(z)), optimizer));
}

TEST_CASE("a replacement keeps the dtype of what it replaces", "[typed]") {
  STATIC_REQUIRE(decltype(sinter::optimize(single - single, sinter::fast))::info.type ==
                 sinter::dtype::float32);
  STATIC_REQUIRE(decltype(sinter::optimize(single * x / x, sinter::fast))::info.type ==
                 sinter::dtype::float64);
}

TEST_CASE("rules come and go by name and by tag", "[typed]") {
  constexpr auto mine = rule<"mine">(log(1_c + a), a).tagged<"rough">();
  STATIC_REQUIRE(becomes(log(1_c + x), x, sinter::stable.with(mine)));
  STATIC_REQUIRE(becomes(log(1_c + x), log1p(x), sinter::stable.with(mine).without<"rough">()));
  STATIC_REQUIRE(stays(
      log(1_c + x), sinter::stable.with(mine).without<"mine", "log_one_plus", "log_near_one">()));
  STATIC_REQUIRE(stays(exp(x) - 1_c, sinter::stable.without<"stabilizing">()));
  STATIC_REQUIRE(stays(x * y + z, sinter::stable.without<"fma">()));
}

TEST_CASE("constants fold as real numbers, special values included", "[typed]") {
  STATIC_REQUIRE(folded(1_c / 2_c, sinter::strict) == 0.5);
  STATIC_REQUIRE(folded(0.1_c + 0.2_c, sinter::strict) == 0.1 + 0.2);
  STATIC_REQUIRE(folded(sqrt(2_c), sinter::strict) == std::numbers::sqrt2);
  STATIC_REQUIRE(folded(1_c / 0._c, sinter::strict) == inf);
  STATIC_REQUIRE(folded(1e300_c * -1e300_c, sinter::strict) == -inf);
  STATIC_REQUIRE(folded(where(1_c < 2_c, min(3_c, 4_c), 5_c), sinter::strict) == 3);
  STATIC_REQUIRE(folded(pow(3_c, -2_c), sinter::stable) == 1.0 / 9);
  CHECK(std::isnan(folded((0_c / 0_c) * 2_c, sinter::strict)));
  CHECK(same(folded(-1_c * 0_c, sinter::strict), -0.0));
}

TEST_CASE("elementary functions fold, but not under strict", "[typed]") {
  STATIC_REQUIRE(folded(exp(1_c), sinter::stable) == std::numbers::e);
  STATIC_REQUIRE(folded(log(10_c), sinter::fast) == std::numbers::ln10);
  STATIC_REQUIRE(folded(sin(sinter::pi), sinter::stable) == 0x1.1a62633145c07p-53);
  STATIC_REQUIRE(folded(erf(0.5_c), sinter::stable) == 0x1.0a7ef5c18edd2p-1);
  STATIC_REQUIRE(folded(erfc(26_c), sinter::stable) == 0x1.284bfe1cdea24p-981);
  STATIC_REQUIRE(folded(softplus(0_c), sinter::stable) == std::numbers::ln2);
  STATIC_REQUIRE(
      folded(sigmoid(0_c) + tanh(0_c) + cos(0_c) + expm1(0_c) + log1p(0_c), sinter::stable) == 1.5);
  STATIC_REQUIRE(folded(log(0_c), sinter::stable) == -inf);
  STATIC_REQUIRE(stays(exp(1_c) * x, sinter::strict));
}

TEST_CASE("what the folder declines is computed before the loop", "[typed]") {
  STATIC_REQUIRE(stays(sin(1e300_c), sinter::stable));
  CHECK(ulps(sinter::fuse([](auto v) { return v * sinter::sin(1e300); })(1.0),
             test::libm::sin(static_cast<long double>(1e300))) <= 1);
}

TEST_CASE("optimizing twice changes nothing, even around NaN", "[typed]") {
  constexpr auto once = sinter::optimize(x * (0_c / 0_c) * 2_c, sinter::stable);
  STATIC_REQUIRE(stays(once, sinter::stable));
  constexpr auto slope =
      sinter::optimize(diff(pow(x, 5_c) / (1_c + exp(-x * y)) - x * z, x), sinter::fast);
  STATIC_REQUIRE(stays(slope, sinter::fast));
}
