// The cache of native code.
#include "runtime/native/bench.hpp"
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
#include <string>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::bench;
using test::files_in;
using test::write_file;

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

} // namespace
