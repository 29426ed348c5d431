# A user's project. check.cmake copies it out of the checkout and builds it there.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)
include(CTest)

if(SINTER_URL)
  include(FetchContent)
  FetchContent_Declare(sinter GIT_REPOSITORY ${SINTER_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sinter)
  get_directory_property(extras DIRECTORY ${sinter_SOURCE_DIR} SUBDIRECTORIES)
  if(extras)
    message(FATAL_ERROR "Sinter builds more than its library here: ${extras}")
  endif()
else()
  find_package(sinter 1.0 REQUIRED)
  find_package(sinter REQUIRED OPTIONAL_COMPONENTS mpi) # As a second part of a project would.
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_FOUND AND NOT (sinter_mpi_FOUND AND TARGET sinter::mpi))
    message(FATAL_ERROR "There is an MPI, but no component for it")
  endif()
endif()

find_path(MPFR_HEADER mpfr.h)
if(MPFR_HEADER AND NOT TARGET sinter::accurate)
  message(FATAL_ERROR "There is an MPFR, but no target for accurate")
endif()

get_target_property(flags sinter::sinter INTERFACE_COMPILE_OPTIONS)
if(flags)
  message(FATAL_ERROR "Sinter adds flags to its users' builds: ${flags}")
endif()

add_executable(user main.cpp other.cpp)
target_link_libraries(user PRIVATE ${LIBRARY})

if(EXISTS /proc/cpuinfo)
  file(STRINGS /proc/cpuinfo has_avx2 REGEX " avx2 " LIMIT_COUNT 1)
  set_source_files_properties(other.cpp PROPERTIES COMPILE_OPTIONS $<$<BOOL:${has_avx2}>:-mavx2>)
endif()
