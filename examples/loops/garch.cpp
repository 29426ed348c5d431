// The likelihood of 10,000 returns under a GARCH(1,1) model, and its gradient. Both are checked
// against a loop whose derivatives were found by hand.
#include "garch.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

int main() {
  const std::vector<double> returns = example::garch_returns(10'000);
  std::array<double, 4> got{};
  sinter::fuse(example::garch).into(got[0], got[1], got[2], got[3])(returns, 1.0, 0.08, 0.12, 0.8);
  const std::array wanted = example::garch_by_hand(returns, 1.0, 0.08, 0.12, 0.8);

  constexpr std::array names{"cost", "by omega", "by alpha", "by beta"};
  bool are_right = true;
  for (std::size_t k = 0; k < names.size(); ++k) {
    std::cout << names[k] << ": " << got[k] << ", and " << wanted[k] << " by hand\n";
    are_right = are_right && std::abs(got[k] / wanted[k] - 1) < 1e-9;
  }
  return are_right ? 0 : 1;
}
