// The calls on files that differ between systems, for Windows. posix.hpp says what each one does.
#pragma once

#if defined(_WIN32)

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <unistd.h>
#include <windows.h>

namespace sinter::detail::files::os {

using std::filesystem::path;
using file_status = struct _stat64;

/// Without O_BINARY, the C library would translate line ends, and stop at a byte 0x1A. A folder
/// cannot be opened, and gives EISDIR.
inline int open(const path& file, int flags) {
  const int number = ::_wopen(file.c_str(), flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE);
  if (std::error_code ignored; number < 0 && errno == EACCES) {
    errno = std::filesystem::is_directory(file, ignored) ? EISDIR : EACCES;
  }
  return number;
}

/// The new file has the old one's access control list, and inherits nothing from its folder.
inline int create_successor(const path& file, const path& old_file) {
  std::vector<std::uint64_t> list(16384); // No security descriptor is larger.
  DWORD size = static_cast<DWORD>(std::span(list).size_bytes());
  SECURITY_ATTRIBUTES rights{sizeof rights, list.data(), FALSE};
  HANDLE handle = INVALID_HANDLE_VALUE;
  if (::GetFileSecurityW(old_file.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size) &&
      ::SetSecurityDescriptorControl(list.data(), SE_DACL_PROTECTED, SE_DACL_PROTECTED)) {
    handle = ::CreateFileW(file.c_str(), GENERIC_WRITE, 0, &rights, CREATE_NEW,
                           FILE_ATTRIBUTE_NORMAL, nullptr);
  }
  if (handle == INVALID_HANDLE_VALUE) {
    errno = ::GetLastError() == ERROR_FILE_EXISTS ? EEXIST : EACCES;
    return -1;
  }
  const int number = ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), O_NOINHERIT);
  if (number < 0) {
    ::CloseHandle(handle);
    (void)::_wunlink(file.c_str());
    errno = EMFILE;
  }
  return number;
}

inline bool examine(int file, file_status& status) { return ::_fstat64(file, &status) == 0; }

/// Only an open file tells how many names it has, and a folder cannot be opened.
inline bool examine(const path& file, file_status& status) {
  const int number = open(file, O_RDONLY);
  if (number < 0) {
    return ::_wstat64(file.c_str(), &status) == 0;
  }
  const bool is_examined = examine(number, status);
  (void)::close(number);
  return is_examined;
}

inline bool may_write(const path& file) {
  const int number = open(file, O_WRONLY);
  return number >= 0 && ::close(number) == 0;
}

inline std::int64_t seek(int file, int origin) { return ::_lseeki64(file, 0, origin); }

inline bool resize(int file, std::int64_t size) {
  errno = ::_chsize_s(file, size);
  return errno == 0;
}

inline bool sync(int file) { return ::_commit(file) == 0; }

/// A link whose target does not exist is not followed.
inline path end_of_links(const path& file) {
  std::wstring name(32768, L'\0'); // No path is longer.
  const int number = open(file, O_RDONLY);
  if (number < 0) {
    return file;
  }
  name.resize(::GetFinalPathNameByHandleW(reinterpret_cast<HANDLE>(::_get_osfhandle(number)),
                                          name.data(), static_cast<DWORD>(name.size()), 0));
  (void)::close(number);
  return name.empty() ? file : path(name);
}

/// `replace` hands on the access control list and the attributes by itself.
inline bool inherit_rights(int /*file*/, const path& /*old_file*/, const file_status& /*old*/) {
  return true;
}

inline void remove(const path& file) { (void)::_wunlink(file.c_str()); }

/// Without a name for the old file, ReplaceFile could fail after it has deleted that.
inline bool replace(const path& target, const path& file) {
  const path old = path(file) += ".old";
  const bool exists = ::GetFileAttributesW(target.c_str()) != INVALID_FILE_ATTRIBUTES;
  if (exists ? ::ReplaceFileW(target.c_str(), file.c_str(), old.c_str(), 0, nullptr, nullptr)
             : ::MoveFileExW(file.c_str(), target.c_str(), MOVEFILE_WRITE_THROUGH)) {
    os::remove(old);
    return true;
  }
  const DWORD error = ::GetLastError();
  (void)::MoveFileW(old.c_str(), target.c_str()); // In case it has already been moved aside.
  errno = error == ERROR_SHARING_VIOLATION ? EBUSY : EACCES;
  return false;
}

} // namespace sinter::detail::files::os

#endif
