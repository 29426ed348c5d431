# The installed package. Nothing is generated, so installing needs no build.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/sinter)

configure_package_config_file(cmake/sinterConfig.cmake.in sinterConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(sinterConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/sinter DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
  FILES_MATCHING PATTERN "*.hpp")
install(TARGETS sinter EXPORT sinterTargets)
install(EXPORT sinterTargets NAMESPACE sinter:: DESTINATION ${package_dir})
install(FILES
  cmake/accurate.cmake
  cmake/blas.cmake
  cmake/find.cmake
  cmake/mpi.cmake
  cmake/native.cmake
  cmake/runtime.cmake
  src/runtime.cpp
  ${PROJECT_BINARY_DIR}/sinterConfig.cmake
  ${PROJECT_BINARY_DIR}/sinterConfigVersion.cmake
  DESTINATION ${package_dir})
