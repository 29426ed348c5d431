// Merging elementwise ops. tests/runtime/distributed/ merges collectives.
#include "support/random_models.hpp"

#include <sinter/files.hpp>
#include <sinter/scoped_allocation.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

using sinter::dtype;
using sinter::graph;
using sinter::scoped_allocation;

namespace {

using doubles = std::vector<double>;
using values = std::vector<graph::value>;

struct with_fields {
  graph g;
  graph::value a = g.input("a");
  graph::value b = g.input("b");
  graph::value c = g.input("c");
  sinter::report record;

  values merged(const values& outputs, std::vector<std::string> ops = {"exp"}) {
    return optimize(outputs, scoped_allocation({.ops = std::move(ops)}), record);
  }

  [[nodiscard]] std::ptrdiff_t notes_with(const std::string& part) const {
    return std::ranges::count_if(
        record.notes, [&](const std::string& note) { return test::mentions(note, part); });
  }
};

bool are_together(const graph::value& x, const graph::value& y) {
  return x.outputs()[0].is(y.outputs()[0]);
}

/// A routine that records the buffers which it is given.
struct spy {
  std::vector<doubles> seen;

  auto op() {
    return sinter::routine("spy", [this](std::span<const double> x, std::span<double> y) {
      seen.emplace_back(x.begin(), x.end());
      std::ranges::transform(x, y.begin(), [](double each) { return each + 100; });
    });
  }
};

} // namespace

TEST_CASE_METHOD(with_fields, "independent instances become one node with several outputs",
                 "[graph]") {
  const values before{exp(a + 1), exp(b * 2).named("second"), exp(c - 3) * exp(c - 3)};
  const values all = merged(before);
  CHECK((all[0].op() == "merged_exp" && all[0].outputs().size() == 3));
  CHECK((are_together(all[0], all[1]) && are_together(all[0], all[2].operands()[1])));
  CHECK((all[1].name() == "second" && all[1].output_index() == 0));
  CHECK(all[1].origin() == before[1].origin());
  CHECK(to_text(all[2]) == "t0 = merged_exp(2 * b, 1 + a, c - 3)\nt0[2] * t0[2]");
  CHECK(test::mentions(to_dot(all), "exp"));
  CHECK((record["scoped_allocation"].fired == 1 &&
         notes_with("exp second is merged with 2 more") == 1));
  CHECK(merged(all)[2].is(all[2]));
  const auto for_exp =
      sinter::rule("for_exp", [](const graph::value& x) { return std::optional(x.operands()[0]); });
  CHECK(optimize(all[0], for_exp.on("exp")).is(all[0]));

  const auto f = sinter::compile({a, b, c}, all, sinter::strict);
  const doubles few{1, 2, 3};
  const sinter::array<double, 2> square{{1, 2}, {3, 4}};
  const auto results = f(few, square, 5.0);
  CHECK(test::same_bits(results[0], sinter::compile({a}, {before[0]}, sinter::strict)(few)[0]));
  CHECK(test::same_bits(results[1], sinter::compile({b}, {before[1]}, sinter::strict)(square)[0]));
  CHECK(test::same_bits(results[2], sinter::compile({c}, {before[2]}, sinter::strict)(5.0)[0]));
}

TEST_CASE_METHOD(with_fields, "fields are aligned, in the order of their names, with zeros between",
                 "[exec]") {
  spy watcher;
  const auto op = watcher.op();
  const values outputs{op(a + 1), op(b + 1).named("z"), op(c + 1).named("y")};
  const auto f = sinter::compile({a, b, c}, merged(outputs, {"spy"}));
  std::vector<doubles> results{doubles(2), doubles(9), doubles(1)};
  const std::vector<doubles> given{doubles(2, 0), doubles(9, 1), doubles(1, 2)};
  sinter::bound_call again =
      f.into(results[0], results[1], results[2]).bind(given[0], given[1], given[2]);
  again();
  again();
  (void)f(given[0], given[1], given[2]);

  const doubles buffer{3, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2,
                       2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 1, 1};
  CHECK(watcher.seen == std::vector<doubles>(3, buffer));
  CHECK(results == std::vector<doubles>{doubles(2, 101), doubles(9, 102), doubles(1, 103)});
}

TEST_CASE_METHOD(with_fields, "only inputs, constants and values of two groups are copied in",
                 "[exec]") {
  const doubles some(1000, 0.5);
  const auto plan_for = [&](const values& outputs, std::vector<std::string> ops = {"exp"}) {
    values totals = merged(outputs, std::move(ops));
    std::ranges::transform(totals, totals.begin(), [](const graph::value& x) { return sum(x); });
    return sinter::compile({a, b, c}, totals, sinter::strict).plan(some, some, some);
  };
  const sinter::call_plan in_place =
      plan_for({exp(a + 1), exp(b + 1), exp(reshape(c + 1, {10, -1}))});
  CHECK(in_place.packed_bytes == 0);
  CHECK((in_place.peak_bytes >= 24000 && in_place.peak_bytes < 36000));

  CHECK(plan_for({exp(a + 1) * (a + 1), exp(sin(b)) * sin(b)}).packed_bytes == 0);
  CHECK(plan_for({exp(a), exp(b + 1)}).packed_bytes == 8000);
  CHECK(plan_for({exp(g.constant("table", sinter::any_array(some))), exp(b + 1)}).packed_bytes ==
        8000);
  CHECK(plan_for({exp(a + 1), exp(b + 1), log(a + 1), log(c + 1)}, {"exp", "log"}).packed_bytes ==
        8000);
}

TEST_CASE_METHOD(with_fields, "a buffer has memory only while it is needed", "[exec]") {
  // Each pair waits for the last, so one buffer's memory serves them all.
  graph::value total = g.convert(0.0);
  for (int i = 0; i < 10; ++i) {
    total = sum(exp(a + total)) - sum(exp(b + total));
  }
  const doubles some(10000);
  const auto f = sinter::compile({a, b}, merged({total}), sinter::strict);
  CHECK(notes_with("is merged with 1 more") == 10);
  CHECK(f.plan(some, some).peak_bytes < 3 * some.size() * sizeof(double));
  CHECK(f(some, some)[0].item<double>() == 0);
}

TEST_CASE_METHOD(with_fields, "a cap splits a group between its fields", "[exec]") {
  spy watcher;
  const auto op = watcher.op();
  const values outputs{op(a + 1).named("1"), op(b + 1).named("2"), op(c + 1).named("3")};
  const auto f = sinter::compile(
      {a, b, c}, optimize(outputs, scoped_allocation({.ops = {"spy"}, .max_bytes = 128})));
  const auto lengths_for = [&](std::size_t x, std::size_t y, std::size_t z) {
    watcher.seen.clear();
    const auto results = f(doubles(x, 1), doubles(y, 2), doubles(z, 3));
    CHECK(test::doubles_in(results[0]) == doubles(x, 102));
    CHECK(test::doubles_in(results[1]) == doubles(y, 103));
    CHECK(test::doubles_in(results[2]) == doubles(z, 104));
    std::vector<std::size_t> lengths(watcher.seen.size());
    std::ranges::transform(watcher.seen, lengths.begin(), &doubles::size);
    return lengths;
  };
  CHECK(lengths_for(8, 8, 8) == std::vector<std::size_t>{16, 8});
  CHECK(lengths_for(9, 1, 2) == std::vector<std::size_t>{9, 10});
  CHECK(lengths_for(1, 32, 1) == std::vector<std::size_t>{1, 32, 1});
  CHECK(lengths_for(0, 8, 8) == std::vector<std::size_t>{16});
  CHECK(lengths_for(0, 0, 0).empty());
}

TEST_CASE_METHOD(with_fields, "instances that depend on each other in any way stay apart",
                 "[graph]") {
  const graph::value first = exp(a);
  for (const graph::value& link : {first, sin(first + 1), b * sum(first), after(b, cos(first))}) {
    const values all = merged({first, exp(link)});
    CHECK((all[0].is(first) && all[1].is(exp(link))));
  }
  CHECK(notes_with("it would wait for itself") == 8);

  const values layers = merged({exp(exp(a) + 1), exp(exp(b) + 1), exp(c)});
  CHECK((are_together(layers[0], layers[1]) && layers[2].outputs().size() == 3));

  // Either pair could merge, but both would make a cycle.
  const values crossed = merged({exp(log(a)), log(exp(b))}, {"exp", "log"});
  CHECK(crossed[0].outputs().size() + crossed[1].outputs().size() == 3);

  // What waits only for another op is still independent.
  const values staggered = merged({exp(a), exp(log(b))}, {"exp", "log"});
  CHECK(are_together(staggered[0], staggered[1]));
}

TEST_CASE_METHOD(with_fields, "the report says why an instance is left alone", "[graph]") {
  const auto noted = sinter::effect("noted", [](std::span<const double> x, std::span<double> y) {
    std::ranges::copy(x, y.begin());
  });
  values outputs{exp(a),
                 exp(b),
                 exp(g.input("f", dtype::float32)),
                 exp(g.parameter("p")),
                 exp(g.input("h", dtype::float16)),
                 exp(g.input("k", dtype::float16)),
                 noted(a),
                 noted(b)};
  {
    const auto scope = g.scope("other");
    outputs.push_back(exp(c));
  }
  const values all = merged(outputs, {"exp", "noted"});
  CHECK(are_together(all[0], all[1]));
  for (std::size_t i = 2; i < all.size(); ++i) {
    CHECK(all[i].is(outputs[i]));
  }
  CHECK(notes_with("no other has its dtype and scope") == 2);
  CHECK(notes_with("it depends on no array") == 1);
  CHECK(notes_with("float16") == 2);
  CHECK(notes_with("it has effects") == 2);
  CHECK(notes_with("scoped_allocation.cpp:") == 8);
  CHECK(test::mentions((std::ostringstream() << record).str(), "is left alone: it has effects\n"));
}

TEST_CASE_METHOD(with_fields, "ordering edges survive, between arrays of any shapes", "[exec]") {
  std::string log;
  const auto note = [&](char letter) {
    return sinter::effect("note", [&log, letter](std::span<const double> /*x*/) { log += letter; });
  };
  const auto step = sinter::routine("step", [&](std::span<const double> x, std::span<double> y) {
    log += '-';
    std::ranges::copy(x, y.begin());
  });
  const graph::value late = note('z')(after(c, step(b)));
  const values outputs{late, step(after(a, note('a')(c)))};
  const auto results =
      sinter::compile({a, b, c}, merged(outputs, {"step"}))(doubles{1, 2}, doubles(3), doubles(4));
  CHECK(log == "a-z");
  CHECK(test::doubles_in(results[1]) == doubles{1, 2});
}

TEST_CASE_METHOD(with_fields, "a merged formula keeps its shapes and its slopes", "[exec]") {
  const auto optimizer = sequence(sinter::stable, scoped_allocation({.ops = {"sin"}}));
  const values outputs{sin(a * 2), sin(b * 3)};
  const auto plain = sinter::compile({a, b}, outputs);
  const auto f = sinter::compile({a, b}, outputs, optimizer);
  const sinter::array<double, 2> column{{1}, {2}};
  CHECK(test::same_bits(f(doubles{1, 2, 3}, column)[0], plain(doubles{1, 2, 3}, column)[0]));
  doubles wide[2]{doubles(4), doubles(4)};
  f.into(wide[0], wide[1])(0.25, 0.5);
  CHECK(wide[1] == doubles(4, plain(0.25, 0.5)[1].item<double>()));

  const values together = merged(outputs, {"sin"});
  const auto slope_of = [&](const values& two) {
    return sinter::compile({a, b}, {grad(sum(two[0] * two[1]), a)},
                           sinter::strict)(doubles{1, 2, 3}, column)[0];
  };
  CHECK(test::same_bits(slope_of(together), slope_of(outputs)));

  const values edited = replace(together, {{a, a + c}});
  CHECK(test::same_bits(sinter::compile({a, b, c}, edited)(doubles{1, 2, 3}, 1.0, column)[0],
                        sinter::compile({a, c}, {sin((a + c) * 2)})(doubles{1, 2, 3}, column)[0]));
}

TEST_CASE_METHOD(with_fields, "scoped allocation refuses what it cannot mean", "[graph]") {
  CHECK(test::refuses("and add is not one", [] { (void)scoped_allocation({.ops = {"add"}}); }));
  CHECK(test::refuses("max_bytes", [] { (void)scoped_allocation({.max_bytes = 0}); }));
  CHECK_THROWS_AS(merged({exp(a)}, {"epx"}), sinter::rewrite_error);
  CHECK(merged({exp(a)}, {"log"})[0].is(exp(a)));
  CHECK_THROWS_AS(sinter::save("unsaved.sinter", merged({exp(a), exp(b)})), sinter::file_error);

  const auto vetoed = scoped_allocation({.ops = {"exp"}})
                          .validate([](const sinter::rewrite& /*change*/) { return false; })
                          .on_failure(sinter::failure::ignore);
  record = {};
  CHECK(optimize(values{exp(a), exp(b)}, vetoed, record)[0].is(exp(a)));
  CHECK(record.notes.empty());
}

TEST_CASE("random graphs give the same bits with scoped allocation, and when bound", "[exec]") {
  sinter::report record;
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed " << seed);
    const test::random_model model(seed, 1);
    const auto pass = scoped_allocation({.ops = {"tanh", "sin", "softplus", "isfinite", "float64"},
                                         .max_bytes = seed % 3 == 0 ? 1024U : 1U << 20});
    auto given = model.arguments(seed);
    const auto expected =
        sinter::compile(model.inputs[0], model.outputs[0], sinter::strict)(test::listed(given));
    const auto f =
        sinter::compile(model.inputs[0], model.outputs[0], sequence(sinter::strict, pass), record);
    auto results = f(test::listed(given));
    CHECK(std::ranges::equal(results, expected, test::same_bits));

    for (sinter::any_array& each : results) {
      std::ranges::fill(each.as<double>(), test::nan);
    }
    sinter::bound_call again = f.into(test::listed(results)).bind(test::listed(given));
    again();
    again();
    CHECK(std::ranges::equal(results, expected, test::same_bits));
  }
  CHECK(record["scoped_allocation"].fired > 120);
}
