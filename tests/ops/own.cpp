// Ops that a user adds.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

using namespace sinter::literals;
using sinter::apply_op;
using sinter::array;
using sinter::dtype;

namespace {

struct tgamma_op {
  static constexpr sinter::op_traits traits{.name = "own_gamma"};
  static double eval(double x) { return std::tgamma(x); }
  static constexpr auto pullback(auto g, auto result, auto x) {
    return sinter::slopes(g * result * digamma(x));
  }
};

struct smoothstep_op {
  static constexpr sinter::op_traits traits{.name = "smoothstep"};
  static auto eval(auto x) { return select(x < 0, 0, select(x > 1, 1, x * x * (3 - 2 * x))); }
};

struct mean_op {
  static constexpr sinter::op_traits traits{.name = "mean", .arity = 2, .commutative = true};
  static constexpr auto lower(auto x, auto y) { return 0.5_c * x + 0.5_c * y; }
  static constexpr auto pullback(auto g, auto /*result*/, auto /*x*/, auto /*y*/) {
    return sinter::slopes(0.5_c * g, 0.5_c * g);
  }
};

struct popcount_op {
  static constexpr sinter::typing::signature to_count(sinter::typing::operand_types /*given*/) {
    return {{dtype::uint64}, dtype::uint8};
  }
  static constexpr sinter::op_traits traits{.name = "popcount", .typing = to_count};
  static int eval(std::uint64_t x) { return std::popcount(x); }
};

struct divides_op {
  static constexpr sinter::op_traits traits{
      .name = "divides", .arity = 2, .typing = sinter::typing::predicate};
  static bool eval(std::integral auto x, std::integral auto y) { return x != 0 && y % x == 0; }
};

struct doubled_op {
  static constexpr sinter::op_traits traits{.name = "doubled", .typing = sinter::typing::same_type};
  static double eval(double x) { return 2 * x; }
};

struct impostor_op {
  static constexpr sinter::op_traits traits{.name = "exp"};
};

} // namespace

TEST_CASE("an op with a scalar eval runs lane by lane, on arrays and on parameters", "[ops]") {
  constexpr auto f = sinter::fuse([](auto x, auto n) {
    const auto y = apply_op<tgamma_op>(x);
    return sinter::outputs(y * apply_op<tgamma_op>(n), diff(y, x));
  });
  const auto xs = test::uniform<float>(75, 1, 5);
  const std::tuple<array<float>, array<float>> got = f(xs, 3);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double x = xs[i];
    REQUIRE(std::get<0>(got)[i] == 2 * static_cast<float>(std::tgamma(x)));
    REQUIRE(std::abs(std::get<1>(got)[i] - (std::tgamma(x + 1e-6) - std::tgamma(x - 1e-6)) / 2e-6) <
            1e-4);
  }
}

TEST_CASE("an op may work on packs, or be made of others", "[ops]") {
  constexpr auto f = sinter::fuse([](auto x, auto y) {
    const auto step = stop_gradient(apply_op<smoothstep_op>(x));
    return sinter::outputs(step, diff(step * apply_op<mean_op>(x, y), x));
  });
  CHECK(f(array{-1.0, 0.25, 2.0}, 1) ==
        std::tuple(array{0.0, 0.15625, 1.0}, array{0.0, 0.078125, 0.5}));
  STATIC_REQUIRE(test::identical(apply_op<mean_op>(test::symbols::x, test::symbols::y),
                                 apply_op<mean_op>(test::symbols::y, test::symbols::x)));
}

TEST_CASE("an op chooses its types", "[ops]") {
  constexpr auto f = sinter::fuse([](auto k) {
    return sinter::outputs(apply_op<popcount_op>(k), where(apply_op<divides_op>(3, k), k, 0));
  });
  CHECK(f(array<std::int16_t>{7, 255, -1}) ==
        std::tuple(array<std::uint8_t>{3, 8, 64}, array<std::int16_t>{0, 255, 0}));
}

TEST_CASE("what an op returns is cast to its type, and a plain integer reaches it as one",
          "[ops]") {
  constexpr auto f = sinter::fuse([](auto k, auto n) {
    return sinter::outputs(apply_op<doubled_op>(k), apply_op<divides_op>(3, n));
  });
  CHECK(f(array<std::int8_t>{100, -100, 3}, 6) ==
        std::tuple(array<std::int8_t>{127, -128, 6}, array{true, true, true}));
  CHECK(f(std::int8_t{100}, 7) == std::tuple(std::int8_t{127}, false));
}

TEST_CASE("a user's op works in rules, and in the runtime engine", "[ops]") {
  using sinter::patterns::a;
  constexpr auto optimizer =
      sinter::stable.with(sinter::rule<"lgamma">(log(apply_op<tgamma_op>(a)), lgamma(a)));
  constexpr auto formula = [](auto x) {
    return log(apply_op<tgamma_op>(x)) + diff(apply_op<tgamma_op>(x), x);
  };

  sinter::graph g;
  const auto x = g.input("x", dtype::float64);
  const std::string text = test::text(sinter::optimize(formula(x), optimizer.without<"fma">()));
  CHECK(text.find("lgamma(x)") != std::string::npos);
  CHECK(text.find("digamma(x)") != std::string::npos);
  CHECK(text.size() ==
        test::text(sinter::optimize(formula(test::symbols::x), optimizer.without<"fma">())).size());

  const auto message = [](const auto& action) {
    return test::message_of<sinter::argument_error>(action);
  };
  CHECK(message([&] { sinter::optimize(diff(apply_op<smoothstep_op>(x), x), optimizer); })
            .ends_with(": smoothstep has no derivative; give it a pullback if it is an op of "
                       "yours, or wrap its result in stop_gradient"));
  CHECK(message([&] {
          (void)(exp(x) + apply_op<impostor_op>(x));
        }).ends_with(": two different ops are named exp"));
}
