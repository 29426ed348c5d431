// Compilers that misbehave, and what a compiler inherits.
#include "runtime/native/bench.hpp"
#include "runtime/native/samples.hpp"

#include <sinter/native.hpp>

#include <chrono>
#include <csignal>
#include <span>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace std::chrono_literals;
using test::bench;
using test::files_in;
using test::write_file;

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
