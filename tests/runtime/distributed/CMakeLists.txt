# The same test cases on 1, 2 and 3 ranks.
add_executable(sinter-tests-mpi)
target_include_directories(sinter-tests-mpi PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(sinter-tests-mpi PRIVATE
  sinter_test_program sinter::runtime sinter::mpi catch_main Threads::Threads)
if(TARGET sinter::blas)
  set(network runtime/distributed/network.cpp)
  target_link_libraries(sinter-tests-mpi PRIVATE sinter::blas)
endif()
combine_sources(sinter-tests-mpi ranks UNOPTIMIZED
  runtime/distributed/agreement.cpp runtime/distributed/all_reduce.cpp runtime/distributed/merging.cpp ${network} runtime/distributed/world.cpp)

# Ranks wait by spinning, so such a test has the machine to itself. A hang is a failure.
# Open MPI never frees some of its memory.
function(run_with_mpi test)
  set_tests_properties(${test} PROPERTIES LABELS mpi RUN_SERIAL ON TIMEOUT 300
    ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE};OPENBLAS_NUM_THREADS=1;ASAN_OPTIONS=detect_leaks=0")
endfunction()

set(on_ranks sh ${PROJECT_SOURCE_DIR}/cmake/on_ranks.sh)
foreach(count IN ITEMS 1 2 3)
  add_test(NAME mpi.ranks_${count}
    COMMAND ${on_ranks} ${count} $<TARGET_FILE:sinter-tests-mpi> --order decl --warn NoAssertions)
  run_with_mpi(mpi.ranks_${count})
endforeach()

add_test(NAME mpi.before_init COMMAND sinter-tests-mpi [early])
run_with_mpi(mpi.before_init)

# It takes 2 GB on each rank for the argument, and as much for the result.
add_test(NAME mpi.beyond_int COMMAND ${on_ranks} 2 $<TARGET_FILE:sinter-tests-mpi> [huge])
run_with_mpi(mpi.beyond_int)
