// expect: write 2_c for 2
#include <sinter/sinter.hpp>

auto run() { return sinter::optimize(sinter::symbol<"x", double> + 1, sinter::stable); }
