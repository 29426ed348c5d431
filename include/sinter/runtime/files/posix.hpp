// The calls on files that differ between systems, for POSIX. windows.hpp has the same names.
#pragma once

#if !defined(_WIN32)

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <sys/acl.h>
#endif

// A function that returns false or a negative number has left the reason in errno.
namespace sinter::detail::files::os {

using std::filesystem::path;
using file_status = struct stat;

/// No child process inherits the descriptor, and opening a pipe does not wait for its other end.
inline int open(const path& file, int flags, unsigned mode = 0666) {
  return ::open(file.c_str(), flags | O_CLOEXEC | O_NONBLOCK, mode);
}

/// Creates the file that is to replace an old one. Nobody whom the old one keeps out can open it.
inline int create_successor(const path& file, const path& /*old_file*/) {
  return open(file, O_WRONLY | O_CREAT | O_EXCL, 0600);
}

inline bool examine(int file, file_status& status) { return ::fstat(file, &status) == 0; }

inline bool examine(const path& file, file_status& status) {
  return ::stat(file.c_str(), &status) == 0;
}

inline bool may_write(const path& file) {
  return ::faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) == 0;
}

inline std::int64_t seek(int file, int origin) { return ::lseek(file, 0, origin); }

inline bool resize(int file, std::int64_t size) { return ::ftruncate(file, size) == 0; }

inline bool sync(int file) { return ::fsync(file) == 0; }

/// Follows symbolic links to their target, which need not exist. The links must not form a cycle.
inline path end_of_links(path file) {
  for (std::error_code not_a_link;;) {
    const path next = std::filesystem::read_symlink(file, not_a_link);
    if (not_a_link) {
      return file;
    }
    file = file.parent_path() / next;
  }
}

inline bool copy_access_list([[maybe_unused]] const path& from, [[maybe_unused]] int to) {
#if defined(__linux__)
  constexpr const char* name = "system.posix_acl_access";
  std::string list(65536, '\0');
  const auto size = ::getxattr(from.c_str(), name, list.data(), list.size());
  if (size >= 0) {
    return ::fsetxattr(to, name, list.data(), static_cast<std::size_t>(size), 0) == 0;
  }
  (void)::fremovexattr(to, name); // It may have inherited the folder's.
#elif defined(__APPLE__)
  if (const acl_t list = ::acl_get_file(from.c_str(), ACL_TYPE_EXTENDED)) {
    const bool is_copied = ::acl_set_fd_np(to, list, ACL_TYPE_EXTENDED) == 0;
    ::acl_free(list);
    return is_copied;
  }
#endif
  return true;
}

/// Sees to it that a new file which replaces an old one has its owner, group, access control list
/// and mode. Returns false if one of the first three cannot be set.
inline bool inherit_rights(int file, const path& old_file, const file_status& old) {
  file_status own{};
  const bool has_owner =
      (examine(file, own) && own.st_uid == old.st_uid && own.st_gid == old.st_gid) ||
      ::fchown(file, old.st_uid, old.st_gid) == 0;
  if (!has_owner || !copy_access_list(old_file, file)) {
    return false;
  }
  (void)::fchmod(file, old.st_mode & 07777U); // Not every file system has permissions.
  return true;
}

/// Renames a file over the target, which need not exist.
inline bool replace(const path& target, const path& file) {
  const path folder = target.parent_path() / ".";
  if (std::rename(file.c_str(), target.c_str()) != 0) {
    return false;
  }
  // Sync the folder, if possible, so that the rename survives a power cut.
  if (const int number = open(folder, O_RDONLY); number >= 0) {
    (void)sync(number);
    (void)::close(number);
  }
  return true;
}

inline void remove(const path& file) { (void)::unlink(file.c_str()); }

} // namespace sinter::detail::files::os

#endif
