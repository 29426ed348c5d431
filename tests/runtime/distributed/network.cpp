// The step of the network example, on shards.
#include "network/data.hpp"
#include "runtime/distributed/world.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

using test::with_ranks;

TEST_CASE_METHOD(with_ranks,
                 "the network learns the same weights from shards as from whole batches", "[mpi]") {
  const network::widths widths;
  const network::data_source source(widths);
  const auto trained = [&](std::size_t rows, std::size_t part, std::size_t parts,
                           const auto& total) {
    network::arrays state = network::initial_weights(widths);
    for (const sinter::any_array& velocity : network::zero_weights(widths)) {
      state.push_back(velocity);
    }
    const std::size_t first = rows * part / parts;
    network::batch shard = source.draw(0, rows * (part + 1) / parts - first);
    const std::vector<sinter::any_argument> learned(state.begin(), state.end());
    std::vector<sinter::any_argument> arguments{shard.samples, shard.targets};
    arguments.insert(arguments.end(), learned.begin(), learned.end());
    const auto into = network::compile_step(0.01, 0.9, rows, total).into(learned);
    const sinter::call_plan plan = into.plan(arguments);
    CHECK((plan.collectives <= 1 && plan.packed_bytes == 0));
    sinter::bound_call step = into.bind(arguments);
    for (std::size_t i = 1; i <= 20; ++i) {
      shard.take_rows(source.draw(i, rows), first);
      step();
    }
    return state;
  };
  // With two rows, one of three ranks has none.
  for (const std::size_t rows : {128U, 2U}) {
    const network::arrays alone =
        trained(rows, 0, 1, [](const network::value& slope) { return slope; });
    const network::arrays shared =
        trained(rows, static_cast<std::size_t>(rank), static_cast<std::size_t>(size),
                [&](const network::value& slope) { return all_reduce(slope, world); });
    CHECK(!test::same_bits(alone[0], network::initial_weights(widths)[0]));
    for (std::size_t i = 0; i < alone.size(); ++i) {
      CHECK(is_everywhere(shared[i]));
      CHECK(std::ranges::equal(alone[i].as<float>(), shared[i].as<float>(),
                               [](float a, float b) { return std::abs(a - b) < 1e-5; }));
    }
  }
}
