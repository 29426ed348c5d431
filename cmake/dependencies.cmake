# Boost and xsimd: the system's if there are any, and otherwise pinned releases.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

# Only the headers are used. They are installed with Sinter's, in a folder of their own.
function(sinter_fetch_headers name repository tag)
  message(STATUS "sinter: ${name} is missing or too old; fetching ${tag}")
  FetchContent_Declare(${name}
    GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(${name})
  set(bundled ${CMAKE_INSTALL_INCLUDEDIR}/sinter-bundled)
  target_include_directories(sinter SYSTEM INTERFACE
    $<BUILD_INTERFACE:${${name}_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${bundled}>)
  install(DIRECTORY ${${name}_SOURCE_DIR}/include/ DESTINATION ${bundled})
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
    sinter_fetch_headers(boost_${library} https://github.com/boostorg/${library}.git boost-1.91.0)
  endforeach()
endif()
if(NOT TARGET sinter::xsimd)
  sinter_fetch_headers(xsimd https://github.com/xtensor-stack/xsimd.git 14.2.0)
endif()
