// Texts, all the way to numbers.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/tables.hpp"

#include <sinter/runtime.hpp>

#include <array>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

namespace {

/// At a point like "x=1,y=2".
double value_at(const std::string& text, const std::string& point = "") {
  sinter::graph g;
  std::vector<double> numbers;
  for (const std::string& each : test::split(point, ',')) {
    (void)g.input(each.substr(0, each.find('=')));
    numbers.push_back(std::strtod(&each[each.find('=') + 1], nullptr));
  }
  std::vector<sinter::any_argument> arguments;
  arguments.reserve(numbers.size());
  for (const double& number : numbers) {
    arguments.emplace_back(sinter::dtype::float64, &number, 1);
  }
  const auto formula = sinter::cast<double>(sinter::parse(g, text));
  std::array<double, 1> result{};
  sinter::compile(g.inputs(), {formula}, sinter::stable).into(result)(arguments);
  return result[0];
}

TEST_CASE("texts have the values that Python gives them", "[io]") {
  CHECK(value_at("-x^2", "x=5") == -25);
  CHECK(value_at("2^3^2") == 512);
  CHECK(value_at("2^-2") == 0.25);
  CHECK(value_at("1/2") == 0.5);
  CHECK(value_at("-7 // 2 + -7 % 3") == -2);
  CHECK(value_at("3 > x > 1", "x=2") == 1);
  CHECK(value_at("np.round(x) + 10 * round(x)", "x=2.5") == 32);
  CHECK(value_at("fmax(x, 1) + fmin(2, x) + fmax(4, 8) + fmin(16, 32)", "x=nan") == 27);
  CHECK(value_at("signbit(x) + 2 * signbit(-x)", "x=-0.0") == 1);
}

TEST_CASE("the slopes of the table are within 8 ULP", "[io]") {
  const auto rows = test::rows_of("gradients.tsv");
  REQUIRE(rows.size() == 140);
  for (const auto& row : std::span(rows).subspan(1)) {
    const double slope = value_at("diff(" + row[1] + ", " + row[2] + ')', row[3]);
    const double exact = std::strtod(row[4].c_str(), nullptr);
    INFO(row[0] << ": " << slope << ", not " << exact);
    CHECK((slope == exact || test::ulps(slope, exact) <= 8));
  }
}

} // namespace
