# Boost, xsimd and Xbyak: the system's if there are any, and otherwise pinned releases.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

set(sinter_bundled_dir ${CMAKE_INSTALL_INCLUDEDIR}/sinter-bundled)
set(sinter_fetched_folders)

# Only the headers are used, from this folder of the repository. They are installed with Sinter's, in
# a folder of their own.
function(sinter_fetch_headers name repository tag folder)
  message(STATUS "sinter: ${name} is missing or too old; fetching ${tag}")
  FetchContent_Declare(${name}
    GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE SOURCE_SUBDIR ${folder})
  FetchContent_MakeAvailable(${name})
  set(headers ${${name}_SOURCE_DIR}/${folder})
  cmake_path(GET headers PARENT_PATH root)
  target_include_directories(sinter SYSTEM INTERFACE $<BUILD_INTERFACE:${root}> $<INSTALL_INTERFACE:${sinter_bundled_dir}>)
  set(sinter_fetched_folders ${sinter_fetched_folders} ${headers} PARENT_SCOPE)
endfunction()

set(sinter_found_packages)
foreach(package IN ITEMS Boost xsimd)
  cmake_language(CALL sinter_find_${package})
  if(TARGET sinter::${package})
    target_link_libraries(sinter INTERFACE sinter::${package})
    list(APPEND sinter_found_packages ${package})
  endif()
endforeach()

if(NOT TARGET sinter::Boost)
  # Text and files need Nowide and CRC, and Nowide needs Config.
  foreach(library IN ITEMS mp11 hana nowide crc config)
    sinter_fetch_headers(boost_${library} https://github.com/boostorg/${library}.git boost-1.91.0 include/boost)
  endforeach()
endif()
if(NOT TARGET sinter::xsimd)
  sinter_fetch_headers(xsimd https://github.com/xtensor-stack/xsimd.git 14.2.0 include/xsimd)
endif()

# Sinter works without Xbyak, so a repository that cannot be reached is no error. It is tried once.
if(NOT SINTER_MACHINE_CODE)
  target_compile_definitions(sinter INTERFACE SINTER_NO_MACHINE_CODE)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  sinter_find_xbyak()
  set(repository https://github.com/herumi/xbyak.git)
  if(NOT TARGET sinter::xbyak AND NOT FETCHCONTENT_SOURCE_DIR_XBYAK AND NOT FETCHCONTENT_FULLY_DISCONNECTED
     AND NOT DEFINED SINTER_XBYAK_FETCH_STATUS)
    execute_process(COMMAND git ls-remote ${repository} HEAD RESULT_VARIABLE status TIMEOUT 15 OUTPUT_QUIET ERROR_QUIET)
    set(SINTER_XBYAK_FETCH_STATUS "${status}" CACHE INTERNAL "0 if Xbyak's repository can be reached")
  endif()
  if(TARGET sinter::xbyak)
    target_link_libraries(sinter INTERFACE $<BUILD_INTERFACE:sinter::xbyak>)
  elseif(FETCHCONTENT_SOURCE_DIR_XBYAK OR SINTER_XBYAK_FETCH_STATUS STREQUAL 0)
    sinter_fetch_headers(xbyak ${repository} v7.37 xbyak)
  else()
    message(STATUS "sinter: Xbyak is missing and cannot be fetched; runtime graphs will be interpreted")
  endif()
endif()
