# Most of a test's build goes into the headers and templates that all tests use. So files are compiled
# together, and each template is instantiated once for all of them.
#
#   combine_sources(TARGET NAME [UNOPTIMIZED] FILES...)
#
# Each file of test cases gets a namespace of its own, after all the files' includes. Any other file
# follows those, as it is. UNOPTIMIZED is for files whose kernels are in sinter::runtime, or that
# check only types.
#
# With MinGW, the names of an object's sections may have only 10 MB, so a new unit starts at each CUT
# among the files.
function(combine_sources target name)
  cmake_parse_arguments(PARSE_ARGV 2 its UNOPTIMIZED "" "")
  set(files ${its_UNPARSED_ARGUMENTS})
  list(FIND files CUT cut)
  if(MINGW AND cut GREATER_EQUAL 0)
    math(EXPR next "${cut} + 1")
    list(SUBLIST files ${next} -1 rest)
    list(SUBLIST files 0 ${cut} files)
    combine_sources(${target} ${name}_ UNOPTIMIZED ${rest})
  endif()
  list(REMOVE_ITEM files CUT)
  if(SINTER_TEST_FILES AND target STREQUAL sinter-tests)
    list(FILTER files INCLUDE REGEX "${SINTER_TEST_FILES}")
  endif()
  if(NOT files)
    return()
  endif()

  set(includes "#include \"support/paths.hpp\"")
  foreach(file IN LISTS files)
    set(path ${PROJECT_SOURCE_DIR}/tests/${file})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(STRINGS ${path} own REGEX "^#include ")
    file(STRINGS ${path} has_cases REGEX "TEST_CASE" LIMIT_COUNT 1)
    list(APPEND includes ${own})
    string(MAKE_C_IDENTIFIER ${file} id)
    if(has_cases)
      string(APPEND cases "namespace ${id} {\n#include \"${file}\" // NOLINT\n} // namespace ${id}\n")
    else()
      string(APPEND others "#include \"${file}\" // NOLINT\n")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES includes)
  list(JOIN includes "\n" includes)

  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@\n@cases@@others@" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  if(its_UNOPTIMIZED)
    set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS -O0)
  endif()
endfunction()
