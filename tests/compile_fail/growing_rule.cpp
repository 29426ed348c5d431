// expect: kept rewriting their own result
#include <sinter/sinter.hpp>

// mention: split_exp
using sinter::patterns::a;

constexpr auto growing =
    sinter::strict.with(sinter::rule<"split_exp">(exp(a), exp(sin(a)) * exp(a - sin(a))));

auto run() { return sinter::optimize(exp(sinter::symbol<"x", double>), growing); }
