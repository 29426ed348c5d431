// A file descriptor whose errors name the file, and a reader for regular files.
#pragma once

#include <sinter/runtime/files/posix.hpp>
#include <sinter/runtime/files/windows.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sinter {

/// A file that cannot be read or written. The message names it, and the cause.
class file_error : public std::runtime_error {
public:
  file_error(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error("sinter: " + file.string() + ": " + cause) {}
};

namespace detail::files {

/// Shortens text from a file and replaces its unprintable bytes, for use in a message.
inline std::string printable(std::string_view text, std::size_t longest = 80) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

/// The message of another of our errors, without its "sinter: ".
inline std::string cause_of(const std::exception& error) {
  constexpr std::string_view prefix = "sinter: ";
  const std::string_view message = error.what();
  return std::string(message.substr(message.starts_with(prefix) ? prefix.size() : 0));
}

/// Owns a file descriptor, and keeps the file's path for error messages.
class descriptor {
public:
  explicit descriptor(std::filesystem::path path) : path_(std::move(path)) {}
  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;
  ~descriptor() { (void)close(); }

  [[noreturn]] void refuse(const std::string& cause) const { throw file_error(path_, cause); }

protected:
  /// Some systems refuse to read or write 2 GB in one call.
  static unsigned at_once(std::size_t size) {
    return static_cast<unsigned>(std::min(size, std::size_t{1} << 30));
  }

  /// Throws, with the system's reason, unless a call succeeded.
  void require(bool succeeded, const char* failure) const {
    if (!succeeded) {
      const int reason = errno;
      refuse(failure + (": " + std::generic_category().message(reason)));
    }
  }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto count = ::write(number, bytes.data(), at_once(bytes.size()));
      require(count >= 0 || errno == EINTR, "cannot write it");
      bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
    }
  }

  bool close() { return number < 0 || ::close(std::exchange(number, -1)) == 0; }

  int number = -1;

private:
  std::filesystem::path path_;
};

class input_file : public descriptor {
public:
  explicit input_file(const std::filesystem::path& path) : descriptor(path) {
    number = os::open(path, O_RDONLY);
    os::file_status status{};
    require(number >= 0 ? os::examine(number, status) : errno == EISDIR, "cannot open it");
    if (!S_ISREG(status.st_mode)) {
      refuse("it is not a regular file");
    }
    left_ = static_cast<std::size_t>(status.st_size);
  }

  /// The bytes that are yet to be read.
  [[nodiscard]] std::size_t left() const { return left_; }

  /// Throws unless `size` bytes are left. Call it before allocating for a size that the file
  /// states.
  void expect(std::uint64_t size, const char* part) const {
    if (size > left_) {
      refuse("it is truncated: " + std::string(part) + " needs " + std::to_string(size) +
             " bytes, and " + std::to_string(left_) + " are left");
    }
  }

  void read(void* to, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
      const auto count = ::read(number, static_cast<char*>(to) + done, at_once(size - done));
      require(count >= 0 || errno == EINTR, "cannot read it");
      if (count == 0) {
        refuse("it was truncated while it was being read");
      }
      done += count < 0 ? 0 : static_cast<std::size_t>(count);
    }
    left_ -= size;
  }

  std::string bytes(std::uint64_t size, const char* part) {
    expect(size, part);
    std::string result(size, '\0');
    read(result.data(), result.size());
    return result;
  }

private:
  std::size_t left_ = 0;
};

} // namespace detail::files
} // namespace sinter
