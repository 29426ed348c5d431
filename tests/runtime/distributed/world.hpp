// The ranks that run these tests, and the calls of MPI that they make. A test uses CHECK and never
// REQUIRE, as a rank that left early would keep the others waiting.
#pragma once

#include "support/arrays.hpp"

#include <sinter/mpi.hpp>

#include <cstddef>
#include <vector>

namespace test {

/// What MPI's profiling interface sees.
struct mpi_calls {
  /// The count of each all-reduce, and how many were in place on a cache line.
  std::vector<int> reduced;
  std::size_t in_place_and_aligned = 0;
  std::size_t others = 0;
  /// The next all-reduce is given an op that MPI refuses.
  bool spoils_next = false;
};

mpi_calls& calls_so_far();

mpi_calls calls_in(const auto& action) {
  calls_so_far() = {};
  action();
  return calls_so_far();
}

/// The first one starts MPI, which ends with the program.
struct with_ranks {
  int rank = 0;
  int size = 0;
  bool is_last = false;
  MPI_Comm world = MPI_COMM_WORLD;

  sinter::graph g;
  sinter::graph::value x = g.input("x");
  sinter::graph::value y = g.input("y");
  sinter::pipeline merging = sequence(sinter::stable, sinter::scoped_allocation());

  with_ranks();

  /// 1 + 2 + ... for as many as there are ranks.
  [[nodiscard]] double triangle() const { return size * (size + 1) / 2.0; }

  /// Whether every rank has these bits.
  [[nodiscard]] bool is_everywhere(const sinter::any_array& own) const;
};

using doubles = std::vector<double>;

} // namespace test
