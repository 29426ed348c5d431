# Finds a header-only dependency, for the build and again for users of the installed package.
cmake_policy(VERSION 3.21)

# Defines the target sinter::<package> if the package's own CMake files are found or, since some
# distributions ship none, its headers.
function(sinter_find package minimum target header)
  if(TARGET sinter::${package})
    return()
  endif()
  if(NOT TARGET ${target})
    # No version is asked for, as xsimd's version file accepts only its own major version.
    find_package(${package} CONFIG QUIET)
    if(${package}_FOUND AND ${package}_VERSION VERSION_LESS minimum)
      return()
    endif()
  endif()
  if(TARGET ${target})
    add_library(sinter::${package} INTERFACE IMPORTED)
    get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
    if("xtl" IN_LIST links AND NOT TARGET xtl)
      # Debian 12's xsimd target links a library that does not exist.
      get_target_property(includes ${target} INTERFACE_INCLUDE_DIRECTORIES)
      target_include_directories(sinter::${package} INTERFACE ${includes})
    else()
      target_link_libraries(sinter::${package} INTERFACE ${target})
    endif()
  elseif(NOT CMAKE_DISABLE_FIND_PACKAGE_${package})
    find_path(SINTER_${package}_INCLUDE_DIR ${header})
    if(SINTER_${package}_INCLUDE_DIR)
      add_library(sinter::${package} INTERFACE IMPORTED)
      target_include_directories(sinter::${package} INTERFACE "${SINTER_${package}_INCLUDE_DIR}")
    endif()
  endif()
endfunction()

macro(sinter_find_Boost)
  sinter_find(Boost 1.74 Boost::headers boost/hana/basic_tuple.hpp)
endmacro()

macro(sinter_find_xsimd)
  sinter_find(xsimd 8.1 xsimd xsimd/xsimd.hpp)
endmacro()

macro(sinter_find_xbyak)
  sinter_find(xbyak 6.0 xbyak::xbyak xbyak/xbyak.h)
endmacro()
