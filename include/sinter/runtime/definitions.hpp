// The definitions of the runtime graph's heavy functions; see core/linkage.hpp.
#pragma once

#include <sinter/runtime/compile/compile_definitions.hpp>
#include <sinter/runtime/compile/jacobian_definitions.hpp>
#include <sinter/runtime/compile/trial_runs.hpp>
#include <sinter/runtime/export/drawing.hpp>
#include <sinter/runtime/export/to_cpp_definitions.hpp>
#include <sinter/runtime/graph/arena_definitions.hpp>
#include <sinter/runtime/graph/convert_definitions.hpp>
#include <sinter/runtime/graph/graph_definitions.hpp>
#include <sinter/runtime/graph/op_names_definitions.hpp>
#include <sinter/runtime/graph/store_definitions.hpp>
#include <sinter/runtime/graph/traverse_definitions.hpp>
#include <sinter/runtime/graph/vars.hpp>
#include <sinter/runtime/optimize/assemble.hpp>
#include <sinter/runtime/optimize/outline.hpp>
#include <sinter/runtime/optimize/passes_definitions.hpp>
#include <sinter/runtime/optimize/pipeline_definitions.hpp>
#include <sinter/runtime/optimize/run.hpp>
#include <sinter/runtime/query/edit_definitions.hpp>
#include <sinter/runtime/query/matcher_definitions.hpp>
#include <sinter/runtime/query/search.hpp>
#include <sinter/runtime/registry/library_entries.hpp>
#include <sinter/runtime/text/parser.hpp>
#include <sinter/runtime/text/printer.hpp>
