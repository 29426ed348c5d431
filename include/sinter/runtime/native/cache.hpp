// The cache of built libraries. Anyone who can write to its folder can run code in this program, so
// only the user may have write access.
//
// An entry holds the paths of a library's headers, the library, the full text of its key, and a
// digest of all that and of the headers' contents. A changed header therefore invalidates the
// entry. Entries are installed by a rename, so processes need no lock: at worst, two build the same
// one.
#pragma once

#include <sinter/core/digest.hpp>
#include <sinter/runtime/files/bytes.hpp>
#include <sinter/runtime/files/file.hpp>
#include <sinter/runtime/native/options.hpp>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sinter::detail::native {

/// Reads an environment variable. It is empty if unset, or if the program is setuid or setgid.
inline std::string environment(const char* name) {
  const bool is_trusted = ::getuid() == ::geteuid() && ::getgid() == ::getegid();
  const char* const value = is_trusted ? std::getenv(name) : nullptr;
  return value != nullptr ? value : "";
}

/// The digest of the bytes, as 32 hexadecimal digits.
inline std::string digest_text(std::string_view bytes) {
  digest state = absorb(digest{}, bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    state = absorb(state, files::from_little_endian(bytes.substr(at)));
  }
  std::string text;
  for (const std::uint64_t word : {state.high, state.low}) {
    for (int shift = 60; shift >= 0; shift -= 4) {
      text += "0123456789abcdef"[word >> shift & 15];
    }
  }
  return text;
}

inline std::string contents_of(const std::filesystem::path& path,
                               std::size_t most = std::size_t{1} << 30) {
  files::input_file file(path);
  return file.bytes(std::min(file.left(), most), "it");
}

/// Writes a new file that only the user may read. There is no fsync, since an entry that a power
/// cut damages is rebuilt.
class new_file : files::descriptor {
public:
  new_file(const std::filesystem::path& path, std::string_view bytes) : descriptor(path) {
    number = files::os::open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    require(number >= 0, "cannot write it");
    write_all(bytes);
    require(close(), "cannot write it");
  }
};

/// A temporary folder in the cache for one build or load. It is locked while in use, so that other
/// processes can tell it from one whose process was killed.
class workshop {
public:
  explicit workshop(const std::filesystem::path& cache) {
    remove_abandoned(cache);
    std::string name = (cache / prefix).string() + "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
      refuse("cannot write to the cache " + cache.string());
    }
    path_ = std::move(name);
    lock_ = locked(path_);
  }
  workshop(const workshop&) = delete;
  workshop& operator=(const workshop&) = delete;
  ~workshop() { remove(path_, lock_); }

  std::filesystem::path operator/(std::string_view file) const { return path_ / file; }

private:
  static constexpr std::string_view prefix = ".sinter-work-";

  /// Locks a folder. Returns the descriptor that holds the lock, or -1 on failure.
  static int locked(const std::filesystem::path& folder) {
    const int number = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (number >= 0 && ::flock(number, LOCK_EX | LOCK_NB) != 0) {
      ::close(number);
      return -1;
    }
    return number;
  }

  static void remove(const std::filesystem::path& folder, int lock) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    if (lock >= 0) {
      ::close(lock);
    }
  }

  /// Removes unlocked work folders. Those under a minute old are kept, as they may not be locked
  /// yet.
  static void remove_abandoned(const std::filesystem::path& cache) {
    const auto lately = std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1);
    for (const auto& each : std::filesystem::directory_iterator(cache)) {
      std::error_code failure;
      if (each.path().filename().string().starts_with(prefix) &&
          each.last_write_time(failure) < lately && !failure) {
        if (const int lock = locked(each.path()); lock >= 0) {
          remove(each.path(), lock);
        }
      }
    }
  }

  std::filesystem::path path_;
  int lock_ = -1;
};

struct built_library {
  std::string bytes;
  /// The paths of the headers that the compiler read for it.
  std::vector<std::string> headers;
  /// When the build began.
  std::filesystem::file_time_type begun{};
};

class cache {
public:
  /// Makes the folder if need be. Throws unless it is private.
  explicit cache(const std::filesystem::path& chosen) {
    for (const auto& part : std::filesystem::absolute(chosen.empty() ? usual_folder() : chosen)) {
      folder_ /= part;
      // For a folder that exists, mkdir may give any error: on macOS, EISDIR for the root.
      std::error_code ignored;
      if (!exists(folder_, ignored) && ::mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
        refuse("cannot make the folder " + folder_.string() + " for the cache");
      }
    }
    // Resolve symbolic links, so that the path that is checked is the one that is used.
    folder_ = std::filesystem::canonical(folder_);
    for (std::filesystem::path at = folder_; require_safe(at), at != at.parent_path();) {
      at = at.parent_path();
    }
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Returns the cached library. The result is empty if the entry is missing, damaged or out of
  /// date, or if another user could have written it.
  [[nodiscard]] std::string find(const std::string& key) const {
    const std::filesystem::path path = path_for(key);
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
      return {};
    }
    try {
      const std::string entry = contents_of(path);
      const built_library library = library_in(entry, key);
      return entry == entry_for(key, library) ? library.bytes : "";
    } catch (const file_error&) {
      return {};
    }
  }

  /// Stores a library, unless its headers changed during the build. A failure is ignored, as it
  /// only costs another build.
  void keep(const std::string& key, const built_library& library, const workshop& work) const {
    try {
      const new_file entry(work / "entry", entry_for(key, library));
      const auto ended = last_write_time(work / "entry");
      for (const std::string& header : library.headers) {
        if (const auto at = std::filesystem::last_write_time(header);
            at > library.begun && at <= ended) {
          return;
        }
      }
    } catch (const std::runtime_error&) {
      return;
    }
    const std::filesystem::path path = path_for(key);
    if (std::error_code ignored; is_directory(symlink_status(path, ignored))) {
      std::filesystem::remove_all(path, ignored);
    }
    (void)std::rename((work / "entry").c_str(), path.c_str());
  }

private:
  static std::filesystem::path usual_folder() {
    if (const std::filesystem::path all = environment("XDG_CACHE_HOME"); all.is_absolute()) {
      return all / "sinter";
    }
    if (const std::filesystem::path home = environment("HOME"); home.is_absolute()) {
      return home / ".cache" / "sinter";
    }
    throw obstacle("there is no folder for the cache; set XDG_CACHE_HOME or HOME");
  }

  /// Serializes an entry. A null character ends each path, and another ends the list of paths.
  static std::string entry_for(const std::string& key, const built_library& library) {
    std::string entry;
    std::string digests;
    for (const std::string& header : library.headers) {
      entry.append(header).push_back('\0');
      digests += digest_text(contents_of(header));
    }
    entry.append(1, '\0').append(library.bytes).append(key);
    return entry + digest_text(entry + digests);
  }

  static built_library library_in(std::string_view entry, const std::string& key) {
    entry.remove_suffix(std::min(key.size() + digest_text("").size(), entry.size()));
    built_library library;
    for (std::size_t end = 0; (end = entry.find('\0')) != std::string_view::npos;) {
      const std::string_view path = std::exchange(entry, entry.substr(end + 1)).substr(0, end);
      if (path.empty()) {
        break;
      }
      library.headers.emplace_back(path);
    }
    library.bytes = entry;
    return library;
  }

  [[nodiscard]] std::filesystem::path path_for(const std::string& key) const {
    return folder_ / (digest_text(key) + ".native");
  }

  /// Throws if another user could write to the cache, or replace it through an ancestor folder. An
  /// ancestor may belong to root, be writable by the user's own group, or be sticky, as /tmp is.
  void require_safe(const std::filesystem::path& at) const {
    struct stat status{};
    if (::lstat(at.c_str(), &status) != 0) {
      refuse("cannot examine " + at.string());
    }
    const bool is_around = at != folder_;
    const auto deny = [&](const char* fault) {
      throw obstacle("the cache " + folder_.string() +
                     " is refused: " + (is_around ? at.string() : "it") + fault);
    };
    if (!S_ISDIR(status.st_mode)) {
      deny(" is not a folder");
    }
    if (status.st_uid != ::geteuid() && (!is_around || status.st_uid != 0)) {
      deny(" belongs to another user");
    }
    const mode_t others = is_around && status.st_gid == ::getegid() ? S_IWOTH : S_IWOTH | S_IWGRP;
    if ((status.st_mode & others) != 0 && (!is_around || (status.st_mode & S_ISVTX) == 0)) {
      deny(" can be written to by others");
    }
  }

  std::filesystem::path folder_;
};

} // namespace sinter::detail::native
