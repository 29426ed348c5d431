// expect: no rule or tag of that name
#include <sinter/sinter.hpp>

constexpr auto custom = sinter::stable.without<"a_long_name_that_is_like_no_rule">();
