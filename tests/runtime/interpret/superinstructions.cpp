// Cheap ops that the interpreter runs as chains, against a plain loop.
#include "support/arrays.hpp"
#include "support/libm.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace {

/// A value of a graph, and what it comes to at each element.
template <class T>
struct traced_value {
  sinter::graph::value node;
  std::vector<T> elements;
};

/// Mostly on the last value, as in a formula; and now and then on an earlier one, or twice on one.
template <class T>
traced_value<T> random_step(const std::vector<traced_value<T>>& all, std::mt19937& engine) {
  const auto pick = [&]() -> const auto& {
    return engine() % 2 == 0 ? all.back() : all[engine() % all.size()];
  };
  const auto& x = pick();
  const auto& y = pick();
  const auto with = [&](sinter::graph::value node, auto op) {
    traced_value<T> next{node, x.elements};
    std::ranges::transform(x.elements, y.elements, next.elements.begin(), op);
    return next;
  };
  switch (engine() % 8) {
  case 0:
    return with(x.node + y.node, [](T a, T b) { return a + b; });
  case 1:
    return with(x.node - y.node, [](T a, T b) { return a - b; });
  case 2:
    return with(x.node * y.node, [](T a, T b) { return a * b; });
  case 3:
    return with(x.node / (abs(y.node) + 1), [](T a, T b) { return a / (std::abs(b) + 1); });
  case 4:
    return with(sqrt(abs(x.node)), [](T a, T /*b*/) { return test::libm::sqrt(std::abs(a)); });
  case 5:
    return with(min(x.node, -y.node), [](T a, T b) { return std::min(a, -b); });
  case 6:
    return with(2 / max(x.node, 1), [](T a, T /*b*/) { return 2 / std::max(a, T{1}); });
  default: // Not in a chain.
    return with(floor(x.node), [](T a, T /*b*/) { return std::floor(a); });
  }
}

} // namespace

TEMPLATE_TEST_CASE("chains of cheap ops give the values of a plain loop, also in place", "[exec]",
                   float, double) {
  using T = TestType;
  const sinter::dtype type = sinter::dtype_of<T>;
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 engine(seed);
    const std::size_t length = seed == 0 ? 140'001 : 1 + engine() % 1200;
    std::vector<T> xs = test::uniform<T>(length, -1, 1, seed);
    std::vector<T> ys = test::uniform<T>(length, -1, 1, seed + 1);
    sinter::graph g;
    std::vector<traced_value<T>> all{{g.input("x", type), xs},
                                     {g.input("y", type), ys},
                                     {g.parameter("p", type), std::vector<T>(length, 0.75)}};
    const auto is_moderate = [](T element) { return std::abs(element) < 1000; };
    while (all.size() < 5 + seed % 60) {
      if (auto next = random_step(all, engine); std::ranges::all_of(next.elements, is_moderate)) {
        all.push_back(next);
      }
    }
    const traced_value<T>& other = all[engine() % all.size()];
    const auto f =
        sinter::compile({all[0].node, all[1].node, all[2].node}, {other.node, all.back().node},
                        sinter::strict, {.machine_code = false});

    std::vector<T> first(length);
    std::vector<T> second(length);
    f.into(first, second).bind(xs, ys, 0.75)();
    REQUIRE((first == other.elements && second == all.back().elements));
    f.into(ys, xs)(xs, ys, 0.75);
    REQUIRE((ys == other.elements && xs == all.back().elements));
  }
}
