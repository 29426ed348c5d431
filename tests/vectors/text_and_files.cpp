// Graphs with vectors, tables and the other array ops print, parse, save and load.
#include "runtime/files/saved_graph.hpp"
#include "vectors/support.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace {

using value = sinter::graph::value;

} // namespace

TEST_CASE("text has the array ops under their C++ names", "[vectors]") {
  sinter::graph g;
  const value x = g.input("x");
  const value y = g.input("y");
  const value i = g.input("i", sinter::dtype::int32);
  const std::pair<std::string, value> rows[] = {
      {"transpose(x, 1, 0)", transpose(x, {1, 0})},
      {"reshape(x, -1, 2)", reshape(x, {-1, 2})},
      {"sliced(x, 1)", sliced(x, sinter::slice(1))},
      {"sliced(x, -1, 0, -2, axis=1)", sliced(x, sinter::slice(-1, 0, -2), 1)},
      {"concatenate(x, y)", concatenate(x, y)},
      {"concatenate(x, y, x, axis=-1)", sinter::concatenate({x, y, x}, -1)},
      {"gather(x, i)", gather(x, i)},
      {"np.take_along_axis(x, i, axis=0)", take_along_axis(x, i, 0)},
      {"np.argmax(x, axis=1) + argmin(x)", argmax(x, 1) + argmin(x)},
      {"np.var(x) + variance(x, 0, 1)", variance(x) + variance(x, {0, 1})},
      {"np.searchsorted(x, y)", searchsorted(x, y)},
      {"searchsorted_right(x, y)", sinter::searchsorted<sinter::side::right>(x, y)},
      {"np.interp(i, x, y)", interp(i, x, y)},
      {"interp(i, x, y, 0, 1)", interp(i, x, y, 0, 1)},
      {"interp_cubic(i, x, y)", interp_cubic(i, x, y)}};
  for (const auto& [text, wanted] : rows) {
    INFO(text);
    CHECK(sinter::parse(g, text).is(wanted));
  }
  CHECK(test::refuses("must be a whole number", [&] { (void)sinter::parse(g, "argmax(x, y)"); }));
  CHECK(test::refuses("a left and a right", [&] { (void)sinter::parse(g, "interp(i, x, y, 0)"); }));
}

TEST_CASE("vectors and tables read back from text and from files", "[vectors]") {
  sinter::graph g;
  const value points = g.input("points");
  const value knots = g.input("knots");
  const sinter::vec<2> p = points;
  const value cost = sum(interp_cubic(p[0], knots, sqrt(knots)) * interp(p[1], knots, knots));
  const std::vector<value> written{jacobian(p * norm(p), p), grad(cost, knots),
                                   take_along_axis(points, argmax(points, 1, sinter::keepdims)),
                                   variance(transpose(points, {1, 0}), 0, sinter::ddof(1))};
  const test::results given{test::random_array({5, 2}, 1),
                            sinter::any_array(std::vector{0.25, 1.0, 2.0})};
  const test::results wanted = sinter::compile(g.inputs(), written)(given[0], given[1]);
  for (const std::vector<value>& all : {written, optimize(written, sinter::stable)}) {
    for (const value& each : all) {
      CHECK(sinter::parse(g, sinter::to_text(each)).is(each));
    }
    CHECK(test::mentions(sinter::to_dot(all), "concatenate_to"));
    const sinter::loaded_graph loaded = test::round_trip(all);
    const test::results got = sinter::compile(loaded.inputs, loaded.outputs)(given[0], given[1]);
    for (std::size_t k = 0; k < got.size(); ++k) {
      const sinter::any_array& each = wanted[k];
      CHECK(test::holds(got[k], each.shape(), test::doubles_in(each), 1e-14));
    }
  }
}
