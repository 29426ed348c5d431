// A step of training with 256 gradients of 64 floats: through Sinter with and without scoped
// allocation, and as loops and calls of MPI written by hand. Every rank must time the same thing at
// the same moment, so this has its own rounds.
#include <sinter/mpi.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace {

constexpr std::size_t gradients = 256;
constexpr std::size_t length = 64;
constexpr float rate = 0.01F;

std::size_t calls_of_mpi = 0;

/// Each rank pulls the weights towards targets of its own.
struct problem {
  std::vector<sinter::array<float>> weights;
  std::vector<sinter::array<float>> targets;

  explicit problem(int rank) {
    for (std::size_t i = 0; i < gradients; ++i) {
      weights.emplace_back(length);
      for (auto seed = static_cast<float>(i); float& target : targets.emplace_back(length)) {
        target = 2 + std::sin(seed += static_cast<float>(rank + 1));
      }
    }
  }
};

sinter::bound_call bind_step(problem& own, const sinter::pipeline& optimizer,
                             sinter::call_plan& plan) {
  sinter::graph g;
  std::vector<sinter::graph::value> weights;
  std::vector<sinter::any_argument> arguments;
  sinter::graph::value cost = g.convert(0);
  for (std::size_t i = 0; i < gradients; ++i) {
    const std::string number = std::to_string(i);
    weights.push_back(g.input("w" + number, sinter::dtype::float32));
    cost += sum(square(weights[i] - g.input("t" + number, sinter::dtype::float32)));
    arguments.insert(arguments.end(), {own.weights[i], own.targets[i]});
  }
  std::vector<sinter::graph::value> outputs = grad(cost, weights);
  for (std::size_t i = 0; i < gradients; ++i) {
    outputs[i] = weights[i] - rate * all_reduce(outputs[i], MPI_COMM_WORLD);
  }
  const std::vector<sinter::any_argument> learned(own.weights.begin(), own.weights.end());
  const auto into = sinter::compile(g.inputs(), outputs, optimizer).into(learned);
  plan = into.plan(arguments);
  return into.bind(arguments);
}

void reduce(sinter::array<float>& slopes, std::size_t piece) {
  for (std::size_t start = 0; start < slopes.size(); start += piece) {
    MPI_Allreduce(MPI_IN_PLACE, &slopes[start], static_cast<int>(piece), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
  }
}

void step_by_hand(problem& own, sinter::array<float>& slopes, std::size_t piece) {
  for (std::size_t i = 0; i < gradients; ++i) {
    std::transform(own.weights[i].begin(), own.weights[i].end(), own.targets[i].begin(),
                   &slopes[i * length],
                   [](float weight, float target) { return 2 * (weight - target); });
  }
  reduce(slopes, piece);
  for (std::size_t i = 0; i < gradients; ++i) {
    std::transform(own.weights[i].begin(), own.weights[i].end(), &slopes[i * length],
                   own.weights[i].begin(),
                   [](float weight, float slope) { return weight - rate * slope; });
  }
}

struct contestant {
  std::function<void()> step;
  std::size_t calls = 0;
  std::vector<double> microseconds{};

  /// A round takes as long as its slowest rank.
  void time_a_round() {
    constexpr std::size_t steps = 50;
    MPI_Barrier(MPI_COMM_WORLD);
    calls_of_mpi = 0;
    const double start = MPI_Wtime();
    for (std::size_t i = 0; i < steps; ++i) {
      step();
    }
    double taken = (MPI_Wtime() - start) * 1e6 / steps;
    calls = calls_of_mpi / steps;
    PMPI_Allreduce(MPI_IN_PLACE, &taken, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    microseconds.push_back(taken);
  }
};

double quantile(std::vector<double> all, double share) {
  std::ranges::sort(all);
  return all[static_cast<std::size_t>(share * static_cast<double>(all.size()))];
}

/// Latency changes as the ranks move between cores, so a ratio is of two times in one round.
void print_row(const char* name, const contestant& apart, const contestant& merged) {
  std::vector<double> ratios(apart.microseconds.size());
  std::ranges::transform(apart.microseconds, merged.microseconds, ratios.begin(), std::divides{});
  std::printf("| %s | %.0f us, %zu calls | %.0f us, %zu call | %.1f | %.1f to %.1f |\n", name,
              quantile(apart.microseconds, 0.5), apart.calls, quantile(merged.microseconds, 0.5),
              merged.calls, quantile(ratios, 0.5), quantile(ratios, 0.1), quantile(ratios, 0.9));
}

bool agree(const problem& a, const problem& b) {
  const auto is_close = [](float x, float y) { return x != 0 && std::abs(x - y) < 1e-5; };
  return std::ranges::equal(a.weights, b.weights, [&](const auto& x, const auto& y) {
    return std::ranges::equal(x, y, is_close);
  });
}

bool compare(int rank, int size) {
  std::vector<problem> problems(4, problem(rank));
  sinter::call_plan plan;
  sinter::bound_call apart = bind_step(problems[0], sinter::stable, plan);
  sinter::bound_call merged =
      bind_step(problems[1], sequence(sinter::stable, sinter::scoped_allocation()), plan);
  sinter::array<float> slopes(gradients * length);
  sinter::array<float> zeros(gradients * length);
  contestant all[] = {{[&] { apart(); }},
                      {[&] { merged(); }},
                      {[&] { step_by_hand(problems[2], slopes, length); }},
                      {[&] { step_by_hand(problems[3], slopes, slopes.size()); }},
                      {[&] { reduce(zeros, length); }},
                      {[&] { reduce(zeros, zeros.size()); }}};
  bool is_right = true;
  for (int round = 0; round < 200; ++round) {
    std::ranges::for_each(all, &contestant::time_a_round);
    is_right = is_right && std::ranges::all_of(problems, [&](const problem& each) {
                 return agree(each, problems[3]);
               });
  }
  if (rank == 0) {
    std::printf("%zu gradients of %zu floats on %d ranks; %zu bytes are copied to pack them\n\n",
                gradients, length, size, plan.packed_bytes);
    std::puts(
        "| a step | apart | in one buffer | ratio | in 8 of 10 rounds |\n|---|---|---|---|---|");
    print_row("Sinter", all[0], all[1]);
    print_row("loops by hand", all[2], all[3]);
    print_row("the calls of MPI alone", all[4], all[5]);
  }
  return is_right;
}

} // namespace

// NOLINTNEXTLINE(readability-*, *-linkage): MPI's profiling interface counts the calls
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks) {
  ++calls_of_mpi;
  return PMPI_Allreduce(from, to, count, type, op, ranks);
}

int main() {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const bool is_right = compare(rank, size);
  MPI_Finalize();
  if (!is_right) {
    std::puts("the contestants' weights differ");
  }
  return is_right ? 0 : 1;
}
