// Runs the compiler without shell expansion, with its temporary files in one folder. It is killed
// at a time limit, or when this program ends.
#pragma once

#include <sinter/runtime/native/options.hpp>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <crt_externs.h>
#elif !defined(__GLIBC__)
extern "C" char** environ;
#endif

namespace sinter::detail::native {

/// A null-terminated array of pointers to the strings, as `exec` takes it.
inline std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> all(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    all[i] = words[i].data();
  }
  return all;
}

#if defined(__APPLE__)
/// A shared library cannot name `environ` there.
inline char** own_variables() { return *::_NSGetEnviron(); }

/// This flag closes the other descriptors. To name one that is not open would make the spawn fail.
inline constexpr int closing_flag = POSIX_SPAWN_CLOEXEC_DEFAULT;
inline std::vector<int> descriptors_to_close() { return {}; }
#else
inline char** own_variables() { return environ; }

inline constexpr int closing_flag = 0;

/// This program's open file descriptors, except the three standard ones.
inline std::vector<int> descriptors_to_close() {
  std::vector<int> all;
  for (const auto& each : std::filesystem::directory_iterator("/dev/fd")) {
    if (const int number = std::stoi(each.path().filename()); number > 2) {
      all.push_back(number);
    }
  }
  return all;
}
#endif

/// Starts a program in a process group, or in a new one if `group` is 0. It reads from `input`,
/// writes to the log, and inherits no other descriptor and no signal settings. Its temporary files
/// go in the log's folder, and so are removed with it.
inline pid_t start(std::vector<std::string> command, pid_t group, int input,
                   const std::filesystem::path& log) {
  std::vector<std::string> variables{"TMPDIR=" + log.parent_path().string(), "LC_ALL=C"};
  for (char** next = own_variables(); next != nullptr && *next != nullptr; ++next) {
    if (const std::string_view each = *next;
        !each.starts_with("TMPDIR=") && !each.starts_with("LC_ALL=")) {
      variables.emplace_back(each);
    }
  }
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> settings = pointers_to(variables);
  const std::vector<int> unwanted = descriptors_to_close();

  int error = 0;
  const auto succeeds = [&](int result) { return (error = result) == 0; };
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  const auto redirects = [&] {
    const bool done =
        succeeds(input < 0 ? ::posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0)
                           : ::posix_spawn_file_actions_adddup2(&files, input, 0));
    for (const int number : unwanted) {
      (void)::posix_spawn_file_actions_addclose(&files, number);
    }
    return done &&
           succeeds(::posix_spawn_file_actions_addopen(&files, 1, log.c_str(),
                                                       O_WRONLY | O_CREAT | O_TRUNC, 0600)) &&
           succeeds(::posix_spawn_file_actions_adddup2(&files, 1, 2));
  };
  constexpr short flags =
      POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | closing_flag;
  pid_t child = 0;
  if (succeeds(::posix_spawn_file_actions_init(&files))) {
    if (succeeds(::posix_spawnattr_init(&attributes))) {
      (void)(redirects() && succeeds(::posix_spawnattr_setsigmask(&attributes, &none)) &&
             succeeds(::posix_spawnattr_setsigdefault(&attributes, &all)) &&
             succeeds(::posix_spawnattr_setpgroup(&attributes, group)) &&
             succeeds(::posix_spawnattr_setflags(&attributes, flags)) &&
             succeeds(::posix_spawn(&child, arguments[0], &files, &attributes, arguments.data(),
                                    settings.data())));
      ::posix_spawnattr_destroy(&attributes);
    }
    ::posix_spawn_file_actions_destroy(&files);
  }
  if (error != 0) {
    refuse((group == 0 ? "" : "the compiler ") + command[0] + " could not be run", error);
  }
  return child;
}

inline void reap(pid_t child) {
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// A process group that is killed when this object is destroyed or this program ends, even by a
/// crash. Its leader is a shell, which kills the group when a pipe from this program closes.
class process_group {
public:
  explicit process_group(const std::filesystem::path& log) {
    if (::pipe(pipe_.ends) != 0 || ::fcntl(pipe_.ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
        ::fcntl(pipe_.ends[1], F_SETFD, FD_CLOEXEC) != 0) {
      refuse("cannot make a pipe");
    }
    leader_ = start({"/bin/sh", "-c", "read line; kill -s KILL 0"}, 0, pipe_.ends[0], log);
  }
  process_group(const process_group&) = delete;
  process_group& operator=(const process_group&) = delete;
  ~process_group() {
    kill();
    reap(leader_);
  }

  [[nodiscard]] pid_t id() const { return leader_; }

  void kill() {
    if (!std::exchange(is_killed_, true)) {
      ::kill(-leader_, SIGKILL);
    }
  }

private:
  struct owned_pipe {
    int ends[2]{-1, -1};
    ~owned_pipe() {
      ::close(ends[0]);
      ::close(ends[1]);
    }
  } pipe_;
  pid_t leader_ = 0;
  bool is_killed_ = false;
};

/// Runs a compiler. Returns how it failed, as the end of a sentence, or an empty string on success.
/// It polls, since the handling of SIGCHLD belongs to the application.
inline std::string run(const std::vector<std::string>& command, const std::filesystem::path& log,
                       std::chrono::milliseconds limit) {
  process_group group(log);
  const pid_t child = start(command, group.id(), -1, log);
  using clock = std::chrono::steady_clock;
  const clock::time_point begun = clock::now();
  int status = 0;
  for (pid_t ended = 0; (ended = ::waitpid(child, &status, WNOHANG)) != child;) {
    if (ended < 0 && errno != EINTR) {
      return "left no exit status, as this program ignores SIGCHLD or has taken it";
    }
    if (std::chrono::duration_cast<std::chrono::milliseconds>(clock::now() - begun) >= limit) {
      group.kill();
      reap(child);
      return "did not finish in " + std::to_string(limit.count()) + " ms";
    }
    ::poll(nullptr, 0, 1);
  }
  if (WIFSIGNALED(status)) {
    return "was ended by signal " + std::to_string(WTERMSIG(status));
  }
  // POSIX also lets `posix_spawn` report a failed `exec` as exit status 127.
  if (WEXITSTATUS(status) == 127) {
    return "could not be run, or could not run a program that it needs";
  }
  return WEXITSTATUS(status) == 0 ? ""
                                  : "failed with status " + std::to_string(WEXITSTATUS(status));
}

} // namespace sinter::detail::native
