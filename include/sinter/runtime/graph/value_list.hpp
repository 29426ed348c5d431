// A parameter type that accepts values of a runtime graph in any of the usual containers.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

/// One value, some in braces, a vector of them, or the `outputs` of a formula.
struct value_list : std::vector<value> {
  value_list() = default;
  value_list(const value& one) : vector{one} {}
  value_list(std::initializer_list<value> all) : vector(all) {}
  value_list(std::vector<value> all) : vector(std::move(all)) {}

  template <class... Xs>
    requires graph_operands<Xs...>
  value_list(const output_list<Xs...>& all) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      graph g = access::witness(all.template get<I>()...).owner();
      (this->push_back(g.convert(all.template get<I>())), ...);
    }(std::index_sequence_for<Xs...>{});
  }
};

} // namespace sinter::detail::runtime
