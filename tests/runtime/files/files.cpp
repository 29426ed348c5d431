// Saving and loading graphs: exact round trips, and what each needs from its caller.
#include "runtime/files/saved_graph.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

using sinter::dtype;
using test::cubed_op;
using test::own_parts;
using test::round_trip;
using test::split_up;
using test::tells;
using test::version_1;

namespace {

namespace files = sinter::detail::files;
namespace runtime = sinter::detail::runtime;

using value = sinter::graph::value;
using values = std::vector<value>;
using doubles = std::vector<double>;

struct binary_cubed_op {
  static constexpr sinter::op_traits traits{.name = "cubed", .arity = 2};
  static constexpr auto lower(auto x, auto y) { return x * y; }
};

} // namespace

TEST_CASE("a graph with every kind of node comes back from a file", "[io]") {
  const own_parts own;
  const values before = own.sample();
  const auto [g, inputs, outputs] = round_trip(before, own);
  CHECK(g.find("net/y").has_value());
  round_trip(sinter::optimize(before, sinter::stable), own);

  // Calls go on merging, and effects never do.
  const value loaded_effect = outputs[0].ordering_inputs()[0];
  for (int i = 0; i < 8; ++i) {
    CHECK(!own.watch(inputs[0]).is(loaded_effect));
  }
  const auto [whole, rest] = own.split(inputs[0], inputs[1]);
  CHECK(whole.is(sinter::dependencies(outputs, {"split"})[0].outputs()[0]));
}

TEST_CASE("constants come back from a file with their dtypes and bits", "[io]") {
  using limits = std::numeric_limits<double>;
  sinter::graph g;
  values all{g.input("unused"), g.convert(UINT64_MAX), g.convert(INT64_MIN), g.convert(-7)};
  for (std::size_t i = 0; i < std::size(sinter::detail::dtypes); ++i) {
    const auto type = static_cast<dtype>(i);
    all.push_back(g.parameter('p' + std::to_string(i), type));
    for (const double number : {-0.0, 0.1, -300.0, limits::quiet_NaN(), -limits::infinity(),
                                limits::max(), limits::denorm_min()}) {
      all.push_back(sinter::detail::is_weak(type) ? g.convert(number) : g.constant(number, type));
    }
  }
  // Both are weak_int64 here. Written so, they would be compared as int64.
  all.push_back(g.parameter("n", dtype::weak_int64) < 3);
  round_trip({all.begin() + 1, all.end()});
}

TEST_CASE("array constants come back from a file", "[io]") {
  sinter::graph g;
  sinter::any_array table(dtype::complex64, {2, 1, 3});
  std::ranges::fill(files::writable_bytes(table), '\xff');
  const value empty = g.constant("empty", sinter::any_array(dtype::boolean, {0, 4}));
  const auto loaded = round_trip({g.constant("table", table), g.input("x"), empty});
  const auto back =
      runtime::arena_of(loaded.graph)->table_of(runtime::access::node_of(loaded.outputs[0]));
  CHECK((back->shape() == table.shape()));
  CHECK((files::bytes_in(*back) == files::bytes_in(table)));
  CHECK(loaded.inputs.size() == 1);
}

TEST_CASE("array ops come back from a file", "[io]") {
  sinter::graph g;
  const value x = g.input("x", dtype::float16);
  const value rows = g.input("rows", dtype::uint8);
  const auto centered = sinter::fuse([](auto a) { return a - mean(a); });
  const value picked = gather(transpose(reshape(x, {-1, 2})), rows, 1);
  const value cost = sum(reduce_max(scatter_add(centered(x), rows, 1), 0) * prod(picked, {0, 1}));
  const values written{cost, grad(cost, x)};
  round_trip(written);
  round_trip(sinter::optimize(written, sinter::fast));
  round_trip(sinter::replace({cost}, {{x, x * x}}));
}

TEST_CASE("names come back from a file, inherited ones too", "[io]") {
  sinter::graph g;
  const value inner = exp(g.input("x")).named("b").named("a");
  const value y = log(1 + inner).named("y");
  const value better = sinter::optimize(y, sinter::stable).named("also");
  const auto has = [](const sinter::loaded_graph& loaded, const char* name, std::size_t output) {
    const auto found = loaded.graph.find(name);
    return found && found->is(loaded.outputs[output]);
  };
  const auto both = round_trip({better, y, inner});
  CHECK(has(both, "also", 0));
  CHECK(has(both, "y", 1));
  CHECK((has(both, "a", 2) && has(both, "b", 2)));

  const auto alone = round_trip({better});
  CHECK(has(alone, "y", 0));
  CHECK(!alone.graph.find("a"));
}

TEST_CASE("a deep graph is saved and loaded without recursion", "[io]") {
  const test::folder here;
  sinter::graph g;
  value y = g.input("x");
  for (int i = 0; i < 100'000; ++i) {
    y = sin(y);
  }
  sinter::save(here / "deep", {y});
  const value back = sinter::load(here / "deep").outputs[0];
  CHECK((runtime::access::node_of(back)->id == runtime::access::node_of(y)->id));
}

TEST_CASE("a file of version 1 still loads", "[io]") {
  const own_parts own;
  const auto [g, inputs, outputs] = own.load(version_1);
  CHECK(outputs[0].operands()[0].name() == "net/y");
  CHECK(inputs[1].type() == dtype::int32);
  doubles y(3);
  doubles rounded(3);
  doubles slope(3);
  double cost = 0;
  doubles gradient(3);
  sinter::compile(inputs, outputs).into(y, rounded, slope, cost, gradient)(doubles{0.5, 4, 8}, 3);
  CHECK(y == doubles{0.5, 3, 16});
  CHECK(rounded == doubles{0, 4, 8});
  CHECK(slope == doubles{3, 24, 48});
  CHECK(cost == 288.25);
  CHECK(gradient == doubles{1, 16, 64});
}

TEST_CASE("load says which op or routine it needs", "[io]") {
  const own_parts own;
  const auto error_with = [](const auto&... known) {
    return test::file_error_of([&] { return sinter::load(version_1, known...); });
  };
  CHECK(tells(error_with(own.split, own.watch), "load(path, cubed_op{})"));
  CHECK(tells(error_with(binary_cubed_op{}), "this program's takes 2"));
  CHECK(tells(error_with(cubed_op{}, binary_cubed_op{}), "two different ops named cubed"));
  CHECK(tells(error_with(cubed_op{}, own.watch),
              "the routine split(float64[], float64) -> (float64[], float64[]); pass"));
  CHECK(tells(error_with(cubed_op{}, own.watch, sinter::effect("split", split_up)),
              "load was given the effect split("));
  CHECK(tells(error_with(cubed_op{}, own.split, own_parts().split), "two different routines"));
}

TEST_CASE("a failed save leaves the old file, and no other", "[io]") {
  const test::folder here;
  const own_parts own;
  const values outputs = own.sample();
  const std::filesystem::path path = here.with("old");
  const value namesake = own_parts().watch(outputs[0]);
  CHECK(tells(test::file_error_of([&] { sinter::save(path, {namesake}); }), "rename one"));
  CHECK_THROWS_AS(sinter::save(path, {}), sinter::argument_error);
  CHECK_THROWS_AS(sinter::save(path, {outputs[0], own.sample()[0]}), sinter::argument_error);
  CHECK(test::bytes_of(path) == "old");
  CHECK(here.entries() == 1);
}
