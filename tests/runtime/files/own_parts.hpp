// A graph with every kind of node, and what it takes to load one.
#pragma once

#include "support/folder.hpp"
#include "support/tables.hpp"

#include <sinter/files.hpp>
#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace test {

inline const std::string version_1 = data_folder() + "/version1.sinter";

struct cubed_op {
  static constexpr sinter::op_traits traits{.name = "cubed"};
  static constexpr auto lower(auto x) { return x * x * x; }
};

inline void split_up(std::span<const double> x, double by, std::span<double> whole,
                     std::span<double> rest) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    whole[i] = std::floor(x[i] / by);
    rest[i] = x[i] - whole[i] * by;
  }
}

/// What a file with every kind of node needs.
struct own_parts {
  decltype(sinter::routine("", split_up)) split = sinter::routine("split", split_up);
  sinter::detail::runtime::routine_handle<1, 0> watch =
      sinter::effect("watch", [](std::span<const double>) {});

  [[nodiscard]] sinter::loaded_graph load(const std::filesystem::path& path) const {
    return sinter::load(path, watch, cubed_op{}, split);
  }

  [[nodiscard]] std::string error_in(const std::filesystem::path& path) const {
    return file_error_of([&] { return load(path); });
  }

  /// What tests/data/version1.sinter was saved from.
  [[nodiscard]] std::vector<sinter::graph::value> sample() const {
    using value = sinter::graph::value;
    sinter::graph g;
    const value x = g.input("x");
    const value k = g.parameter("k", sinter::dtype::int32);
    const value weights = g.constant("weights", sinter::any_array(std::vector{1.F, 2.F, 4.F}));
    const auto inside = g.scope("net");
    const auto sealed = sinter::fuse([](auto a, auto b) { return (a + b) - b; }, sinter::strict);
    const auto [whole, rest] = split(x, k);
    const value y = (sinter::apply_op<cubed_op>(value(whole)) + rest * weights).named("y");
    const value cost = sum(x * x * weights);
    return {after(y, watch(x), watch(x)), sealed(x, 1e16), diff(x * x * k, x), cost, grad(cost, x)};
  }
};

/// A file with these contents, and the right length and checksum.
inline std::string framed(const std::string& contents) {
  using namespace std::string_literals;
  namespace files = sinter::detail::files;
  const std::string all =
      "\x89SINTER\n\1\0\0\0"s + files::little_endian(contents.size(), 8) + contents;
  return all + files::little_endian(files::checksum(std::array{std::string_view(all)}), 4);
}

} // namespace test
