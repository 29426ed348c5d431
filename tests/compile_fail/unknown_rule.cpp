// expect: no rule or tag of that name
// mention: softplus
#include <sinter/sinter.hpp>

constexpr auto custom = sinter::stable.without<"sotfplus">();
