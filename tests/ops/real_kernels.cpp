#include "ops/every_op.hpp"

using namespace sinter::detail;

test::runner test::runner_for(sinter::dtype type) {
  if (is_complex(type)) {
    return complex_runner_for(type);
  }
  return mp_with_index<index_of(sinter::dtype::complex64)>(
      index_of(type),
      [](auto index) -> runner { return run<every_op, mp_at<storage_types, decltype(index)>>; });
}
