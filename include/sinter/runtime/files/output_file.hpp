// Saves a file through a temporary one, and preserves the old file's permissions, owner and links.
#pragma once

#include <sinter/runtime/files/file.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sinter::detail::files {

/// Overwrites an existing file in place with the bytes of another, so that it keeps its inode.
class overwritten_file : descriptor {
public:
  overwritten_file(const std::filesystem::path& path, const std::filesystem::path& source)
      : descriptor(path), source_(source) {
    number = os::open(path, O_WRONLY);
    require(number >= 0, "cannot write it");
  }

  /// Writes the part beyond the old end first, so that a full disk leaves the old contents intact.
  void fill() {
    const auto old_size = os::seek(number, SEEK_END);
    const std::string bytes = source_.bytes(source_.left(), "the new file");
    const std::size_t shared = std::min(static_cast<std::size_t>(old_size), bytes.size());
    try {
      write_all(std::string_view(bytes).substr(shared));
    } catch (const file_error&) {
      require(os::resize(number, old_size), "cannot restore its length");
      throw;
    }
    require(os::seek(number, SEEK_SET) == 0, "cannot write it");
    write_all(std::string_view(bytes).substr(0, shared));
    require(os::resize(number, std::ssize(bytes)) && os::sync(number) && close(),
            "cannot write it");
  }

private:
  input_file source_;
};

/// Writes to a temporary file in the target's folder. The old file is untouched until `commit`, and
/// without a commit the temporary file is removed.
class output_file : public descriptor {
public:
  explicit output_file(const std::filesystem::path& path) : descriptor(path) {
    exists_ = os::examine(path, old_);
    require(exists_ || errno == ENOENT, "cannot write it");
    if (exists_) {
      if (!S_ISREG(old_.st_mode)) {
        refuse("it is not a regular file");
      }
      // Check the mode explicitly: a rename needs only the folder's permission, and root may write
      // to any file.
      if ((old_.st_mode & 0222U) == 0) {
        refuse("it is read-only");
      }
      require(os::may_write(path), "cannot write it");
    }
    target_ = os::end_of_links(path);
    static std::atomic<std::uint64_t> serial = 0;
    do {
      temporary_ = target_.parent_path() / (".sinter-" + std::to_string(::getpid()) + '-' +
                                            std::to_string(++serial) + ".tmp");
      number = exists_ ? os::create_successor(temporary_, target_)
                       : os::open(temporary_, O_WRONLY | O_CREAT | O_EXCL);
    } while (number < 0 && errno == EEXIST);
    require(number >= 0, "cannot write it");
  }
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file() {
    if (!is_renamed_) {
      (void)close(); // Windows does not remove an open file.
      os::remove(temporary_);
    }
  }

  void write(std::string_view bytes) { write_all(bytes); }

  /// Renames the temporary file over the target. If that would break hard links or lose the owner
  /// or access control list, the old file is overwritten in place instead.
  void commit() {
    const bool renames =
        !exists_ || (old_.st_nlink == 1 && os::inherit_rights(number, target_, old_));
    require(os::sync(number) && close(), "cannot write it");
    if (!renames) {
      overwritten_file(target_, temporary_).fill();
      return;
    }
    require(os::replace(target_, temporary_), "cannot replace it");
    is_renamed_ = true;
  }

private:
  os::file_status old_{};
  bool exists_ = false;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  bool is_renamed_ = false;
};

} // namespace sinter::detail::files
