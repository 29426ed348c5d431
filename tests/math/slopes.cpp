// The derivatives of the elementary functions.
#include "math/catalogue.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace {

using test::catalogue;

template <class Formula>
struct first_slope {
  constexpr auto operator()(auto x, auto y) const { return diff(Formula{}(x, y), x); }
};

template <class Formula>
struct second_slope {
  constexpr auto operator()(auto x, auto y) const { return diff(Formula{}(x, y), y); }
};

double slope(std::string_view name, double x, double y = 0, bool in_second = false) {
  const std::vector xs{x};
  const std::vector ys{y};
  const auto slopes = in_second ? catalogue.run<second_slope>(xs, ys, sinter::stable)
                                : catalogue.run<first_slope>(xs, ys, sinter::stable);
  return slopes.at(catalogue.index_of(name))[0];
}

/// The value of a variable in a list such as "x=1.5,y=2.0".
double value_of(char variable, const std::string& inputs) {
  const std::size_t at = inputs.find({variable, '='});
  return at == std::string::npos ? 0 : std::strtod(&inputs[at + 2], nullptr);
}

} // namespace

TEST_CASE("slopes meet the table of gradients", "[math]") {
  int rows = 0;
  for (const auto& cells : test::rows_of("gradients.tsv")) {
    const std::string& formula = cells.at(1);
    const std::string name = formula.substr(0, formula.find('('));
    const std::string operands = formula.substr(name.size());
    if (catalogue.index_of(name) < catalogue.functions.size() &&
        (operands == "(x)" || operands == "(x, y)" || operands == "(y, x)")) {
      const char first = operands[1];
      const double got = slope(name, value_of(first, cells.at(3)),
                               value_of(first == 'x' ? 'y' : 'x', cells[3]), cells[2][0] != first);
      const double exact = std::strtod(cells.at(4).c_str(), nullptr);
      CAPTURE(cells, got);
      // The table's zeros have no sign.
      CHECK(test::ulps(got + 0.0, exact) <= 8);
      ++rows;
    }
  }
  CHECK(rows > 60);
}

TEST_CASE("slopes that the table lacks meet MPFR's central differences", "[math]") {
  using test::reference::real;
  for (const char* name : {"erfcx", "log_erfc", "digamma", "atan"}) {
    const test::function& f = catalogue.functions.at(catalogue.index_of(name));
    for (const double x : {-3.75, -1.5, -0.3, -1e-4, 1e-4, 0.4, 1.0, 2.5, 9.0, 300.0, 1e7, 1e9}) {
      const real step = x * 0x1p-40;
      const real exact = (f.exact(x + step, 0) - f.exact(x - step, 0)) / (2 * step);
      CAPTURE(name, x);
      CHECK(test::ulps(slope(name, x), exact.value()) <= 8);
    }
  }
}

TEST_CASE("slopes at the edges", "[math]") {
  CHECK(slope("atan", 0x1p520) == 0x1p-1040);
  CHECK(slope("hypot", 0, 0) == 0);
  CHECK(slope("logaddexp", -test::inf, -test::inf) == 0.5);
  CHECK(slope("log1mexp", 0) == -test::inf);
  CHECK(slope("digamma", -2) == test::inf);
  CHECK(slope("erfcx", test::inf) == 0);
}
