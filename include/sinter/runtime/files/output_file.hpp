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
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/xattr.h>
#endif

namespace sinter::detail::files {

/// Follows symbolic links to their target, which need not exist. The links must not form a cycle.
inline std::filesystem::path end_of_links(std::filesystem::path path) {
  for (std::error_code not_a_link;;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) {
      return path;
    }
    path = path.parent_path() / next;
  }
}

/// Overwrites an existing file in place with the bytes of another, so that it keeps its inode.
class overwritten_file : descriptor {
public:
  overwritten_file(const std::filesystem::path& path, const std::filesystem::path& source)
      : descriptor(path), source_(source) {
    number = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    require(number >= 0, "cannot write it");
  }

  /// Writes the part beyond the old end first, so that a full disk leaves the old contents intact.
  void fill() {
    const auto old_size = ::lseek(number, 0, SEEK_END);
    const std::string bytes = source_.bytes(source_.left(), "the new file");
    const std::size_t shared = std::min(static_cast<std::size_t>(old_size), bytes.size());
    try {
      write_all(std::string_view(bytes).substr(shared));
    } catch (const file_error&) {
      require(::ftruncate(number, old_size) == 0, "cannot restore its length");
      throw;
    }
    require(::lseek(number, 0, SEEK_SET) == 0, "cannot write it");
    write_all(std::string_view(bytes).substr(0, shared));
    require(::ftruncate(number, static_cast<off_t>(bytes.size())) == 0 && ::fsync(number) == 0 &&
                close(),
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
    exists_ = ::stat(path.c_str(), &old_) == 0;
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
      require(::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0, "cannot write it");
    }
    target_ = end_of_links(path);
    static std::atomic<std::uint64_t> serial = 0;
    do {
      temporary_ = target_.parent_path() / (".sinter-" + std::to_string(::getpid()) + '-' +
                                            std::to_string(++serial) + ".tmp");
      number = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      exists_ ? 0600 : 0666);
    } while (number < 0 && errno == EEXIST);
    require(number >= 0, "cannot write it");
  }
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file() {
    if (!is_renamed_) {
      (void)::unlink(temporary_.c_str());
    }
  }

  void write(std::string_view bytes) { write_all(bytes); }

  /// Renames the temporary file over the target. If that would break hard links or lose the owner
  /// or access control list, the old file is overwritten in place instead.
  void commit() {
    const std::filesystem::path folder = target_.parent_path() / ".";
    const bool renames = !exists_ || (old_.st_nlink == 1 && take_old_rights());
    require(::fsync(number) == 0 && close(), "cannot write it");
    if (!renames) {
      overwritten_file(target_, temporary_).fill();
      return;
    }
    require(std::rename(temporary_.c_str(), target_.c_str()) == 0, "cannot replace it");
    is_renamed_ = true;
    // Sync the folder, if possible, so that the rename survives a power cut.
    number = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    if (number >= 0) {
      (void)::fsync(number);
    }
  }

private:
  /// Copies the old file's owner, group, access control list and mode. Returns false if one of the
  /// first three cannot be set.
  [[nodiscard]] bool take_old_rights() const {
    struct stat own{};
    const bool has_owner =
        (::fstat(number, &own) == 0 && own.st_uid == old_.st_uid && own.st_gid == old_.st_gid) ||
        ::fchown(number, old_.st_uid, old_.st_gid) == 0;
    if (!has_owner || !take_old_access_list()) {
      return false;
    }
    (void)::fchmod(number, old_.st_mode & 07777U); // Not every file system has permissions.
    return true;
  }

  [[nodiscard]] bool take_old_access_list() const {
#if defined(__linux__)
    constexpr const char* name = "system.posix_acl_access";
    std::string list(65536, '\0');
    const auto size = ::getxattr(target_.c_str(), name, list.data(), list.size());
    if (size >= 0) {
      return ::fsetxattr(number, name, list.data(), static_cast<std::size_t>(size), 0) == 0;
    }
    (void)::fremovexattr(number, name); // It may have inherited the folder's.
#endif
    return true;
  }

  struct stat old_{};
  bool exists_ = false;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  bool is_renamed_ = false;
};

} // namespace sinter::detail::files
