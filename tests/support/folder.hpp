// A folder for one test's files, and what the tests of files do with their bytes.
#pragma once

#include <sinter/runtime/files/file.hpp>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace test {

class folder {
public:
  folder() {
    do {
      name_ = std::filesystem::temp_directory_path() /
              std::string("sinter-").append(std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(name_));
    std::filesystem::permissions(name_, std::filesystem::perms::owner_all);
  }
  folder(const folder&) = delete;
  folder& operator=(const folder&) = delete;
  ~folder() { std::filesystem::remove_all(name_); }

  std::filesystem::path operator/(const char* file) const { return name_ / file; }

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
  std::filesystem::path name_;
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

inline bool tells(const std::string& message, const std::string& part) {
  return message.starts_with("sinter: ") && message.find(part) != std::string::npos;
}

} // namespace test
