# sinter-bench loads each contestant as a module, so that each has its own flags and its own symbols.
add_executable(sinter-bench main.cpp)
target_link_libraries(sinter-bench PRIVATE sinter_program benchmark::benchmark ${CMAKE_DL_LIBS})

add_custom_target(sinter-suite DEPENDS sinter-bench)

# The options are for compiling only: linking with -ffast-math would flush everyone's subnormals.
function(add_contestant name source)
  cmake_parse_arguments(PARSE_ARGV 2 its "" "" "OPTIONS;LIBRARIES")
  add_library(contestant-${name} MODULE EXCLUDE_FROM_ALL ${source})
  set_target_properties(contestant-${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/contestants
    CXX_VISIBILITY_PRESET hidden)
  target_compile_options(contestant-${name} PRIVATE ${its_OPTIONS})
  target_link_libraries(contestant-${name} PRIVATE sinter_program ${its_LIBRARIES})
  add_dependencies(sinter-suite contestant-${name})
endfunction()

# GCC 12 warns of its own AVX-512 intrinsics, wherever a peer calls them.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(quiet_intrinsics -Wno-uninitialized -Wno-maybe-uninitialized)
endif()

add_contestant(plain loops.cpp)
add_contestant(fast_math loops.cpp OPTIONS -ffast-math)
add_contestant(eigen eigen.cpp OPTIONS ${quiet_intrinsics} LIBRARIES Eigen3::Eigen)

set(beside_eigen ${Eigen3_DIR}/../../../include)
find_path(SINTER_XTENSOR xtensor/core/xmath.hpp HINTS ${beside_eigen} REQUIRED)
add_contestant(xtensor xtensor.cpp OPTIONS ${quiet_intrinsics} -DXTENSOR_USE_XSIMD "SHELL:-isystem ${SINTER_XTENSOR}")

find_path(SINTER_EXPRTK exprtk.hpp HINTS ${beside_eigen} REQUIRED)
add_contestant(exprtk exprtk.cpp OPTIONS "SHELL:-isystem ${SINTER_EXPRTK}")

add_contestant(fast fused.cpp OPTIONS -DOPTIMIZER=fast)
add_contestant(fast_O2 fused.cpp OPTIONS -DOPTIMIZER=fast -O2)
add_contestant(stable fused.cpp OPTIONS -DOPTIMIZER=stable)
add_contestant(numbers numbers.cpp)
set_target_properties(sinter_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
function(add_graph_contestant name optimizer backend)
  add_contestant(${name} graph.cpp OPTIONS -DOPTIMIZER=${optimizer} -DBACKEND=${backend}
    LIBRARIES sinter::runtime sinter::native)
endfunction()

add_graph_contestant(graph stable machine_code)
add_graph_contestant(graph_fast fast machine_code)
add_graph_contestant(interpreted stable interpreter)
add_graph_contestant(native stable native)
