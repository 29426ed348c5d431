# Builds and runs a user's project outside the checkout. WAY says how it gets Sinter:
#
#   installed   find_package, after a configure and an install with no build
#   fetched     FetchContent, from a git repository of the working tree
#   bundled     as `installed`, where Boost, xsimd and Xbyak are not found and so are fetched; copies of
#               this machine's headers stand in for the downloads
#
# The first two link sinter::runtime. The last is header-only, and builds native code with the
# headers that the package has brought.
cmake_policy(VERSION 3.21)
string(REPLACE "|" ":" prefixes "${PREFIXES}")
set(ENV{CMAKE_PREFIX_PATH} "${prefixes}:$ENV{CMAKE_PREFIX_PATH}")
set(ENV{CXX} ${COMPILER})
set(ENV{GIT_ALLOW_PROTOCOL} file)
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)

string(REPLACE "|" ";" launcher "${LAUNCHER}")
list(TRANSFORM launcher REPLACE "^CCACHE_BASEDIR=.*" "CCACHE_BASEDIR=${work}")
set(ENV{CMAKE_CXX_COMPILER_LAUNCHER} "${launcher}")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} RESULT_VARIABLE failed)
  if(failed)
    file(REMOVE_RECURSE ${work})
    message(FATAL_ERROR "Failed: ${ARGN}")
  endif()
endfunction()

function(stand_in name within folder)
  string(REPLACE "|" ";" roots "${INCLUDES}")
  find_path(root NAMES ${folder} PATHS ${roots} /usr/include /usr/local/include NO_DEFAULT_PATH NO_CACHE REQUIRED)
  cmake_path(GET folder PARENT_PATH parent)
  file(COPY ${root}/${folder} DESTINATION ${work}/${name}/${within}/${parent})
  list(APPEND options -DFETCHCONTENT_SOURCE_DIR_${name}=${work}/${name})
  set(options ${options} PARENT_SCOPE)
endfunction()

file(COPY ${SINTER}/tests/package/ DESTINATION ${work}/user)

if(WAY STREQUAL fetched)
  foreach(part IN ITEMS CMakeLists.txt benchmarks cmake examples include src tests)
    file(COPY ${SINTER}/${part} DESTINATION ${work}/sinter)
  endforeach()
  run(git -C sinter init --quiet --initial-branch=main)
  run(git -C sinter add .)
  run(git -C sinter -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false
    commit --quiet --message=Snapshot)
  set(source -DSINTER_URL=file://${work}/sinter)
else()
  if(WAY STREQUAL bundled)
    set(absent -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON -DCMAKE_DISABLE_FIND_PACKAGE_xsimd=ON
      -DCMAKE_DISABLE_FIND_PACKAGE_xbyak=ON)
    stand_in(BOOST_MP11 include boost/mp11)
    stand_in(BOOST_HANA include boost/hana)
    stand_in(BOOST_NOWIDE include boost/nowide)
    stand_in(BOOST_CRC include boost/crc.hpp)
    stand_in(BOOST_CONFIG include boost/config)
    stand_in(XSIMD include xsimd)
    if(HAS_XBYAK)
      stand_in(XBYAK . xbyak)
    endif()
  endif()
  run(${CMAKE_COMMAND} -S ${SINTER} -B sinter-build -DBUILD_TESTING=OFF ${absent} ${options})
  run(${CMAKE_COMMAND} --install sinter-build --prefix staged)
  # The package must not depend on where it was installed, or on what it was built from.
  file(RENAME ${work}/staged ${work}/prefix)
  file(GLOB downloads ${work}/BOOST_* ${work}/XSIMD ${work}/XBYAK)
  file(REMOVE_RECURSE ${work}/sinter-build ${downloads})
  if(WAY STREQUAL bundled)
    run(test -f prefix/include/sinter-bundled/xsimd/xsimd.hpp)
    if(HAS_XBYAK)
      run(test -f prefix/include/sinter-bundled/xbyak/xbyak.h)
    endif()
    # Xbyak is optional, so a download that fails stops nothing.
    run(${CMAKE_COMMAND} -S ${SINTER} -B offline-build -DBUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_xbyak=ON)
  endif()
  set(source -DCMAKE_PREFIX_PATH=${work}/prefix ${absent} --no-warn-unused-cli)
endif()

if(WAY STREQUAL bundled)
  set(library sinter::native)
  set(is_built !)
else()
  set(library sinter::runtime)
endif()
run(${CMAKE_COMMAND} -S user -B build ${source} -DLIBRARY=${library} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  -DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=${work}/libraries)
file(READ ${work}/build/compile_commands.json commands)
if(commands MATCHES " (-W|-march)" AND NOT DEFINED ENV{CXXFLAGS})
  file(REMOVE_RECURSE ${work})
  message(FATAL_ERROR "Sinter adds flags to its users' builds: ${commands}")
endif()
run(${CMAKE_COMMAND} --build build)
run(test ${is_built} -f libraries/libsinter_runtime.a)
run(${CMAKE_COMMAND} -E env SINTER_CXX=${COMPILER} XDG_CACHE_HOME=${work}/cache build/user ${HAS_XBYAK})
file(REMOVE_RECURSE ${work})
