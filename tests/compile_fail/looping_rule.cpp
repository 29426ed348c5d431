// expect: kept rewriting their own result
#include <sinter/sinter.hpp>

// mention: negate_twice
using sinter::patterns::a;

constexpr auto looping = sinter::stable.with(sinter::rule<"negate_twice">(a, -(-a)));

double run(double x) {
  return sinter::fuse([](auto y) { return exp(y) + y; }, looping)(x);
}
