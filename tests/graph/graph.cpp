#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <string>

using namespace sinter::literals;
using sinter::dtype;
using test::text;

TEST_CASE("a runtime graph is optimized, and the old values stay", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  const auto before = log(1 + exp(x)) * (3_c - 2_c);
  const auto [value, slope] =
      sinter::optimize(sinter::outputs(before, diff(before, x)), sinter::stable);
  CHECK(text(value) == "softplus(x)");
  CHECK(text(slope) == "sigmoid(x)");
  CHECK(text(sinter::optimize(before, sinter::strict)) == "log(1 + exp(x))");
}

TEST_CASE("a value outlives its graph object", "[graph]") {
  const auto make = [] {
    sinter::graph g;
    return g.parameter(std::string("rate"), dtype::float32) * 0.1;
  };
  CHECK(text(make()) == "0.1 * rate");
}

TEST_CASE("a rule that loops is named", "[graph]") {
  using sinter::patterns::a;
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  const auto looping = sinter::stable.with(sinter::rule<"negate_twice">(a, -(-a)));
  const auto message =
      test::message_of<sinter::rewrite_error>([&] { (void)sinter::optimize(x, looping); });
  CHECK(message.ends_with("48 levels deep: negate_twice"));
}

TEST_CASE("misuse of a runtime graph names its cause", "[graph]") {
  sinter::graph g;
  sinter::graph other;
  const auto x = g.input("x", dtype::float64);
  const auto y = other.input("y", dtype::float64);
  const auto says = [](const char* part, const auto& action) {
    return test::message_of<sinter::argument_error>(action).find(part) != std::string::npos;
  };
  CHECK(says("two different graphs", [&] { (void)(x + y); }));
  CHECK(says("pow(x, y)", [&] { (void)(x ^ 2); }));
  CHECK(says("take its real, imag, abs or angle", [&] { (void)floor(make_complex(x, 1)); }));
  CHECK(says("an input or a parameter", [&] { (void)diff(x, x + 1); }));
}

TEST_CASE("nothing recurses on a runtime graph's depth", "[graph]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  auto y = x;
  for (int i = 0; i < 50'000; ++i) {
    y = y + 1;
  }
  CHECK(text(sinter::optimize(y, sinter::fast)) == "50000 + x");
  CHECK(text(sinter::optimize(diff(y, x), sinter::strict)) == "1");
  CHECK(text(y).size() > 200'000);
}
