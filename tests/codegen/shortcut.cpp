// A long tape's shortcut gives the bits of the whole tape, which the runtime graph runs.
#include "vectors/support.hpp"

#include <array>
#include <cstddef>
#include <limits>
#include <random>
#include <tuple>
#include <vector>

namespace {

using sinter::var;

/// Its derivatives have NaNs to replace, and its value has rare branches.
constexpr auto with_rare_cases = [](var x, var y, var z) {
  var total = sqrt(x * x + y * y + z * z);
  for (int k = 0; k < 4; ++k) {
    total += sqrt((x + k) * (y + k) * (z + k)) * (z - k) * (x - k) * (y - k);
  }
  const var slope = diff(sqrt(x * z), x);
  // The comparison would hide a NaN.
  return sinter::outputs(total, diff(total, y), diff(total, z), where(slope == 0, z, y),
                         diff(total, x));
};

template <class T>
constexpr bool takes_shortcut() {
  using namespace sinter::detail;
  using code = compiled<decltype(with_rare_cases), stable_optimizer, T, T, T>;
  return has_shortcut<
      mp_apply<tape_of, typename code::template lowered_roots<typename code::results>>>;
}

} // namespace

TEST_CASE("a shortcut keeps every bit, wherever special values lie", "[kernel]") {
  STATIC_REQUIRE(takes_shortcut<std::vector<double>>() && takes_shortcut<double>());
  constexpr auto f = sinter::fuse(with_rare_cases);
  sinter::graph g;
  const std::array in{g.input("x"), g.input("y"), g.input("z")};
  const auto whole = sinter::compile(g.inputs(), with_rare_cases(in[0], in[1], in[2]));

  constexpr double special[] = {0,
                                0,
                                -0.0,
                                1,
                                -1,
                                1e-200,
                                1e200,
                                std::numeric_limits<double>::infinity(),
                                std::numeric_limits<double>::quiet_NaN()};
  std::mt19937 engine(1);
  for (const std::size_t rarity : {2U, 40U, 900U}) {
    std::array<std::vector<double>, 3> xs;
    for (std::size_t i = 0; i < std::size_t{3} * 1003; ++i) {
      xs[i % 3].push_back(engine() % rarity == 0
                              ? special[engine() % std::size(special)]
                              : 0.5 + static_cast<double>(engine() % 1000) / 300);
    }
    const test::results wanted = whole(xs[0], xs[1], xs[2]);
    REQUIRE(std::ranges::equal(test::as_results(f(xs[0], xs[1], xs[2])), wanted, test::same_bits));
    for (std::size_t i = 0; i < 300; ++i) {
      // Before a loop that fills arrays, the whole prologue runs.
      std::array<std::array<double, 1>, 5> filled{};
      std::apply([&](auto&... to) { f.into(to...)(xs[0][i], xs[1][i], xs[2][i]); }, filled);
      std::apply(
          [&](auto... got) {
            std::size_t k = 0;
            REQUIRE((test::same(got, filled[k++][0]) && ...));
          },
          f(xs[0][i], xs[1][i], xs[2][i]));
    }
    std::vector<double> last(1003);
    std::vector<double> by_x(1003);
    f.into(xs[2], xs[0], xs[1], last, by_x)(xs[0], xs[1], xs[2]);
    REQUIRE(test::same_bits(sinter::any_array(xs[0]), wanted[1]));
    REQUIRE(test::same_bits(sinter::any_array(last), wanted[3]));
  }
}
