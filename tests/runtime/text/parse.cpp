#include "runtime/text/named.hpp"
#include "support/catch.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <clocale>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <locale>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using sinter::dtype;
using sinter::parse;
using test::named;
using value = sinter::graph::value;

struct variables {
  sinter::graph g;
  value x = g.input("x");
  value y = g.input("y");
  value z = g.input("z");
  value i = g.input("i", dtype::int32);
  value k = g.input("k", dtype::int32);
  value w = g.input("w", dtype::complex128);

  void reads(std::string_view text, const value& expected) {
    const value got = parse(g, text);
    INFO(text << " is " << got << ", not " << expected);
    CHECK(got.is(expected));
  }

  /// Each text reads as the one after it.
  void alike(const std::vector<std::pair<std::string_view, std::string_view>>& pairs) {
    for (const auto& [text, plain] : pairs) {
      reads(text, parse(g, plain));
    }
  }
};

TEST_CASE_METHOD(variables, "text makes the graph that C++ makes", "[io]") {
  reads("x + 2 * y - z / 0.5", x + 2 * y - z / 0.5);
  reads("-x % y // z", floor_div(-x % y, z));
  reads("x ^ y ** z", pow(x, pow(y, z)));
  reads("(x < y) | (x <= z) & ~(y > z)", (x < y) | ((x <= z) & ~(y > z)));
  reads("xor(x >= y, x == z) != (i << 2 >> k)", ((x >= y) ^ (x == z)) != (i << 2 >> k));
  reads("x and y or not z", (x && y) || !z);
  reads("x && y || !z", (x && y) || !z);
  reads("i * 2 + i * 2.0 + -1", i * 2 + i * 2.0 + -1);
  reads("int8(x) + float16(y) * bool(z)",
        sinter::cast<std::int8_t>(x) + sinter::cast<dtype::float16>(y) * sinter::cast<bool>(z));
  reads("diff(diff(sin(x) * y, x), y)", diff(diff(sin(x) * y, x), y));
  reads("add(x, y, z) * multiply(x, y, 2)", add(x, y, z) * multiply(x, y, 2));
  reads("square(x) + reciprocal(i) * isnan(y)", square(x) + reciprocal(i) * isnan(y));
  reads("in_range(x, 0, y)", in_range(x, 0, y));
  reads("make_complex(x, 1) * complex_from_polar(y, z)",
        make_complex(x, 1) * complex_from_polar(y, z));
  reads("after(identity_of(x), stop_gradient(y))", after(identity_of(x), stop_gradient(y)));
  reads("where(True, pi, -pi) * x", where(g.convert(true), sinter::pi, -sinter::pi) * x);
}

TEST_CASE_METHOD(variables, "precedence is Python's", "[io]") {
  alike({{"-x^2", "-(x^2)"},
         {"-2**x", "-(2**x)"},
         {"x^-2", "pow(x, -2)"},
         {"x^-y^z * 3", "(x^(-(y^z))) * 3"},
         {"x^y^z", "x^(y^z)"},
         {"x - y - z", "(x - y) - z"},
         {"x / y * z % x // y", "(((x / y) * z) % x) // y"},
         {"-x * y", "(-x) * y"},
         {"~i + k", "(~i) + k"},
         {"i << k + 1", "i << (k + 1)"},
         {"i & k << 1", "i & (k << 1)"},
         {"i | k & 1", "i | (k & 1)"},
         {"i | k == 1", "(i | k) == 1"},
         {"0 < x < 1", "(0 < x) & (x < 1)"},
         {"x < y + 1 <= z != 2", "((x < y + 1) & (y + 1 <= z)) & (z != 2)"},
         {"not 0 < x < 1 and y", "(not (0 < x < 1)) and y"},
         {"x or y and z", "x or (y and z)"},
         {"x and not not y", "x and (not (not y))"},
         {"!x < y", "(!x) < y"},
         {"+x - +-+y", "x - (-y)"}});
  CHECK_FALSE(parse(g, "(x < y) < z").is(parse(g, "x < y < z")));
}

TEST_CASE_METHOD(variables, "a literal is the plain number that C++ makes of it", "[io]") {
  using limits = std::numeric_limits<double>;
  const std::vector<std::pair<std::string_view, double>> reals{
      {".5", 0.5},
      {"5.", 5.0},
      {"77.6E0", 77.6},
      {"1e3", 1000.0},
      {"+1.5e+3", 1500.0},
      {"1_000.000_1", 1000.0001},
      {"-0.0", -0.0},
      {"0.30000000000000004", 0.30000000000000004},
      {"9007199254740993.0", 0x1p53},
      {"9007199254740993.00000000000000000000000000000000000000000000000001", 0x1p53 + 2},
      {"2.4703282292062328e-324", limits::denorm_min()},
      {"2.4703282292062327e-324", 0.0},
      {"1.7976931348623158e308", limits::max()},
      {"1e999999999999999999999999", limits::infinity()},
      {"0e999999999999999999999999", 0.0},
      {"18446744073709551616", 0x1p64},
      {"-18446744073709551615", -0x1p64},
      {"-Infinity", -limits::infinity()},
      {"NaN", limits::quiet_NaN()},
      {"M_PI", std::numbers::pi},
      {"np.e", std::numbers::e}};
  for (const auto& [text, number] : reals) {
    reads(text, g.convert(number));
  }
  reads("007", g.convert(7));
  reads("-(-2)", g.convert(2));
  reads("-0", g.convert(0));
  reads("0xFf", g.convert(255));
  reads("0b101", g.convert(5));
  reads("2147483647", g.convert(2147483647));
  reads("-2147483648", g.convert(-2147483648LL));
  reads("9007199254740993", g.convert(9007199254740993LL));
  reads("-9223372036854775808", g.convert(std::numeric_limits<std::int64_t>::min()));
  reads("18446744073709551615", g.convert(std::numeric_limits<std::uint64_t>::max()));
  CHECK(parse(g, "float32(x) * 0.1").type() == dtype::float32);
}

TEST_CASE_METHOD(variables, "functions go by NumPy's and C's names too", "[io]") {
  alike({{"EXP(x) + Sqrt[y]", "exp(x) + sqrt(y)"},
         {"ln(x) + arctan(y) + arctan2(y, x)", "log(x) + atan(y) + atan2(y, x)"},
         {"arcsin(x) + arccos(y)", "asin(x) + acos(y)"},
         {"arcsinh(x) + arccosh(y) + arctanh(z)", "asinh(x) + acosh(y) + atanh(z)"},
         {"maximum(x, y) - minimum(x, z)", "max(x, y) - min(x, z)"},
         {"np.power(x, 2) + numpy.absolute(y)", "x^2 + abs(y)"},
         {"math.fabs(x) * std::clamp(y, 0, std::numbers::pi)", "abs(x) * clip(y, 0, pi)"},
         {"np.round(x) - nearbyint(y) * fix(z)", "rint(x) - rint(y) * trunc(z)"},
         {"std::round(x)", "round(x)"},
         {"np.remainder(x, y) + floor_divide(x, y)", "x % y + x // y"},
         {"subtract(divide(x, y), negative(positive(z)))", "x / y - -z"},
         {"logical_or(greater(x, y), greater_equal(x, z))", "x > y or x >= z"},
         {"logical_and(x, logical_not(y))", "x and not y"},
         {"logical_xor(i, k)", "xor(bool(i), bool(k))"},
         {"bitwise_or(bitwise_and(i, k), invert(bitwise_xor(i, 1)))", "i & k | ~xor(i, 1)"},
         {"left_shift(i, right_shift(k, 1))", "i << (k >> 1)"},
         {"radians(x) - degrees(y)", "deg2rad(x) - rad2deg(y)"},
         {"scipy.special.expit(x) - gammaln(y)", "sigmoid(x) - lgamma(y)"},
         {"arg(conjugate(w)) * double(i)", "angle(conj(w)) * float64(i)"}});
}

TEST_CASE_METHOD(variables, "formulas are taken as people paste them", "[io]") {
  alike({{"\uFEFFx\t+\u00A0y\u2009*\u202Fz\r\n", "x + y * z"},
         {"\u2212x \u2013 y \u00D7 z \u00F7 2 \u00B7 x \u22C5 y", "-x - y * z / 2 * x * y"},
         {"x \u2264 y \u2260 z \u2265 1", "x <= y != z >= 1"},
         {"-x\u00B2 + 2^y\u00B3\u2070 * 10\u207B\u00B9", "-x^2 + 2^(y^30) * 10^-1"},
         {"sin(x)\u00B2", "sin(x)^2"},
         {"2 * \u03C0 * \u221Ax + \u221E", "2 * pi * sqrt(x) + inf"},
         {"max\uFF08x\uFF0Cy\uFF09", "max(x, y)"},
         {"x.^2 .* y ./ 2.*z", "x^2 * y / 2.0 * z"},
         {"x * [y + (z - 1)] # Latin-1: \xE9 )", "x * (y + (z - 1))"},
         {"max(4,5)", "max(4, 5)"}});
  const value greek = parse(g, "\u03B1 * x\u2081 + \u0394t");
  CHECK(greek.is(named(g, "\u03B1") * named(g, "x\u2081") + named(g, "\u0394t")));
}

TEST_CASE_METHOD(variables, "lines define terms, and a formula may go on over several", "[io]") {
  alike({{"t = x + 1\nu = t * t\nu / t", "(x + 1) * (x + 1) / (x + 1)"},
         {"# two terms\r\n\r\nt = x; t = t * y;; t + 1;\r\n", "x * y + 1"},
         {"t = x\rt + 1", "x + 1"},
         {"result = x * y", "x * y"},
         {"x = abs(x); sqrt(x)", "sqrt(abs(x))"},
         {"pi = 3.14E0\nt = pi * x", "3.14 * x"},
         {"t = x * y\n-t", "-(x * y)"},
         {"t = x\n(t + 1) * y", "(x + 1) * y"},
         {"(x # first\n - y\n)", "x - y"},
         {"max(exp\n(x),\ny)", "max(exp(x), y)"},
         {"x /\n\n y", "x / y"},
         {"x \\\n-y", "x - y"},
         {"t = x\n+ y\n* z\n- 1\n  -2", "x + y * z - 1 - 2"}});
  CHECK(g.inputs().size() == 6);
  CHECK_FALSE(g.find("t").has_value());
}

TEST_CASE("a text reads the same however an editor has saved it", "[io]") {
  const std::u16string lines[] = {u"t = \u03B1 * \U0001D465 # a rate", u"", u"t\u00B2 \u2212 1 "};
  sinter::graph g;
  const auto wanted = sinter::parse(g, "(\u03B1 * \U0001D465)^2 - 1");
  for (const char16_t* mark : {u"", u"\uFEFF"}) {
    for (const char16_t* end : {u"\n", u"\r\n", u"\r", u"\r\r\n", u"\u0085", u"\u2028"}) {
      std::u16string text = mark;
      for (const std::u16string& line : lines) {
        text += line + end;
      }
      std::string little;
      std::string big;
      for (const char16_t unit : text) {
        little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
        big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
      }
      const std::u8string narrow = std::filesystem::path(text).u8string();
      CHECK(sinter::parse(g, std::string(narrow.begin(), narrow.end())).is(wanted));
      for (const std::string& saved : {little, big}) {
        if (*mark != 0) {
          CHECK(sinter::parse(g, saved).is(wanted));
        } else {
          CHECK_THROWS_AS(sinter::parse(g, saved), sinter::parse_error);
        }
      }
    }
  }
}

TEST_CASE("unknown names become inputs, in their order", "[io]") {
  sinter::graph g;
  const value rate = g.parameter("rate", dtype::float32);
  const value decay = exp(-rate).named("decay");
  const value y = parse(g, "b * decay + e * sign + b", {.new_inputs = dtype::float32});
  const std::vector<value> inputs = g.inputs();
  REQUIRE(inputs.size() == 4);
  CHECK(inputs[1].name() + inputs[2].name() + inputs[3].name() == "besign");
  CHECK(inputs[1].is_array());
  CHECK(y.type() == dtype::float32);
  CHECK(y.is(inputs[1] * decay + inputs[2] * inputs[3] + inputs[1]));
  CHECK_THROWS_AS(parse(g, "q", {.new_inputs = dtype::weak_real}), sinter::argument_error);

  const value pi = g.input("pi");
  CHECK(parse(g, "pi * np.pi").is(pi * sinter::pi));
}

TEST_CASE("names are found from the current scope outwards", "[io]") {
  sinter::graph g;
  const value x = g.input("x");
  const value outer_w = g.input("w");
  const auto layer = g.scope("layer");
  const value w = g.input("w");
  const auto unit = g.scope("unit");
  const value y = parse(g, R"(w * x + b - $"w" * $"layer/w")");
  CHECK(y.is(w * x + named(g, "layer/unit/b") - outer_w * w));
}

TEST_CASE("each node has its place in the text", "[io]") {
  sinter::graph g;
  const value y = parse(g, "t = \u03B1 * 2\r\n\tlog(t) + 1", {.source = "model.txt"});
  const value logarithm = y.operands()[1];
  CHECK(y.origin().text() == "model.txt:2:9");
  CHECK(logarithm.origin().text() == "model.txt:2:2");
  CHECK(logarithm.operands()[0].origin().text() == "model.txt:1:7");
  CHECK(g.inputs()[0].origin().text() == "model.txt:1:5");
}

TEST_CASE_METHOD(variables, "an application adds functions of its own", "[io]") {
  const auto copy = sinter::routine("copy", [](std::span<const double> from, std::span<double> to) {
    std::ranges::copy(from, to.begin());
  });
  const sinter::parse_options options{
      .functions = {{"lerp", 3, [](auto v) { return v[0] + v[2] * (v[1] - v[0]); }},
                    {"log", 1, [](auto v) { return log10(v[0]); }},
                    {"copy", 1, [&](auto v) { return copy(v[0]); }},
                    {"depth", 0, [&](auto /*none*/) { return z; }}}};
  const value got = parse(g, " Lerp(x, log(y), copy(depth()))", options);
  CHECK(got.origin().text() == "formula:1:2");
  CHECK(got.is(x + copy(z) * (log10(y) - x)));
  CHECK(parse(g, "np.log(x)", options).is(log(x)));
  CHECK_THROWS_AS(parse(g, "lerp(x, y)", options), sinter::parse_error);
  CHECK_THROWS_AS(parse(g, "copy(w)", options), sinter::parse_error);
}

TEST_CASE_METHOD(variables, "a locale with a decimal comma changes nothing", "[io]") {
  struct comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new comma));
  for (const char* name : {"de_DE.UTF-8", "fr_FR.UTF-8"}) {
    std::setlocale(LC_ALL, name);
  }
  const char point = std::use_facet<std::numpunct<char>>(std::locale()).decimal_point();
  const value got = parse(g, "2.75*x");
  const std::string text = sinter::to_text(got);
  std::locale::global(before);
  CHECK(point == ',');
  CHECK(got.is(2.75 * x));
  CHECK(text == "2.75 * x");
}

TEST_CASE_METHOD(variables, "no text overflows the stack", "[io]") {
  const auto repeated = [](std::string_view piece, int count) {
    std::string text;
    for (int n = 0; n < count; ++n) {
      text += piece;
    }
    return text;
  };
  reads(repeated("(", 100'000) + "7" + repeated(")", 100'000), g.convert(7));
  reads(repeated("-", 200'000) + "7", g.convert(7));
  CHECK(parse(g, repeated("x^", 100'000) + "y").operands()[0].is(x));
  CHECK(parse(g, repeated("sin(", 100'000) + "x" + repeated(")", 100'000)).op() == "sin");
  CHECK(parse(g, repeated("x - ", 100'000) + "y").operands()[1].is(y));
}

} // namespace
