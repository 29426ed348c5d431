# The optional parts, for the build and again for users of the installed package. Each function
# defines the target sinter::<part> if this machine has what that part needs.
cmake_policy(VERSION 3.21)
include(CheckCXXSourceCompiles)

function(sinter_add_interface part)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "INCLUDE;LINK")
  add_library(sinter::${part} INTERFACE IMPORTED GLOBAL)
  target_include_directories(sinter::${part} INTERFACE ${its_INCLUDE})
  target_link_libraries(sinter::${part} INTERFACE sinter::sinter ${its_LINK})
endfunction()

# The library is compiled in the user's build, with the user's flags, and only if something links it.
function(sinter_add_runtime)
  add_library(sinter_runtime STATIC EXCLUDE_FROM_ALL "${sinter_runtime_source}")
  add_library(sinter::runtime ALIAS sinter_runtime)
  target_compile_definitions(sinter_runtime PUBLIC SINTER_PRECOMPILED)
  target_link_libraries(sinter_runtime PUBLIC sinter::sinter)
  # So that a shared library can link it.
  set_target_properties(sinter_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# It tells a program where the headers are, which it needs when it runs.
function(sinter_add_native)
  sinter_add_interface(native LINK ${CMAKE_DL_LIBS})
  target_compile_definitions(sinter::native INTERFACE
    "SINTER_INCLUDE_PATH=\"$<JOIN:$<TARGET_PROPERTY:sinter::sinter,INTERFACE_INCLUDE_DIRECTORIES>,:>\"")
endfunction()

set(sinter_accurate_needs "mpfr.h and its library")
function(sinter_add_accurate)
  find_path(SINTER_MPFR_INCLUDE_DIR mpfr.h DOC "The folder with mpfr.h")
  find_library(SINTER_MPFR_LIBRARY mpfr DOC "The library of MPFR 4")
  if(SINTER_MPFR_INCLUDE_DIR AND SINTER_MPFR_LIBRARY)
    sinter_add_interface(accurate INCLUDE "${SINTER_MPFR_INCLUDE_DIR}" LINK "${SINTER_MPFR_LIBRARY}")
  endif()
endfunction()

# Sets `found` to the libraries if they have the C interface. Some have only Fortran's.
function(sinter_try_cblas found)
  string(MAKE_C_IDENTIFIER "SINTER_CBLAS_IN_${ARGN}" links)
  set(CMAKE_REQUIRED_LIBRARIES ${ARGN})
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("extern \"C\" void cblas_dgemm(); int main() { cblas_dgemm(); }" ${links})
  if(${links})
    set(${found} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

# A BLAS that the project has chosen comes first. Otherwise FindBLAS is not run, since it would
# define BLAS::BLAS before the project has made its choice.
set(sinter_blas_needs "a CBLAS with its header, such as OpenBLAS, BLIS, MKL or Accelerate")
function(sinter_add_blas)
  set(SINTER_CBLAS_LIBRARY "" CACHE STRING "The libraries with cblas_dgemm; empty to search for them")
  set(libraries ${SINTER_CBLAS_LIBRARY})
  if(NOT libraries AND BLA_VENDOR AND NOT BLAS_LIBRARIES)
    find_package(BLAS QUIET)
  endif()
  if(NOT libraries AND BLAS_LIBRARIES)
    sinter_try_cblas(libraries ${BLAS_LIBRARIES})
  endif()
  foreach(name IN ITEMS openblas flexiblas mkl_rt Accelerate blis cblas blas gslcblas)
    if(NOT libraries)
      unset(sinter_candidate)
      find_library(sinter_candidate ${name} NO_CACHE)
      if(sinter_candidate)
        sinter_try_cblas(libraries ${sinter_candidate} ${BLAS_LIBRARIES})
      endif()
    endif()
  endforeach()

  # All CBLAS headers declare the same functions. That of Accelerate needs no folder.
  find_path(SINTER_CBLAS_INCLUDE_DIR NAMES cblas.h mkl_cblas.h gsl/gsl_cblas.h
    PATH_SUFFIXES openblas flexiblas blis mkl DOC "The folder with cblas.h")
  if(libraries MATCHES Accelerate)
    sinter_add_interface(blas LINK ${libraries})
  elseif(libraries AND SINTER_CBLAS_INCLUDE_DIR)
    sinter_add_interface(blas INCLUDE "${SINTER_CBLAS_INCLUDE_DIR}" LINK ${libraries})
  endif()
endfunction()

set(sinter_mpi_needs "mpi.h and its library, such as Open MPI")
function(sinter_add_mpi)
  # Sinter calls the C interface; the C++ one was removed from MPI 3.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(TARGET MPI::MPI_CXX)
    sinter_add_interface(mpi LINK MPI::MPI_CXX)
  endif()
endfunction()
