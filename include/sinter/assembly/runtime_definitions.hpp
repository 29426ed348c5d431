// The definitions of the runtime graph's heavy functions; see graph/linkage.hpp.
#pragma once

#include <sinter/assembly/compile_definitions.hpp>
#include <sinter/assembly/jacobian_definitions.hpp>
#include <sinter/assembly/to_cpp_definitions.hpp>
#include <sinter/assembly/trial_runs.hpp>
#include <sinter/graph/arena_definitions.hpp>
#include <sinter/graph/assemble.hpp>
#include <sinter/graph/convert_definitions.hpp>
#include <sinter/graph/edit_definitions.hpp>
#include <sinter/graph/graph_definitions.hpp>
#include <sinter/graph/library_entries.hpp>
#include <sinter/graph/matcher_definitions.hpp>
#include <sinter/graph/op_names_definitions.hpp>
#include <sinter/graph/outline.hpp>
#include <sinter/graph/passes_definitions.hpp>
#include <sinter/graph/pipeline_definitions.hpp>
#include <sinter/graph/run.hpp>
#include <sinter/graph/search.hpp>
#include <sinter/graph/store_definitions.hpp>
#include <sinter/graph/traverse_definitions.hpp>
#include <sinter/io/drawing.hpp>
#include <sinter/io/parser.hpp>
#include <sinter/io/printer.hpp>
