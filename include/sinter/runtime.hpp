// The runtime graph: the same ops, rules and optimizers, on a graph that is data.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/assembly/compile.hpp>
#include <sinter/assembly/jacobian.hpp>
#include <sinter/assembly/to_cpp.hpp>
#include <sinter/assembly/trial.hpp>
#include <sinter/core/version.hpp>
#include <sinter/graph/arrays.hpp>
#include <sinter/graph/compose.hpp>
#include <sinter/graph/edit.hpp>
#include <sinter/graph/matcher.hpp>
#include <sinter/graph/optimize.hpp>
#include <sinter/graph/routine.hpp>
#include <sinter/io/parse.hpp>
#include <sinter/io/print.hpp>
#include <sinter/rules/optimizers.hpp>

#if !defined(SINTER_PRECOMPILED)
#include <sinter/assembly/runtime_definitions.hpp>
#endif

#include <sinter/core/epilogue.hpp>
