// Runs the manual's snippets, in a folder of their own.
#include "docs/given.hpp"
#include "support/folder.hpp"

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

namespace {

std::map<std::string, void (*)()>& pages() {
  static std::map<std::string, void (*)()> all;
  return all;
}

std::stringbuf output;

} // namespace

bool docs::list(const char* name, void (*page)(), bool runs) {
  if (runs) {
    pages()[name] = page;
  }
  return true;
}

void given::page::forget_output() { output.str(""); }

void given::page::expect(const std::string& text) {
  if (output.str() != text) {
    throw std::runtime_error("it shows\n" + text + "and its snippet prints\n" + output.str());
  }
}

int main() {
  const test::folder here;
  std::filesystem::current_path(here / ".");
  ::setenv("XDG_CACHE_HOME", (here / "cache").c_str(), 1);
  std::streambuf* const terminal = std::cout.rdbuf(&output);
  int failures = pages().empty() ? 1 : 0;
  for (const auto& [name, run] : pages()) {
    try {
      run();
    } catch (const std::exception& error) {
      std::cerr << name << ": " << error.what() << '\n';
      ++failures;
    }
  }
  std::cout.rdbuf(terminal);
  return failures;
}
