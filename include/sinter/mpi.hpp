// All-reduce across the ranks of MPI, in a runtime graph. Link `sinter::mpi`, or any MPI. The
// caller calls MPI_Init and MPI_Finalize, and keeps its communicators alive.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/runtime/distributed/communicator.hpp>
#include <sinter/scoped_allocation.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace sinter {

/// For `f.on(...)`: the ranks that call a function together, and so compare their plans. Unless it
/// is told, they are those of the function's largest communicator.
inline std::shared_ptr<const detail::runtime::communicator> ranks(MPI_Comm communicator) {
  return std::make_shared<detail::mpi::communicator>(communicator);
}

/// Each element of x, combined with the same element on the other ranks. Each call of this is a
/// collective of its own. Ranks match them by key, then by name, and then as they were written in
/// their scope.
inline graph::value all_reduce(graph::value x, MPI_Comm communicator,
                               reduction how = reduction::sum,
                               std::optional<std::int64_t> key = std::nullopt) {
  using namespace detail::runtime;
  const shared_arena& nodes = access::arena_of(x);
  const site where = access::locate(x);
  if (how > reduction::max) {
    nodes->refuse("all_reduce takes a sum, a mean, a min or a max");
  }
  const std::string& scope = nodes->sources.scope;
  const node_ref result =
      all_reduced(*nodes, access::node_of(x), ranks(communicator), how,
                  {.key = key, .scope = scope, .serial = nodes->collectives[scope] + 1});
  ++nodes->collectives[scope];
  return access::wrap(nodes, result, where);
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
