// expect: the extents of a vec or mat do not fit here
#include <sinter/sinter.hpp>

#include <array>

constexpr auto f = sinter::fuse([](sinter::vec<2> a, sinter::vec<3> b) { return dot(a, b); });

double run(std::array<double, 2> a, std::array<double, 3> b) { return f(a, b); }
