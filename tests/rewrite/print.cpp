#include "support/catch.hpp"
#include "support/symbols.hpp"

#include <string>
#include <vector>

using namespace sinter::literals;
using namespace test;
using namespace test::symbols;

TEST_CASE("a formula prints with the brackets it needs", "[rewrite]") {
  CHECK(text(x - y - z) == "x - y - z");
  CHECK(text(x - (y - z)) == "x - (y - z)");
  CHECK(text(-(x + y) / (z * x)) == "-(x + y) / (x * z)");
  CHECK(text(-(-x)) == "-(-x)");
  CHECK(text(where(!(x < y), pow(x, -2_c), 0.1_c)) == "where(~(x < y), pow(x, -2), 0.1)");
  constexpr auto bits = sinter::symbol<"bits", unsigned>;
  CHECK(text(sinter::outputs((bits & 1_c) == 0_c, bits << bits % 3_c)) ==
        "0 == (1 & bits)\nbits << bits % 3\n");
  CHECK(text(single * 0.1_c + x) == "x + float64(0.1 * single)");
}

TEST_CASE("a shared term prints once, and plain literals keep terms apart", "[rewrite]") {
  CHECK(text(exp(x) / (1_c + exp(x))) == "t0 = exp(x)\nt0 / (1 + t0)");
  CHECK(text((x + 1) * (x + 2) / (x + 1)) == "t0 = x + 1\nt0 * (x + 2) / t0");
}

TEST_CASE("explain shows what is hoisted, the loop, and the rules that fired", "[rewrite]") {
  constexpr auto f = sinter::fuse([](auto v, auto w) { return log(1 + exp(v / sqrt(w))); });
  CHECK(f.explain(std::vector<double>{}, 0.5) ==
        "# x0: float64 array\n"
        "# x1: float64 parameter\n"
        "# once\n"
        "t0 = sqrt(x1)\n"
        "# for each element\n"
        "out0 = softplus(div_by_split_reciprocal(x0, t0))\n"
        "# rules: log_one_plus, softplus, split_reciprocal\n");
  CHECK(sinter::fuse([](auto v) { return v; }).explain(1.0).ends_with("# rules: none\n"));
}
