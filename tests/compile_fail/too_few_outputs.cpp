// expect: one range for each output
#include <sinter/sinter.hpp>

constexpr auto both = sinter::fuse([](auto x) { return sinter::outputs(x + 1, x - 1); });

void run(sinter::array<double>& xs) { both.into(xs)(xs); }
