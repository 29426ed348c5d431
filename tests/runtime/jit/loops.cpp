// The loops of machine code: their edges, sums and streaming stores, and when there are none.
#include "runtime/jit/ways.hpp"
#include "support/fenced_page.hpp"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace {

using sinter::dtype;
using value = sinter::graph::value;

struct halved_op {
  static constexpr sinter::op_traits traits{.name = "halved"};
  static double eval(double x) { return x / 2; }
};

value repeated(value x, std::size_t count, const auto& step) {
  while (count-- > 0) {
    x = step(x);
  }
  return x;
}

std::string why_interpreted(const sinter::graph& g, const value& output) {
  return sinter::compile(g.inputs(), {output}).why_interpreted();
}

} // namespace

TEMPLATE_TEST_CASE("machine code touches nothing beyond its arrays", "[jit]", std::uint8_t,
                   std::int16_t, float, double) {
  using T = TestType;
  sinter::graph g;
  const value x = g.input("x", sinter::dtype_of<T>);
  const value single = sinter::cast<float>(x);
  const test::every_way f({x}, {single + 1, sinter::cast<double>(x) * 2, single > 40},
                          sinter::strict);
  const test::fenced_page pages[4];
  for (std::size_t length = 0; length < 140; ++length) {
    for (const sinter::compiled_function& each : f.machine_code()) {
      const bool at_end = length % 3 != 0;
      const std::span xs = pages[0].elements<T>(length, at_end);
      const std::span next = pages[1].elements<float>(length, at_end);
      const std::span twice = pages[2].elements<double>(length, at_end);
      const std::span large = pages[3].elements<bool>(length, at_end);
      std::iota(xs.begin(), xs.end(), T{0});
      std::ranges::fill(next, 0);
      std::ranges::fill(twice, -1);
      std::ranges::fill(large, false);
      each.into(next, twice, large)(xs);
      CAPTURE(length);
      CHECK(
          std::ranges::equal(next, xs, {}, {}, [](T own) { return static_cast<float>(own) + 1; }));
      CHECK(std::ranges::equal(twice, xs, {}, {}, [](T own) { return 2.0 * own; }));
      CHECK(std::ranges::equal(large, xs, {}, {}, [](T own) { return own > 40; }));
    }
  }
}

TEST_CASE("machine code reads all its inputs before it writes a result on one", "[jit]") {
  sinter::graph g;
  const value x = g.input("x");
  const value y = g.input("y");
  const test::every_way f({x, y}, {y, x, log(x) + y}, sinter::strict);
  for (const std::size_t length : {3U, 64U, 1500U}) {
    const std::vector xs = test::uniform<double>(length, -1, 5, 1);
    const std::vector ys = test::uniform<double>(length, -1, 5, 2);
    const std::vector wanted = f(xs, ys);
    for (const sinter::compiled_function& each : f.machine_code()) {
      std::vector first = xs;
      std::vector second = ys;
      std::vector<double> third(length);
      each.into(first, second, third)(first, second);
      CHECK(first == ys);
      CHECK(second == xs);
      CHECK(test::first_difference(third, wanted[2].as<double>()) == -1);
    }
  }
}

TEMPLATE_TEST_CASE("machine code adds the terms of a sum in the interpreter's order", "[jit]",
                   float, double) {
  using T = TestType;
  sinter::graph g;
  const value x = g.input("x", sinter::dtype_of<T>);
  const value y = g.input("y", sinter::dtype_of<T>);
  const value w = g.parameter("w", sinter::dtype_of<T>);
  for (const value& term : {(x - w) * (y - w), where(x > y, x, w), exp(x) * y, -abs(x) * 0}) {
    const test::every_way f({x, y, w}, {sum(term)}, sinter::strict);
    for (const std::size_t length : {1U, 511U, 512U, 513U, 4096U, 70'001U}) {
      CAPTURE(length);
      (void)f(test::uniform<T>(length, -3, 3, 1), test::uniform<T>(length, -3, 3, 2), T{0.25});
    }
  }
}

TEST_CASE("machine code streams large results, however they are aligned", "[jit]") {
  sinter::graph g;
  const value x = g.input("x");
  const test::every_way f({x}, {x + 1, sinter::cast<float>(x)}, sinter::strict);
  constexpr std::size_t length = 1'500'003;
  std::vector<double> xs(length);
  std::iota(xs.begin(), xs.end(), 0);
  for (const sinter::compiled_function& each : f.machine_code()) {
    for (const std::size_t offset : {0U, 3U, 11U}) {
      sinter::array<double> next(length + offset);
      sinter::array<float> same(length + offset);
      each.into(std::span(next.data() + offset, length),
                std::span(same.data() + offset, length))(xs);
      CHECK(std::equal(xs.begin(), xs.end(), same.data() + offset));
      CHECK(std::equal(xs.begin(), xs.end(), next.data() + offset,
                       [](double a, double b) { return a + 1 == b; }));
    }
  }
}

TEST_CASE("what depends only on parameters does not keep a loop from having machine code",
          "[jit]") {
  sinter::graph g;
  const value n = g.parameter("n", dtype::int32);
  const value x = g.input("x");
  const value z = g.parameter("z", dtype::complex128);
  const value a = g.parameter("a");
  const value k = g.parameter("k", dtype::weak_integer);
  const test::every_way f(g.inputs(),
                          {x * ((n + k) % 4) + abs(z) * sinter::apply_op<halved_op>(a) + a},
                          sinter::strict);
  const std::vector xs{1.0, 2.0};
  CHECK(std::ranges::equal(f(4, xs, std::complex(3.0, 4.0), 4.0, 3)[0].as<double>(),
                           std::vector{17.0, 20.0}));
  for (const sinter::compiled_function& each : f.machine_code()) {
    CHECK(test::refuses("does not fit in int32", [&] {
      (void)each(4, xs, std::complex(3.0, 4.0), 4.0, std::int64_t{1} << 40);
    }));
  }
}

TEST_CASE("a function says why it is interpreted", "[jit]") {
  sinter::graph g;
  const value x = g.input("x");
  const value k = g.input("k", dtype::int32);
  const sinter::compiled_function f =
      sinter::compile(g.inputs(), {x * k}, sinter::stable, test::interpreted);
  CHECK(f.is_interpreted());
  CHECK(f.why_interpreted() == "machine code was turned off");
  if (!test::expects_machine_code()) {
    CHECK(!why_interpreted(g, x * k).empty());
    return;
  }
  CHECK(why_interpreted(g, x * k).empty());
  CHECK(why_interpreted(g, x * (k + k)) == "there is no machine code for add on int32");
  CHECK(why_interpreted(g, k) == "there is no machine code for a result of int32");
  CHECK(why_interpreted(g, x * sinter::cast<dtype::int8>(x)) ==
        "there is no machine code for a cast from float64 to int8");
  CHECK(why_interpreted(g, sinter::apply_op<halved_op>(x)) ==
        "there is no machine code for halved, which is not one of the library's ops");
  for (const std::size_t length : {1000U, 20'000U}) {
    CHECK(why_interpreted(g, repeated(x, length, [](const value& y) { return sin(y); })) ==
          "a loop is too long for machine code");
  }
}

TEST_CASE("a long chain of ops has the interpreter's bits in machine code", "[jit]") {
  sinter::graph g;
  const value x = g.input("x", dtype::float32);
  const value chain = repeated(x, 5000, [&](const value& y) { return y * x + 0.25; });
  for (const value& output : {chain, sinter::cast<double>(chain),
                              sum(repeated(x, 70, [](const value& y) { return 1 - y; }))}) {
    (void)test::every_way({x}, {output}, sinter::strict)(test::uniform<float>(1200, -1, 1));
  }
}

TEST_CASE("loops that differ only in a constant keep their own code", "[jit]") {
  sinter::graph g;
  const value x = g.input("x");
  value y = x;
  for (const double factor : {0.5, 0.5, 0.25, 0.5, 0.25, 0.25}) {
    y = y - factor * mean(y);
  }
  const std::vector got = test::every_way({x}, {y}, sinter::strict)(std::vector{512.0, 512.0});
  CHECK(std::ranges::equal(got[0].as<double>(), std::vector{27.0, 27.0}));
}
