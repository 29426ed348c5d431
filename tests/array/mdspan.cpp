// The reference implementation of std::mdspan: its layouts, its parts, and accessors.
#include "array/own_indexing.hpp"
#include "support/numbers.hpp"

#include <experimental/mdspan>

#include <array>
#include <cstddef>
#include <random>
#include <tuple>
#include <vector>

namespace {

namespace md = std::experimental;
using extents = md::dextents<std::ptrdiff_t, 2>;

template <class View>
void check(const test::numbered_memory& memory, const View& view) {
  test::contents own;
  for (std::size_t axis = 0; axis < View::rank(); ++axis) {
    own.extents.push_back(static_cast<std::size_t>(view.extent(axis)));
  }
  const std::ptrdiff_t columns = view.extent(View::rank() - 1);
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(own.extents.size()); ++i) {
    if constexpr (View::rank() == 1) {
      own.elements.push_back(view[std::array{i}]);
    } else {
      own.elements.push_back(view[std::array{i / columns, i % columns}]);
    }
  }
  memory.check(view, own);
}

/// Row-major with the rows in reverse, so its first element is not at offset 0.
struct upside_down {
  template <class Extents>
  struct mapping : md::layout_right::mapping<Extents> {
    using base = md::layout_right::mapping<Extents>;
    using layout_type = upside_down;
    using base::base;

    std::ptrdiff_t operator()(std::ptrdiff_t row, std::ptrdiff_t column) const {
      return base::operator()(this->extents().extent(0) - 1 - row, column);
    }
    [[nodiscard]] std::ptrdiff_t stride(std::size_t axis) const {
      return axis == 0 ? -base::stride(0) : 1;
    }
  };
};

struct scaling : md::default_accessor<double> {
  using reference = double;
  static double access(const double* all, std::size_t i) { return 2 * all[i]; }
};

struct swapping : md::default_accessor<double> {
  static double& access(double* all, std::size_t i) { return all[i == 2 || i == 3 ? 5 - i : i]; }
};

template <class Layout>
void check_views(unsigned seed) {
  std::mt19937 engine(seed);
  const extents shape(1 + engine() % 5, 1 + engine() % 5);
  std::vector<double> all(static_cast<std::size_t>(shape.extent(0) * shape.extent(1)));
  const test::numbered_memory memory(all);
  const auto down = test::stretch::of(shape.extent(0), engine);
  const auto across = test::stretch::of(shape.extent(1), engine);
  const md::mdspan<double, extents, Layout> m(all.data(), shape);
  CAPTURE(seed);

  check(memory, m);
  check(memory, md::submdspan(m, down.first, md::full_extent));
  check(memory, md::submdspan(m, std::tuple(down.first, down.last),
                              md::strided_slice<std::ptrdiff_t, std::ptrdiff_t, std::ptrdiff_t>{
                                  across.first, across.last + 1 - across.first, across.step}));
  check(memory, md::mdspan<const double, extents, upside_down>(all.data(), shape));
}

TEST_CASE("an mdspan is read and written as it indexes itself", "[array]") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    check_views<md::layout_right>(seed);
    check_views<md::layout_left>(seed);
  }
}

TEST_CASE("an mdspan whose accessor is not plain is refused", "[array]") {
  STATIC_REQUIRE(
      sinter::detail::indirect_array<md::mdspan<double, extents, md::layout_right, scaling>>);
  std::vector<double> all(6);
  const md::mdspan<double, extents, md::layout_right, swapping> swapped(all.data(), 2, 3);
  CHECK(test::refuses("reorders its elements", [&] { (void)test::negated(swapped); }));
  CHECK(test::refuses("reorders its elements", [&] { (void)test::compiled_negation()(swapped); }));
  CHECK(test::negated(md::mdspan<double, md::extents<int>>(all.data())) == 0);
}

} // namespace
