// The runtime graph: the same ops, rules and optimizers, on a graph that is data.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/core/version.hpp>
#include <sinter/rules/optimizers.hpp>
#include <sinter/runtime/compile/compile.hpp>
#include <sinter/runtime/compile/jacobian.hpp>
#include <sinter/runtime/compile/trial.hpp>
#include <sinter/runtime/export/to_cpp.hpp>
#include <sinter/runtime/graph/arrays.hpp>
#include <sinter/runtime/graph/loops.hpp>
#include <sinter/runtime/graph/routine.hpp>
#include <sinter/runtime/optimize/compose.hpp>
#include <sinter/runtime/optimize/optimize.hpp>
#include <sinter/runtime/query/edit.hpp>
#include <sinter/runtime/query/matcher.hpp>
#include <sinter/runtime/text/parse.hpp>
#include <sinter/runtime/text/print.hpp>

#if !defined(SINTER_PRECOMPILED)
#include <sinter/runtime/definitions.hpp>
#endif

#include <sinter/core/epilogue.hpp>
