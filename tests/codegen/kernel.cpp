// What a kernel computes, where, and how often.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace {

using namespace sinter::detail;

/// The identity, counting the lanes that pass through it.
struct counted_op {
  static inline std::size_t lanes = 0;
  static inline std::size_t calls = 0;

  static constexpr sinter::op_traits traits = elementary("counted");
  template <class Pack>
  static Pack eval(const Pack& x) {
    lanes += Pack::lanes;
    ++calls;
    return x;
  }
};

constexpr auto counted(auto x) { return apply_op<counted_op>(x); }

template <class Op, class F>
std::size_t kernel_count_of(F /*formula*/) {
  using roots = typename traced<F, argument<0, sinter::dtype::float64, true>>::roots;
  using ready = typename optimized<typename optimized<roots, stable_optimizer>::roots,
                                   lowering_optimizer>::roots;
  const auto& graph = mp_apply<tape_of, ready>::value;
  return static_cast<std::size_t>(std::count_if(
      graph.steps, graph.steps + graph.size, [](const step& at) { return applies<Op>(*at.node); }));
}

} // namespace

TEST_CASE("work on parameters alone is done once", "[kernel]") {
  counted_op::calls = 0;
  const auto got = sinter::fuse([](auto x, auto a) { return x * counted(a + 1); })(
      std::vector<double>(1000, 2), 3.0);
  CHECK(counted_op::calls == 1);
  CHECK(got == sinter::array<double>(1000, 8));
}

TEST_CASE("all outputs come from one pass of interleaved packs, the tail too", "[kernel]") {
  counted_op::calls = counted_op::lanes = 0;
  constexpr std::size_t block = 4 * simd::register_lanes<double>;
  const auto [more, less] = sinter::fuse([](auto x) {
    return sinter::outputs(counted(x) + 1, counted(x) - 1);
  })(std::vector<double>(10 * block + 3, 2));
  CHECK(counted_op::calls == 11);
  CHECK(counted_op::lanes == 11 * block);
  CHECK(more == sinter::array<double>(10 * block + 3, 3));
  CHECK(less == sinter::array<double>(10 * block + 3, 1));
}

TEST_CASE("a costly branch is computed only for the packs that take it", "[kernel]") {
  constexpr auto f = sinter::fuse([](auto x) {
    return where(x < 0, where(x > -5, 2 * counted(x), 9), where(x < 5, x, counted(x + 1)));
  });
  std::vector<double> xs(1024, -6);
  counted_op::calls = 0;
  CHECK(f(xs) == sinter::array<double>(1024, 9));
  CHECK(counted_op::calls == 0);

  xs[3] = -1;
  xs[4] = 1;
  xs[700] = 6;
  const auto got = f(xs);
  CHECK(std::tie(got[2], got[3], got[4], got[700]) == std::tuple(9, -2, 1, 7));
  CHECK(counted_op::calls == 3); // Only the innermost condition counts, and 6 > -5.
}

TEST_CASE("what a branch shares with another use is always computed", "[kernel]") {
  const auto [chosen, shared] = sinter::fuse([](auto x) {
    const auto both = counted(x + 1);
    return sinter::outputs(
        where(x < 0, counted(both), 0) + where(x > 0, counted(x), counted(x) * 3), both);
  })(std::vector<double>(100, 2));
  CHECK(chosen == sinter::array<double>(100, 2));
  CHECK(shared == sinter::array<double>(100, 3));
}

TEST_CASE("long outputs are right from any alignment, streamed or in place", "[kernel]") {
  constexpr auto f = sinter::fuse([](auto x) { return sinter::outputs(x + 1, 2 * x); });
  for (const std::size_t length : {std::size_t{5003}, simd::least_streamed / 16 + 5}) {
    const auto xs = test::uniform<double>(length, -1, 1);
    for (const std::size_t offset : {1U, 2U, 7U}) {
      std::vector<double> room(2 * length + 64, 7);
      const std::span more(room.data() + offset, length);
      const std::span twice(more.data() + (length + 15) / 8 * 8, length);
      const auto are_right = [&] {
        return std::ranges::equal(more, xs, {}, {}, [](double x) { return x + 1; }) &&
               std::ranges::equal(twice, xs, {}, {}, [](double x) { return 2 * x; }) &&
               std::cmp_equal(std::ranges::count(room, 7), 64);
      };
      f.into(more, twice)(xs);
      CHECK(are_right());
      std::ranges::copy(xs, twice.begin());
      f.into(more, twice)(twice);
      CHECK(are_right());
    }
  }
}

TEST_CASE("related functions share their core", "[kernel]") {
  CHECK(kernel_count_of<decay_op>([](auto x) {
          const auto loss = log(1 + exp(-x));
          return sinter::outputs(loss, diff(loss, x), 1 / (1 + exp(-x)));
        }) == 1);
  constexpr auto tails = [](auto x) {
    return sinter::outputs(1 + erf(x), 1 - erf(x), diff(erf(x), x));
  };
  CHECK(kernel_count_of<exp_of_minus_op>(tails) == 1);
  CHECK(kernel_count_of<erfc_factor_op>(tails) == 1);
}

TEST_CASE("an exponent of known sign gets a simpler op, with the same bits", "[kernel]") {
  CHECK(kernel_count_of<exp_of_minus_op>([](auto x) { return exp(-x); }) == 0);
  CHECK(kernel_count_of<exp_of_minus_op>([](auto x) { return exp(-0.5 * x * x * x); }) == 0);

  constexpr auto bell = [](auto x) { return exp(-0.5 * (x * x)); };
  CHECK(kernel_count_of<exp_of_minus_op>(bell) == 1);
  const auto xs = test::assorted<double>(300);
  const auto exponents = sinter::fuse([](auto x) { return -0.5 * (x * x); })(xs);
  const auto expected = sinter::fuse([](auto x) { return exp(x); })(exponents);
  CHECK(test::first_difference(sinter::fuse(bell)(xs), expected) == -1);
  CHECK(test::first_difference(sinter::fuse(bell, sinter::fast)(xs), expected) == -1);
}

TEST_CASE("floats, doubles and bools mix in one kernel", "[kernel]") {
  constexpr auto f = sinter::fuse([](auto d, auto s, auto flag, auto all) {
    return sinter::outputs(where(d < 0.5, 1, s), where(s < 0.5 && flag, d, s), (d < s) | all,
                           flag * s);
  });
  const auto ds = test::uniform<double>(135, 0, 1);
  const auto ss = test::uniform<float>(135, 0, 1, 2);
  const sinter::array<bool> flags =
      sinter::fuse([](auto x) { return x > 0; })(test::uniform<float>(135, -1, 1, 3));

  const std::tuple<sinter::array<float>, sinter::array<double>, sinter::array<bool>,
                   sinter::array<float>>
      got = f(ds, ss, flags, false);
  for (std::size_t i = 0; i < ds.size(); ++i) {
    CAPTURE(i);
    REQUIRE(std::get<0>(got)[i] == (ds[i] < 0.5 ? 1 : ss[i]));
    REQUIRE(std::get<1>(got)[i] == (ss[i] < 0.5 && flags[i] ? ds[i] : ss[i]));
    REQUIRE(std::get<2>(got)[i] == (ds[i] < ss[i]));
    REQUIRE(std::get<3>(got)[i] == (flags[i] ? ss[i] : 0));
  }
  CHECK(std::get<2>(f(ds, ss, flags, true)) == sinter::array<bool>(135, true));
}

TEST_CASE("a kernel with many lengthy ops calls them, for the same bits", "[kernel]") {
  static constexpr auto four = [](auto x) { return sin(tanh(cos(log1p(x)))); };
  const auto xs = test::uniform<double>(50, 0, 9);
  const auto step = sinter::fuse(four);
  const auto at_once = sinter::fuse([](auto x) { return four(four(four(four(x)))); })(xs);
  CHECK(at_once == step(step(step(step(xs)))));
}
