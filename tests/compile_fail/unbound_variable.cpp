// expect: a variable that its pattern does not have
#include <sinter/sinter.hpp>

using namespace sinter::patterns;

constexpr auto careless = sinter::rule<"careless">(exp(a), a + b);
