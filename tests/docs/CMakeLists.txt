if(NOT Python3_FOUND)
  report_as_skipped(docs.snippets "Python is not installed")
  return()
endif()

add_executable(sinter-docs main.cpp snippets.cpp)
target_link_libraries(sinter-docs PRIVATE sinter_test_program sinter::runtime)
target_compile_options(sinter-docs PRIVATE -O0)
# A snippet shows how to get a value, and seldom uses it.
set_source_files_properties(snippets.cpp PROPERTIES
  COMPILE_OPTIONS "-Wno-shadow;-Wno-unused;-Wno-unused-parameter")

foreach(pair IN ITEMS "accurate;accurate" "blas;models" "mpi;mpi")
  list(POP_FRONT pair library page)
  if(TARGET sinter::${library})
    target_link_libraries(sinter-docs PRIVATE sinter::${library})
  else()
    list(APPEND left_out ${page})
    report_as_skipped(docs.${page} "there is no sinter::${library}")
  endif()
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/README.md)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py)
add_custom_command(OUTPUT snippets.cpp DEPENDS ${script} ${pages}
  COMMAND Python3::Interpreter ${script} snippets.cpp ${left_out})

add_test(NAME docs.snippets COMMAND sinter-docs)
set_tests_properties(docs.snippets PROPERTIES ENVIRONMENT SINTER_CXX=${CMAKE_CXX_COMPILER})
add_test(NAME docs.links COMMAND Python3::Interpreter ${script})
if(SINTER_BUILD_EXAMPLES)
  add_test(NAME docs.gallery COMMAND Python3::Interpreter ${script} --gallery $<TARGET_FILE_DIR:sinter-docs>)
endif()
