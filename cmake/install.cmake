# The installed package. Nothing of it is compiled, so installing needs no build.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/sinter)
set(source_dir ${CMAKE_INSTALL_DATADIR}/sinter)

install(DIRECTORY include/sinter DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.hpp")
install(FILES src/runtime.cpp DESTINATION ${source_dir})
if(sinter_fetched_folders)
  install(DIRECTORY ${sinter_fetched_folders} DESTINATION ${sinter_bundled_dir})
endif()

configure_package_config_file(cmake/sinterConfig.cmake.in sinterConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS source_dir)
write_basic_package_version_file(sinterConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(TARGETS sinter EXPORT sinterTargets)
install(EXPORT sinterTargets NAMESPACE sinter:: DESTINATION ${package_dir})
install(FILES cmake/components.cmake cmake/find.cmake
  ${PROJECT_BINARY_DIR}/sinterConfig.cmake ${PROJECT_BINARY_DIR}/sinterConfigVersion.cmake
  DESTINATION ${package_dir})

# Sinter's own paths in sinter.pc are relative to that file, so the package can be moved.
file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_PREFIX}/.)
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX}/. ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_datadir ${CMAKE_INSTALL_PREFIX}/. ${CMAKE_INSTALL_FULL_DATADIR})
string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
set(pc_flags "")
if(sinter_fetched_folders)
  string(APPEND pc_flags " -I\${includedir}/sinter-bundled")
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(JOIN sinter_mingw_flags " " flags)
  string(APPEND pc_flags " ${flags}")
endif()
if(NOT SINTER_MACHINE_CODE)
  string(APPEND pc_flags " -DSINTER_NO_MACHINE_CODE")
endif()
foreach(package IN ITEMS Boost xsimd xbyak)
  if(TARGET sinter::${package})
    set(folders "$<TARGET_PROPERTY:sinter::${package},INTERFACE_INCLUDE_DIRECTORIES>")
    string(APPEND pc_flags "$<$<BOOL:${folders}>: \"-I$<JOIN:${folders},\" \"-I>\">")
  endif()
endforeach()
file(READ cmake/sinter.pc.in pc_text)
string(CONFIGURE "${pc_text}" pc_text @ONLY)
file(GENERATE OUTPUT sinter.pc CONTENT "${pc_text}")
install(FILES ${PROJECT_BINARY_DIR}/sinter.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME sinter-${PROJECT_VERSION})
  set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git/)
  include(CPack)
endif()
