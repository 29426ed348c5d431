// Fits NIST's reference problems of nonlinear regression, from both starts of each, with the code
// and the settings of `sinter-fit`. The argument is the folder of their files.
#include <fit/model.hpp>
#include <fit/table.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct problem {
  std::string formula;
  std::array<std::vector<fit::parameter>, 2> starts;
  fit::vector certified;
  fit::vector certified_errors;
  fit::table data;
};

/// Reads on to the next line that has this text, and returns that line.
std::string skip_to(std::istream& in, const std::string& text) {
  for (std::string line; std::getline(in, line);) {
    if (line.find(text) != std::string::npos) {
      return line;
    }
  }
  fit::refuse("no line has " + fit::cited(text));
}

problem read_problem(const std::filesystem::path& path) {
  std::ifstream in(path);
  problem read;
  skip_to(in, "Model:");
  skip_to(in, "Parameters");
  for (std::string line; std::getline(in, line) && line.find("Starting") == std::string::npos;) {
    read.formula += line + '\n';
  }
  read.formula.erase(read.formula.rfind('+')); // The last term, e, stands for the error.

  skip_to(in, "Start 1");
  for (std::string line; std::getline(in, line) && line.find('=') != std::string::npos;) {
    std::istringstream words(line);
    std::string name;
    std::string equals;
    words >> name >> equals;
    for (auto& start : read.starts) {
      words >> start.emplace_back(fit::parameter{name}).start;
    }
    words >> read.certified.emplace_back() >> read.certified_errors.emplace_back();
  }

  std::stringstream columns;
  columns << skip_to(in, "Data:").substr(5) << '\n' << in.rdbuf();
  read.data =
      fit::read_table(columns, path.string(), fit::columns_in(read.formula, read.starts[0]));
  return read;
}

/// Those of the worst element. NIST certifies 11.
double correct_digits(const fit::vector& found, const fit::vector& certified) {
  double digits = 11;
  for (std::size_t j = 0; j < found.size(); ++j) {
    const double error = std::abs(found[j] / certified[j] - 1);
    digits = error < 1 ? std::min(digits, -std::log10(error)) : 0;
  }
  return digits;
}

} // namespace

int main(int count, char** arguments) try {
  if (count != 2) {
    fit::refuse("the only argument is the folder of NIST's files");
  }
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
    if (entry.path().extension() == ".dat") {
      paths.insert(entry.path());
    }
  }

  int reached = 0;
  int with_errors = 0;
  std::cout << std::fixed << std::setprecision(1);
  for (const auto& path : paths) {
    const problem given = read_problem(path);
    for (std::size_t start = 0; start < given.starts.size(); ++start) {
      const fit::solution found = fit::fit_formula(given.formula, given.data, given.starts[start]);
      const double digits = correct_digits(found.parameters, given.certified);
      const double error_digits = correct_digits(found.standard_errors, given.certified_errors);
      const bool is_reached = digits >= 6 && found.ending == fit::outcome::converged;
      reached += is_reached ? 1 : 0;
      with_errors += is_reached && error_digits >= 2 ? 1 : 0;
      std::cout << path.stem().string() << ", start " << start + 1 << ": " << digits
                << " digits, and " << error_digits << " of the standard errors, after "
                << found.evaluations << " evaluations" << (is_reached ? "\n" : ": MISSED\n");
    }
  }
  std::cout << reached << " of " << 2 * paths.size() << " starts reach 6 digits\n";
  return paths.size() == 27 && reached >= 52 && with_errors == reached ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
