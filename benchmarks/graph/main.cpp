// How long the runtime graph takes to parse, optimize and compile, and how that grows with size.
#include <sinter/runtime.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace {

using value = sinter::graph::value;

double seconds_for(const auto& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

constexpr const char* formula = "d1 = (log(S / K) + (r + v^2 / 2) * T) / (v * sqrt(T))\n"
                                "S * 0.5 * (1 + erf(d1 / sqrt(2))) - K * exp(-r * T) * 0.5 * (1 "
                                "+ erf((d1 - v * sqrt(T)) / sqrt(2)))"
                                " + log(1 + q)";

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

void from_text_to_code(const sinter::compile_options& options) {
  std::vector<double> times(2001);
  bool is_interpreted = false;
  for (double& time : times) {
    time = seconds_for([&] {
      sinter::graph g;
      const value price = sinter::parse(g, formula);
      is_interpreted =
          sinter::compile(g.inputs(), {price}, sinter::stable, options).is_interpreted();
    });
  }
  const double first = times[0];
  std::ranges::sort(times);

  sinter::graph g;
  sinter::report record;
  (void)sinter::optimize(sinter::parse(g, formula), sinter::stable, record);
  std::printf("%zu ops from text to %s: median %.0f us; the first in a process %.0f us\n",
              record.nodes_before, is_interpreted ? "the interpreter" : "machine code",
              1e6 * times[times.size() / 2], 1e6 * first);
}

/// Each function is different, is called once, and is dropped.
void compile_in_turn() {
  long after_first = 0;
  for (int i = 1; i <= 100'000; ++i) {
    sinter::graph g;
    const value y = sinter::parse(g, "exp(-x) * x + " + std::to_string(i));
    if (sinter::compile(g.inputs(), {y})(0.0)[0].item<double>() != i) {
      std::exit(1);
    }
    after_first = i == 1000 ? peak_kilobytes() : after_first;
  }
  std::printf("peak memory after 1,000 formulas in turn: %ld KB; after 100,000: %ld KB\n\n",
              after_first, peak_kilobytes());
}

/// Ten ops, on which every phase of `stable` has work.
value step(const value& y, const value& x, std::size_t i) {
  const double rate = 1 + static_cast<double>(i % 1000) / 1024;
  return log(1 + exp(-y * rate)) * pow(x + y, 3) / 4 + x;
}

value deep_chain(const value& x, std::size_t ops) {
  value y = sin(x);
  for (std::size_t i = 0; i < ops / 10; ++i) {
    y = step(y, x, i);
  }
  return y;
}

/// Independent terms, summed in pairs.
value wide_graph(const value& x, std::size_t ops) {
  std::vector<value> terms(ops / 12);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[i] = step(x - (static_cast<double>(i) + 1.5), x, i);
  }
  for (std::size_t gap = 1; gap < terms.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < terms.size(); i += 2 * gap) {
      terms[i] += terms[i + gap];
    }
  }
  return terms[0];
}

/// The least time of a few rounds, each on a new graph.
void time_optimizing(const char* shape, value (*build)(const value&, std::size_t),
                     std::size_t ops) {
  std::printf("| %s | %zu |", shape, ops);
  for (const sinter::pipeline& optimizer :
       {sinter::pipeline(sinter::stable), sinter::pipeline(sinter::fast)}) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t round = 0; round < std::max<std::size_t>(3, 100'000 / ops); ++round) {
      const value root = build(sinter::graph().input("x"), ops);
      least = std::min(least, seconds_for([&] { (void)sinter::optimize(root, optimizer); }));
    }
    std::printf(" %.2f ms, %.0f ns an op |", 1e3 * least, 1e9 * least / static_cast<double>(ops));
  }
  std::printf(" %ld MB |\n", peak_kilobytes() / 1024);
}

/// In a process of its own, so that the peak memory is its own.
bool isolated(const auto& action) {
  (void)std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    action();
    std::exit(0);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

int main() {
  if (!isolated([] { from_text_to_code({}); }) ||
      !isolated([] { from_text_to_code({.machine_code = false}); }) || !isolated(compile_in_turn)) {
    return 1;
  }
  std::printf("| graph | ops | `stable` | `fast` | peak memory |\n|---|---|---|---|---|\n");
  for (const auto& shape :
       {std::make_pair("deep chain", deep_chain), std::make_pair("wide", wide_graph)}) {
    for (std::size_t ops = 1000; ops <= 1'000'000; ops *= 10) {
      if (!isolated([&] { time_optimizing(shape.first, shape.second, ops); })) {
        return 1;
      }
    }
  }
}
