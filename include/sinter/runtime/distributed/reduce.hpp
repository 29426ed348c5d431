// One all-reduce of a buffer of any length.
#pragma once

#include <sinter/runtime/distributed/channel.hpp>
#include <sinter/runtime/graph/bucket.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sinter::detail::mpi {

struct sized_communicator {
  MPI_Comm handle;
  int size;
};

/// A NaN wins, and -0 is less than 0, so the order of the ranks does not matter.
template <bool IsMin, class T>
T extreme(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || std::isnan(b)) {
      return std::isnan(a) ? a : b;
    }
    if (a == b) {
      return std::signbit(a) == IsMin ? a : b;
    }
  }
  return IsMin ? std::min(a, b) : std::max(a, b);
}

/// MPI_MIN and MPI_MAX say nothing of NaN, and in Open MPI 4.1 and MPICH 4.0 they compare some
/// unsigned integers as signed. So these two are ops of our own.
template <class T>
class extreme_op {
public:
  explicit extreme_op(reduction how) {
    check("MPI_Op_create",
          MPI_Op_create(how == reduction::min ? fold<true> : fold<false>, 1, &handle));
  }
  extreme_op(const extreme_op&) = delete;
  extreme_op& operator=(const extreme_op&) = delete;
  ~extreme_op() { MPI_Op_free(&handle); }

  MPI_Op handle = MPI_OP_NULL;

private:
  template <bool IsMin>
  // NOLINTNEXTLINE(*-non-const-parameter): MPI_User_function has these types
  static void fold(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
    T* const results = static_cast<T*>(to);
    std::transform(results, results + *count, static_cast<const T*>(from), results,
                   extreme<IsMin, T>);
  }
};

template <class T>
void reduce_as(sized_communicator ranks, MPI_Datatype type, reduction how, const void* from,
               void* to, std::size_t count) {
  T* const results = static_cast<T*>(to);
  const auto send = [&](MPI_Op op) {
    for (std::size_t start = 0; start < count; start += largest_piece / sizeof(T)) {
      const auto piece = static_cast<int>(std::min(count - start, largest_piece / sizeof(T)));
      const void* const own = from == to ? MPI_IN_PLACE : static_cast<const T*>(from) + start;
      check("MPI_Allreduce", MPI_Allreduce(own, results + start, piece, type, op, ranks.handle));
    }
  };
  if (how >= reduction::min) {
    send(extreme_op<T>(how).handle);
    return;
  }
  send(MPI_SUM);
  if constexpr (std::is_floating_point_v<T>) {
    if (how == reduction::mean) {
      std::transform(results, results + count, results,
                     [size = static_cast<T>(ranks.size)](T total) { return total / size; });
    }
  }
}

/// The reducing function and the MPI datatype for a dtype. A complex number is sent as two reals.
inline std::pair<decltype(&reduce_as<float>), MPI_Datatype> way_for(dtype type) {
  switch (part_of(type)) {
  case dtype::int8:
    return {reduce_as<std::int8_t>, MPI_INT8_T};
  case dtype::int16:
    return {reduce_as<std::int16_t>, MPI_INT16_T};
  case dtype::int32:
    return {reduce_as<std::int32_t>, MPI_INT32_T};
  case dtype::int64:
    return {reduce_as<std::int64_t>, MPI_INT64_T};
  case dtype::boolean:
  case dtype::uint8:
    return {reduce_as<std::uint8_t>, MPI_UINT8_T};
  case dtype::uint16:
    return {reduce_as<std::uint16_t>, MPI_UINT16_T};
  case dtype::uint32:
    return {reduce_as<std::uint32_t>, MPI_UINT32_T};
  case dtype::uint64:
    return {reduce_as<std::uint64_t>, MPI_UINT64_T};
  case dtype::float32:
    return {reduce_as<float>, MPI_FLOAT};
  default:
    return {reduce_as<double>, MPI_DOUBLE};
  }
}

/// A sum takes floats or 64-bit integers, which are added as unsigned so that they wrap. A mean
/// takes only floats.
inline void reduce(sized_communicator ranks, reduction how, dtype type, const void* from, void* to,
                   std::size_t count) {
  const auto [send, sent] =
      way_for(type == dtype::int64 && how == reduction::sum ? dtype::uint64 : type);
  send(ranks, sent, how, from, to, is_complex(type) ? 2 * count : count);
}

} // namespace sinter::detail::mpi
