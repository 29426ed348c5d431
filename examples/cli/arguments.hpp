// The command line of the tool `sinter`, as data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

inline constexpr std::string_view usage = R"(Try a formula, and see what the optimizer makes of it.

usage: sinter eval    [OPTION]... [--] FORMULA [NAME=VALUE]...
       sinter explain [OPTION]... [--] FORMULA
       sinter dot     [OPTION]... [--] FORMULA
       sinter cpp     [OPTION]... [--] FORMULA

  eval      prints its value, as a float64
  explain   prints the optimized formula, the rules that fired, and the count of its ops
  dot       draws the optimized formula, for Graphviz
  cpp       writes the optimized formula as C++, for sinter::fuse

  --math MODE   the optimizer: strict, stable, fast or accurate; stable unless it is given
  --diff NAME   takes the derivative; repeat it for higher ones
  --help        prints this

A FORMULA of - is read from standard input. A VALUE is a number, or a formula like pi/2.
An error goes to standard error, and the exit status is then 2.

examples:
  sinter eval 'log(1 + x)' x=1e-20
  sinter eval --math accurate 'x - sin(x)' x=1e-5
  sinter eval --diff x --diff x 'a * sin(x)^2' a=3 x=pi/4
  sinter explain --math fast '1 / (1 + exp(-x))'
  sinter dot --diff w 'log(1 + exp(-y * w * x))' | dot -Tpng -o slope.png
  sinter cpp --diff x 'log(1 + exp(a * x))' > slope.hpp
)";

[[noreturn]] inline void refuse(const std::string& cause) {
  throw std::invalid_argument("sinter: " + cause);
}

/// An argument as a message has it: in ASCII, so that it cannot steer a terminal.
inline std::string cited(std::string_view argument) {
  std::string text(argument.substr(0, 60));
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '\'' + text + (text.size() < argument.size() ? "...'" : "'");
}

struct assignment {
  std::string_view name;
  std::string_view value;
};

struct request {
  bool wants_help = false;
  std::string_view command;
  std::string_view math = "stable";
  std::vector<std::string_view> diffs;
  std::string_view formula;
  std::vector<assignment> values;
};

inline assignment split_assignment(std::string_view word) {
  const std::size_t equals = word.rfind('=');
  if (equals == 0 || equals == std::string_view::npos) {
    refuse(cited(word) + " is not NAME=VALUE; a formula with spaces goes in quotes");
  }
  return {word.substr(0, equals), word.substr(equals + 1)};
}

/// Takes the option at the front of the words, with its value.
inline void take_option(request& asked, std::span<const std::string_view>& words) {
  const std::string_view word = words[0];
  const std::string_view option = word.substr(0, word.find('='));
  if (option != "--math" && option != "--diff") {
    refuse("unknown option " + cited(option) +
           "; the options are --math, --diff and --help, and a formula like --x goes after --");
  }
  const bool is_joined = option.size() < word.size();
  if (!is_joined && words.size() == 1) {
    refuse(std::string(option) + " needs a value");
  }
  const std::string_view value = is_joined ? word.substr(option.size() + 1) : words[1];
  words = words.subspan(is_joined ? 1 : 2);
  if (option == "--diff") {
    asked.diffs.push_back(value);
  } else if (value == "strict" || value == "stable" || value == "fast" || value == "accurate") {
    asked.math = value;
  } else {
    refuse("--math is strict, stable, fast or accurate, not " + cited(value));
  }
}

/// Options may stand anywhere before `--`. Each starts with two dashes, so `-x^2` is a formula.
inline request read_request(std::span<const std::string_view> words) {
  request asked;
  std::vector<std::string_view> plain;
  for (bool takes_options = true; !words.empty();) {
    const std::string_view word = words[0];
    if (takes_options &&
        (word == "--help" || (plain.empty() && (word == "-h" || word == "help")))) {
      asked.wants_help = true;
      return asked;
    }
    if (takes_options && word.starts_with("--") && word != "--") {
      take_option(asked, words);
      continue;
    }
    if (takes_options && word == "--") {
      takes_options = false;
    } else {
      plain.push_back(word);
    }
    words = words.subspan(1);
  }

  constexpr std::string_view commands[] = {"eval", "explain", "dot", "cpp"};
  if (plain.empty() || std::ranges::count(commands, plain[0]) == 0) {
    refuse((plain.empty() ? "a command is missing" : "unknown command " + cited(plain[0])) +
           "; the commands are eval, explain, dot and cpp, and --help says more");
  }
  if (plain.size() == 1) {
    refuse(std::string(plain[0]) + " needs a formula");
  }
  asked.command = plain[0];
  asked.formula = plain[1];
  for (const std::string_view word : std::span(plain).subspan(2)) {
    asked.values.push_back(split_assignment(word));
  }
  return asked;
}

} // namespace cli
