// expect: std::vector<bool> packs its elements
#include <sinter/sinter.hpp>

#include <vector>

void run(const std::vector<double>& xs, std::vector<bool>& signs) {
  sinter::fuse([](auto x) { return x > 0; }).into(signs)(xs);
}
