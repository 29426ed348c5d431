// The same formula, as written and as `stable` compiles it. As written, it rounds a small loss to 0
// and overflows on a large one.
#include <sinter/sinter.hpp>

#include <array>
#include <cstddef>
#include <iostream>

namespace {

constexpr auto formula = [](auto x, auto y, auto w) {
  auto loss = log(1 + exp(-y * w * x));
  return sinter::outputs(loss, diff(loss, w));
};

void show(const char* title, auto logistic) {
  const std::array xs{2.0, 100.0, 2000.0};
  const std::array ys{1.0, 1.0, -1.0};
  const auto [loss, slope] = logistic(xs, ys, 0.5);

  std::cout << title << '\n' << logistic.explain(xs, ys, 0.5);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    std::cout << "x = " << xs[i] << ": loss " << loss[i] << ", slope " << slope[i] << '\n';
  }
}

} // namespace

int main() {
  show("strict", sinter::fuse(formula, sinter::strict));
  show("\nstable", sinter::fuse(formula));
}
