// The Asian call on MPI ranks. Each rank takes a range of the paths. A path has the same numbers
// wherever it runs, so the ranks together get what one would alone, but for the order of the sum.
#include "asian.hpp"

#include <sinter/mpi.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <vector>

namespace {

bool price_on(MPI_Comm ranks) {
  constexpr std::int64_t paths = 100'000;
  const example::asian_option option;
  sinter::graph g;
  const auto path = g.input("path", sinter::dtype::int64);
  const auto spot = g.parameter("spot");
  const auto volatility = g.parameter("volatility");
  const auto share =
      sum(example::asian_payoff(path, 42, option.steps, spot, option.strike, g.convert(option.rate),
                                volatility, g.convert(option.dt))) /
      paths;
  const std::vector own{share, diff(share, spot), diff(share, volatility)};
  const std::vector together{all_reduce(own[0], ranks), all_reduce(own[1], ranks),
                             all_reduce(own[2], ranks)};

  int rank = 0;
  int size = 0;
  MPI_Comm_rank(ranks, &rank);
  MPI_Comm_size(ranks, &size);
  const auto results = sinter::compile(g.inputs(), together)(
      sinter::arange(paths * rank / size, paths * (rank + 1) / size), option.spot,
      option.volatility);
  if (rank != 0) {
    return true;
  }
  const auto alone =
      sinter::compile(g.inputs(), own)(sinter::arange(paths), option.spot, option.volatility);
  constexpr std::array names{"price", "delta", "vega"};
  bool agree = true;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const double got = results[k].as<double>()[0];
    std::cout << names[k] << ' ' << got << " on " << size << " ranks\n";
    agree = agree && std::abs(got / alone[k].as<double>()[0] - 1) < 1e-13;
  }
  return agree;
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool agree = false;
  try {
    agree = price_on(MPI_COMM_WORLD);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return agree ? 0 : 1;
}
