// Native code against the interpreter. Each function here is a real build, which takes seconds.
#include "runtime/native/samples.hpp"
#include "support/folder.hpp"
#include "support/paths.hpp"

#include <sinter/native.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace {

using sinter::any_argument;
using sinter::any_array;
using sinter::dtype;
using value = sinter::graph::value;
using arguments = std::vector<any_argument>;
using doubles = std::vector<double>;

/// The native function outlives its graph and its cache.
struct twins {
  sinter::compiled_function interpreted;
  sinter::compiled_function native;

  explicit twins(const test::sample& all)
      : interpreted(sinter::compile(all.inputs, all.outputs, all.optimizer)) {
    const test::folder folder;
    native = sinter::compile_native(all.inputs, all.outputs, all.optimizer,
                                    {.compiler = test::compiler, .cache = folder / "cache"});
  }

  /// In every way of calling it.
  void check_results(const arguments& given) const {
    const std::vector<any_array> wanted = interpreted(given);
    test::check_same(native(given), wanted);
    test::check_same(native.on(sinter::threads())(given), wanted);
    for (const bool binds : {false, true}) {
      std::vector<any_array> got;
      got.reserve(wanted.size());
      for (const any_array& each : wanted) {
        got.emplace_back(each.type(), each.shape());
      }
      const arguments outputs(got.begin(), got.end());
      if (binds) {
        native.into(outputs).bind(given)();
      } else {
        native.into(outputs)(given);
      }
      test::check_same(got, wanted);
    }
  }

  /// `call(f, memory)` leaves the same numbers in the memory with either function.
  void check_effect(const auto& call) const {
    doubles wanted = test::uniform<double>(4000, 0.5, 1.5);
    doubles got = wanted;
    call(interpreted, std::span(wanted));
    call(native, std::span(got));
    CHECK(got == wanted);
  }

  void check_refusal(const auto& call) const {
    const auto message_for = [&](const sinter::compiled_function& f) {
      return test::message_of<sinter::argument_error>([&] { call(f); });
    };
    CHECK_FALSE(message_for(interpreted).empty());
    CHECK(message_for(native) == message_for(interpreted));
  }
};

const twins& update() {
  static const twins both(test::sample_of(
      {{"w"}, {"m"}, {"v"}}, {{"rate"}, {"steps", dtype::int8}},
      {"w - rate * m / (sqrt(v) + 1e-8)", "0.9 * m + log(1 + exp(w))", "v * steps + w * w"},
      sinter::stable));
  return both;
}

} // namespace

TEST_CASE("a native map has the interpreter's bits at any length and shape", "[native]") {
  const twins& f = update();
  REQUIRE(f.native.why_not_native().empty());
  CHECK(f.native.is_native());
  CHECK_FALSE(f.interpreted.is_native());
  CHECK(test::mentions(f.interpreted.why_not_native(), "was not asked for"));

  for (const std::size_t length : {0UL, 1UL, 37UL, 70'000UL}) {
    CAPTURE(length);
    const any_array w = test::assorted_array(dtype::float64, length, 1);
    const any_array m = test::assorted_array(dtype::float64, length, 2);
    f.check_results({w, m, m, 0.1, -3});
    f.check_results(
        {w, 2, test::random_array({1}, 3), sinter::arg("steps") = 4.0, sinter::arg("rate") = 1});
  }
  f.check_results({0.5, 2, 3.5, 0.1, 3});
  const any_array matrix = test::random_array({5, 33}, 1);
  f.check_results({matrix, matrix, matrix, 0.1, 3});
  f.check_results({matrix.view<double, 2>().transposed(), test::random_array({5}, 2), 1, 0.1, 3});
}

TEST_CASE("a native map reads its arguments first, however they overlap its outputs", "[native]") {
  for (const std::size_t shift : {0UL, 1UL, 1000UL}) {
    update().check_effect([&](const sinter::compiled_function& f, std::span<double> all) {
      const auto part = [&](std::size_t start) { return all.subspan(start, 999); };
      f.into(part(shift), part(shift + 1000), part(shift + 2000))(part(0), part(1000), part(2000),
                                                                  0.1, 3);
    });
  }
  update().check_effect([](const sinter::compiled_function& f, std::span<double> all) {
    f.into(all[0], all[1], all[2])(all[2], all[1], all[0], 0.1, 3);
    std::vector<float> narrow(10);
    f.into(narrow, all.subspan(10, 10), all.subspan(20, 10))(1, 2, 3, 0.1, 3);
    std::ranges::copy(narrow, all.begin() + 30);
  });
  update().check_effect([](const sinter::compiled_function& f, std::span<double> all) {
    const auto w = all.first(100);
    const auto m = all.subspan(100, 100);
    const auto v = all.last(100);
    sinter::bound_call step = f.into(w, m, v).bind(w, m, v, 0.1, 3);
    step();
    step(w, m, v, 0.2, 1);
    step();
  });
}

TEST_CASE("a native function refuses a wrong call in the interpreter's words", "[native]") {
  const twins& both = update();
  const doubles ones(8, 1);
  doubles a = ones;
  doubles b = ones;
  doubles c = ones;
  const auto check_arguments = [&](const auto&... given) {
    both.check_refusal([&](const auto& f) { f.into(a, b, c)(given...); });
  };
  check_arguments(ones, ones, ones, 0.1);
  check_arguments(ones, ones, ones, 0.1, 300);
  check_arguments(ones, ones, ones, 0.1, 2.5);
  check_arguments(ones, ones, ones, 0.1, test::nan);
  check_arguments(ones, ones, ones, std::complex(0.1, 1.0), 3);
  check_arguments(ones, ones, ones, ones, 3);
  check_arguments(ones, ones, doubles(9), 0.1, 3);
  check_arguments(ones, ones, std::vector<float>(8), 0.1, 3);
  const auto check_outputs = [&](auto&&... outputs) {
    both.check_refusal([&](const auto& f) { f.into(outputs...)(ones, ones, ones, 0.1, 3); });
  };
  check_outputs(a, b);
  check_outputs(a, b, b);
  check_outputs(a, b, ones);
  check_outputs(a, b, c[0]);
  check_outputs(a, b, doubles(7));
  check_outputs(a, b, std::vector<std::int64_t>(8));
  CHECK((a == ones && b == ones && c == ones));
}

TEST_CASE("native code takes every kind of dtype", "[native]") {
  const test::sample all = test::sample_of(
      {{"b", dtype::boolean}, {"s", dtype::int8}, {"h", dtype::float16}, {"c", dtype::complex64}},
      {{"p", dtype::float16},
       {"z", dtype::complex64},
       {"w", dtype::weak_real},
       {"n", dtype::uint64}},
      {"where(b, h * p, -0.0)", "c * z + w", "uint64(s) + n", "(s < 3) & b"}, sinter::stable);
  const twins f(all);
  REQUIRE(f.native.why_not_native().empty());
  std::vector<any_array> arrays;
  arrays.reserve(4);
  for (unsigned i = 0; i < 4; ++i) {
    arrays.push_back(test::assorted_array(all.inputs[i].type(), 333, i));
  }
  const std::complex z(0.1, -0.3);
  f.check_results({arrays[0], arrays[1], arrays[2], arrays[3], 0.1, z, 0.7, ~std::uint64_t{1}});
  f.check_results({true, -5, 0.3, z, 3, 2, 1, 0});
}

TEST_CASE("native reductions have the interpreter's bits", "[native]") {
  const twins f(test::sample_of({{"x", dtype::float32}, {"y", dtype::float32}}, {},
                                {"sum((x - y)^2)", "x - mean(x)"}, sinter::stable));
  REQUIRE(f.native.why_not_native().empty());
  for (const std::size_t length : {0UL, 1UL, 777UL, 70'000UL}) {
    CAPTURE(length);
    const any_array x = test::random_array<float>({length}, 1);
    f.check_results({x, test::random_array<float>({length}, 2)});
    f.check_results({x, test::random_array<float>({1}, 2)});
    f.check_results({test::random_array<float>({1}, 2), x});
    f.check_results({x, test::random_array<float>({3, length}, 2)});
  }
  f.check_results({2, 3});
}

TEST_CASE("a loop with a routine stays interpreted, beside those that are native", "[native]") {
  const auto twice = sinter::routine("twice", [](std::span<const double> x, std::span<double> y) {
    std::ranges::transform(x, y.begin(), [](double each) { return 2 * each; });
  });
  test::sample all = test::sample_of({{"x"}, {"k", dtype::int8}}, {{"n", dtype::weak_integer}},
                                     {"transpose(x * (k + n)) - sum(x)"});
  all.outputs.push_back(twice(all.outputs[0] - reduce_max(all.outputs[0])));
  const twins f(all);
  CHECK_FALSE(f.native.is_native());
  CHECK(test::mentions(f.native.why_not_native(), "the routine twice"));
  const any_array x = test::random_array({4, 9}, 1);
  f.check_results({x, 5, 100});
  // It is the native loop that finds this one, and no exception may come out of its library.
  f.check_refusal([&](const auto& each) { (void)each(x, 5, 300); });
}
