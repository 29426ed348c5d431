# The tests of the examples that are tools.
add_test(NAME example.fit COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/fit.sh $<TARGET_FILE:sinter-fit>)

if(TARGET dispatch)
  add_test(NAME example.dispatch COMMAND dispatch)
  find_program(QEMU_X86_64 qemu-x86_64)
  if(NOT QEMU_X86_64)
    report_as_skipped(example.dispatch_on_older_processors "qemu-user is not installed")
  elseif(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|-march")
    # An instruction that such a processor lacks ends the program.
    foreach(pair IN ITEMS "Opteron_G1;baseline" "Haswell;avx2")
      list(POP_FRONT pair processor level)
      add_test(NAME example.dispatch_on_${processor} COMMAND ${QEMU_X86_64} -cpu ${processor} $<TARGET_FILE:dispatch>)
      set_tests_properties(example.dispatch_on_${processor} PROPERTIES PASS_REGULAR_EXPRESSION "${level}: 693.840328")
    endforeach()
  endif()
endif()

add_executable(sinter-fit-nist nist.cpp)
target_include_directories(sinter-fit-nist PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_compile_options(sinter-fit-nist PRIVATE -O0)
target_link_libraries(sinter-fit-nist PRIVATE sinter_program sinter::runtime)
if(SINTER_OUTSIDE_DATA AND EXISTS "${SINTER_OUTSIDE_DATA}/nist")
  add_test(NAME example.fit_nist COMMAND sinter-fit-nist "${SINTER_OUTSIDE_DATA}/nist")
else()
  report_as_skipped(example.fit_nist "SINTER_OUTSIDE_DATA names no folder with nist/")
endif()

if(TARGET sinter-network)
  add_test(NAME example.network
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/network.sh $<TARGET_FILE:sinter-network>)
  if(TARGET sinter::mpi)
    add_test(NAME mpi.network COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/network_ranks.sh
      ${PROJECT_SOURCE_DIR}/cmake/on_ranks.sh $<TARGET_FILE:sinter-network>)
    run_with_mpi(mpi.network)
  endif()
else()
  report_as_skipped(example.network "CBLAS is not installed")
endif()

if(TARGET asian_ranks)
  add_test(NAME mpi.asian
    COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/on_ranks.sh 3 $<TARGET_FILE:asian_ranks>)
  run_with_mpi(mpi.asian)
endif()
