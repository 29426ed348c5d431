// Graphs and arguments for the tests of exported and native code, and how their results compare.
#pragma once

#include "support/arrays.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace test {

struct sample {
  std::vector<sinter::graph::value> inputs;
  std::vector<sinter::graph::value> outputs;
  sinter::pipeline optimizer = sinter::strict;
};

struct declaration {
  std::string_view name;
  sinter::dtype type = sinter::dtype::float64;
};

/// The parameters come after the arrays.
inline sample sample_of(std::initializer_list<declaration> arrays,
                        std::initializer_list<declaration> parameters,
                        std::initializer_list<std::string_view> formulas,
                        const sinter::pipeline& optimizer = sinter::strict) {
  sinter::graph g;
  sample all{{}, {}, optimizer};
  for (const auto& [name, type] : arrays) {
    all.inputs.push_back(g.input(name, type));
  }
  for (const auto& [name, type] : parameters) {
    all.inputs.push_back(g.parameter(name, type));
  }
  for (const std::string_view text : formulas) {
    all.outputs.push_back(sinter::parse(g, text, {.new_inputs = std::nullopt}));
  }
  return all;
}

/// Tiny, large and special numbers, converted to any dtype.
inline sinter::any_array assorted_array(sinter::dtype type, std::size_t length, unsigned seed) {
  std::vector<double> parts[2];
  for (std::vector<double>& each : parts) {
    each = shuffled(assorted<double>(length, seed), seed + 1000);
    each.resize(length);
    seed += 100;
  }
  const std::string name(sinter::detail::name_of(type));
  const std::string real = name == "bool" ? "x < y" : "x";
  const std::string number = name.starts_with("complex") ? "complex(x, y)" : real;
  const sample cast = sample_of({{"x"}, {"y"}}, {}, {name + '(' + number + ')'});
  return sinter::compile(cast.inputs, cast.outputs, sinter::strict)(parts[0], parts[1])[0];
}

/// Equal dtypes, shapes and bits, but for a NaN's sign and payload.
inline bool same_numbers(const sinter::any_array& a, const sinter::any_array& b) {
  if (a.type() != b.type() || a.shape() != b.shape()) {
    return false;
  }
  if (!sinter::detail::is_inexact(a.type())) {
    return same_bits(a, b);
  }
  const std::size_t width = sinter::detail::about(a.type()).width;
  const std::uint64_t sign = std::uint64_t{1} << (8 * width - 1);
  constexpr std::uint64_t infinities[] = {0x7C00, 0x7F80'0000, 0x7FF0'0000'0000'0000};
  const std::uint64_t infinity = infinities[width / 4];
  const auto part_at = [&](const sinter::any_array& all, std::size_t offset) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(all.data()) + offset, width);
    return (bits & ~sign) > infinity ? infinity + 1 : bits;
  };
  for (std::size_t at = 0; at < a.size() * sinter::detail::bytes_of(a.type()); at += width) {
    if (part_at(a, at) != part_at(b, at)) {
      return false;
    }
  }
  return true;
}

inline void check_same(std::span<const sinter::any_array> got,
                       std::span<const sinter::any_array> wanted) {
  REQUIRE(got.size() == wanted.size());
  for (std::size_t output = 0; output < got.size(); ++output) {
    CAPTURE(output);
    CHECK(same_numbers(got[output], wanted[output]));
  }
}

} // namespace test
