# How Sinter's own tests, examples and benchmarks are built. None of this reaches its users.
add_library(sinter_portable_program INTERFACE)
target_link_libraries(sinter_portable_program INTERFACE sinter::sinter)
target_compile_options(sinter_portable_program INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${SINTER_WERROR}>:-Werror>)

add_library(sinter_program INTERFACE)
target_link_libraries(sinter_program INTERFACE sinter_portable_program)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(SINTER_MARCH_NATIVE AND (PROJECT_IS_TOP_LEVEL OR SINTER_BUILD_EXAMPLES OR SINTER_BUILD_BENCHMARKS))
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native SINTER_HAS_MARCH_NATIVE)
  if(SINTER_HAS_MARCH_NATIVE)
    target_compile_options(sinter_program INTERFACE -march=native)
  endif()
endif()

# With paths relative to the checkout, every clone shares one cache. What -march=native means here
# is part of the key, as ccache would not notice a move to another processor.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(SINTER_CCACHE ccache)
  if(SINTER_CCACHE)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -E -dM -xc++ /dev/null
      OUTPUT_VARIABLE processor ERROR_QUIET)
    string(MD5 processor "${processor}")
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_NAMESPACE=sinter-${processor} ${SINTER_CCACHE})
  endif()
endif()
