#include "support/catch.hpp"
#include "support/symbols.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <type_traits>
#include <typeinfo>

using namespace sinter::literals;
using namespace test;
using namespace test::symbols;
using sinter::dtype;

namespace {

constexpr dtype type_of(auto e) { return decltype(e)::info.type; }

template <int Steps>
constexpr auto fourfold(auto v) {
  if constexpr (Steps == 0) {
    return v;
  } else {
    return fourfold<Steps - 1>((v * v + v) / v);
  }
}

} // namespace

TEST_CASE("equal graphs are one empty type", "[expr]") {
  STATIC_REQUIRE(std::is_empty_v<decltype(exp(x) * 2_c + y)>);
  STATIC_REQUIRE(identical(x + y, y + x));
  STATIC_REQUIRE(identical(exp(x) * log(y), log(y) * exp(x)));
  STATIC_REQUIRE(identical(x > y, y < x));
  STATIC_REQUIRE(identical(x * 2_c, 2.0_c * x));
  STATIC_REQUIRE(identical(single * 0.1_c, single * 0.100000001_c));
}

TEST_CASE("different graphs are different types", "[expr]") {
  STATIC_REQUIRE(!identical(x - y, y - x));
  STATIC_REQUIRE(!identical((x + y) + z, x + (y + z)));
  STATIC_REQUIRE(!identical(x * 2_c, x * 3_c));
  STATIC_REQUIRE(!identical(x * 0.0_c, x * -0.0_c));
  STATIC_REQUIRE(!identical(x, sinter::symbol<"x", float>));
}

TEST_CASE("a graph with 4^40 paths has a short name", "[expr]") {
  STATIC_REQUIRE(identical(fourfold<40>(x), fourfold<20>(fourfold<20>(x))));
  STATIC_REQUIRE(!identical(fourfold<40>(x), fourfold<40>(y)));
  CHECK(std::string(typeid(fourfold<40>(x)).name()).size() < 1000);
}

TEST_CASE("types follow NumPy 2, and plain numbers are weak", "[expr]") {
  STATIC_REQUIRE(type_of(single * 0.5) == dtype::float32);
  STATIC_REQUIRE(type_of(single * sinter::sqrt(2) + sinter::pi) == dtype::float32);
  STATIC_REQUIRE(type_of(single * x) == dtype::float64);
  STATIC_REQUIRE(type_of(single > x) == dtype::boolean);
  STATIC_REQUIRE(type_of((x > 0) * single) == dtype::float32);
  STATIC_REQUIRE(type_of((single > 0) * 0.5) == dtype::float64);
  STATIC_REQUIRE(type_of(where(x > 0, single, 0)) == dtype::float32);
  STATIC_REQUIRE(type_of(where(x > 0, 1, 0.1) * single) == dtype::float32);
  STATIC_REQUIRE(type_of(diff(single * x, single)) == dtype::float64);
}

TEST_CASE("Sinter's functions win under using namespace std", "[expr]") {
  using namespace std;
  STATIC_REQUIRE(identical(min(x, y), sinter::min(y, x)));
  STATIC_REQUIRE(identical(max(x, x), sinter::max(x, x)));
  STATIC_REQUIRE(identical(pow(x, 2.0), sinter::pow(x, 2.0)));
  STATIC_REQUIRE(identical(abs(log(x)), sinter::abs(sinter::log(x))));
}

TEST_CASE("using namespace sinter leaves calls on plain numbers to <cmath>", "[expr]") {
  using namespace sinter;
  STATIC_REQUIRE(std::is_arithmetic_v<decltype(sqrt(2) + exp(1.0) + pow(2.0F, 3) + abs(-1))>);
  STATIC_REQUIRE(expression<decltype(sinter::sqrt(2))>);
  STATIC_REQUIRE(expression<decltype(sinter::pow(2.0, 3))>);
  {
    using namespace std;
    STATIC_REQUIRE(std::is_arithmetic_v<decltype(log(10) + pow(2, 0.5F) + min(1, 2) + tanh(1.0L))>);
  }
}
