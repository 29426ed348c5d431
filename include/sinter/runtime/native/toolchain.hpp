// Finds the compiler and the headers, runs the build, and describes the toolchain for the cache
// key.
#pragma once

#include <sinter/core/version.hpp>
#include <sinter/runtime/native/cache.hpp>
#include <sinter/runtime/native/process.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <unistd.h>

namespace sinter::detail::native {

/// Splits a colon-separated list. Relative folders are dropped, as they depend on the working
/// folder.
inline std::vector<std::filesystem::path> absolute_folders_in(std::string_view list) {
  std::vector<std::filesystem::path> all;
  while (!list.empty()) {
    const std::string_view first = list.substr(0, list.find(':'));
    if (first.starts_with('/')) {
      all.emplace_back(first);
    }
    list.remove_prefix(std::min(first.size() + 1, list.size()));
  }
  return all;
}

inline std::filesystem::path find_compiler(std::string name) {
  name = name.empty() ? environment("SINTER_CXX") : name;
  name = name.empty() ? "c++" : name;
  const auto is_a_program = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) {
    return is_a_program(name) ? std::filesystem::absolute(name)
                              : throw obstacle("there is no compiler at " + name);
  }
  for (const std::filesystem::path& folder : absolute_folders_in(environment("PATH"))) {
    if (is_a_program(folder / name)) {
      return folder / name;
    }
  }
  throw obstacle("there is no compiler " + name +
                 " in PATH; install one, or name it in SINTER_CXX");
}

/// The include folders that this program was built with. The target `sinter::native` defines the
/// macro.
inline std::vector<std::filesystem::path> folders_of_the_build() {
#if defined(SINTER_INCLUDE_PATH)
  return absolute_folders_in(SINTER_INCLUDE_PATH);
#else
  constexpr std::string_view here = __FILE__;
  return absolute_folders_in(here.substr(0, here.rfind("/sinter/runtime/native/")));
#endif
}

inline void require_headers(const std::vector<std::filesystem::path>& folders) {
  const auto has_them = [](const std::filesystem::path& folder) {
    std::error_code ignored;
    return exists(folder / "sinter/runtime/native/native_library.hpp", ignored);
  };
  if (std::ranges::none_of(folders, has_them)) {
    throw obstacle("Sinter's headers were not found; name their folder in include_folders, or "
                   "build this program with an absolute path to it");
  }
}

/// Splits a make rule, as a compiler's -MD writes it, into words.
inline std::vector<std::string> words_of_rule(std::string_view rule) {
  std::vector<std::string> words(1);
  for (; !rule.empty(); rule.remove_prefix(1)) {
    if (rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$")) {
      rule.remove_prefix(1);
      words.back() += rule[0];
    } else if (rule[0] == ' ' || rule[0] == '\n' || rule.starts_with("\\\n")) {
      words.emplace_back();
    } else {
      words.back() += rule[0];
    }
  }
  std::erase(words, "");
  return words;
}

class toolchain {
public:
  toolchain(const native_options& options, const std::vector<std::string_view>& instruction_set)
      : command_{find_compiler(options.compiler),
                 "-std=c++20",
                 "-O3",
                 "-DNDEBUG",
                 "-shared",
                 "-fPIC",
                 "-fvisibility=hidden",
                 "-fvisibility-inlines-hidden"},
        time_limit_(options.time_limit) {
    command_.insert(command_.end(), instruction_set.begin(), instruction_set.end());
    const std::vector<std::filesystem::path> folders =
        options.include_folders.empty() ? folders_of_the_build() : options.include_folders;
    for (const std::filesystem::path& folder : folders) {
      command_.push_back("-I" + std::filesystem::absolute(folder).string());
    }
    command_.insert(command_.end(), options.flags.begin(), options.flags.end());
    require_headers(folders);
  }

  /// A text for the cache key: everything that a library depends on except its source and headers.
  /// It includes the output of --version, since the program at the compiler's path may be a
  /// wrapper.
  [[nodiscard]] std::string identity(const workshop& work) const {
    run_compiler({command_[0], "--version"}, work);
    const std::filesystem::path program = std::filesystem::canonical(command_[0]);
    std::vector<std::string> facts{
        std::to_string(SINTER_VERSION),
        contents_of(work / "log"),
        program.native(),
        digest_text(contents_of(program, std::size_t{1} << 20)),
        std::to_string(file_size(program)),
        std::to_string(static_cast<long long>(last_write_time(program).time_since_epoch().count())),
        environment("CPATH"),
        environment("CPLUS_INCLUDE_PATH")};
    facts.insert(facts.end(), command_.begin(), command_.end());
    // Prefix each item with its length, so that different lists give different texts.
    std::string text;
    for (const std::string& fact : facts) {
      text.append(std::to_string(fact.size())).append(" ").append(fact).append("\n");
    }
    return text;
  }

  [[nodiscard]] built_library build(const std::string& source, const workshop& work) const {
    const new_file written(work / "loops.cpp", source);
    std::vector<std::string> command = command_;
    command.insert(command.end(), {"-MD", "-MF", work / "headers", "-MT", "loops",
                                   work / "loops.cpp", "-o", work / "loops.so"});
    run_compiler(command, work);
    if (!exists(work / "loops.so") || is_empty(work / "loops.so")) {
      fail("made no library", work);
    }
    built_library built{contents_of(work / "loops.so"), {}, last_write_time(work / "loops.cpp")};
    if (exists(work / "headers")) {
      built.headers = words_of_rule(contents_of(work / "headers"));
      std::erase_if(built.headers, [](const std::string& word) {
        return word == "loops:" || word.ends_with("/loops.cpp");
      });
    }
    return built;
  }

private:
  void run_compiler(const std::vector<std::string>& command, const workshop& work) const {
    if (const std::string failure = run(command, work / "log", time_limit_); !failure.empty()) {
      fail(failure, work);
    }
  }

  [[noreturn]] void fail(const std::string& failure, const workshop& work) const {
    throw obstacle("the compiler " + command_[0] + ' ' + failure + first_error(work / "log"));
  }

  /// A colon and the log's first line that contains "error", or else its first line.
  static std::string first_error(const std::filesystem::path& log) {
    const std::string all = contents_of(log, std::size_t{1} << 20);
    const std::size_t word = all.find("error");
    const std::size_t start = word == std::string::npos ? 0 : all.rfind('\n', word) + 1;
    const std::string line = all.substr(start, all.find('\n', start) - start);
    return line.empty() ? "" : ": " + files::printable(line, 400);
  }

  std::vector<std::string> command_;
  std::chrono::milliseconds time_limit_;
};

} // namespace sinter::detail::native
