// What `plan` says of a call, in either engine.
#pragma once

#include <cstddef>

namespace sinter {

/// The work and the memory that a call takes.
struct call_plan {
  /// The loops, products, gathers and copies that run, each over one shape of more than one
  /// element.
  std::size_t passes = 0;
  /// The memory that it needs besides the inputs and the outputs.
  std::size_t peak_bytes = 0;
  /// The buffers that are all-reduced.
  std::size_t collectives = 0;
  /// The bytes that are copied into those buffers, and into those of other merged ops.
  std::size_t packed_bytes = 0;
};

} // namespace sinter
