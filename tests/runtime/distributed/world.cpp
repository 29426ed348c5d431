#include "runtime/distributed/world.hpp"

#include <cstdint>
#include <cstdlib>
#include <utility>

test::mpi_calls& test::calls_so_far() {
  static mpi_calls calls;
  return calls;
}

test::with_ranks::with_ranks() {
  static int level = 0;
  [[maybe_unused]] static const int begun =
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level) +
      std::atexit([] { MPI_Finalize(); });
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &size);
  is_last = rank + 1 == size;
}

bool test::with_ranks::is_everywhere(const sinter::any_array& own) const {
  sinter::any_array first = own; // NOLINT(*-copy-initialization): MPI writes to it
  const auto bytes = static_cast<int>(own.size() * sinter::detail::bytes_of(own.type()));
  PMPI_Bcast(first.data(), bytes, MPI_BYTE, 0, world);
  int same = same_bits(own, first) ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_LAND, world);
  return same != 0;
}

// NOLINTBEGIN(readability-*): the names are MPI's
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks) {
  test::mpi_calls& calls = test::calls_so_far();
  calls.reduced.push_back(count);
  calls.in_place_and_aligned +=
      from == MPI_IN_PLACE && reinterpret_cast<std::uintptr_t>(to) % 64 == 0 ? 1 : 0;
  return PMPI_Allreduce(from, to, count, type,
                        std::exchange(calls.spoils_next, false) ? MPI_OP_NULL : op, ranks);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  ++test::calls_so_far().others;
  return PMPI_Bcast(data, count, type, root, ranks);
}

int MPI_Allgather(const void* from, int sent, MPI_Datatype sent_type, void* to, int count,
                  MPI_Datatype type, MPI_Comm ranks) {
  ++test::calls_so_far().others;
  return PMPI_Allgather(from, sent, sent_type, to, count, type, ranks);
}
// NOLINTEND(readability-*)
