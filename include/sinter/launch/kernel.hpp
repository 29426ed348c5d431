// The code that an engine gives the launcher for the stages of a schedule.
#pragma once

#include <sinter/launch/reduction_kernel.hpp>
#include <sinter/launch/schedule.hpp>
#include <sinter/launch/threads.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace sinter::detail::inline SINTER_ISA {

/// The code of one loop. It is given a pointer for each port: its operands, and then its results.
/// A result may lie exactly on an operand.
struct loop_kernel {
  const void* code = nullptr;
  std::size_t state_size = 0;
  /// Runs the prologue, and so reads only the ports that are numbers.
  void (*prepare)(const void* code, std::byte* state, void* const* ports) = nullptr;
  /// Runs the body on elements that are contiguous.
  void (*run)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
  /// If there is one, it runs on whole leaves of a sum, and writes only their partial sums.
  void (*sum_leaves)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
  /// The step of a scan may have one. It runs the elements in order, where each result lies one
  /// element after the operand of its position, and keeps those operands in registers.
  void (*run_in_order)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
};

/// The prologue, and then the body. A dense call of a map is no more than this.
SINTER_INLINE void run_whole(const loop_kernel& kernel, std::byte* state, void* const* ports,
                             std::size_t count) {
  kernel.prepare(kernel.code, state, ports);
  kernel.run(state, ports, count);
}

/// Casts contiguous elements.
using block_converter = void (*)(std::byte* to, dtype wanted, const std::byte* from, dtype type,
                                 std::size_t count);

class launch_list;

/// What a stage that takes whole arrays works on; see launch/whole_ops.hpp.
struct whole_arrays {
  const stage& op;
  const region& result;
  /// Its operands. If it has none, both are the result.
  const region& first;
  const region& second;
  dtype second_type;
  /// As many bytes as the result has, for a spline.
  std::byte* workspace;
};

using whole_op = void (*)(const whole_arrays&);

struct stage_code {
  /// One for each stage, and one for each sink.
  const loop_kernel* kernels = nullptr;
  const reduction_kernel* const* reductions = nullptr;
  /// One for each stage.
  const whole_op* whole_ops = nullptr;
  /// A function without a scan leaves it null, and so does not compile launch/scan.hpp.
  void (*add_scan)(const stage& own, const loop_kernel& step, const team& threads,
                   launch_list& list) = nullptr;

  // Only the runtime engine has the rest.

  block_converter convert = nullptr;
  const void* context = nullptr;
  /// Adds the entries for a matrix product or a bucket.
  void (*add_array_stage)(const void* context, const stage& own, launch_list& list) = nullptr;
};

/// It works on the bits, and tests a group at a time, so that the compiler vectorizes it.
template <class T>
SINTER_INLINE std::size_t leading_normals(const std::byte* numbers, std::size_t count) {
  using bits = mp_if_c<sizeof(T) == 4, std::int32_t, std::int64_t>;
  constexpr auto least = std::bit_cast<bits>(std::numeric_limits<T>::min());
  constexpr auto infinite = std::bit_cast<bits>(std::numeric_limits<T>::infinity());
  std::size_t done = 0;
  const auto skip_groups = [&]<std::size_t Group>(mp_size_t<Group> /*size*/) {
    for (; done + Group <= count; done += Group) {
      bits below_zero = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Group; ++i) {
        bits x = 0;
        std::memcpy(&x, numbers + (done + i) * sizeof x, sizeof x);
        below_zero |= ((x & infinite) - least) | (infinite - 1 - (x & infinite));
      }
      if (below_zero < 0) {
        return;
      }
    }
  };
  skip_groups(mp_size_t<64>{});
  skip_groups(mp_size_t<8>{});
  skip_groups(mp_size_t<1>{});
  return done;
}

/// The test of a sink's gate: how many of these floats or doubles precede the first that is not a
/// normal number.
inline std::size_t leading_normals(dtype type, const std::byte* numbers, std::size_t count) {
  return type == dtype::float32 ? leading_normals<float>(numbers, count)
                                : leading_normals<double>(numbers, count);
}

} // namespace sinter::detail::inline SINTER_ISA
