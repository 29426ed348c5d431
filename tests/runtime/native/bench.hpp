// A script that stands in for the compiler, and hands out one real library.
#pragma once

#include "runtime/native/samples.hpp"
#include "support/folder.hpp"
#include "support/paths.hpp"

#include <sinter/native.hpp>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace test {

inline void write_file(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  return {std::filesystem::directory_iterator(folder), {}};
}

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
    std::filesystem::permissions(folder / "compiler", std::filesystem::perms::owner_all);
  }

  [[nodiscard]] std::size_t runs() const {
    return exists(folder / "runs") ? file_size(folder / "runs") : 0;
  }

  [[nodiscard]] sinter::compiled_function compile(const sample& all) const {
    return sinter::compile_native(all.inputs, all.outputs, all.optimizer, options);
  }

  /// Why `x + 1` is not native. It must be right all the same.
  [[nodiscard]] std::string obstacle() const {
    const sinter::compiled_function f = compile(sample_of({{"x"}}, {}, {"x + 1"}));
    CHECK(doubles_in(f(std::vector{1.0, 2.0})[0]) == std::vector{2.0, 3.0});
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
      const std::string entry = bytes_of(files_in(real.options.cache).at(0));
      CHECK((mentions(entry, "/xsimd/xsimd.hpp") && mentions(entry, "/boost/mp11/")));
      CHECK(mentions(entry.substr(0, entry.find("\x7f"
                                                "ELF")),
                     "/a #1 $b.h"));
      return bytes_of(real.folder / "library");
    }();
    return bytes;
  }
};

} // namespace test
