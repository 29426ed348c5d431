// How `compile` makes the loops of a function.
#pragma once

namespace sinter {

/// No option changes a bit of the results.
struct compile_options {
  /// If false, every loop is interpreted, and no memory is made executable.
  bool machine_code = true;
  /// If false, machine code keeps to AVX2 on a processor that has AVX-512.
  bool avx512 = true;
};

} // namespace sinter
