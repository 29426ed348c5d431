find_package(benchmark REQUIRED)
find_package(Eigen3 5 CONFIG REQUIRED)

add_subdirectory(suite)

add_executable(sinter-bench-functions
  functions/main.cpp functions/eigen.cpp functions/fused.cpp functions/libmvec.cpp)
target_link_libraries(sinter-bench-functions PRIVATE
  sinter_program benchmark::benchmark Eigen3::Eigen ${CMAKE_DL_LIBS})

add_executable(sinter-bench-special special/main.cpp)
target_link_libraries(sinter-bench-special PRIVATE sinter_program benchmark::benchmark)

if(TARGET sinter::accurate)
  add_executable(sinter-bench-accurate accurate/main.cpp)
  target_link_libraries(sinter-bench-accurate PRIVATE sinter_program sinter::accurate sinter::runtime benchmark::benchmark)
endif()

add_executable(sinter-bench-graph graph/main.cpp)
target_link_libraries(sinter-bench-graph PRIVATE sinter_program sinter::runtime)

add_executable(sinter-bench-call call/main.cpp)
target_link_libraries(sinter-bench-call PRIVATE sinter_program sinter::runtime)

add_executable(sinter-bench-growth growth/main.cpp)
target_include_directories(sinter-bench-growth PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sinter-bench-growth PRIVATE sinter_program sinter::runtime)

if(TARGET sinter::mpi)
  add_executable(sinter-bench-mpi mpi/main.cpp)
  target_link_libraries(sinter-bench-mpi PRIVATE sinter_program sinter::runtime sinter::mpi)
endif()

add_executable(sinter-bench-loops
  loops/main.cpp loops/asian.cpp loops/fast_loops.cpp loops/garch.cpp loops/lorenz.cpp loops/volatility.cpp)
target_link_libraries(sinter-bench-loops PRIVATE sinter_program sinter::runtime benchmark::benchmark)
target_include_directories(sinter-bench-loops PRIVATE ${PROJECT_SOURCE_DIR}/examples)

add_executable(sinter-bench-models
  models/main.cpp models/bonds.cpp models/eigen.cpp models/fast_loops.cpp models/greeks.cpp models/logistic.cpp models/memory.cpp
  models/pairs.cpp models/rows.cpp models/safeguards.cpp models/small_arrays.cpp models/threads.cpp)
target_link_libraries(sinter-bench-models PRIVATE
  sinter_program sinter::runtime benchmark::benchmark Eigen3::Eigen)
target_include_directories(sinter-bench-models PRIVATE ${PROJECT_SOURCE_DIR}/examples)
# The option is for compiling only: linking with it would flush everyone's subnormals.
set_source_files_properties(loops/fast_loops.cpp models/fast_loops.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
find_path(SINTER_CERES ceres/jet.h)
if(SINTER_CERES)
  target_sources(sinter-bench-models PRIVATE models/bundle.cpp models/jets.cpp)
  target_include_directories(sinter-bench-models SYSTEM PRIVATE ${SINTER_CERES})
  target_compile_definitions(sinter-bench-models PRIVATE BENCH_HAS_CERES)
endif()
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(sinter-bench-models PRIVATE OpenMP::OpenMP_CXX)
endif()
if(TARGET sinter::blas)
  target_sources(sinter-bench-models PRIVATE models/network.cpp)
  target_compile_definitions(sinter-bench-models PRIVATE BENCH_HAS_BLAS)
  target_link_libraries(sinter-bench-models PRIVATE sinter::blas)
endif()
