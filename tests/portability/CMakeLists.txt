# For clang-tidy. check.py builds these itself.
add_executable(sinter-portability EXCLUDE_FROM_ALL main.cpp other.cpp functions.cpp)
target_link_libraries(sinter-portability PRIVATE sinter_portable_program)

if(NOT Python3_FOUND OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  report_as_skipped(portability "it needs Python, on x86-64")
  return()
endif()

# Sinter's own headers are not system headers here, so they may warn.
set(compiler ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}/include)
set(others "$<FILTER:$<TARGET_PROPERTY:sinter-portability,INCLUDE_DIRECTORIES>,EXCLUDE,^(/usr|${PROJECT_SOURCE_DIR})/include$>")
list(APPEND compiler "$<$<BOOL:${others}>:-isystem$<JOIN:${others},$<SEMICOLON>-isystem>>")
foreach(check IN ITEMS fast_math instruction_sets)
  add_test(NAME portability.${check}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${check} "${compiler}" COMMAND_EXPAND_LISTS)
  set_tests_properties(portability.${check} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# One compilation of the header-only runtime graph, which has the kernel of every op, shows three
# things: it compiles after other libraries' macros; for AVX-512; and under -fsanitize=undefined,
# where GCC cannot compare a pointer with null in a constant expression.
if(TARGET sinter::mpi)
  list(APPEND compiler -DHAS_MPI "-isystem$<JOIN:$<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-isystem>")
endif()
if(TARGET sinter::blas)
  list(APPEND compiler -DHAS_BLAS -idirafter${SINTER_CBLAS_INCLUDE_DIR})
endif()
add_test(NAME portability.after_macros COMMAND "${compiler}" -std=c++20 -march=x86-64-v4 -fsanitize=undefined
  -fsyntax-only -include ${CMAKE_CURRENT_SOURCE_DIR}/macros.hpp ${PROJECT_SOURCE_DIR}/examples/own_op.cpp
  COMMAND_EXPAND_LISTS)
