// xtensor's arrays go in and out as they are, or are refused.
#include "support/xtensor.hpp"
#include "array/own_indexing.hpp"

#include <array>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

namespace {

using sinter::detail::indirect_array;
using xt::layout_type;

template <class View>
void check(const test::numbered_memory& memory, View&& view) {
  test::contents own;
  for (const auto extent : view.shape()) {
    own.extents.push_back(static_cast<std::size_t>(extent));
  }
  const std::size_t columns = own.extents[own.extents.rank() - 1];
  for (std::size_t i = 0; i < own.extents.size(); ++i) {
    own.elements.push_back(own.extents.rank() == 1 ? view(i) : view(i / columns, i % columns));
  }
  memory.check(view, own);
}

template <layout_type Order>
void check_views(unsigned seed) {
  std::mt19937 engine(seed);
  auto m = xt::xtensor<double, 2, Order>::from_shape({2 * (1 + engine() % 3), 2 + engine() % 5});
  const test::numbered_memory memory({m.data(), m.size()});
  const auto down = test::stretch::of(static_cast<std::ptrdiff_t>(m.shape(0)), engine);
  const auto across = test::stretch::of(static_cast<std::ptrdiff_t>(m.shape(1)), engine);
  const auto rows = [&] { return xt::range(down.first, down.last + 1); };
  const auto columns = [&] { return xt::range(across.first, across.last + 1, across.step); };
  CAPTURE(Order, seed);

  check(memory, m);
  check(memory, xt::row(m, down.first));
  check(memory, xt::col(std::as_const(m), across.first));
  check(memory, xt::view(m, rows(), xt::all()));
  check(memory, xt::view(m, xt::range(down.last, xt::placeholders::_, -down.step), columns()));
  check(memory, xt::transpose(m));
  check(memory, xt::flip(m, seed % 2));
  check(memory, xt::strided_view(m, {rows(), columns()}));
  check(memory, xt::reshape_view<Order>(m, std::array<std::size_t, 2>{m.size() / 2, 2}));
  if constexpr (Order == layout_type::row_major) {
    check(memory,
          xt::view(m, down.first, xt::range(across.first, across.first + across.count - 1)));
    check(memory, xt::transpose(xt::view(m, rows(), columns())));
    check(memory, xt::flatten(m));
  }
}

TEST_CASE("xtensor's views are read and written as xtensor indexes them", "[array]") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    check_views<layout_type::row_major>(seed);
    check_views<layout_type::column_major>(seed);
  }
  std::vector<double> plain(6);
  const test::numbered_memory memory(plain);
  auto adapted = xt::adapt(plain, std::array<std::size_t, 1>{6});
  check(memory, xt::view(adapted, xt::range(2, 5)));
}

TEST_CASE("xtensor's arrays keep their axes", "[array]") {
  const xt::xtensor<double, 1> v{1, 2, 3, 4, 5, 6};
  constexpr auto sums = sinter::fuse([](auto x) { return sum(x, -1); });
  CHECK(sums(xt::reshape_view(v, {2, 3})) == sinter::array<double>{6, 15});

  xt::xarray<double> any{{1, 2, 3}, {4, 5, 6}};
  CHECK(sums(sinter::view_of<2>(any)) == sinter::array<double>{6, 15});
  test::negated.into(any)(any);
  CHECK(any(1, 2) == -6);
}

TEST_CASE("xtensor's expressions without strides are refused", "[array]") {
  xt::xtensor<double, 2> m; // NOLINT(misc-const-correctness): views of it could be written to
  STATIC_REQUIRE(indirect_array<decltype(m + m)>);
  STATIC_REQUIRE(indirect_array<decltype(xt::view(m, xt::keep(1, 0), xt::all()))>);
  STATIC_REQUIRE(indirect_array<decltype(xt::flatten(xt::transpose(m)))>);
  STATIC_REQUIRE(indirect_array<decltype(xt::reshape_view(xt::transpose(m), {4}))>);
  STATIC_REQUIRE(indirect_array<decltype(xt::reshape_view(m + m, {4}))>);
}

} // namespace
