// The tool `sinter-fit`: fits a formula that is given as text to columns of data.
#include "model.hpp"
#include "table.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace {

using fit::cited;
using fit::refuse;

constexpr std::string_view usage = R"(Fit a formula to data, by least squares with exact slopes.

usage: sinter-fit [OPTION]... FORMULA FILE NAME=START...

  FORMULA      an equation like 'log(y) = a - b * x'; without a left side it is for the column y.
               Definitions may come first, as in 't = x / tau; y = a * exp(-t)'
  FILE         a line that names the columns, and then a line for each observation, with blanks,
               commas, semicolons, tabs or | between the fields; # starts a comment, and a FILE of
               - is standard input
  NAME=START   a parameter, and the value that the search starts from

  --evaluations N   gives up after N passes over the data; 10000 unless it is given
  --help            prints this

The exit status is 0 if the fit converged, 1 if it did not, and 2 after an error.

example:
  sinter-fit 'rate = top * dose / (half + dose)' examples/fit/enzyme.csv top=1 half=1
)";

struct request {
  std::string formula;
  std::string file;
  std::vector<fit::parameter> parameters;
  fit::settings limits;
};

fit::parameter read_parameter(std::string_view word) {
  const std::size_t equals = word.rfind('=');
  if (equals == 0 || equals == std::string_view::npos) {
    refuse(cited(word) + " is not NAME=START; a formula with spaces goes in quotes");
  }
  const auto start = fit::finite_number(word.substr(equals + 1));
  if (!start) {
    refuse("the start in " + cited(word) + " is not a finite number");
  }
  return {std::string(word.substr(0, equals)), *start};
}

std::size_t read_evaluations(std::string_view word) {
  const double count = fit::finite_number(word).value_or(0);
  if (count < 1 || count > 1e9 || count != std::floor(count)) {
    refuse("--evaluations needs a whole number from 1 to 1e9, not " + cited(word));
  }
  return static_cast<std::size_t>(count);
}

request read_request(std::span<const std::string_view> words) {
  request asked;
  std::vector<std::string_view> plain;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--evaluations") {
      asked.limits.most_evaluations = read_evaluations(++i < words.size() ? words[i] : "");
    } else if (words[i].starts_with("--evaluations=")) {
      asked.limits.most_evaluations = read_evaluations(words[i].substr(words[i].find('=') + 1));
    } else if (words[i].starts_with("--")) {
      refuse("unknown option " + cited(words[i]) + "; the options are --evaluations and --help");
    } else {
      plain.push_back(words[i]);
    }
  }
  if (plain.size() < 3) {
    refuse("a formula, a data file and at least one NAME=START are needed; --help says more");
  }
  asked.formula = plain[0];
  asked.file = plain[1];
  for (const std::string_view word : std::span(plain).subspan(2)) {
    asked.parameters.push_back(read_parameter(word));
  }
  return asked;
}

fit::table read_data(const std::string& path, fit::name_list wanted) {
  if (path == "-") {
    return fit::read_table(std::cin, "standard input", wanted);
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    refuse("cannot open " + cited(path) + ": " + std::strerror(errno));
  }
  // libc++ would take a folder for an empty file.
  if (std::filesystem::is_directory(path)) {
    refuse("cannot read " + path + ": it is a folder");
  }
  return fit::read_table(file, path, wanted);
}

void print(const request& asked, const fit::solution& found, std::size_t observations) {
  for (std::size_t j = 0; j < found.parameters.size(); ++j) {
    std::cout << asked.parameters[j].name << " = " << std::setprecision(11) << found.parameters[j]
              << " +- " << std::setprecision(5) << found.standard_errors[j] << '\n';
  }
  std::cout << "sum of squares " << std::setprecision(11) << found.sum_of_squares << ", from "
            << observations << " observations, after " << found.evaluations << " evaluations\n";
}

/// Returns the exit status.
int run(const request& asked) {
  const fit::table data = read_data(asked.file, fit::columns_in(asked.formula, asked.parameters));
  for (const std::string& note : data.notes) {
    std::cerr << "sinter-fit: note: " << note << '\n';
  }
  const fit::solution found = fit::fit_formula(asked.formula, data, asked.parameters, asked.limits);
  print(asked, found, data.observations());
  if (found.ending != fit::outcome::converged) {
    std::cerr << "sinter-fit: the fit did not converge: "
              << (found.ending == fit::outcome::stalled
                      ? "no step improves it; try other starting values\n"
                      : "it ran out of evaluations; try other starting values, or --evaluations\n");
    return 1;
  }
  if (std::ranges::count(found.standard_errors, fit::infinity) != 0) {
    std::cerr << "sinter-fit: warning: here the data set no bound on a parameter with +- inf\n";
  }
  return 0;
}

} // namespace

int main(int count, char** arguments) try {
  const std::vector<std::string_view> words(arguments + std::min(count, 1), arguments + count);
  int status = 0;
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) {
    std::cout << usage;
  } else {
    status = run(read_request(words));
  }
  if (!std::cout.flush()) {
    refuse("cannot write to standard output");
  }
  return status;
} catch (const std::exception& error) {
  std::string_view cause = error.what();
  cause.remove_prefix(cause.starts_with("sinter: ") ? 8 : 0);
  std::cerr << "sinter-fit: " << cause << '\n';
  return 2;
}
