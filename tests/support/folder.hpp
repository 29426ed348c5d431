// A folder for one test's files, and what the tests of files do with their bytes.
#pragma once

#include <sinter/runtime/files/file.hpp>

#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <sys/resource.h>

namespace test {

class folder {
public:
  folder() {
    if (::mkdtemp(name_.data()) == nullptr) {
      throw std::runtime_error("cannot make " + name_);
    }
  }
  folder(const folder&) = delete;
  folder& operator=(const folder&) = delete;
  ~folder() { std::filesystem::remove_all(name_); }

  std::filesystem::path operator/(const char* file) const { return name_ + '/' + file; }

  [[nodiscard]] std::ptrdiff_t entries() const {
    return std::distance(std::filesystem::directory_iterator(name_), {});
  }

  /// A new file with these bytes.
  [[nodiscard]] std::filesystem::path with(const std::string& bytes) const {
    std::filesystem::path path = *this / "given";
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

private:
  std::string name_ = std::filesystem::temp_directory_path() / "sinter-XXXXXX";
};

inline std::string bytes_of(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// The message of the `file_error` that it throws, or nothing.
std::string file_error_of(const auto& action) {
  try {
    (void)action();
  } catch (const sinter::file_error& error) {
    return error.what();
  }
  return "";
}

/// The same, where a write fails once a file has this size, as on a full disk.
std::string file_error_beyond(std::size_t size, const auto& action) {
  struct limit {
    rlimit before{};
    void (*handler)(int) = std::signal(SIGXFSZ, SIG_IGN);

    explicit limit(std::size_t most) {
      ::getrlimit(RLIMIT_FSIZE, &before);
      const rlimit lower{most, before.rlim_max};
      ::setrlimit(RLIMIT_FSIZE, &lower);
    }
    ~limit() {
      ::setrlimit(RLIMIT_FSIZE, &before);
      (void)std::signal(SIGXFSZ, handler);
    }
  };
  const limit held(size);
  return file_error_of(action);
}

inline bool tells(const std::string& message, const std::string& part) {
  return message.starts_with("sinter: ") && message.find(part) != std::string::npos;
}

} // namespace test
