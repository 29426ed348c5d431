foreach(path IN ITEMS black_scholes blend_images censored_gamma error_plot logistic_loss logistic_regression
    own_op own_rule vectors/bond_book vectors/bundle_adjustment vectors/n_body
    loops/asian_option loops/garch loops/implied_volatility loops/lorenz)
  get_filename_component(example ${path} NAME)
  add_executable(${example} ${path}.cpp)
  target_link_libraries(${example} PRIVATE sinter_program)
  # The examples run at full size, which is too slow under the sanitizers without optimization.
  target_compile_options(${example} PRIVATE $<$<CONFIG:Sanitized>:-O1>)
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    add_test(NAME example.${example} COMMAND ${example})
  endif()
endforeach()

target_link_libraries(own_op PRIVATE sinter::runtime)
target_link_libraries(own_rule PRIVATE sinter::runtime)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_subdirectory(dispatch)
endif()

add_executable(sinter-cli cli/main.cpp)
set_target_properties(sinter-cli PROPERTIES OUTPUT_NAME sinter)
target_link_libraries(sinter-cli PRIVATE sinter_program sinter::runtime)
if(TARGET sinter::accurate)
  target_link_libraries(sinter-cli PRIVATE sinter::accurate)
  target_compile_definitions(sinter-cli PRIVATE CLI_HAS_MPFR)
endif()

add_executable(sinter-fit fit/main.cpp)
target_link_libraries(sinter-fit PRIVATE sinter_program sinter::runtime)

if(WIN32)
  target_sources(sinter-cli PRIVATE windows/utf8.rc)
  target_sources(sinter-fit PRIVATE windows/utf8.rc)
endif()

if(SINTER_INSTALL)
  # Only on request, since the rest of the package needs no build.
  set_target_properties(sinter-cli sinter-fit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS sinter-cli sinter-fit RUNTIME COMPONENT tools EXCLUDE_FROM_ALL)
endif()

if(TARGET sinter::mpi)
  add_executable(asian_ranks loops/asian_ranks.cpp)
  target_link_libraries(asian_ranks PRIVATE sinter_program sinter::runtime sinter::mpi)
endif()

if(TARGET sinter::blas)
  add_executable(sinter-network network/main.cpp)
  target_link_libraries(sinter-network PRIVATE sinter_program sinter::runtime sinter::blas)
  if(TARGET sinter::mpi)
    target_link_libraries(sinter-network PRIVATE sinter::mpi)
    target_compile_definitions(sinter-network PRIVATE NETWORK_HAS_MPI)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/examples ${PROJECT_BINARY_DIR}/tests/examples)
  add_test(NAME example.cli
    COMMAND sh ${PROJECT_SOURCE_DIR}/tests/cli/check.sh $<TARGET_FILE:sinter-cli> $<TARGET_EXISTS:sinter::accurate>)
  if(SINTER_INSTALL)
    add_test(NAME package.tools COMMAND sh ${PROJECT_SOURCE_DIR}/tests/package/tools.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
  endif()
endif()
