// An unsigned index or axis that has wrapped around does not pass for a negative one.
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace {

using sinter::slice;
using test::refuses;

const sinter::array<double, 2> table{{1, 2, 3}, {4, 5, 6}};

TEST_CASE("a view refuses an index that has wrapped around", "[array]") {
  const auto v = table.view();
  for (const std::size_t wrapped : {SIZE_MAX, SIZE_MAX - 1, SIZE_MAX / 2 + 1}) {
    CHECK(refuses("wrapped around", [&] { (void)v(wrapped); }));
    CHECK(refuses("wrapped around", [&] { (void)table(0, wrapped); }));
    CHECK(refuses("wrapped around", [&] { (void)slice(wrapped); }));
    CHECK(refuses("wrapped around", [&] { (void)slice(0, wrapped); }));
    CHECK(refuses("wrapped around", [&] { (void)slice(2, 0, wrapped); }));
    CHECK(refuses("wrapped around", [&] { (void)v.transposed(wrapped, 0); }));
    CHECK(refuses("has no axis", [&] { (void)v.extent(wrapped); }));
    CHECK(refuses("has no axis", [&] { (void)table.extent(wrapped); }));
    CHECK(refuses("has no axis", [&] { (void)table.stride(wrapped); }));
  }
  CHECK(refuses("is outside", [&] { (void)v(0U - 1); }));
  CHECK(v(-1, std::size_t{2}) == 6);
  CHECK(v(slice(0U, SIZE_MAX / 2)).extent(0) == 2);
}

TEST_CASE("so do reductions and gathers, in both engines", "[array]") {
  std::vector<double> sums(2);
  constexpr auto fused = sinter::fuse([](auto x) { return sum(x, SIZE_MAX); });
  CHECK(refuses("wrapped around", [&] { fused.into(sums)(table); }));

  sinter::graph g;
  const auto x = g.input("x");
  const auto at = g.input("at", sinter::dtype::uint64);
  const auto run = [&](const sinter::graph::value& y, std::uint64_t index = 0) {
    return sinter::compile({x, at}, {y})(table, std::vector{index})[0];
  };
  CHECK(refuses("wrapped around", [&] { run(sum(x, SIZE_MAX)); }));
  CHECK(refuses("wrapped around", [&] { run(mean(x, {SIZE_MAX, 0}, sinter::keepdims)); }));
  CHECK(refuses("wrapped around", [&] { run(reduce_max(x, {0, SIZE_MAX})); }));
  CHECK(refuses("wrapped around", [&] { run(gather(x, at, SIZE_MAX)); }));
  CHECK(refuses("wrapped around", [&] { run(scatter_add(x, at, 1, SIZE_MAX)); }));
  CHECK(refuses("wrapped around", [&] { run(reshape(x, {SIZE_MAX, 2})); }));
  CHECK(refuses("wrapped around", [&] { (void)sinter::matcher().output(SIZE_MAX); }));
  CHECK(refuses("is outside", [&] { run(gather(x, at), UINT64_MAX); }));
  CHECK(refuses("is outside", [&] { run(scatter_add(x, at, 1), UINT64_MAX); }));
  CHECK(run(gather(x, at, std::size_t{1}), 2).as<double>()[1] == 6);
  CHECK(run(reshape(x, {-1, table.extent(0)})).shape() == sinter::shape(3, 2));
}

} // namespace
