// A caller's MPI communicator, as the ranks of a collective.
#pragma once

#include <sinter/runtime/distributed/agreement.hpp>
#include <sinter/runtime/distributed/reduce.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace sinter::detail::mpi {

/// It neither duplicates nor frees the handle, as both would be collective.
class communicator final : public runtime::communicator {
public:
  explicit communicator(MPI_Comm handle) : handle_(handle) {
    if (handle == MPI_COMM_NULL) {
      throw argument_error("sinter: the communicator is MPI_COMM_NULL");
    }
    // These calls cannot fail on a valid handle, so building a graph leaves its handler alone.
    require_running();
    int is_inter = 0;
    check("MPI_Comm_test_inter", MPI_Comm_test_inter(handle, &is_inter));
    if (is_inter != 0) {
      throw argument_error("sinter: an intercommunicator would give each group the other's result; "
                           "join them with MPI_Intercomm_merge");
    }
    check("MPI_Comm_size", MPI_Comm_size(handle, &size_));
  }

  [[nodiscard]] bool is(const runtime::communicator& other) const override {
    return handle_of(other) == handle_;
  }
  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }

  /// Opens one channel for all the collectives of a call, since changing an error handler takes a
  /// lock.
  void guard(const std::function<void()>& work) const override {
    const channel own(handle_);
    work();
  }

  void reduce(reduction how, dtype type, const void* from, void* to,
              std::size_t count) const override {
    mpi::reduce({handle_, size_}, how, type, from, to, count);
  }

  void agree(std::string_view plan,
             std::span<const runtime::communicator* const> used) const override {
    std::vector<MPI_Comm> handles;
    for (const runtime::communicator* each : used) {
      handles.push_back(handle_of(*each));
    }
    mpi::agree(channel(handle_), plan, handles);
  }

  void withdraw(std::string_view cause) const override { mpi::withdraw(channel(handle_), cause); }

private:
  static MPI_Comm handle_of(const runtime::communicator& other) {
    return static_cast<const communicator&>(other).handle_; // NOLINT(*-static-cast-downcast)
  }

  MPI_Comm handle_;
  int size_ = 0;
};

} // namespace sinter::detail::mpi
