// The options for native code, and the exception that says why it could not be built.
#pragma once

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

namespace sinter {

struct native_options {
  /// A path, or a name to look for in PATH. The default is $SINTER_CXX, or else c++.
  std::string compiler{};
  /// Extra compiler arguments, one in each string.
  std::vector<std::string> flags{};
  /// The folders of Sinter's headers, and of Boost and xsimd unless the compiler finds those
  /// itself. The default is the folders that this program was built with.
  std::vector<std::filesystem::path> include_folders{};
  /// The cache folder. The default is $XDG_CACHE_HOME/sinter, or else ~/.cache/sinter.
  std::filesystem::path cache{};
  /// A compiler that takes longer is killed.
  std::chrono::milliseconds time_limit = std::chrono::minutes(5);
};

namespace detail::native {

/// Thrown when native code cannot be built or loaded. `why_not_native` returns its message.
struct obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse(const std::string& failure, int error = errno) {
  throw obstacle(failure + ": " + std::generic_category().message(error));
}

} // namespace detail::native
} // namespace sinter
