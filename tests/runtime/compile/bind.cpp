// Calls that are planned once and made many times.
#include "support/allocations.hpp"
#include "support/arrays.hpp"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

using sinter::dtype;
using sinter::graph;

namespace {

using doubles = std::vector<double>;

/// Whether a bound call writes what a plain one returns.
bool is_the_same_when_bound(const sinter::compiled_function& f,
                            const std::vector<sinter::any_argument>& arguments) {
  const std::vector<sinter::any_array> expected = f(arguments);
  std::vector<sinter::any_array> results;
  results.reserve(expected.size());
  for (const sinter::any_array& each : expected) {
    results.emplace_back(each.type(), each.shape());
  }
  f.into(std::vector<sinter::any_argument>(results.begin(), results.end())).bind(arguments)();
  return std::ranges::equal(results, expected, test::same_bits);
}

} // namespace

TEST_CASE("a bound call gives the bits of a plain one at any length", "[exec]") {
  graph g;
  const auto x = g.input("x");
  const auto y = g.input("y", dtype::float32);
  const auto p = g.parameter("p");
  const auto n = sinter::cast<std::int16_t>(100 * y);
  const std::vector<graph::value> each{
      exp(p) * x + y, x < y, n * n, sinter::cast<std::complex<double>>(x) * x, p + 1, x};
  const std::vector<sinter::compiled_function> functions{
      sinter::compile({x, y, p}, each),
      sinter::compile({x, y, p},
                      {each[0] - sum(x), each[2], sin(p * sum(y)), reshape(each[0], {-1, 1})}),
      sinter::compile({x, y, p}, {sinter::cast<sinter::float16>(x), x * 2}),
      sinter::compile({x, y, p}, {x * y, grad(sum(square(x - y)), x), grad(sum(x * y * y), y),
                                  grad(sum(x * (y + p)), y), grad(sum(x * x * y), y)})};
  for (const std::size_t length : {0U, 1U, 7U, 64U, 65U, 256U, 1000U, 2048U, 2049U, 20000U}) {
    const sinter::any_array xs = test::random_array(length, 1);
    const sinter::any_array ys = test::random_array<float>(length, 2);
    for (const sinter::compiled_function& f : functions) {
      INFO("length " << length << ", function " << &f - functions.data());
      CHECK(is_the_same_when_bound(f, {xs, ys, 0.5}));
      CHECK(is_the_same_when_bound(f, {xs, 3.0, 0.5}));
    }
  }
}

TEST_CASE("a bound call takes strides, slabs and outputs of another dtype", "[exec]") {
  graph g;
  const auto x = g.input("x");
  const auto softmax = sinter::compile({x}, {exp(x) / sum(exp(x), -1, sinter::keepdims)});
  const auto twice = sinter::compile({x}, {2 * x});
  for (const sinter::shape& extents : {sinter::shape(4, 6), sinter::shape(1000, 100)}) {
    const sinter::any_array rows = test::random_array(extents, 3);
    for (const sinter::compiled_function& f : {softmax, twice}) {
      CHECK(is_the_same_when_bound(f, {rows}));
      CHECK(is_the_same_when_bound(f, {rows.view<double, 2>().transposed()}));
    }
  }
  const doubles few{1, 2, 3};
  std::vector<float> narrow(3);
  twice.into(narrow).bind(few)();
  CHECK(narrow == std::vector<float>{2, 4, 6});
}

TEST_CASE("a bound call reads its arrays anew, and allocates nothing", "[exec]") {
  graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto rate = g.parameter("rate");
  for (const std::size_t length : {3U, 64U}) {
    doubles a(length, 1);
    doubles b(length, 0);
    sinter::bound_call step =
        sinter::compile({x, y, rate}, {rate * x + y, x}).into(a, b).bind(a, b, 1);
    CHECK(a == doubles(length, 1));
    const std::size_t allocations = test::allocations_in([&] {
      for (int i = 0; i < 5; ++i) {
        step();
      }
      step(a, b, 10);
      step();
    });
    CHECK(allocations == 0);
    CHECK((a == doubles(length, 858) && b == doubles(length, 85)));

    const doubles other(length, 2);
    step(sinter::arg("rate") = 3, sinter::arg("y") = other, sinter::arg("x") = other);
    CHECK((a == doubles(length, 8) && b == other));
  }
}

TEST_CASE("an effect on a parameter runs once for each call, even without elements", "[exec]") {
  graph g;
  const auto x = g.input("x");
  const auto p = g.parameter("p");
  int runs = 0;
  const auto f = sinter::compile(
      {x, p}, {after(x, sinter::effect("count", [&](double /*p*/) { ++runs; })(p))});
  doubles none;
  f.into(none).bind(none, 1)();
  (void)f(sinter::array<double, 2>({0, 3}), 1);
  CHECK(runs == 2);
}

TEST_CASE("a bound call that refuses new arguments keeps its old ones", "[exec]") {
  graph g;
  const auto x = g.input("x");
  const auto p = g.parameter("p", dtype::uint8);
  const auto q = g.parameter("q", dtype::uint8);
  const auto f = sinter::compile({x, p, q}, {x * p + q});
  const doubles xs{1, 2};
  doubles out(2);
  CHECK(test::refuses("argument q is missing", [&] { (void)f.into(out).bind(xs, 1); }));

  sinter::bound_call call = f.into(out).bind(xs, 2, 1);
  CHECK(test::refuses("300 does not fit", [&] { call(xs, 5, 300); }));
  CHECK(test::refuses("output 1 has shape (2,)", [&] { call(doubles(3), 5, 5); }));
  CHECK(out == doubles{0, 0});
  call();
  CHECK(out == doubles{3, 5});
  CHECK(test::refuses("this call is empty", [] { sinter::bound_call()(); }));
}
