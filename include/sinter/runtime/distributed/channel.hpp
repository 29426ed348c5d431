// Calls of MPI whose errors become exceptions.
#pragma once

#include <sinter/core/errors.hpp>

#include <mpi.h>

#include <cstddef>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

namespace sinter {

/// A call of MPI has failed, perhaps on this rank alone. MPI does not promise to work afterwards.
class mpi_error : public std::runtime_error {
public:
  mpi_error(const std::string& message, int code) : std::runtime_error(message), code_(code) {}

  /// What the call returned.
  [[nodiscard]] int code() const noexcept { return code_; }

private:
  int code_;
};

namespace detail::mpi {

inline void check(const char* function, int code) {
  if (code != MPI_SUCCESS) {
    char text[MPI_MAX_ERROR_STRING]{};
    int length = 0;
    MPI_Error_string(code, text, &length);
    throw mpi_error(std::string("sinter: ") + function + " failed: " + text, code);
  }
}

inline void require_running() {
  // Only these two may be called at any time.
  int has_begun = 0;
  int has_ended = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_begun == 0 || has_ended != 0) {
    throw mpi_error(has_ended != 0 ? "sinter: MPI_Finalize has been called"
                                   : "sinter: MPI_Init has not been called",
                    MPI_ERR_OTHER);
  }
}

/// While a channel lives, MPI calls on its communicator return error codes instead of aborting. The
/// last channel on a communicator restores its error handler, on whichever thread that is.
class channel {
public:
  explicit channel(MPI_Comm handle) : handle_(handle) {
    require_running();
    const std::lock_guard lock(list_guard);
    if (const channel* other = sibling()) {
      handler_ = other->handler_;
    } else {
      check("MPI_Comm_get_errhandler", MPI_Comm_get_errhandler(handle, &handler_));
      MPI_Comm_set_errhandler(handle, MPI_ERRORS_RETURN);
    }
    next_ = std::exchange(first_open, this);
  }
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;

  ~channel() {
    const std::lock_guard lock(list_guard);
    const channel** link = &first_open;
    while (*link != this) {
      link = &(*link)->next_;
    }
    *link = next_;
    if (sibling() == nullptr) {
      MPI_Comm_set_errhandler(handle_, handler_);
      MPI_Errhandler_free(&handler_);
    }
  }

  [[nodiscard]] MPI_Comm handle() const { return handle_; }

  [[nodiscard]] int rank() const {
    int own = 0;
    check("MPI_Comm_rank", MPI_Comm_rank(handle_, &own));
    return own;
  }

  [[nodiscard]] int size() const {
    int all = 0;
    check("MPI_Comm_size", MPI_Comm_size(handle_, &all));
    return all;
  }

private:
  /// A channel in the list that has the same communicator, or null.
  [[nodiscard]] const channel* sibling() const {
    const channel* other = first_open;
    while (other != nullptr && other->handle_ != handle_) {
      other = other->next_;
    }
    return other;
  }

  /// The channels of all threads form a list, so that opening one allocates nothing.
  static inline std::mutex list_guard;
  static inline const channel* first_open = nullptr;
  mutable const channel* next_ = nullptr;

  MPI_Comm handle_;
  MPI_Errhandler handler_ = MPI_ERRHANDLER_NULL;
};

/// Larger messages are sent in pieces, since MPI's counts are ints, and it may allocate a temporary
/// buffer as large as the message.
inline constexpr std::size_t largest_piece = std::size_t{1} << 28;

} // namespace detail::mpi
} // namespace sinter
