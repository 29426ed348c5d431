// The cache, and compilers that misbehave. Scripts stand in for them, and hand out one real
// library.
#include "runtime/native/samples.hpp"
#include "support/folder.hpp"
#include "support/paths.hpp"

#include <sinter/native.hpp>

#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

void write_file(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

/// Sets or unsets a variable while it lives.
class setting {
public:
  setting(const char* name, const char* text) : name_(name) {
    if (const char* const before = std::getenv(name)) {
      before_ = before;
    }
    set(text);
  }
  setting(const setting&) = delete;
  setting& operator=(const setting&) = delete;
  ~setting() { set(before_ ? before_->c_str() : nullptr); }

private:
  void set(const char* text) const {
    (void)(text != nullptr ? ::setenv(name_, text, 1) : ::unsetenv(name_));
  }

  const char* name_;
  std::optional<std::string> before_;
};

/// A cache, and a compiler that counts its runs.
class bench {
public:
  test::folder folder;
  sinter::native_options options{.compiler = folder / "compiler", .cache = folder / "cache"};

  /// The script runs in the folder, and is to write the file $output. It may list headers in the
  /// file $headers. Asked for its version, the compiler prints the file of that name.
  explicit bench(const std::string& script) { install(script); }

  /// Its compiler answers every source with the library for `x + 1`.
  bench() : bench(copies) { write_file(folder / "library", library()); }

  static constexpr const char* copies = "cp library \"$output\"";

  void install(const std::string& script) const {
    write_file(folder / "compiler",
               R"(#!/bin/sh
cd "${0%/*}"
[ "$1" != --version ] || { [ ! -e version ] || cat version; exit; }
echo >>runs
for word; do [ "$output" != -MF ] || headers=$word; output=$word; done
)" + script + '\n');
    fs::permissions(folder / "compiler", fs::perms::owner_all);
  }

  [[nodiscard]] std::size_t runs() const {
    return exists(folder / "runs") ? file_size(folder / "runs") : 0;
  }

  [[nodiscard]] sinter::compiled_function compile(const test::sample& all) const {
    return sinter::compile_native(all.inputs, all.outputs, all.optimizer, options);
  }

  /// Why `x + 1` is not native. It must be right all the same.
  [[nodiscard]] std::string obstacle() const {
    const sinter::compiled_function f = compile(test::sample_of({{"x"}}, {}, {"x + 1"}));
    CHECK(test::doubles_in(f(std::vector{1.0, 2.0})[0]) == std::vector{2.0, 3.0});
    CHECK(f.is_native() == f.why_not_native().empty());
    return f.why_not_native();
  }

  /// How often the compiler runs to make `x + 1` native.
  [[nodiscard]] std::size_t builds() const {
    const std::size_t before = runs();
    CHECK(obstacle() == ""); // NOLINT(*-size-empty): a failure shows it
    return runs() - before;
  }

private:
  static const std::string& library() {
    static const std::string bytes = [] {
      bench real(std::string("'") + test::compiler + R"(' "$@" && cp "$output" library)");
      // The real compiler lists this header, among the system's.
      write_file(real.folder / "a #1 $b.h", "");
      real.options.flags = {"-include", real.folder / "a #1 $b.h"};
      REQUIRE(real.builds() == 1);
      CHECK(real.builds() == 0);
      const std::string entry = test::bytes_of(files_in(real.options.cache).at(0));
      CHECK((test::mentions(entry, "/xsimd/xsimd.hpp") && test::mentions(entry, "/boost/mp11/")));
      CHECK(test::mentions(entry.substr(0, entry.find("\x7f"
                                                      "ELF")),
                           "/a #1 $b.h"));
      return test::bytes_of(real.folder / "library");
    }();
    return bytes;
  }
};

TEST_CASE("a graph is built once, whatever its names, and it is the library that runs",
          "[native]") {
  const bench own;
  CHECK(own.builds() == 1);
  CHECK(own.builds() == 0);
  CHECK(own.compile(test::sample_of({{"other"}}, {}, {"1 + other"})).is_native());
  CHECK(own.runs() == 1);
  CHECK(files_in(own.options.cache).size() == 1);

  const sinter::compiled_function misled = own.compile(test::sample_of({{"x"}}, {}, {"x + 2"}));
  std::vector xs{1.0, 2.0};
  misled.into(xs)(xs);
  misled.into(xs).bind(xs)();
  CHECK(test::doubles_in(misled(xs)[0]) == std::vector{4.0, 5.0});
  CHECK(misled(sinter::array<double, 2>{{1}})[0].item<double>() == 2);
}

TEST_CASE("another graph, compiler, flag or header is another entry", "[native]") {
  bench own;
  for (const test::sample& each :
       {test::sample_of({{"x"}}, {}, {"x * 0.0"}), test::sample_of({{"x"}}, {}, {"x * -0.0"}),
        test::sample_of({}, {{"x"}}, {"x * 0.0"}), test::sample_of({{"x"}, {"y"}}, {}, {"x * 0.0"}),
        test::sample_of({{"x", sinter::dtype::float32}}, {}, {"x * 0.0"}),
        test::sample_of({{"x"}}, {}, {"log(1 + x)"}),
        test::sample_of({{"x"}}, {}, {"log(1 + x)"}, sinter::stable)}) {
    CHECK(own.compile(each).is_native());
  }
  CHECK(own.runs() == 7);
  CHECK(own.builds() == 1);

  own.options.flags = {"-mavx", "-g"};
  CHECK(own.builds() == 1);
  own.options.flags = {"-mavx -g"};
  CHECK(own.builds() == 1);
  own.options.flags = {};
  CHECK(own.builds() == 0);

  last_write_time(own.folder / "compiler", last_write_time(own.folder / "compiler") - 1h);
  CHECK(own.builds() == 1);
  fs::copy_file(own.folder / "compiler", own.folder / "another");
  own.options.compiler = own.folder / "another";
  CHECK(own.builds() == 1);

  write_file(own.folder / "version", "The one behind the wrapper is new.");
  CHECK(own.builds() == 1);
  CHECK(own.builds() == 0);

  own.options.include_folders = {own.folder / "include"};
  CHECK(test::mentions(own.obstacle(), "headers were not found"));
}

TEST_CASE("an entry is out of date when any header that it was built from is", "[native]") {
  const bench own;
  own.install(std::string(R"(printf 'loops: \\\n %s\n' "$PWD/x\\ simd.hpp" >"$headers"; )") +
              bench::copies);
  const fs::path header = own.folder / "x simd.hpp";
  const auto long_ago = last_write_time(own.folder / "compiler") - 1h;
  for (const char* text : {"one", "two"}) {
    write_file(header, text);
    last_write_time(header, long_ago);
    CHECK(own.builds() == 1);
    CHECK(own.builds() == 0);
  }
  fs::remove(header);
  CHECK(own.builds() == 1);

  // A header that changes during the build may have been read before that.
  own.install(std::string(R"(echo "loops: $PWD/late.hpp" >"$headers"; sleep 0.02; : >late.hpp; )") +
              bench::copies);
  CHECK(own.builds() == 1);
  CHECK(own.builds() == 1);
}

TEST_CASE("the compiler is given the instruction set, and its words with no shell", "[native]") {
  bench own;
  own.install(std::string("printf '%s\\n' \"$@\" >words\n") + bench::copies);
  own.options.flags = {"-DA=$HOME `b`; *"};
  own.options.cache = own.folder / "a 'b' $c; d";
  CHECK(own.builds() == 1);
  const std::string words = test::bytes_of(own.folder / "words");
  CHECK(test::mentions(words, "\n-DA=$HOME `b`; *\n"));
#if defined(__AVX2__)
  CHECK(test::mentions(words, "\n-mavx2\n"));
#else
  CHECK_FALSE(test::mentions(words, "\n-mavx2\n"));
#endif
}

TEST_CASE("the environment names the compiler and the cache, unless the options do", "[native]") {
  bench own;
  own.options = {};
  const setting compiler("SINTER_CXX", (own.folder / "compiler").c_str());
  const setting home("HOME", (own.folder / "home").c_str());
  const setting relative("XDG_CACHE_HOME", "relative");
  CHECK(own.builds() == 1);
  CHECK(files_in(own.folder / "home/.cache/sinter").size() == 1);
  {
    const setting caches("XDG_CACHE_HOME", (own.folder / "caches").c_str());
    CHECK(own.builds() == 1);
    CHECK(files_in(own.folder / "caches/sinter").size() == 1);
  }
  const setting homeless("HOME", nullptr);
  CHECK(test::mentions(own.obstacle(), "no folder for the cache"));

  const setting unnamed("SINTER_CXX", nullptr);
  const setting path("PATH", (own.folder / "home").c_str());
  CHECK(test::mentions(own.obstacle(), "there is no compiler c++ in PATH"));
}

TEST_CASE("the cache is the user's alone", "[native]") {
  bench own;
  own.options.cache = own.folder / "around/cache";
  const mode_t mask = ::umask(0);
  CHECK(own.builds() == 1);
  ::umask(mask);
  const fs::path entry = files_in(own.options.cache).at(0);
  CHECK(status(own.folder / "around").permissions() == fs::perms{0700});
  CHECK(status(own.options.cache).permissions() == fs::perms{0700});
  CHECK(status(entry).permissions() == fs::perms{0600});

  for (const fs::perms mode : {fs::perms{0770}, fs::perms{0707}, fs::perms{01777}}) {
    permissions(own.options.cache, mode);
    CHECK(test::mentions(own.obstacle(), "is refused: it can be written to by others"));
  }
  permissions(own.options.cache, fs::perms{0700});
  permissions(own.folder / "around", fs::perms{0777});
  CHECK(test::mentions(own.obstacle(), "around can be written to by others"));
  permissions(own.folder / "around", fs::perms{01777});
  CHECK(own.builds() == 0);

  permissions(entry, fs::perms{0666});
  CHECK(own.builds() == 1);
  CHECK(status(entry).permissions() == fs::perms{0600});

  own.options.cache = own.folder / "library";
  CHECK(test::mentions(own.obstacle(), "it is not a folder"));
  CHECK(own.runs() == 2);
}

TEST_CASE("a damaged entry is rebuilt, and what was loaded from it goes on working", "[native]") {
  const bench own;
  const sinter::compiled_function f = own.compile(test::sample_of({{"x"}}, {}, {"x + 1"}));
  const fs::path entry = files_in(own.options.cache).at(0);
  const std::string whole = test::bytes_of(entry);
  const auto flipped = [&](std::size_t at) {
    return whole.substr(0, at) + static_cast<char>(whole[at] ^ 1) + whole.substr(at + 1);
  };
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() / 2), whole.substr(0, whole.size() - 1),
        whole + '\0', flipped(0), flipped(whole.size() / 2), flipped(whole.size() - 40),
        flipped(whole.size() - 1)}) {
    write_file(entry, damaged);
    CHECK(f(1)[0].item<double>() == 2);
    CHECK(own.builds() == 1);
    CHECK((test::bytes_of(entry) == whole));
  }
  fs::remove(entry);
  create_directories(entry / "inner");
  CHECK(own.builds() == 1);
  CHECK(own.builds() == 0);
}

TEST_CASE("two processes build one entry at once", "[native]") {
  bench own;
  // Neither compiler ends before both have begun.
  own.install(std::string("until [ $(wc -l <runs) -ge 2 ]; do sleep 0.01; done\n") + bench::copies);
  own.options.time_limit = 60s;
  const test::sample all = test::sample_of({{"x"}}, {}, {"x + 1"});
  const pid_t other = ::fork();
  REQUIRE(other >= 0);
  if (other == 0) {
    const sinter::compiled_function f = own.compile(all);
    ::_exit(f.is_native() && f(1)[0].item<double>() == 2 ? 0 : 1);
  }
  CHECK(own.obstacle().empty());
  int status = -1;
  ::waitpid(other, &status, 0);
  CHECK(status == 0);
  CHECK(own.runs() == 2);
  CHECK(files_in(own.options.cache).size() == 1);
  CHECK(own.builds() == 0);
}

TEST_CASE("what a killed process has left in the cache is removed later", "[native]") {
  const bench own;
  CHECK(own.builds() == 1);
  const fs::path left = own.options.cache / ".sinter-work-left";
  create_directories(left / "inner");
  const sinter::detail::native::workshop busy(own.options.cache);
  CHECK(exists(left));
  for (const fs::path& each : {left, busy / "."}) {
    last_write_time(each, last_write_time(each) - 1h);
  }
  CHECK(own.builds() == 0);
  CHECK_FALSE(exists(left));
  CHECK(exists(busy / "."));
}

TEST_CASE("a compiler that is missing or fails gives a reason, and leaves nothing", "[native]") {
  const auto says = [](const std::string& script, const std::string& reason) {
    const bench own(script);
    return test::mentions(own.obstacle(), reason) && files_in(own.options.cache).empty();
  };
  CHECK(says("echo note; printf 'a: error: \\033no\\n' >&2; exit 3",
             "failed with status 3: a: error: ?no"));
  CHECK(says("kill -KILL $$", "was ended by signal 9"));
  CHECK(says("exit 127", "could not be run"));
  CHECK(says("true", "made no library"));
  CHECK(says("echo text >\"$output\"", "the library cannot be loaded"));

  bench own("");
  write_file(own.folder / "compiler", "It is not a program.\n");
  CHECK(test::mentions(own.obstacle(), "could not be run"));
  own.options.compiler = own.folder / "missing";
  CHECK(test::mentions(own.obstacle(), "there is no compiler at /"));

  const auto idle = sinter::routine("idle", [](std::span<const double>, std::span<double>) {});
  test::sample all = test::sample_of({{"x"}}, {}, {});
  all.outputs = {idle(all.inputs[0])};
  CHECK(test::mentions(own.compile(all).why_not_native(), "the routine idle"));
}

TEST_CASE("the compiler inherits no descriptor", "[native]") {
  const bench own;
  const int plain = ::open((own.folder / "library").c_str(), O_RDONLY);
  const int high = ::fcntl(plain, F_DUPFD, 200);
  own.install("[ ! -e /dev/fd/" + std::to_string(high) + " ] && [ ! /dev/fd/" +
              std::to_string(plain) + " -ef library ] && " + bench::copies);
  CHECK(own.builds() == 1);
  ::close(plain);
  ::close(high);
}

/// Its compiler starts a process that hangs, and holds a named pipe open for as long as it lives.
struct hanging : bench {
  int reader;

  hanging() : bench("{ echo; sleep 60; } >pipe & wait") {
    ::mkfifo((folder / "pipe").c_str(), 0600);
    reader = ::open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  }
  hanging(const hanging&) = delete;
  hanging& operator=(const hanging&) = delete;
  ~hanging() { ::close(reader); }

  /// 1 once that process has begun, then 0 once it has ended; or -1 after waiting in vain.
  [[nodiscard]] ssize_t next() const {
    pollfd wanted{reader, POLLIN, 0};
    char byte = 0;
    return ::poll(&wanted, 1, 20'000) == 1 ? ::read(reader, &byte, 1) : -1;
  }
};

TEST_CASE("a compiler that hangs is ended, with what it has started", "[native]") {
  hanging own;
  own.options.time_limit = 1s;
  CHECK(test::mentions(own.obstacle(), "did not finish in 1000 ms"));
  CHECK(own.next() == 1);
  CHECK(own.next() == 0);
  CHECK(files_in(own.options.cache).empty());
}

TEST_CASE("the compiler ends with the program", "[native]") {
  for (const int signal : {SIGINT, SIGKILL}) {
    const hanging own;
    const test::sample all = test::sample_of({{"x"}}, {}, {"x + 1"});
    const pid_t program = ::fork();
    REQUIRE(program >= 0);
    if (program == 0) {
      (void)std::signal(SIGINT, SIG_DFL);
      ::_exit(own.compile(all).is_native() ? 0 : 1);
    }
    CHECK(own.next() == 1);
    ::kill(program, signal);
    ::waitpid(program, nullptr, 0);
    CHECK(own.next() == 0);
  }
}

} // namespace
