// On POSIX, saving loses nothing on a full disk, and keeps a file's permissions, links and owner.
#include "support/catch.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>

#include <csignal>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using sinter::load_npy;
using sinter::save_npy;
using test::tells;

std::string error_saving(const fs::path& path) {
  return test::file_error_of([&] { save_npy(path, std::vector{7}); });
}

/// The message of the `file_error`, where a write fails once a file has this size, as on a full
/// disk.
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
  return test::file_error_of(action);
}

std::pair<uid_t, gid_t> owner_of(const fs::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return {status.st_uid, status.st_gid};
}

TEST_CASE("a full disk leaves the old file, and no other", "[io]") {
  const test::folder here;
  const std::vector<double> many(1000);
  sinter::graph g;
  save_npy(here / "a.npy", std::vector{1.5});
  CHECK(tells(file_error_beyond(500, [&] { save_npy(here / "a.npy", many); }),
              "a.npy: cannot write it"));
  CHECK(tells(file_error_beyond(20, [&] { sinter::save(here / "a.npy", exp(g.input("x"))); }),
              "a.npy: cannot write it"));
  fs::create_hard_link(here / "a.npy", here / "other");
  CHECK(tells(file_error_beyond(500, [&] { save_npy(here / "a.npy", many); }), "write"));
  CHECK(load_npy(here / "a.npy").item<double>() == 1.5);
  CHECK(here.entries() == 2);
}

TEST_CASE("a read-only file is not replaced through a link", "[io]") {
  const test::folder here;
  fs::permissions(here.with("old"), fs::perms{0444});
  fs::create_symlink("given", here / "link");
  CHECK(tells(error_saving(here / "link"), "read-only"));
  CHECK(test::bytes_of(here / "given") == "old");
}

TEST_CASE("saving keeps a file's permissions and the links to it", "[io]") {
  const test::folder here;
  const fs::perms chosen = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(here.with("old"), chosen);
  fs::create_symlink("given", here / "link");
  save_npy(here / "link", std::vector{7});
  CHECK(fs::is_symlink(here / "link"));
  CHECK((fs::status(here / "given").permissions() == chosen));
  CHECK(load_npy(here / "given").item<int>() == 7);
}

TEST_CASE("saving through a dangling link makes its target", "[io]") {
  const test::folder here;
  fs::create_directory(here / "inner");
  fs::create_symlink("inner/second", here / "first");
  fs::create_symlink("../target", here / "inner/second");
  save_npy(here / "first", std::vector{7});
  CHECK((fs::is_symlink(here / "first") && fs::is_symlink(here / "inner/second")));
  CHECK(load_npy(here / "target").item<int>() == 7);

  fs::create_symlink("circle", here / "circle");
  fs::create_symlink("nowhere/target", here / "lost");
  CHECK(tells(error_saving(here / "circle"), "symbolic links"));
  CHECK(tells(error_saving(here / "lost"), "cannot write"));
  CHECK((fs::is_symlink(here / "circle") && fs::is_symlink(here / "lost")));
}

TEST_CASE("saving keeps a file's access control list", "[io]") {
  const test::folder here;
  constexpr const char* name = "system.posix_acl_access";
  // The owner and user 7 may read and write, and nobody else.
  const std::string list =
      "\2\0\0\0\1\0\6\0\xff\xff\xff\xff\2\0\6\0\7\0\0\0\4\0\0\0\xff\xff\xff\xff"
      "\x10\0\6\0\xff\xff\xff\xff\x20\0\0\0\xff\xff\xff\xff"s;
  const bool has_lists =
      ::setxattr(here.with("old").c_str(), name, list.data(), list.size(), 0) == 0;
  save_npy(here / "given", std::vector{7});
  std::string kept(list.size(), '\0');
  ::getxattr((here / "given").c_str(), name, kept.data(), kept.size());
  CHECK((kept == list) == has_lists);
}

// Only root can make another user's file, so CMake runs this for root alone.
TEST_CASE("saving keeps a file's owner and group", "[.][as-root]") {
  const test::folder here;
  const std::pair<uid_t, gid_t> theirs{60001, 60002};
  REQUIRE(::chown(here.with("old").c_str(), theirs.first, theirs.second) == 0);
  fs::permissions(here / "given", fs::perms{0640});
  save_npy(here / "given", std::vector{1});
  CHECK(owner_of(here / "given") == theirs);
  CHECK((fs::status(here / "given").permissions() == fs::perms{0640}));

  fs::permissions(here / ".", fs::perms::all);
  const auto colleague_can_save = [&] {
    const pid_t child = ::fork();
    if (child == 0) {
      const bool is_colleague = ::setgid(theirs.second) == 0 && ::setuid(60003) == 0;
      ::_exit(is_colleague && error_saving(here / "given").empty() ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    return status == 0;
  };
  CHECK_FALSE(colleague_can_save());
  CHECK(load_npy(here / "given").item<int>() == 1);
  fs::permissions(here / "given", fs::perms{0660});
  CHECK(colleague_can_save());
  CHECK(load_npy(here / "given").item<int>() == 7);
  CHECK(owner_of(here / "given") == theirs);
  CHECK(here.entries() == 1);
}

} // namespace
