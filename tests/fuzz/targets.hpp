// What the fuzzers do with their bytes. Anything but one of Sinter's own errors is a finding.
#pragma once

#include "runtime/files/own_parts.hpp"

#include <sinter/files.hpp>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

namespace fuzz {

using value = sinter::graph::value;

inline void require(bool holds, const char* property, const std::string& text = {}) {
  if (!holds) {
    (void)std::fprintf(stderr, "not so: %s\n%s\n", property, text.c_str());
    std::abort();
  }
}

/// The path of a file in memory that now holds these bytes.
inline std::string file_with(std::string_view bytes) {
  static const int file = ::memfd_create("input", 0);
  require(::ftruncate(file, 0) == 0 &&
              ::pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "the input can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

/// Prints, optimizes, compiles and calls what was read. The length of the input makes the choices.
inline void use(const std::vector<value>& outputs, std::size_t choice) {
  static const sinter::pipeline optimizers[] = {sinter::strict, sinter::stable, sinter::fast};
  const sinter::shape shapes[] = {3, {2, 3}};
  try {
    (void)(to_text(outputs) + to_dot(outputs));
    const std::vector<value> inputs = outputs[0].owner().inputs();
    std::vector<sinter::any_array> arrays;
    std::vector<sinter::any_argument> arguments;
    arrays.reserve(inputs.size());
    arguments.reserve(inputs.size());
    for (const value& input : inputs) {
      arguments.push_back(input.is_array() ? sinter::any_argument(arrays.emplace_back(
                                                 input.type(), shapes[choice % 2]))
                                           : sinter::any_argument(1));
    }
    const auto f = sinter::compile(inputs, outputs, optimizers[choice % 3]);
    // A formula may ask for an array of any size, which is no fault.
    if (const sinter::call_plan plan = f.plan(arguments); plan.peak_bytes < 1'000'000) {
      (void)f(arguments);
    }
  } catch (const sinter::argument_error&) { // NOLINT(*-empty-catch): a refusal is an answer
  }
}

inline void parse(std::string_view text) {
  sinter::graph g;
  g.input("i", sinter::dtype::int32);
  g.input("h", sinter::dtype::float16);
  g.parameter("p", sinter::dtype::float32);
  value result;
  try {
    result = sinter::parse(g, text);
  } catch (const sinter::parse_error& error) {
    require(error.line() != 0 && error.column() != 0, "an error has a place");
    require(g.inputs().size() == 3, "an error leaves the graph as it was");
    return;
  }
  const std::string printed = to_text(result);
  require(sinter::parse(g, printed).is(result), "a value's text reads back", printed);
  use({result}, text.size());
}

/// The bytes are a graph's contents. They get a right checksum, which no fuzzer would guess.
inline void load(std::string_view contents) {
  static const test::own_parts own;
  std::vector<value> outputs;
  try {
    outputs = own.load(file_with(test::framed(std::string(contents)))).outputs;
  } catch (const sinter::file_error&) {
    return;
  }
  require(!outputs.empty(), "a graph has outputs");
  use(outputs, contents.size());
}

inline void npy(std::string_view bytes) {
  try {
    const sinter::any_array array = sinter::load_npy(file_with(bytes));
    require(array.size() == array.shape().size(), "an array has the elements of its shape");
    require(array.size() < bytes.size(), "an array is smaller than its file");
  } catch (const sinter::file_error&) { // NOLINT(*-empty-catch): a refusal is an answer
  }
}

} // namespace fuzz
