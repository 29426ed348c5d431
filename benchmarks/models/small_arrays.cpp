// A small dense array of several axes, against the same elements in one axis.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>

namespace bench {
namespace {

constexpr auto scaled_sum = [](auto a, auto x, auto y) { return a * x + y; };

template <std::size_t Rank>
void add_call(const std::string& name, const auto& function, const sinter::shape& extents) {
  struct arrays {
    sinter::array<double, Rank> x;
    sinter::array<double, Rank> y = x;
    sinter::array<double, Rank> out = x;
  };
  const auto data = std::make_shared<arrays>(arrays{{extents, sinter::detail::for_overwrite{}}});
  fill_uniform(data->x, -1, 1, 1);
  fill_uniform(data->y, -1, 1, 2);
  std::ranges::fill(data->out, NAN);
  const auto run = [=] { function.into(data->out)(0.5, data->x, data->y); };
  run();
  for (std::size_t i = 0; i < extents.size(); ++i) {
    require_near(name, data->out[i], 0.5 * data->x[i] + data->y[i], 0);
  }
  enter(name, extents.size(), run);
}

void add_engine(comparisons& table, const std::string& engine, const auto& function) {
  const std::string stem = "small/" + engine + '/';
  add_call<1>(stem + "64", function, 64);
  add_call<2>(stem + "8x8", function, {8, 8});
  add_call<3>(stem + "4x4x4", function, {4, 4, 4});
  const std::string title = "a * x + y, " + engine + ": 64 elements as ";
  for (const char* extents : {"8x8", "4x4x4"}) {
    table.push_back({title + extents + " / in one axis", stem + extents, stem + "64"});
  }
}

} // namespace

void add_small_arrays(comparisons& table) {
  add_engine(table, "fuse", sinter::fuse(scaled_sum));
  sinter::graph g;
  const auto a = g.parameter("a");
  const auto x = g.input("x");
  const auto y = g.input("y");
  add_engine(table, "graph", sinter::compile({a, x, y}, {scaled_sum(a, x, y)}));
}

} // namespace bench
