// The check that a graph comes back whole from a file.
#pragma once

#include "runtime/files/own_parts.hpp"
#include "support/catch.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace test {

/// Every node under the values, with all that a user or an optimizer can learn of it.
inline std::vector<std::string> facts_of(const std::vector<sinter::graph::value>& roots) {
  namespace runtime = sinter::detail::runtime;
  const auto& nodes = runtime::access::arena_of(roots[0]);
  std::vector<std::string> facts;
  for (const auto* node : runtime::in_order(runtime::access::nodes_in(*nodes, roots))) {
    std::string& fact = facts.emplace_back(runtime::op_name(node));
    for (const std::uint64_t word : {node->id.high, node->id.low, node->payload}) {
      fact += ' ' + std::to_string(word);
    }
    if (!runtime::is_hidden(node)) {
      const auto x = runtime::access::wrap(nodes, node);
      fact.append(" ").append(sinter::detail::name_of(x.type()));
      fact += ' ' + x.name() + ' ' + x.origin().text();
    }
  }
  return facts;
}

inline sinter::loaded_graph round_trip(const std::vector<sinter::graph::value>& outputs,
                                       const own_parts& own = own_parts()) {
  const folder here;
  sinter::save(here / "first", outputs);
  const sinter::loaded_graph loaded = own.load(here / "first");
  CHECK(facts_of(loaded.outputs) == facts_of(outputs));
  CHECK(facts_of(loaded.inputs) == facts_of(outputs[0].owner().inputs()));
  sinter::save(here / "second", loaded.outputs);
  CHECK((bytes_of(here / "second") == bytes_of(here / "first")));
  return loaded;
}

} // namespace test
