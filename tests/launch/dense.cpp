// Kernels on the caller's memory: lengths, alignment, overlap and allocation.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/fenced_page.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace {

constexpr auto wave = sinter::fuse([](auto x, auto a) { return a * x + exp(x); });
constexpr auto butterfly =
    sinter::fuse([](auto a, auto b) { return sinter::outputs(a + b, a - b); });
constexpr auto tenfold = sinter::fuse([](auto a) { return 10 * a; });

} // namespace

TEMPLATE_TEST_CASE("any length and alignment gives the same bits, and writes nothing else",
                   "[kernel]", float, double) {
  const auto xs = test::uniform<TestType>(160, -5, 5);
  const auto whole = wave(xs, 1.5);
  for (std::size_t offset = 0; offset < 9; ++offset) {
    for (std::size_t length = 0; length <= 140; ++length) {
      std::vector<TestType> got(xs.size(), -1);
      std::vector<TestType> expected = got;
      std::copy_n(whole.begin() + offset, length, expected.begin() + 1);
      wave.into(std::span(got).subspan(1, length))(std::span(xs).subspan(offset, length), 1.5);
      CAPTURE(offset, length);
      REQUIRE(test::first_difference(got, expected) == -1);
    }
  }
}

TEMPLATE_TEST_CASE("nothing outside a range is read", "[kernel]", float, double) {
  const test::fenced_page page;
  const auto memory = page.as<TestType>();
  for (std::size_t length = 1; length <= 70; ++length) {
    for (const auto range : {memory.first(length), memory.last(length)}) {
      std::ranges::fill(range, 0);
      wave.into(range)(range, 1.5);
      REQUIRE(static_cast<std::size_t>(std::ranges::count(range, 1)) == length);
    }
  }
}

TEST_CASE("outputs may be the inputs", "[kernel]") {
  std::vector<double> a(35, 5);
  std::vector<double> b(35, 2);
  butterfly.into(a, b)(a, b);
  CHECK(a == std::vector<double>(35, 7));
  CHECK(b == std::vector<double>(35, 3));

  sinter::fuse([](auto x, auto y) { return sinter::outputs(y, x); }).into(a, b)(a, b);
  CHECK(a == std::vector<double>(35, 3));
  CHECK(b == std::vector<double>(35, 7));
}

TEST_CASE("a partial overlap acts as if all were read first", "[kernel]") {
  std::vector<double> small{1, 2, 3, 4, 5, 6};
  tenfold.into(std::span(small).subspan(1))(std::span(small).first(5));
  CHECK(small == std::vector<double>{1, 10, 20, 30, 40, 50});

  const auto original = test::uniform<double>(300, 1, 2);
  for (const std::size_t to : {0U, 49U, 51U, 100U}) {
    auto memory = original;
    const auto target = std::span(memory).subspan(to, 200);
    tenfold.into(target)(std::span(memory).subspan(50, 200));
    CHECK(test::first_difference(target, tenfold(std::span(original).subspan(50, 200))) == -1);
  }
}

TEST_CASE("a range of length 1 is repeated, even if it is overwritten", "[kernel]") {
  std::vector<double> xs(1000, 4);
  const auto [sums, differences] = butterfly(xs, std::vector{1.0});
  CHECK((sums == sinter::array<double>(1000, 5) && differences == sinter::array<double>(1000, 3)));
  CHECK(test::allocations_in([&] { tenfold.into(xs)(std::span(xs).first(1)); }) == 0);
  CHECK(xs == std::vector<double>(1000, 40));
}

TEST_CASE("a parameter may be an element of an output", "[kernel]") {
  std::vector<double> xs(100, 4);
  sinter::fuse([](auto x, auto first) { return x / first; }).into(xs)(xs, xs[0]);
  CHECK(xs == std::vector<double>(100, 1));
}

TEST_CASE("into allocates only for a partial overlap", "[kernel]") {
  std::vector<double> a(101);
  std::vector<double> b(101);
  CHECK(test::allocations_in([&] { wave.into(a)(b, 2.0); }) == 0);
  CHECK(test::allocations_in([&] { butterfly.into(a, b)(a, b); }) == 0);
  CHECK(test::allocations_in(
            [&] { tenfold.into(std::span(a).first(50))(std::span(a).subspan(50, 50)); }) == 0);
  CHECK(test::allocations_in(
            [&] { tenfold.into(std::span(a).last(100))(std::span(a).first(100)); }) == 1);
}

TEST_CASE("ranges that do not fit are refused before anything is written", "[kernel]") {
  std::vector<double> three(3, 1);
  std::vector<double> other(3, 1);
  std::vector<double> forty(40, 1);
  const auto message = [](const auto& action) {
    return test::message_of<sinter::argument_error>(action);
  };

  CHECK(message([&] { (void)butterfly(three, forty); }) ==
        "sinter: argument 1 has shape (3,), and argument 2 has shape (40,)");
  CHECK(message([&] { butterfly.into(three, forty)(2.0, other); }) ==
        "sinter: argument 2 has shape (3,), and output 2 has shape (40,)");
  CHECK(message([&] { butterfly.into(three, three)(other, other); }) ==
        "sinter: output 1 and output 2 overlap");
  CHECK(three == other);
  CHECK(forty == std::vector<double>(40, 1));
}
