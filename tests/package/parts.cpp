// Uses each optional part that the project has linked.
#include <sinter/runtime.hpp>

#if defined(HAS_accurate)
#include <sinter/accurate.hpp>
#endif
#if defined(HAS_blas)
#include <sinter/blas.hpp>
#endif
#if defined(HAS_mpi)
#include <sinter/mpi.hpp>
#endif

#include <cmath>
#include <vector>

int main() {
  const sinter::graph::value x = sinter::graph().input("x");
  bool is_right = sinter::compile({x}, {x + 1})(2.0)[0].item<double>() == 3;
#if defined(HAS_accurate)
  const auto rest = sinter::fuse([](auto y) { return y - sin(y); }, sinter::accurate);
  is_right = is_right && std::abs(rest(1e-9) * 6e27 - 1) < 1e-12;
#endif
#if defined(HAS_blas)
  const auto square = sinter::compile({x}, {sum(matmul(x, x))});
  is_right = is_right && square(sinter::array<double, 2>{{1, 2}, {3, 4}})[0].item<double>() == 54;
#endif
#if defined(HAS_mpi)
  int is_started = 1;
  is_right = is_right && MPI_Initialized(&is_started) == MPI_SUCCESS && is_started == 0;
#endif
  return is_right ? 0 : 1;
}
