// Scoped allocation of collectives.
#include "runtime/distributed/world.hpp"
#include "support/random_models.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

using sinter::reduction;
using test::doubles;
using test::with_ranks;

namespace {

using values = std::vector<sinter::graph::value>;

bool agree_to_rounding(const sinter::any_array& a, const sinter::any_array& b) {
  return a.shape() == b.shape() &&
         std::ranges::equal(a.as<double>(), b.as<double>(), [](double u, double v) {
           return std::abs(u - v) <= 1e-9 * (1 + std::abs(v));
         });
}

reduction reduction_for(std::size_t choice) {
  return choice < 3 ? reduction::sum : static_cast<reduction>(choice - 2);
}

/// What an all-reduce does, on the values of all ranks in one graph.
values reduced_in_one_process(const values& lanes, std::size_t choice) {
  const reduction how = reduction_for(choice);
  sinter::graph::value all = lanes[0];
  for (std::size_t i = 1; i < lanes.size(); ++i) {
    if (how < reduction::min) {
      all = all + lanes[i];
    } else {
      all = how == reduction::min ? min(all, lanes[i]) : max(all, lanes[i]);
    }
  }
  values each(lanes.size(), how == reduction::mean ? all / static_cast<double>(lanes.size()) : all);
  return each;
}

sinter::graph::value cost_of(const values& outputs) {
  sinter::graph::value cost = sum(outputs[0]);
  for (std::size_t i = 1; i < outputs.size(); ++i) {
    cost += sum(outputs[i]);
  }
  return cost;
}

} // namespace

TEST_CASE_METHOD(with_ranks, "256 gradients make one call of MPI, in place and with no copy",
                 "[mpi]") {
  constexpr std::size_t count = 256;
  values weights;
  sinter::graph::value cost = g.convert(0.0F);
  const auto target = g.parameter("target", sinter::dtype::float32);
  for (std::size_t i = 0; i < count; ++i) {
    weights.push_back(g.input("w" + std::to_string(i), sinter::dtype::float32));
    cost += sum(square(weights.back() - target));
  }
  values outputs = grad(cost, weights);
  for (std::size_t i = 0; i < count; ++i) {
    outputs[i] = weights[i] - 0.5 * all_reduce(outputs[i], world);
  }
  weights.push_back(target);

  for (const bool merges : {true, false}) {
    std::vector<std::vector<float>> arrays(count, std::vector<float>(64));
    const std::vector<sinter::any_argument> learned(arrays.begin(), arrays.end());
    std::vector<sinter::any_argument> arguments = learned;
    arguments.emplace_back(rank + 1);
    const auto f = sinter::compile(weights, outputs, merges ? merging : sinter::stable);
    const sinter::call_plan plan = f.into(learned).plan(arguments);
    CHECK((plan.collectives == (merges ? 1 : count) && plan.packed_bytes == 0));

    sinter::bound_call step = f.into(learned).bind(arguments);
    const test::mpi_calls seen = test::calls_in([&] { step(); });
    CHECK(seen.reduced == (merges ? std::vector<int>{64 * count} : std::vector<int>(count, 64)));
    CHECK((seen.others == 0 && seen.in_place_and_aligned == seen.reduced.size()));
    CHECK(std::ranges::count(arrays, std::vector<float>(64, static_cast<float>(triangle()))) ==
          count);
  }
}

TEST_CASE_METHOD(with_ranks,
                 "ranks match collectives by key and then by name, however they wrote them",
                 "[mpi]") {
  std::vector<std::size_t> order(6);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + rank, order.end());
  values outputs(order.size());
  for (const std::size_t i : order) {
    // Rules leave the first rank nothing to compute.
    const auto own = g.input("x" + std::to_string(i)) * (rank + 1);
    outputs[i] = i < 3 ? all_reduce(own, world, reduction::sum, i / 2) : all_reduce(own, world);
    outputs[i].named(std::string(1, static_cast<char>('Z' - i)));
  }
  const values together = optimize(outputs, merging);
  std::vector<std::size_t> fields;
  values inputs;
  for (std::size_t i = 0; i < together.size(); ++i) {
    fields.push_back(together[i].output_index());
    inputs.push_back(test::present(g.find("x" + std::to_string(i))));
  }
  CHECK(fields == std::vector<std::size_t>{1, 0, 2, 5, 4, 3});
  for (const values& each : {together, outputs}) {
    const auto results = sinter::compile(inputs, each)(0.0, 1.0, 2.0, 3.0, 4.0, 5.0);
    for (std::size_t i = 0; i < results.size(); ++i) {
      CHECK(results[i].item<double>() == static_cast<double>(i) * triangle());
    }
  }
}

TEST_CASE_METHOD(with_ranks, "collectives merge only if all their attributes are equal", "[mpi]") {
  MPI_Comm twin = MPI_COMM_NULL;
  MPI_Comm_dup(world, &twin);
  values outputs{all_reduce(x, world), all_reduce(y, world), all_reduce(x, world, reduction::max),
                 all_reduce(sinter::cast<float>(x), world), all_reduce(x, twin)};
  {
    const auto scope = g.scope("other");
    outputs.push_back(all_reduce(x, world));
  }
  outputs.push_back(all_reduce(after(y, sin(outputs[0])), world));
  sinter::report record;
  const auto f = sinter::compile({x, y}, outputs, merging, record);
  const auto notes_with = [&](const char* part) {
    return std::ranges::count_if(
        record.notes, [&](const std::string& note) { return test::mentions(note, part); });
  };
  CHECK(notes_with("all_reduce number 1 is merged with 1 more") == 1);
  CHECK(notes_with("no other has its reduction, dtype, communicator and scope") == 4);
  CHECK(notes_with("all_reduce number 6 is left alone: merged with others like it") == 1);
  CHECK(f.plan(doubles(3), doubles(4)).collectives == 6);
  CHECK(test::doubles_in(f(doubles(3), doubles(4, 1))[6]) == doubles(4, size));

  const auto capped = sinter::compile({x, y}, {outputs[0], outputs[1]},
                                      sinter::scoped_allocation({.max_bytes = 256}));
  CHECK(capped.plan(doubles(16), doubles(16)).collectives == 1);
  CHECK(capped.plan(doubles(16), doubles(17)).collectives == 2);
  MPI_Comm_free(&twin);
}

TEST_CASE_METHOD(
    with_ranks,
    "random graphs and their slopes are those of one process, with the pass and without", "[mpi]") {
  const auto lane = static_cast<std::size_t>(rank);
  std::size_t sent[2]{};
  for (unsigned seed = 0; seed < 60; ++seed) {
    INFO("seed " << seed);
    // Ranks that tie split a slope evenly, and a chain of min or max does not.
    const auto choose = [&](std::size_t choice) { return seed % 2 == 0 ? choice % 4 : choice; };
    test::random_model shared(seed, 1, [&](const values& own, std::size_t choice) {
      return values{all_reduce(own[0], world, reduction_for(choose(choice)))};
    });
    test::random_model alone(seed, static_cast<std::size_t>(size),
                             [&](const values& lanes, std::size_t choice) {
                               return reduced_in_one_process(lanes, choose(choice));
                             });
    values all_outputs;
    std::vector<sinter::any_array> all_arguments;
    values all_inputs;
    for (unsigned other = 0; other < alone.inputs.size(); ++other) {
      std::ranges::copy(alone.outputs[other], std::back_inserter(all_outputs));
      std::ranges::copy(alone.inputs[other], std::back_inserter(all_inputs));
      std::ranges::copy(alone.arguments(3 * seed + other), std::back_inserter(all_arguments));
    }
    if (seed % 2 == 0) {
      std::ranges::copy(grad(cost_of(shared.outputs[0]), shared.inputs[0]),
                        std::back_inserter(shared.outputs[0]));
      std::ranges::copy(grad(cost_of(all_outputs), alone.inputs[lane]),
                        std::back_inserter(alone.outputs[lane]));
    }
    const auto expected =
        sinter::compile(all_inputs, alone.outputs[lane])(test::listed(all_arguments));

    auto arguments = shared.arguments(3 * seed + static_cast<unsigned>(rank));
    const sinter::pipeline optimizers[] = {
        sinter::stable,
        sequence(sinter::stable,
                 sinter::scoped_allocation({.ops = {"all_reduce", "tanh"},
                                            .max_bytes = seed % 3 == 0 ? 2048U : 1U << 20}))};
    for (std::size_t i = 0; i < 2; ++i) {
      const auto f = sinter::compile(shared.inputs[0], shared.outputs[0], optimizers[i])
                         .on(sinter::ranks(world));
      sent[i] += f.plan(test::listed(arguments)).collectives;
      const auto results = f(test::listed(arguments));
      CHECK(std::ranges::equal(results, expected, agree_to_rounding));
      auto again = expected;
      f.into(test::listed(again)).bind(test::listed(arguments))();
      CHECK(std::ranges::equal(again, results, test::same_bits));
    }
  }
  CHECK((sent[0] > 300 && sent[1] < sent[0] * 9 / 10));
}
