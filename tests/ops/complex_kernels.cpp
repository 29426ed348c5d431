#include "ops/every_op.hpp"

test::runner test::complex_runner_for(sinter::dtype type) {
  return type == sinter::dtype::complex64 ? run<every_op, std::complex<float>>
                                          : run<every_op, std::complex<double>>;
}
