cmake_minimum_required(VERSION 3.21)
file(STRINGS include/sinter/core/version.hpp sinter_version REGEX "define SINTER_VERSION_")
string(REGEX MATCHALL "[0-9]+" sinter_version "${sinter_version}")
list(JOIN sinter_version . sinter_version)
project(sinter VERSION ${sinter_version}
  DESCRIPTION "Textbook formulas as fused SIMD loops" LANGUAGES CXX)

include(GNUInstallDirs)

option(SINTER_INSTALL "Install Sinter with the project" ${PROJECT_IS_TOP_LEVEL})
option(SINTER_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SINTER_BUILD_BENCHMARKS "Build the benchmarks; needs Google Benchmark and Eigen 5" OFF)
option(SINTER_MPI "Look for MPI, and add sinter::mpi if it is found" ${PROJECT_IS_TOP_LEVEL})
option(SINTER_MACHINE_CODE "Let compile() make machine code, with Xbyak" ON)
option(SINTER_MARCH_NATIVE "Build Sinter's own programs for this machine's instruction set" ON)
option(SINTER_WERROR "Treat warnings in Sinter's own programs as errors" OFF)
set(SINTER_OUTSIDE_DATA "" CACHE PATH "A folder with other people's data for the tests")
set(SINTER_TEST_FILES "" CACHE STRING "A regular expression for the only files of sinter-tests")

add_library(sinter INTERFACE)
add_library(sinter::sinter ALIAS sinter)
target_compile_features(sinter INTERFACE cxx_std_20)
target_include_directories(sinter INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# These are the only flags that Sinter adds, and each works around a fault of GCC on Windows. It
# cannot align the stack for AVX. It assumes which registers an inline function uses, although the
# linker may keep another file's copy. And its usual objects have too few sections.
set(sinter_mingw_flags -Wa,-muse-unaligned-vector-move -fno-ipa-ra -Wa,-mbig-obj)
target_compile_options(sinter INTERFACE
  "$<$<AND:$<PLATFORM_ID:Windows>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:${sinter_mingw_flags}>")

include(cmake/dependencies.cmake)
if(SINTER_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

include(cmake/programs.cmake)
include(cmake/components.cmake)

set(sinter_runtime_source src/runtime.cpp)
sinter_add_runtime()
sinter_add_native()
sinter_add_accurate()
sinter_add_blas()
if(SINTER_MPI)
  sinter_add_mpi()
endif()
if(PROJECT_IS_TOP_LEVEL)
  target_link_libraries(sinter_runtime PRIVATE sinter_program)
  # The tests spend their time in it, so it is optimized even where they are not.
  target_compile_options(sinter_runtime PRIVATE $<$<CONFIG:Sanitized>:-O1>)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SINTER_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SINTER_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
