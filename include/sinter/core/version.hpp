// The library's version. CMakeLists.txt reads it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if
#define SINTER_VERSION_MAJOR 1
#define SINTER_VERSION_MINOR 1
#define SINTER_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// For `#if SINTER_VERSION >= 10200`, which is 1.2.0.
#define SINTER_VERSION                                                                             \
  (SINTER_VERSION_MAJOR * 10000 + SINTER_VERSION_MINOR * 100 + SINTER_VERSION_PATCH)
