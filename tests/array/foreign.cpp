// Types that only have the members of an mdspan. eigen.cpp, xtensor.cpp and mdspan.cpp have the
// real libraries.
#include "array/own_indexing.hpp"

#include <cstddef>
#include <vector>

namespace {

/// Column-major.
struct like_an_mdspan {
  double* elements;
  int rows;

  static constexpr std::size_t rank() { return 2; }
  [[nodiscard]] int extent(std::size_t axis) const { return axis == 0 ? rows : 3; }
  [[nodiscard]] int stride(std::size_t axis) const { return axis == 0 ? 1 : rows; }
  [[nodiscard]] double* const& data_handle() const { return elements; }
};

struct scaled : like_an_mdspan {
  struct accessor_type {
    static double access(const double* all, std::size_t i) { return 2 * all[i]; }
  };
  static accessor_type accessor() { return {}; }
};

TEST_CASE("a type with the members of an mdspan is an array, unless it computes", "[array]") {
  std::vector<double> all(6);
  const like_an_mdspan columns{all.data(), 2};
  test::numbered_memory(all).check(columns, {{2, 3}, {1, 3, 5, 2, 4, 6}});
  STATIC_REQUIRE(sinter::detail::indirect_array<const scaled>);
}

} // namespace
