// Defines the table that holds an `op_entry` for each of the library's ops.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/registry/op_entry.hpp>

#include <array>
#include <span>

namespace sinter::detail::runtime {

template <class... Ops>
constexpr std::array<op_pair, sizeof...(Ops)> describe_ops(mp_list<Ops...> /*ops*/) {
  return {describe_op<Ops>()...};
}

SINTER_RUNTIME std::span<const op_pair> library_entries() {
  static constexpr std::array entries = describe_ops(library_ops{});
  return entries;
}

} // namespace sinter::detail::runtime
