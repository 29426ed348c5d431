// expect: wrong number of arguments
#include <sinter/sinter.hpp>

constexpr auto both = sinter::fuse([](auto x) { return sinter::outputs(x + 1, x - 1); });

void run(sinter::array<double>& xs, sinter::array<double>& ys) { both.into(xs, ys)(xs, 2.0); }
