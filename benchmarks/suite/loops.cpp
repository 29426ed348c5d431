// The loops as a contestant. It is built twice: plainly, and under -ffast-math.
#include "loops.hpp"

#include "contestant.hpp"

const bench::contestant bench_contestant{bench::call_of<bench::loops<bench::single>>,
                                         bench::call_of<bench::loops<double>>};
