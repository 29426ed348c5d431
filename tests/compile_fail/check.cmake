# Compiles SOURCE, which must fail with exactly one error, within 2 GB and a minute. Comments in
# the source say what else:
#
#   // expect: text     the error's own line has this text
#   // mention: text    the diagnostic has it somewhere
#   // then: why        the compiler adds errors of its own, so only the first one counts
#   // flags: -f...     for the compiler
#
# One without flags starts from HEADER, which this precompiles if there is no SOURCE.
string(REPLACE "|" ";" INCLUDES "${INCLUDES}")
list(TRANSFORM INCLUDES PREPEND -I)
if(NOT SOURCE)
  file(WRITE ${HEADER} "#include <sinter/sinter.hpp>\n")
  execute_process(COMMAND ${COMPILER} -std=c++20 ${INCLUDES} -xc++-header ${HEADER} -o ${HEADER}.gch
    COMMAND_ERROR_IS_FATAL ANY)
  return()
endif()

set(flags -include ${HEADER})
file(READ ${SOURCE} source)
foreach(key IN ITEMS expect mention then flags)
  if(source MATCHES "// ${key}: ([^\n]*)")
    set(${key} "${CMAKE_MATCH_1}")
  endif()
endforeach()
if(NOT expect)
  message(FATAL_ERROR "${SOURCE} does not say what error it expects")
endif()

execute_process(COMMAND sh ${CMAKE_CURRENT_LIST_DIR}/../support/capped.sh 2048 60
  ${COMPILER} -std=c++20 -fsyntax-only ${flags} ${INCLUDES} ${SOURCE}
  OUTPUT_VARIABLE output ERROR_VARIABLE output)

string(REPLACE ";" "," lines "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${lines}")
if(then AND errors)
  list(SUBLIST errors 0 1 errors)
endif()
list(LENGTH errors count)
string(FIND "${errors}" "${expect}" expected_at)

# On Clang 14, names come letter by letter.
string(REPLACE "', '" "" joined "${output}")
string(FIND "${joined}" "${mention}" mentioned_at)

if(NOT count EQUAL 1 OR expected_at EQUAL -1 OR mentioned_at EQUAL -1)
  message(FATAL_ERROR "Wanted one error with \"${expect}\"; got ${count}:\n${output}")
endif()
