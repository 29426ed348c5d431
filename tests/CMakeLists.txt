include(combine.cmake)

function(report_as_skipped name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

find_package(Catch2 CONFIG QUIET)
find_path(catch_INCLUDE_DIR catch2/catch.hpp)
if(NOT Catch2_FOUND AND catch_INCLUDE_DIR)
  # Catch2 2 is one header, so it serves any target and any standard library.
  add_library(Catch2::Catch2 INTERFACE IMPORTED)
  target_include_directories(Catch2::Catch2 INTERFACE ${catch_INCLUDE_DIR})
  set(Catch2_VERSION_MAJOR 2)
elseif(NOT Catch2_FOUND OR Catch2_VERSION VERSION_LESS 2.13)
  message(STATUS "sinter: Catch2 is not installed; fetching v3.8.1")
  FetchContent_Declare(Catch2
    GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.1 GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(Catch2)
  set(Catch2_VERSION_MAJOR 3)
endif()

if(Catch2_VERSION_MAJOR GREATER_EQUAL 3 OR (TARGET Catch2::Catch2WithMain AND NOT CMAKE_CROSSCOMPILING))
  add_library(catch_main INTERFACE)
  target_link_libraries(catch_main INTERFACE Catch2::Catch2WithMain)
else()
  add_library(catch_main OBJECT support/main.cpp)
  target_compile_features(catch_main PRIVATE cxx_std_20)
  target_compile_options(catch_main PRIVATE -O0 $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
endif()

add_library(sinter_test_program STATIC support/paths.cpp)
target_link_libraries(sinter_test_program PUBLIC sinter_program ${CMAKE_DL_LIBS} PRIVATE sinter::native)
target_include_directories(sinter_test_program PUBLIC .)
target_compile_definitions(sinter_test_program
  PUBLIC SINTER_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
  PRIVATE SINTER_PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" SINTER_OUTSIDE_DATA="${SINTER_OUTSIDE_DATA}"
          SINTER_TEST_COMPILER="${CMAKE_CXX_COMPILER}")

find_package(Threads REQUIRED)
add_executable(sinter-tests support/allocations.cpp)
target_link_libraries(sinter-tests PRIVATE sinter_test_program sinter::runtime catch_main Threads::Threads
  $<$<BOOL:${MINGW}>:quadmath>)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(sinter-tests PRIVATE OpenMP::OpenMP_CXX)
endif()

if(TARGET sinter::blas)
  set(with_blas runtime/compile/products.cpp)
  target_link_libraries(sinter-tests PRIVATE sinter::blas)
else()
  report_as_skipped(unit.matrix_products "no CBLAS is installed")
endif()

if(TARGET sinter::accurate)
  set(math_with_mpfr math/functions.cpp math/precise.cpp math/slopes.cpp)
  set(rules_with_mpfr rules/exact.cpp rules/exact_ops.cpp rules/judge.cpp rules/promises.cpp rules/random.cpp rules/spellings.cpp
    rules/whole_formulas.cpp)
  set(special_with_mpfr special/accuracy.cpp special/densities.cpp special/differences.cpp special/edges.cpp)
  set(tags_with_mpfr accurate)
  set(accurate_with_mpfr accurate/cases.cpp accurate/promise.cpp)
  target_link_libraries(sinter-tests PRIVATE sinter::accurate)
else()
  report_as_skipped(unit.against_mpfr "MPFR is not installed")
endif()

if(NOT WIN32)
  set(with_posix runtime/export/cpp_writer.cpp runtime/files/posix.cpp runtime/jit/pages.cpp runtime/native/builder.cpp
    runtime/native/cache.cpp runtime/native/process.cpp)
endif()

find_path(eigen_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3)
find_path(mdspan_INCLUDE_DIR experimental/mdspan)
# xtensor 0.26 has moved its headers, and Clang 19 cannot compile the older ones.
find_path(xtensor_INCLUDE_DIR xtensor/containers/xtensor.hpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  find_path(xtensor_INCLUDE_DIR xtensor/xtensor.hpp)
endif()
foreach(library IN ITEMS eigen xtensor mdspan)
  if(${library}_INCLUDE_DIR)
    list(APPEND with_libraries array/${library}.cpp)
    target_include_directories(sinter-tests SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
  else()
    report_as_skipped(unit.${library} "${library} is not installed")
  endif()
endforeach()

# Of a function that several have, the linker keeps the first copy. So the optimized ones come first.
combine_sources(sinter-tests every_kernel ops/real_kernels.cpp ops/complex_kernels.cpp ops/mixed_kernels.cpp)
combine_sources(sinter-tests functions
  ${math_with_mpfr} math/c_library.cpp math/packs.cpp ops/calls.cpp ops/complex.cpp ops/own.cpp ops/selection.cpp ops/slopes.cpp)
combine_sources(sinter-tests loops
  array/array.cpp array/indices.cpp array/view.cpp core/numbers.cpp runtime/compile/conformance.cpp
  expr/conditions.cpp expr/typing.cpp fuse.cpp hardening/threads.cpp launch/dense.cpp codegen/kernel.cpp
  launch/both_engines.cpp launch/gradients.cpp launch/reductions.cpp launch/tiles.cpp launch/totals.cpp
  runtime/jit/fused.cpp vocabulary.cpp)
combine_sources(sinter-tests types UNOPTIMIZED
  core/wide.cpp expr/literals.cpp expr/make.cpp rewrite/analysis.cpp rewrite/passes.cpp rewrite/print.cpp rules/algebra.cpp
  typed/differentiate.cpp typed/lift.cpp typed/nest.cpp typed/rewrite.cpp
  CUT runtime/optimize/conformance.cpp runtime/registry/names.cpp CUT runtime/optimize/fastest.cpp runtime/optimize/pipeline.cpp
  CUT rules/cases.cpp CUT rules/optimizers.cpp)
# It searches for an instance of each rule, beyond the default limit under which the others stay.
combine_sources(sinter-tests engines UNOPTIMIZED rules/engines.cpp)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/engines.cpp APPEND PROPERTY
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang,AppleClang>:-fconstexpr-steps=100000000>)
combine_sources(sinter-tests runtime UNOPTIMIZED
  codegen/planner.cpp
  runtime/compile/arrays.cpp runtime/compile/bind.cpp runtime/compile/calls.cpp runtime/compile/cases.cpp runtime/interpret/superinstructions.cpp runtime/compile/routines.cpp ${with_blas}
  runtime/jit/loops.cpp runtime/jit/random_graphs.cpp
  runtime/query/edit.cpp runtime/graph/calls.cpp runtime/graph/graph.cpp runtime/graph/routine.cpp
  CUT hardening/failures.cpp hardening/limits.cpp hardening/properties.cpp
  runtime/files/damaged_files.cpp runtime/text/diagnosis.cpp runtime/text/dialects.cpp runtime/files/files.cpp runtime/text/formulas.cpp
  runtime/files/npy.cpp runtime/files/output_file.cpp runtime/text/parse.cpp runtime/text/print.cpp ${with_posix}
  CUT ops/columns.cpp ops/definitions.cpp ops/every_op.cpp ops/tables.cpp scoped_allocation.cpp
  CUT rules/as_written.cpp rules/at_zero.cpp rules/over_axes.cpp rules/reciprocals.cpp rules/totals.cpp
  rules/evaluation.cpp rules/rewrites.cpp rules/rule_list.cpp rules/slopes.cpp rules/tables.cpp ${rules_with_mpfr})
combine_sources(sinter-tests vectors UNOPTIMIZED
  codegen/shortcut.cpp vectors/arguments.cpp vectors/array_ops.cpp vectors/linear_algebra.cpp vectors/tables.cpp vectors/text_and_files.cpp
  vectors/var.cpp)
combine_sources(sinter-tests recurrences UNOPTIMIZED
  loops/as_graphs.cpp loops/checkpoints.cpp loops/iterate.cpp loops/random_numbers.cpp loops/roots.cpp loops/scans.cpp loops/unrolled.cpp)
combine_sources(sinter-tests accurate UNOPTIMIZED ${accurate_with_mpfr})
combine_sources(sinter-tests special UNOPTIMIZED ${special_with_mpfr} special/fused.cpp)
if(eigen_INCLUDE_DIR)
  list(APPEND with_libraries vectors/eigen.cpp)
endif()
combine_sources(sinter-tests libraries UNOPTIMIZED array/foreign.cpp ${with_libraries})
if(WIN32)
  combine_sources(sinter-tests on_windows windows.cpp)
endif()

foreach(tag IN ITEMS ${tags_with_mpfr} array conformance core diff exec expr fuse graph hardening io jit kernel loops math native nest ops promise rewrite rules schedule special typed vectors)
  add_test(NAME unit.${tag} COMMAND sinter-tests [${tag}] --warn NoAssertions)
  string(APPEND other_tags "~[${tag}]")
endforeach()

# A test case with a tag that is not listed above would never run.
add_test(NAME unit.all_tags_listed COMMAND sinter-tests --list-tests ${other_tags}~[.])
set_tests_properties(unit.all_tags_listed PROPERTIES PASS_REGULAR_EXPRESSION "\n0 matching test cases")

foreach(table IN ITEMS fpbench herbie)
  if(SINTER_OUTSIDE_DATA AND EXISTS "${SINTER_OUTSIDE_DATA}/${table}.tsv")
    add_test(NAME unit.${table} COMMAND sinter-tests [${table}] --warn NoAssertions)
  else()
    report_as_skipped(unit.${table} "SINTER_OUTSIDE_DATA names no folder with ${table}.tsv")
  endif()
endforeach()

execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
if(user STREQUAL 0 AND NOT WIN32)
  add_test(NAME unit.owners COMMAND sinter-tests [as-root] --warn NoAssertions)
else()
  report_as_skipped(unit.owners "only root can make another user's file")
endif()

# The other tests run the compiler or a shell.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# AddressSanitizer reserves terabytes of addresses.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_test(NAME limits.capped COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/support/capped.sh 512 10
    $<TARGET_FILE:sinter-tests> [limits] --warn NoAssertions)
  set_tests_properties(limits.capped PROPERTIES ENVIRONMENT OPENBLAS_NUM_THREADS=1)
endif()

# For the tests that run the compiler themselves. A bar parts the items of a list.
set(includes "$<JOIN:$<TARGET_PROPERTY:sinter-tests,INCLUDE_DIRECTORIES>,|>")
list(JOIN CMAKE_CXX_COMPILER_LAUNCHER | launcher)

set(parts)
foreach(part IN ITEMS accurate blas mpi)
  if(TARGET sinter::${part})
    list(APPEND parts ${part})
  endif()
endforeach()
find_library(gsl_cblas_LIBRARY gslcblas)

foreach(way IN ITEMS installed fetched bundled)
  add_test(NAME package.${way} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way} -DSINTER=${PROJECT_SOURCE_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DLAUNCHER=${launcher}"
    "-DPREFIXES=$<JOIN:${CMAKE_PREFIX_PATH},|>" "-DINCLUDES=${includes}" -DHAS_XBYAK=$<TARGET_EXISTS:sinter::xbyak>
    "-DPARTS=$<JOIN:${parts},|>" -DOTHER_CBLAS=${gsl_cblas_LIBRARY} -DVERSION=${PROJECT_VERSION}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/package/check.cmake)
  # The longest tests start first.
  set_tests_properties(package.${way} PROPERTIES COST 100)
endforeach()

find_package(Python3 QUIET COMPONENTS Interpreter)
add_subdirectory(compile_fail)
add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(portability)

if(TARGET sinter::mpi)
  add_subdirectory(runtime/distributed)
else()
  report_as_skipped(mpi "MPI is not installed")
endif()
