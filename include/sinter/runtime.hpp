// The runtime graph: the same ops, rules and optimizers, on a graph that is data.
#pragma once

#include <sinter/graph/optimize.hpp>
#include <sinter/ops/all.hpp>
#include <sinter/rules/optimizers.hpp>
