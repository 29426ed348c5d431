// Routines and effects, as a compiled function runs them.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

using value = sinter::graph::value;
using doubles = std::vector<double>;
using reading = std::span<const double>;
using writing = std::span<double>;

/// x, by a way on which too many values are alive for the stack.
value roundabout(const value& x, const auto& midway) {
  std::vector<value> terms;
  value sum = x;
  for (int i = 1; i <= 300; ++i) {
    sum += terms.emplace_back(x + i);
  }
  sum = midway(sum);
  for (const value& term : terms) {
    sum -= term;
  }
  return sum;
}

} // namespace

TEST_CASE("a routine has several results, which overlap nothing", "[exec]") {
  // It writes first, which would spoil an operand in the same memory.
  const auto split = sinter::routine(
      "split", [](reading x, int by, reading plus, writing rest, std::span<int> whole) {
        std::ranges::fill(rest, -1);
        for (std::size_t i = 0; i < x.size(); ++i) {
          whole[i] = static_cast<int>(x[i]) / by;
          rest[i] = x[i] - whole[i] * by + plus[i];
        }
      });
  sinter::graph g;
  const value x = g.input("x");
  const value by = g.parameter("by", sinter::dtype::int32);
  const auto [rest, whole] = split(x, by + 1, 0.5);
  for (const std::size_t length : {1UL, 512UL, 777UL}) {
    doubles xs(length, 23);
    std::vector<int> wholes(length);
    sinter::compile({x, by}, {rest, whole * 2}).into(xs, wholes)(xs, 4);
    CHECK(xs == doubles(length, 3.5));
    CHECK(wholes == std::vector(length, 8));
  }
  const auto [inner, unused] = split(x * 2, by, x * 3);
  CHECK(sinter::compile({x, by}, {inner + 1})(7, 4)[0].item<double>() == 24);
}

TEST_CASE("an effect sees each element once, and on constants runs once in every call", "[exec]") {
  doubles seen;
  const auto record =
      sinter::effect("record", [&](reading x) { seen.insert(seen.end(), x.begin(), x.end()); });
  sinter::graph g;
  const value x = g.input("x");
  const auto each = sinter::compile({x}, {after(0 * x, record(x))}, sinter::fast);
  for (const std::size_t length : {0UL, 1UL, 33UL, 1000UL}) {
    const doubles xs = test::uniform<double>(length, 0, 1);
    seen.clear();
    (void)each(xs);
    CHECK(seen == xs);
  }

  const auto twice =
      sinter::compile({x}, {after(x, record(g.convert(2.0)), record(g.convert(2.0)))});
  seen.clear();
  CHECK(twice(doubles(1000, 3))[0].as<double>().back() == 3);
  (void)twice(1);
  CHECK(seen == doubles(4, 2));
}

TEST_CASE("effects run in the order that data and after demand", "[exec]") {
  std::string order;
  const auto note = [&](char mark) {
    return sinter::effect("note", [&order, mark](reading x, writing same) {
      order += mark;
      std::ranges::copy(x, same.begin());
    });
  };
  sinter::graph g;
  const value x = g.input("x");
  const value w = g.parameter("w");
  const value first = note('a')(x);
  const value second = note('b')(after(w, first));
  const value third = note('c')(after(x, second) + 1);
  const auto got =
      sinter::compile({x, w}, {third, second, after(5, note('0')(w))})(doubles{1, 2}, 7);
  CHECK(order == "0abc");
  CHECK(got[0].as<double>()[1] == 3);
  CHECK(got[1].as<double>()[1] == 7);
  CHECK(got[2].as<std::int64_t>()[1] == 5);
}

TEST_CASE("a routine may call the function that it is in, and may throw", "[exec]") {
  sinter::compiled_function f;
  const auto factorial = sinter::routine("factorial", [&](reading sum, double n, writing result) {
    if (n < 0) {
      throw std::domain_error("negative");
    }
    const double factor = n == 0 ? 1 : n * f(0, n - 1)[0].item<double>();
    std::ranges::transform(sum, result.begin(), [&](double x) { return x + factor; });
  });
  sinter::graph g;
  const value x = g.input("x");
  const value n = g.parameter("n");
  f = sinter::compile({x, n}, {roundabout(x, [&](const value& sum) { return factorial(sum, n); })},
                      sinter::strict);
  CHECK(f(doubles(300, 1000), 4)[0].as<double>().back() == 1024);
  CHECK(test::message_of<std::domain_error>([&] { (void)f(0, 2.5); }) == "negative");
  CHECK(f(0, 5)[0].item<double>() == 120);
}

TEST_CASE("a compiled function keeps its routines, and not its graph", "[exec]") {
  auto kept = std::make_shared<double>(3);
  const std::weak_ptr<double> routine = kept;
  std::weak_ptr<const void> nodes;
  sinter::compiled_function f;
  {
    const value x = sinter::graph().input("x");
    nodes = sinter::detail::runtime::access::arena_of(x);
    const auto fill = sinter::routine("fill", [number = std::move(kept)](reading, writing all) {
      std::ranges::fill(all, *number);
    });
    f = sinter::compile({x}, {fill(x) + x});
  }
  CHECK(nodes.expired());
  CHECK(f(1)[0].item<double>() == 4);
  f = {};
  CHECK(routine.expired());
}
