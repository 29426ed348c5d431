// Values of a graph by their names.
#pragma once

#include <sinter/runtime.hpp>

#include <string_view>

namespace test {

/// If there is none, it is the empty value, whose use throws.
inline sinter::graph::value named(const sinter::graph& g, std::string_view name) {
  return g.find(name).value_or(sinter::graph::value{});
}

} // namespace test
