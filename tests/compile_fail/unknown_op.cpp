// expect: the library has no op of that name
// mention: muladd
#include <sinter/named_op.hpp>
#include <sinter/sinter.hpp>

constexpr auto x = sinter::symbol<"x", double>;
constexpr auto y = sinter::named_op<"mulad">(x, x, x);
