// A second file with the same graph, to show that the headers link twice.
#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <vector>

double softplus_of(double x) {
  return sinter::fuse([](auto y) { return softplus(y); })(std::vector{x})[0];
}
