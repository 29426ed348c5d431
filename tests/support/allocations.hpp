// Counts allocations, by replacing operator new in the test program.
#pragma once

#include <cstddef>

namespace test {

std::size_t allocations_so_far();

std::size_t allocations_in(const auto& action) {
  const std::size_t before = allocations_so_far();
  action();
  return allocations_so_far() - before;
}

} // namespace test
