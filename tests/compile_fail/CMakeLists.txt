# Each file here must fail to compile; check.cmake says how. They share one precompiled header.
set(check ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DINCLUDES=${includes}"
  -DHEADER=${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp)
set(script -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)

add_test(NAME compile_fail.precompile COMMAND ${check} ${script})
set_tests_properties(compile_fail.precompile PROPERTIES FIXTURES_SETUP precompiled)

file(GLOB misuses CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS misuses)
  get_filename_component(name ${source} NAME_WE)
  if(name MATCHES ^eigen_ AND NOT eigen_INCLUDE_DIR)
    report_as_skipped(compile_fail.${name} "eigen is not installed")
  elseif(name MATCHES ^accurate_ AND NOT TARGET sinter::accurate)
    report_as_skipped(compile_fail.${name} "MPFR is not installed")
  else()
    add_test(NAME compile_fail.${name} COMMAND ${check} -DSOURCE=${source} ${script})
    set_tests_properties(compile_fail.${name} PROPERTIES FIXTURES_REQUIRED precompiled)
  endif()
endforeach()
