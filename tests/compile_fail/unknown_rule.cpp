// expect: no rule or tag of that name
#include <sinter/sinter.hpp>

constexpr auto custom = sinter::stable.without<"log_one_pluss">();
