// The tables in tests/data.
#pragma once

#include "support/paths.hpp"

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace test {

inline std::string data_folder() { return std::string(project_folder) + "/tests/data"; }

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

/// The cells of each line, the header too.
inline std::vector<std::vector<std::string>> rows_of(const std::string& name,
                                                     const std::string& folder = data_folder()) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream file(folder + '/' + name);
  for (std::string line; std::getline(file, line);) {
    rows.push_back(split(line, '\t'));
  }
  return rows;
}

} // namespace test
