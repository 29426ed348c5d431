// expect: -ffast-math
#include <sinter/sinter.hpp>

// flags: -ffast-math
