// What a user may say about native code, and how its parts say that there will be none.
#pragma once

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include <unistd.h>

namespace sinter {

struct native_options {
  /// A path, or a name to look for in PATH. If it is empty: $SINTER_CXX, or else c++.
  std::string compiler{};
  /// Further arguments for it, one each.
  std::vector<std::string> flags{};
  /// Where Sinter's headers are, and those of Boost and xsimd unless the compiler knows. If there
  /// are none: where they were when this program was built.
  std::vector<std::filesystem::path> include_folders{};
  /// If it is empty: sinter in $XDG_CACHE_HOME, or else in ~/.cache.
  std::filesystem::path cache{};
  /// A compiler that takes longer is ended.
  std::chrono::milliseconds time_limit = std::chrono::minutes(5);
};

namespace detail::native {

/// Its message is what `why_not_native` returns.
struct obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse(const std::string& failure, int error = errno) {
  throw obstacle(failure + ": " + std::generic_category().message(error));
}

/// Empty if it is not set, and in a program that has more rights than whoever set it.
inline std::string environment(const char* name) {
  const bool is_trusted = ::getuid() == ::geteuid() && ::getgid() == ::getegid();
  const char* const value = is_trusted ? std::getenv(name) : nullptr;
  return value != nullptr ? value : "";
}

} // namespace detail::native
} // namespace sinter
