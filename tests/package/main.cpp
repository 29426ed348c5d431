#include <sinter/sinter.hpp>

#include <vector>

double softplus_of(double x);

int main() {
  constexpr auto f = sinter::fuse([](auto x) { return log(1 + exp(x)); });
  return f(std::vector{1000.0})[0] == 1000 && softplus_of(1000) == 1000 ? 0 : 1;
}
