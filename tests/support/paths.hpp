// Where the tests find their files. Only paths.cpp has the texts, so the other objects are the same
// in any checkout, and a compiler cache can share them.
#pragma once

namespace test {

extern const char* const project_folder;
/// Empty if there is none.
extern const char* const outside_data;
extern const char* const compiler;
/// What the target sinter::native defines SINTER_INCLUDE_PATH as.
extern const char* const include_path;

} // namespace test

#if !defined(SINTER_INCLUDE_PATH)
#define SINTER_INCLUDE_PATH test::include_path
#endif
