#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

using namespace std::string_view_literals;

/// The error that a text draws, in a graph that has the inputs x and speed.
sinter::parse_error error_in(std::string_view text, const sinter::parse_options& options = {}) {
  sinter::graph g;
  (void)sinter::parse(g, "x + speed");
  try {
    (void)sinter::parse(g, text, options);
  } catch (const sinter::parse_error& error) {
    CHECK(g.inputs().size() == 2);
    return error;
  }
  throw std::logic_error("no error in " + std::string(text));
}

struct mistake {
  std::string_view text;
  std::uint32_t line;
  std::uint32_t column;
  std::string_view says;
};

constexpr mistake mistakes[] = {
    {"", 1, 1, "no formula"},
    {" # nothing\n;", 2, 2, "no formula"},
    {"2 x", 1, 3, "to multiply, write 2 * x"},
    {"2x", 1, 2, "to multiply, write 2 * x"},
    {"x y", 1, 3, "operator is missing"},
    {"2(x + 1)", 1, 2, "operator is missing"},
    {"1e", 1, 2, "operator is missing"},
    {"1 000", 1, 3, "operator is missing"},
    {"1.2.3", 1, 4, "one point at most"},
    {"sin x", 1, 5, "arguments go in brackets"},
    {"x!", 1, 2, "lgamma"},
    {"1 if x else 2", 1, 3, "where("},
    {"x ? 1", 1, 3, "this '?' has no ':'"},
    {"(x ? 1) : 2", 1, 4, "this '?' has no ':'"},
    {"x : 2", 1, 3, "follows no '?'"},
    {"x ? : 2", 1, 5, "missing before ':'"},
    {"x * 5% + 1", 1, 6, "not a percent sign"},
    {"x*5%-1", 1, 4, "not a percent sign"},
    {"x * 5 % - 1", 1, 7, "not a percent sign"},
    {"(1 + x%) * 2", 1, 7, "not a percent sign"},
    {"x * 5%", 1, 6, "not a percent sign"},
    {"5% x", 1, 2, "not a percent sign"},
    {"t = 5%\nx", 1, 6, "not a percent sign"},
    {"log(1,5)", 1, 6, "could be a decimal comma"},
    {"max(x, 1,5)", 1, 9, "could be a decimal comma"},
    {"=-x^2", 1, 4, "add brackets"},
    {"=2^x^2", 1, 5, "add brackets"},
    {"=1<x<2", 1, 5, "does not chain"},
    {"=1&2", 1, 3, "joins texts"},
    {"=SUM(x:y)", 1, 7, "no ranges"},
    {"SUM(x, y)", 1, 1, "one array, and then axes"},
    {"int(x)", 1, 1, "write trunc(x)"},
    {"pi(1 + x)", 1, 1, "to multiply"},
    {"round(x, y)", 1, 1, "decimal places must be"},
    {"np.sum(x, 0, 1)", 1, 1, "takes at most 2 arguments"},
    {"np.add(x, y, x)", 1, 1, "takes 2 arguments"},
    {"np.log(x, 2)", 1, 1, "takes 1 argument"},
    {"np.max(x, y)", 1, 1, "an axis must be"},
    {"np.max(x, initial=0)", 1, 18, "no argument has a name but axis"},
    {"np.identity(3)", 1, 1, "not available"},
    {"np.reciprocal(2)", 1, 1, "is an integer"},
    {"Math.Round(x)", 1, 1, "not available"},
    {"Math.log(x, 2)", 1, 1, "takes 1 argument"},
    {"2.5x", 1, 4, "to multiply"},
    {"f = 2; 2.5f", 1, 11, "to multiply"},
    {"x /* y", 1, 3, "never closed"},
    {"4,5*x", 1, 2, "decimal with a point"},
    {"max((4,5), x)", 1, 7, "decimal with a point"},
    {"sqrt(4,5)", 1, 7, "decimal with a point"},
    {"x, y", 1, 2, "arguments of a function"},
    {"max(x; y)", 1, 6, "separated by ','"},
    {"x +", 1, 4, "missing after '+'"},
    {"x * / y", 1, 5, "missing before '/'"},
    {"max(x,)", 1, 7, "missing before ')'"},
    {"()", 1, 2, "missing before ')'"},
    {"|x|", 1, 1, "abs(x)"},
    {"x + not y", 1, 5, "needs brackets"},
    {"(x + (y)", 1, 1, "never closed"},
    {"1 + exp(", 1, 8, "never closed"},
    {"x + y)", 1, 6, "closes no bracket"},
    {"exp[x\n)", 2, 1, "does not match the '[' at line 1, column 4"},
    {"1 + sqr(x)", 1, 5, "did you mean 'sqrt'?"},
    {"np.arctna(x)", 1, 1, "did you mean 'arctan'?"},
    {"IF(x > 1, x)", 1, 1, "takes 3 arguments"},
    {"factorial(x)", 1, 1, "write tgamma(n + 1)"},
    {"frobnicate(x)", 1, 1, "unknown function 'frobnicate'"},
    {"arguments(x, y)", 1, 1, "unknown function"},
    {"std::remainder(x, 2)", 1, 1, "not available"},
    {"x(1 + y)", 1, 1, "'x' is not a function"},
    {"np.sin + 1", 1, 1, "is a function"},
    {"np.x", 1, 1, "unknown name"},
    {"strict.square(x)", 1, 1, "no op named"},
    {"y + atan2(x)", 1, 5, "'atan2' takes 2 arguments, and was given 1"},
    {"sin(x, y)", 1, 1, "takes 1 argument, and was given 2"},
    {"sin()", 1, 1, "was given 0"},
    {"add(x)", 1, 1, "at least 2"},
    {"x + 1 = y", 1, 7, "== compares"},
    {"inf = 1", 1, 1, "cannot be defined"},
    {"a = b + 1\nb = 2\na", 2, 1, "used before it is defined"},
    {"x + 1\r\ny", 2, 1, "second formula"},
    {"x\n-y", 2, 1, "second formula"},
    {"t = x\n-y", 2, 1, "could go on"},
    {"t = x\n- t", 2, 1, "could go on"},
    {"x^{2}", 1, 3, "brackets are"},
    {"\"x + 1\"", 1, 1, "no quotes"},
    {"$\"a b", 1, 1, "no closing quote"},
    {R"($"a\q")", 1, 4, "backslash"},
    {R"($"\x00")", 1, 1, "null character"},
    {"0x1FFFFFFFFFFFFFFFF", 1, 1, "more than 64 bits"},
    {"x\u207B", 1, 2, "no digits"},
    {"\uFEFF\u03B1\u03B2 \u00D7 90\u00B0", 1, 8, "(U+00B0); for degrees"},
    {"x \xD7 y", 1, 3, "\\xD7 is not UTF-8"},
    {"x + \xC0\xAF", 1, 5, "not UTF-8"},
    {"x + \xED\xA0\x80", 1, 5, "not UTF-8"},
    {"x +\0 y"sv, 1, 4, "(U+0000)"},
    {"\xFF\xFEx\0+\0\0\xD8"sv, 1, 3, "not valid in their encoding"},
    {"\xFE\xFF\0x\0"sv, 1, 2, "not valid in their encoding"},
    {"x\0+\0y\0"sv, 1, 2, "UTF-16 with a byte-order mark"},
    {"x > 0 & y > 0", 1, 7, "binds tighter than a comparison"},
    {"y + xor(x, 1)", 1, 5, "'xor' needs integers"},
    {"diff(x < y, x)", 1, 1, "'diff' needs a number"},
    {"t = complex(x, y)\n\tFloor(t)", 2, 2, "'Floor' needs a real number"},
    {"uint8(y) + 256", 1, 10, "256 does not fit in uint8"},
    {"diff(x, 2 * y)", 1, 1, "an input or a parameter"},
    {"unrounded_float16(x)", 1, 1, "takes a constant"},
};

TEST_CASE("an error in a text has its place and its cause", "[io]") {
  for (const mistake& row : mistakes) {
    const sinter::parse_error error = error_in(row.text);
    INFO(error.what());
    CHECK(error.line() == row.line);
    CHECK(error.column() == row.column);
    CHECK(error.cause().find(row.says) != std::string_view::npos);
  }
}

TEST_CASE("an unknown name can be refused, with the nearest known one", "[io]") {
  const sinter::parse_options closed{.source = "cell B2", .new_inputs = std::nullopt};
  CHECK(error_in("t = 1\nx * spede\n", closed).what() ==
        "sinter: cell B2:2:5: unknown name 'spede'; did you mean 'speed'?\n"
        "  x * spede\n"
        "      ^"sv);
  CHECK(error_in("X", closed).cause() == "unknown name 'X'; did you mean 'x'?");
  CHECK(error_in("y", closed).cause() == "unknown name 'y'");
  CHECK(error_in("e^x", closed).cause().ends_with("write exp(x)"));
  CHECK(error_in("x // saturation", closed).cause().ends_with("a comment starts with #"));

  sinter::graph g;
  g.parameter("c\r");
  CHECK(test::refuses("did you mean 'c\\x0D'?", [&] { sinter::parse(g, "c", closed); }));
}

TEST_CASE("the caret is under the place, and no raw byte is shown", "[io]") {
  const auto excerpt = [](std::string_view text) {
    const std::string message = error_in(text).what();
    return message.substr(message.find('\n') + 1);
  };
  CHECK(excerpt("\t\u901F\u5EA6 * e\u0301 2") == "   \u901F\u5EA6 * e\u0301 2\n           ^");
  CHECK(excerpt("$\"\x1B[2J\xFF\" @ \u200F") ==
        "  $\"\\x1B[2J\\xFF\" @ \\xE2\\x80\\x8F\n                 ^");
  CHECK(std::string_view(error_in("\x1B", {.source = "\a"}).what()).find_first_of("\x1B\a") ==
        std::string_view::npos);

  const std::string wide(500, 'a');
  CHECK(excerpt(wide + " @ " + wide) == "  ..." + wide.substr(0, 35) + " @ " + wide.substr(0, 34) +
                                            "...\n" + std::string(41, ' ') + '^');
  CHECK(error_in(wide + "(x)").cause().size() < 150);
}

TEST_CASE("length and nesting have limits", "[io][limits]") {
  const sinter::parse_error deep = error_in(std::string(250'001, '-') + '1');
  CHECK(deep.cause() == "the formula is nested too deep; the limit is 250000 levels");
  CHECK(deep.column() == 250'001);
  CHECK(error_in(std::string((std::size_t{64} << 20) + 1, ' ')).cause().ends_with("64 MiB"));
}

TEST_CASE("a parse that fails leaves the graph as it was", "[io]") {
  sinter::graph g;
  const auto x = g.input("x");
  const sinter::parse_options options{.source = "first",
                                      .functions = {{"fails", 1, [](auto) -> sinter::graph::value {
                                                       throw std::range_error("no");
                                                     }}}};
  CHECK_THROWS_AS(sinter::parse(g, "exp(x) + a * b & c", options), sinter::parse_error);
  CHECK_THROWS_AS(sinter::parse(g, "fails(a + 1)", options), std::range_error);
  CHECK(g.inputs().size() == 1);
  CHECK_FALSE(g.find("a").has_value());

  const auto y = sinter::parse(g, "c * exp(x)");
  CHECK(sinter::to_text(y) == "c * exp(x)");
  CHECK(y.is(g.inputs().at(1) * exp(x)));
  CHECK(exp(x).origin().text() == "formula:1:5");
}

} // namespace
