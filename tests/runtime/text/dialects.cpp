// Text from NumPy, JavaScript, C and spreadsheets has the value that it has there. diagnosis.cpp
// has what is refused.
#include "support/arrays.hpp"
#include "support/catch.hpp"

#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string_view>
#include <vector>

namespace {

using doubles = std::vector<double>;

struct row {
  std::string_view text;
  doubles wanted;
};

void check(const std::vector<row>& rows) {
  const doubles x{-1, 2, 5};
  const std::vector<std::int8_t> i{-128, 2, 20};
  const sinter::array<double, 2> m{{1, 2, 3}, {6, 5, 4}};
  const sinter::any_argument all[] = {x, i, m};
  for (const auto& [text, wanted] : rows) {
    sinter::graph g;
    g.input("x");
    g.input("i", sinter::dtype::int8);
    g.input("m");
    const auto y = sinter::cast<double>(sinter::parse(g, text, {.new_inputs = std::nullopt}));
    std::vector<sinter::any_argument> used;
    for (const auto& input : sinter::inputs_of(y)) {
      used.push_back(all[std::string_view("xim").find(input.name())]);
    }
    const doubles got = test::doubles_in(sinter::compile(sinter::inputs_of(y), y)(used)[0]);
    CAPTURE(text, got);
    CHECK(test::first_difference(got, wanted) == -1);
  }
}

TEST_CASE("NumPy's names mean what they do in NumPy", "[io]") {
  check({{"np.max(x, 0)", {5}},
         {"np.max(x)", {5}},
         {"numpy.min(m, 1)", {1, 4}},
         {"np.amax(m, axis=0)", {6, 5, 4}},
         {"np.sum(m, axis = -1)", {6, 15}},
         {"np.average(m, 1)", {2, 5}},
         {"np.product(m, 0)", {6, 10, 12}},
         {"np.maximum(x, 0)", {0, 2, 5}},
         {"np.round(x / 2)", {-0.0, 1, 2}},
         {"np.round(x / 8, 2)", {-0.12, 0.25, 0.62}},
         {"np.around(x * 5, -1)", {-0.0, 10, 20}},
         {"np.add(x > 0, x > 2)", {0, 1, 1}},
         {"np.add(x > 0, 1)", {1, 2, 2}},
         {"np.reciprocal(x)", {-1, 0.5, 0.2}},
         {"np.fabs(i)", {128, 2, 20}}});
}

TEST_CASE("JavaScript's names mean what they do in JavaScript", "[io]") {
  check({{"Math.round(-2.5)", {-2}},
         {"Math.round(x / 2)", {-0.0, 1, 3}},
         {"Math.round(0.49999999999999994) + Math.round(-0.5000000000000001)", {-1}},
         {"Math.round(-Infinity)", {-test::inf}},
         {"Math.round(2^52 + 1)", {0x1p52 + 1}},
         {"Math.sign(x * 0)", {-0.0, 0, 0}},
         {"Math.sign(x)", {-1, 1, 1}},
         {"Math.pow(x, Infinity)", {test::nan, test::inf, test::inf}},
         {"Math.pow(i, -1)", {-1.0 / 128, 0.5, 0.05}},
         {"Math.abs(i)", {128, 2, 20}},
         {"Math.max(x) + Math.min(x, 3, 4)", {-2, 4, 8}},
         {"Math.hypot(2, 3, 6)", {7}},
         {"Math.fround(0.1)", {0.1F}},
         {"Math.PI * Math.LN2", {std::numbers::pi * std::numbers::ln2}},
         {"x === 2 ? 1 : x !== 5 ? 2 : 3", {2, 1, 3}}});
}

TEST_CASE("C's forms work", "[io]") {
  check({{"max(x + 1, 1, 7)", {7, 7, 7}},
         {"min(x,3,4)", {-1, 2, 3}},
         {"x > 0 ? 1 : 2", {2, 1, 1}},
         {"x > 0 ? x > 2 ? 1 : 2 : 3", {3, 2, 1}},
         {"1 + (x < 0 || x > 2 ? x : -x) * 2", {-1, -3, 11}},
         {"max(x > 0 ? x : 0, 1)", {1, 2, 5}},
         {"x > 0\n  ? 1\n  : 2;", {2, 1, 1}},
         {"(x > 0) - (x < 0)", {-1, 1, 1}},
         {"0.5f * x + 1e1F /* a\ncomment */ + sqrtf(4.f)", {11.5, 13, 14.5}},
         {"0.1f", {0.1F}},
         {"(double)i * i + (float)1", {16385, 5, 401}},
         {"std::pow(i, 2) + math.sqrt(i * 0 + 2) * 0", {16384, 4, 400}},
         {"std::sqrt(i * 0 + 2)", doubles(3, std::numbers::sqrt2)},
         {"M_E - M_SQRT2", {std::numbers::e - std::numbers::sqrt2}},
         {"m_e = 3; m_e", {3}},
         {"x % -3 + 7 % x + x%2", {0, 0, 2}},
         {"math.log(8, 2) + log(1000, 10) + log(x * 0 + 9, 9)", {7, 7, 7}}});
}

TEST_CASE("a spreadsheet's forms work", "[io]") {
  check({{"if(x > 0, 1, 2)", {2, 1, 1}},
         {"IF(x=2, 1, IF(x<>5, 2, 3))", {2, 1, 3}},
         {"IF(AND(x > 0, (x = 2) + (x = 3), 4), TRUE(), FALSE)", {0, 1, 0}},
         {"or(x < 0, x > 2) + NOT(i) + AND(2, 1)", {2, 1, 2}},
         {"ROUND(x / 8, 2)", {-0.13, 0.25, 0.63}},
         {"round(x * 1e307, 3)", {-1e307, 2 * 1e307, 5 * 1e307}},
         {"AVERAGE(x, 1, 3) * PRODUCT(1, 3)", {3, 6, 9}},
         {"=POWER(x,2)*PI()", {std::numbers::pi, 4 * std::numbers::pi, 25 * std::numbers::pi}},
         {" = SUM(x,1,0) + MAX(x,3) + SUM(x)", {9, 12, 17}},
         {"=AVERAGE(x) - MIN(x)", {3}},
         {"=LOG(100) + LOG(8,2)", {5}},
         {"=ATAN2(1,0)", {0}},
         {"=INT(x/2)", {-1, 1, 2}},
         {"=x*50%+1", {0.5, 2, 3.5}},
         {"=x=2", {0, 1, 0}},
         {"=XOR(x,2,x>2)", {0, 0, 1}},
         {"=-(x^2) + 2^-1 - x^2", {-1.5, -7.5, -49.5}}});
}

} // namespace
