// The tool `sinter`: evaluates a formula, shows what the optimizer makes of it, or exports that.
#include "arguments.hpp"

#include <sinter/runtime.hpp>
#if defined(CLI_HAS_MPFR)
#include <sinter/accurate.hpp>
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using cli::refuse;
using sinter::dtype;
using value = sinter::graph::value;

/// It stops beyond the parser's limit, which then refuses the text.
std::string standard_input() {
  std::string text;
  std::array<char, 65536> block{};
  while (text.size() <= std::size_t{64} << 20) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), stdin);
    if (count == 0) {
      break;
    }
    text.append(block.data(), count);
  }
  if (std::ferror(stdin) != 0) {
    refuse("cannot read standard input");
  }
  return text;
}

sinter::pipeline optimizer_named(std::string_view math) {
  if (math == "strict") {
    return sinter::strict;
  }
  if (math == "accurate") {
#if defined(CLI_HAS_MPFR)
    return sinter::accurate;
#else
    refuse("--math accurate needs MPFR, and this tool was built without it");
#endif
  }
  return math == "fast" ? sinter::pipeline(sinter::fast) : sinter::pipeline(sinter::stable);
}

/// Each input is an array of one element, so this runs what a loop would run.
double evaluate(const value& formula, const std::vector<double>& numbers,
                const sinter::pipeline& optimizer) {
  const dtype type = formula.type();
  if (type == dtype::complex64 || type == dtype::complex128 || type == dtype::weak_complex) {
    refuse("the result is complex; take its real, imag, abs or angle");
  }
  std::vector<sinter::any_argument> arguments;
  arguments.reserve(numbers.size());
  for (const double& number : numbers) {
    arguments.emplace_back(dtype::float64, &number, 1);
  }
  std::array<double, 1> result{};
  sinter::compile(formula.owner().inputs(), {sinter::cast<double>(formula)}, optimizer)
      .into(result)(arguments);
  return result[0];
}

/// A plain number is read as a real, since the integer -0 has no sign.
double number_of(const cli::assignment& given) {
  const std::string text(given.value);
  char* end = nullptr;
  if (const double number = std::strtod(text.c_str(), &end); !text.empty() && *end == '\0') {
    return number;
  }
  sinter::graph constants;
  const std::string source = "the value of " + std::string(given.name);
  return evaluate(sinter::parse(constants, text, {.source = source, .new_inputs = std::nullopt}),
                  {}, sinter::strict);
}

value input_named(sinter::graph& g, std::string_view name, const sinter::parse_options& options) {
  value input = sinter::parse(g, name, options);
  if (input.op() != "input") {
    refuse(cli::cited(name) + " is not the name of a variable");
  }
  return input;
}

std::string shortest(double number) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  return std::isnan(number) ? "nan" : std::string(text.data(), end);
}

[[noreturn]] void refuse_missing(const value& input) {
  const std::string name = sinter::to_text(input);
  refuse(input.origin().text() + ": " + name + " has no value; give it one, as in " + name +
         "=1.5");
}

std::string eval(const value& formula, const std::map<std::string, double>& given,
                 std::string_view math) {
  std::vector<double> numbers;
  for (const value& input : formula.owner().inputs()) {
    const auto found = given.find(input.name());
    if (found == given.end()) {
      refuse_missing(input);
    }
    numbers.push_back(found->second);
  }
#if defined(CLI_HAS_MPFR)
  const sinter::accuracy_report report;
#endif
  const double result = evaluate(formula, numbers, optimizer_named(math));
#if defined(CLI_HAS_MPFR)
  if (report.recomputed != 0) {
    std::cerr << report;
  }
#endif
  return shortest(result) + '\n';
}

/// The distinct ops in a value.
std::vector<value> ops_in(const value& root) {
  std::vector<value> all = sinter::dependencies({root});
  std::erase_if(all, [](const value& x) { return x.operands().empty(); });
  return all;
}

/// A conversion is named after its dtype.
bool is_conversion(const value& op) {
  constexpr std::string_view stems[] = {"bool",      "int",        "uint", "float",
                                        "complex64", "complex128", "weak_"};
  return std::ranges::any_of(stems,
                             [&](std::string_view stem) { return op.op().starts_with(stem); });
}

/// A conversion counts only if it was written. Then it has a place of its own in the text, and
/// keeps it through rewriting.
std::size_t count_ops(const value& written, const value& optimized) {
  const auto place = [](const value& op) {
    return std::pair(op.origin().line, op.origin().column);
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, bool> has_only_conversions;
  for (const value& op : ops_in(written)) {
    has_only_conversions.try_emplace(place(op), true).first->second &= is_conversion(op);
  }
  return static_cast<std::size_t>(std::ranges::count_if(ops_in(optimized), [&](const value& op) {
    return !is_conversion(op) || has_only_conversions[place(op)];
  }));
}

std::string explain(const value& formula, std::string_view math) {
  sinter::report record;
  const sinter::pipeline optimizer = optimizer_named(math);
  const value optimized = sinter::optimize(formula, optimizer, record);
  const value unfused = math == "stable" || math == "fast"
                            ? sinter::optimize(formula, optimizer.without("fma"))
                            : optimized;
  std::string rules;
  for (const auto& name : record.fired()) {
    rules.append(rules.empty() ? "" : ", ").append(name);
  }

  return sinter::to_text(optimized) + "\n# rules: " + (rules.empty() ? "none" : rules) +
         "\nops: " + std::to_string(count_ops(formula, unfused)) + '\n';
}

std::string answer(const cli::request& asked) {
  if (asked.wants_help) {
    return std::string(cli::usage);
  }
  sinter::graph g;
  value formula =
      sinter::parse(g, asked.formula == "-" ? standard_input() : std::string(asked.formula));

  std::map<std::string, double> given;
  for (const cli::assignment& each : asked.values) {
    if (!given.emplace(input_named(g, each.name, {.source = "name"}).name(), number_of(each))
             .second) {
      refuse(cli::cited(each.name) + " is given two values");
    }
  }
  for (const std::string_view name : asked.diffs) {
    const value input = input_named(g, name, {.source = "--diff", .new_inputs = std::nullopt});
    formula =
        diff(formula.type() == dtype::boolean ? sinter::cast<double>(formula) : formula, input);
  }

  if (asked.command == "eval") {
    return eval(formula, given, asked.math);
  }
  if (asked.command == "cpp") {
    if (asked.math == "accurate") {
      refuse("cpp cannot write the calls of MPFR; take --math strict, and give the result to fuse "
             "with sinter::accurate");
    }
    return sinter::to_cpp(g.inputs(), {formula}, optimizer_named(asked.math));
  }
  return asked.command == "explain"
             ? explain(formula, asked.math)
             : sinter::to_dot(sinter::optimize(formula, optimizer_named(asked.math)));
}

} // namespace

int main(int count, char** arguments) {
  try {
    const std::vector<std::string_view> words(arguments + std::min(count, 1), arguments + count);
    const std::string text = answer(cli::read_request(words));
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
      refuse("cannot write to standard output");
    }
    return 0;
  } catch (const std::exception& error) {
    const bool is_ours = std::string_view(error.what()).starts_with("sinter: ");
    std::fprintf(stderr, "%s%s\n", is_ours ? "" : "sinter: ", error.what());
    return 2;
  }
}
