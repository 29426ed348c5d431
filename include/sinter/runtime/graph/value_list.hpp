// A parameter type that accepts values of a runtime graph in any of the usual containers.
#pragma once

#include <sinter/runtime/graph/graph.hpp>

#include <algorithm>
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

  template <class X>
    requires recorded<X> || tensor<X>
  value_list(const X& one, site where = site()) : vector{value(one, where)} {}

  template <class... Xs>
    requires(((graph_operand<Xs> || tensor<Xs>) && ...) && !(compile_time_expression<Xs> && ...))
  value_list(const output_list<Xs...>& all, site where = site()) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (this->push_back(own_value(all.template get<I>(), where)), ...);
      graph g = std::ranges::max(*this, {}, access::has_graph).owner();
      (((*this)[I] = compile_time_expression<Xs> ? g.convert(all.template get<I>()) : (*this)[I]),
       ...);
    }(std::index_sequence_for<Xs...>{});
  }

private:
  /// A compile-time expression may have symbols, and so waits until the graph is known.
  template <class X>
  static value own_value([[maybe_unused]] const X& x, [[maybe_unused]] site where) {
    if constexpr (compile_time_expression<X>) {
      return {};
    } else {
      return value(x, where);
    }
  }
};

} // namespace sinter::detail::runtime
