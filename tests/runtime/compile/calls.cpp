// Calling a compiled function: its arguments, its outputs, and every way to get them wrong.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

using sinter::any_argument;
using sinter::arg;
using sinter::dtype;

namespace {

using doubles = std::vector<double>;

/// a x + y, and x - y
sinter::compiled_function triad(const sinter::compile_options& options = {}) {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto a = g.parameter("a");
  return sinter::compile(g.inputs(), {a * x + y, x - y}, sinter::stable, options);
}

template <class T = double>
std::vector<T> elements(const sinter::any_array& all) {
  return {all.as<T>().begin(), all.as<T>().end()};
}

std::string error_of(const std::function<void()>& action) {
  return test::message_of<sinter::argument_error>(action);
}

doubles counting(std::size_t count) {
  doubles all(count);
  std::iota(all.begin(), all.end(), 1);
  return all;
}

} // namespace

TEST_CASE("arguments go by position, by name, or in a list", "[exec]") {
  const auto f = triad();
  const doubles xs{1, 2, 3};
  const std::array ys{10.0, 20.0, 30.0};
  const doubles wanted{12, 24, 36};
  CHECK(elements(f(xs, ys, 2)[0]) == wanted);
  CHECK(elements(f(xs, ys, 2)[1]) == doubles{-9, -18, -27});
  CHECK(elements(f(xs, arg("a") = 2.0F, arg("y") = std::span(ys))[0]) == wanted);

  std::vector<any_argument> list;
  list.push_back(arg(std::string("y")) = ys);
  list.push_back(arg(std::string("a")) = 2);
  list.push_back(arg(std::string("x")) = any_argument(dtype::float64, xs.data(), xs.size()));
  CHECK(elements(f(list)[0]) == wanted);

  std::vector<sinter::any_array> results{{dtype::float64, 3}, {dtype::float32, 3}};
  CHECK(elements(results[0]) == doubles{0, 0, 0});
  f.into(std::vector<any_argument>(results.begin(), results.end()))(list);
  CHECK(elements(results[0]) == wanted);
  CHECK(elements<float>(results[1]) == std::vector<float>{-9, -18, -27});
  CHECK(elements(f(results[0], xs, 0)[1]) == doubles{11, 22, 33});
}

TEST_CASE("long names that start alike are told apart", "[exec]") {
  const std::string start(200, 'n');
  sinter::graph g;
  const auto first = g.input(start + "1");
  const auto second = g.input(start + "2");
  const auto f = sinter::compile(g.inputs(), {first - second});
  CHECK(f(arg(start + "2") = 1, arg(start + "1") = 3)[0].item<double>() == 2);
}

TEST_CASE("a number stands for an array, and numbers alone give one element", "[exec]") {
  const auto f = triad();
  CHECK(f(3, 4, 2)[0].item<double>() == 10);
  CHECK(f(doubles{}, 4, 2)[0].size() == 0);

  const doubles xs = counting(1000);
  CHECK(elements(f(xs, 0, 1)[1]) == xs);
  doubles sums(1000);
  doubles differences(1000);
  f.into(sums, differences)(3, 4, 2);
  CHECK(sums == doubles(1000, 10));
  CHECK(differences == doubles(1000, -1));
}

TEST_CASE("a number takes its input's dtype if it keeps its meaning there", "[exec]") {
  const auto passed = [](dtype type, any_argument number) {
    sinter::graph g;
    const auto n = g.parameter("n", type);
    return sinter::compile({n}, {n})(number)[0];
  };
  CHECK(passed(dtype::float32, 0.1).item<float>() == 0.1F);
  CHECK(passed(dtype::float16, 0.1).item<sinter::float16>() == sinter::float16(0.1));
  CHECK(passed(dtype::int8, -128.0).item<std::int8_t>() == -128);
  CHECK(passed(dtype::uint64, ~0ULL).item<std::uint64_t>() == ~0ULL);
  CHECK(passed(dtype::boolean, 1).item<bool>());
  CHECK(!passed(dtype::boolean, -0.0).item<bool>());
  CHECK(passed(dtype::complex64, std::complex(0.1, 2.0)).item<std::complex<float>>() ==
        std::complex(0.1F, 2.0F));
  CHECK(passed(dtype::weak_integer, 7).item<std::int64_t>() == 7);

  const auto refusal = [&](dtype type, any_argument number) {
    return error_of([&] { passed(type, number); });
  };
  CHECK(refusal(dtype::int8, 2.5) == "sinter: argument n: 2.5 does not fit in int8");
  CHECK(refusal(dtype::int8, 300) == "sinter: argument n: 300 does not fit in int8");
  CHECK(refusal(dtype::uint64, -1) == "sinter: argument n: -1 does not fit in uint64");
  CHECK(refusal(dtype::boolean, 2) == "sinter: argument n: 2 does not fit in bool");
  CHECK(refusal(dtype::int32, test::nan).ends_with("nan does not fit in int32"));
  CHECK(refusal(dtype::weak_integer, 0.5).ends_with("does not fit in weak_integer"));
  CHECK(refusal(dtype::weak_integer, test::inf).ends_with("does not fit in weak_integer"));
  CHECK(refusal(dtype::float64, std::complex(1.0, 2.0)) ==
        "sinter: argument n is float64, and was given an imaginary part");
}

TEST_CASE("a function may have no inputs, unused ones, and the same output twice", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto unused = g.input("unused", dtype::int8);
  CHECK(sinter::compile({}, {g.convert(2) + 3})()[0].item<std::int64_t>() == 5);

  const doubles xs = counting(600);
  const auto all = sinter::compile({unused, x}, {x, -x, -x, g.convert(0.5), -x * 0})(1, xs);
  CHECK(elements(all[0]) == xs);
  CHECK(elements(all[1]) == elements(all[2]));
  CHECK(elements(all[2]).back() == -600);
  CHECK(elements(all[3]) == doubles(600, 0.5));
}

TEST_CASE("compile says what is wrong, and where it was written", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto sum = x + y;
  const auto refusal = [](const std::vector<sinter::graph::value>& inputs,
                          const std::vector<sinter::graph::value>& outputs) {
    return error_of([&] { (void)sinter::compile(inputs, outputs); });
  };
  CHECK(refusal({x}, {sum}) ==
        "sinter: " + y.origin().text() + ": an output needs y, which is not among the inputs");
  CHECK(refusal({x, y, x}, {sum}) ==
        "sinter: " + x.origin().text() + ": x is in the list of inputs twice");
  CHECK(refusal({x, sum}, {sum}) ==
        "sinter: " + sum.origin().text() +
            ": value 2 in the list of inputs is not an input or a parameter");
  CHECK(refusal({x}, {}) == "sinter: compile needs at least one output");
  CHECK(refusal({sinter::graph().input("x")}, {x})
            .ends_with("two different graphs cannot be combined"));

  const auto unlowered = [&](const sinter::graph::value& output) {
    namespace runtime = sinter::detail::runtime;
    const runtime::node_list roots{runtime::access::node_of(output)};
    auto& nodes = *runtime::access::arena_of(output);
    return error_of([&] { runtime::exec::plan(nodes, nodes.inputs(), roots, roots, {}); });
  };
  CHECK(
      unlowered(diff(sum, x))
          .ends_with(
              "diff has no kernel for float64 and float64; the optimizer should have replaced it"));
  CHECK(
      unlowered(sinter::fuse([](auto a) { return -a; })(x)).ends_with("not replaced by its body"));
}

TEST_CASE("compile reports the rules that fired", "[exec]") {
  const auto x = sinter::graph().input("x");
  sinter::report record;
  CHECK(sinter::compile({x}, {log(1 + x)}, sinter::stable, record)(1e-20)[0].item<double>() ==
        1e-20);
  CHECK(record.fired() == std::vector<std::string>{"log_one_plus"});
}

TEST_CASE("a wrong call names its argument, and writes nothing", "[exec]") {
  const auto f = triad();
  const doubles xs{1, 2, 3};
  doubles first(3);
  doubles second(3);
  const auto refusal = [&](const std::vector<any_argument>& arguments) {
    return error_of([&] { f.into(first, second)(arguments); }).substr(8);
  };
  CHECK(refusal({xs, xs}) == "argument a is missing");
  CHECK(refusal({xs, xs, 1, 2}) == "too many arguments: the function takes 3, and was given 4");
  CHECK(refusal({xs, xs, arg("b") = 1}) == "the function has no input named b; the nearest is 'x'");
  CHECK(refusal({xs, xs, arg("x") = 1}) == "argument x is given twice");
  CHECK(refusal({arg("x") = xs, xs, 1}) == "argument 2 has no name, and follows one that has");
  CHECK(refusal({xs, xs, xs}) == "argument a is a parameter, and was given an array");
  CHECK(refusal({xs, std::vector<float>(3), 1}) ==
        "argument y is float64, and was given an array of float32");
  CHECK(refusal({xs, doubles(2), 1}) == "shapes (3,) and (2,) cannot be broadcast together");
  CHECK(refusal({1, doubles(4), 1}) == "output 1 has shape (3,), and its result has shape (4,)");

  const auto refused = [&](const std::vector<any_argument>& outputs) {
    return error_of([&] { f.into(outputs)(xs, xs, 1); }).substr(8);
  };
  std::vector<int> whole(3);
  doubles both(5);
  CHECK(refused({first}) ==
        "into(...) needs one range for each output: the function has 2, and was given 1");
  CHECK(refused({first, xs}).starts_with("output 2 needs a range that is not const"));
  CHECK(refused({1.0, second}).starts_with("output 1 needs a range"));
  CHECK(refused({arg("x") = first, second}).find("and has no name") != std::string::npos);
  CHECK(
      refused({first, whole}).starts_with("output 2 is float64, and was given an array of int32"));
  CHECK(refused({first, first}) == "output 1 and output 2 overlap");
  CHECK(refused({std::span(both).last(3), std::span(both).first(3)}) ==
        "output 1 and output 2 overlap");
  CHECK((first == doubles(3) && second == doubles(3) && both == doubles(5)));

  CHECK(error_of([] {
          (void)sinter::compiled_function()();
        }).starts_with("sinter: this function is empty"));
}

TEST_CASE("a result is read only as what it is", "[exec]") {
  const auto results = triad()(doubles{1, 2}, 0, 1);
  CHECK(results[0].type() == dtype::float64);
  CHECK(error_of([&] { (void)results[0].as<float>(); }) ==
        "sinter: an array of float64 cannot be read as float32");
  CHECK(error_of([&] { (void)results[0].item<double>(); }).ends_with("and this has 2"));
  CHECK(error_of([] { (void)sinter::any_array(dtype::weak_real, 1); }).ends_with("not weak"));
}

TEST_CASE("a weak result is not rounded twice on its way to an output", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x", dtype::float32);
  const auto f = sinter::compile({x}, {where(x > 0, 0.1, 0.2)});
  CHECK(f(1)[0].item<float>() == 0.1F);
  doubles wider(1);
  CHECK(error_of([&] { f.into(wider)(1); }).ends_with("with a cast in the formula"));
}

TEST_CASE("outputs may overlap inputs", "[exec]") {
  sinter::graph g;
  const auto a = g.input("a");
  const auto b = g.input("b");
  const auto butterfly = sinter::compile({a, b}, {a + b, a - b});
  const auto swap = sinter::compile({a, b}, {b, a});
  const auto tenfold = sinter::compile({a}, {10 * a});
  for (const std::size_t length : {1UL, 6UL, 1024UL, 1500UL}) {
    doubles as(length, 5);
    doubles bs(length, 2);
    butterfly.into(as, bs)(as, bs);
    CHECK((as == doubles(length, 7) && bs == doubles(length, 3)));
    swap.into(as, bs)(as, bs);
    CHECK((as == doubles(length, 3) && bs == doubles(length, 7)));

    doubles all = counting(length);
    doubles wanted = all;
    std::transform(all.begin(), all.end() - 1, wanted.begin() + 1, [](double x) { return 10 * x; });
    tenfold.into(std::span(all).subspan(1))(std::span(all).first(length - 1));
    CHECK(all == wanted);
  }
}

TEST_CASE("nothing outside a range is touched, at any length and alignment", "[exec]") {
  sinter::graph g;
  const auto x = g.input("x");
  const auto f = sinter::compile({x}, {sqrt(x * x), x > 0});
  for (std::size_t length = 0; length < 600; length += length < 70 ? 1 : 93) {
    // The input ends with its allocation, where AddressSanitizer sees a read beyond it.
    const sinter::array<double> given(length + 1, 3);
    sinter::array<double> roots(length + 65, -1);
    sinter::array<bool> signs(length + 65);
    f.into(std::span(roots).subspan(1, length),
           std::span(signs).subspan(1, length))(std::span(given).subspan(1));
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const bool is_inside = i >= 1 && i <= length;
      REQUIRE((roots[i] == (is_inside ? 3 : -1) && signs[i] == is_inside));
    }
  }
}

TEST_CASE("a call into given outputs does not allocate", "[exec]") {
  doubles xs;
  doubles ys;
  std::vector<float> narrow(1001);
  for (const bool machine_code : {true, false}) {
    const auto f = triad({.machine_code = machine_code});
    xs = ys = counting(1001);
    CHECK(test::allocations_in([&] {
            f.into(xs, ys)(xs, ys, 2);
            f.into(ys, narrow)(arg("a") = 1, arg("y") = 2, arg("x") = xs);
          }) == 0);
    CHECK(narrow.back() == 3001);
  }

  // Scratch memory that is too large for the stack is allocated by a thread's first call.
  sinter::graph g;
  const auto x = g.input("x");
  std::vector<sinter::graph::value> terms;
  auto sum = x;
  for (int i = 1; i <= 500; ++i) {
    sum += terms.emplace_back(x + i);
  }
  for (const auto& term : terms) {
    sum -= term;
  }
  const auto large = sinter::compile({x}, {sum}, sinter::strict);
  CHECK(test::allocations_in([&] { large.into(ys)(xs); }, [&] { large.into(ys)(1); }) == 0);
  CHECK(ys == xs);
}

TEST_CASE("a dense call takes arrays of any rank, and numbers of any type", "[exec]") {
  sinter::graph g;
  const auto a = g.parameter("a", sinter::dtype::float32);
  const auto x = g.input("x");
  const auto f = sinter::compile({a, x}, {a * x});
  sinter::array<double, 2> square{{1, 2}, {3, 4}};
  sinter::array<double, 2> out({2, 2});
  f.into(out)(2, square);
  CHECK(out == sinter::array<double, 2>{{2, 4}, {6, 8}});
  f.into(out.view().transposed())(0.5F, square.view().transposed());
  CHECK(out == sinter::array<double, 2>{{0.5, 1}, {1.5, 2}});
  f.into(square)(1.0, square.view().transposed());
  CHECK(square == sinter::array<double, 2>{{1, 3}, {2, 4}});
  f.into(out)(2.0, 3.0);
  CHECK(out == sinter::array<double, 2>({2, 2}, 6));

  double number = 0;
  f.into(number)(2, 3.5);
  CHECK(number == 7);
  CHECK_THROWS_AS(f.into(number)(2.0, square), sinter::argument_error);
  CHECK_THROWS_AS(f.into(number, out)(2.0), sinter::argument_error);
  sinter::compile({a, x}, {sum(a * x)}).into(number)(2, square);
  CHECK(number == 20);

  doubles filled(1001);
  sinter::compile({a}, {sinter::cast<double>(a) + 1}).into(filled)(2.0);
  CHECK(filled == doubles(1001, 3));
}

TEST_CASE("new results are allocated once, whatever the arguments", "[exec]") {
  const auto f = triad();
  const doubles xs = counting(9);
  CHECK(test::allocations_in([&] { (void)f(xs, 1.0, 2.0); }) ==
        test::allocations_in([&] { (void)f(xs, xs, 2.0); }));
}
