// The definitions for jacobian.hpp: a Jacobian is filled by one sweep for each row, or each column.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/compile/jacobian.hpp>
#include <sinter/runtime/graph/arrays.hpp>
#include <sinter/runtime/graph/traverse.hpp>
#include <sinter/runtime/query/edit.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sinter {

SINTER_RUNTIME any_array
jacobian_function::operator()(std::span<const any_argument> arguments) const {
  using namespace detail;
  std::vector<any_array> seeds = zeros_(arguments);
  shape both = seeds[0].shape();
  std::ranges::for_each(seeds[1].shape(), [&](std::size_t extent) { both.push_back(extent); });
  any_array all(seeds[0].type(), both);

  const std::size_t side = seeds[0].size() <= seeds[1].size() ? 0 : 1;
  const std::size_t width = bytes_of(all.type());
  const shape flat(seeds[0].size(), seeds[1].size());
  const region rows = region::dense(all.data(), width, flat);
  std::vector<any_argument> given(arguments.begin(), arguments.end());
  given.push_back(arg(seed_name) = seeds[side]);
  for (std::size_t i = 0; i < flat[side] && all.size() != 0; ++i) {
    std::byte* const element = static_cast<std::byte*>(seeds[side].data()) + i * width;
    std::copy_n(static_cast<const std::byte*>(one_.data()), width, element);
    sweeps_[side].into(seeds[1 - side])(given);
    std::fill_n(element, width, std::byte{});
    const shape line(flat[1 - side]);
    copy_region({rows.data + static_cast<std::ptrdiff_t>(i) * rows.strides[side],
                 width,
                 line,
                 {rows.strides[1 - side]}},
                region::dense(seeds[1 - side].data(), width, line));
  }
  return all;
}

SINTER_RUNTIME jacobian_function compile_jacobian(const detail::runtime::value_list& inputs,
                                                  const graph::value& y, const graph::value& x,
                                                  const pipeline& optimizer) {
  using namespace detail;
  using namespace detail::runtime;
  arena& given = *access::arena_of(x);
  const node_ref result = access::node_in(given, y);
  const node_list listed = access::nodes_in(given, inputs);
  given.require_variable(entry_of<diff_op>(), result, access::node_in(given, x));
  if (is_complex(y.type()) || is_complex(x.type())) {
    given.refuse("compile_jacobian needs a real y and x; take the parts of a complex one");
  }
  if (std::ranges::any_of(in_order(node_list{result}), is_collective)) {
    given.refuse("compile_jacobian cannot have an all_reduce, as ranks may need different numbers "
                 "of sweeps; compute that first, and make it an input");
  }

  // The seeds are inputs, and so are made in a copy of the graph.
  const auto nodes = std::make_shared<arena>();
  nodes->gemm = given.gemm;
  for (const node_ref input : given.inputs()) {
    const std::string name = input->name == nullptr ? "" : input->name;
    const auto table = given.table_of(input);
    (void)(table == nullptr ? nodes->input(name, input->type, input->varying)
                            : nodes->table(name, table));
  }
  const auto copied = [&](const node_list& roots) {
    return access::wrap_all(nodes, transplant(*nodes, given, roots, nodes->inputs()));
  };
  std::vector<value> own = copied(listed);
  const std::vector<value> ends = copied({result, access::node_of(x)});
  const dtype type = in_memory(promote(y.type(), dtype::weak_real));
  const value seed = access::wrap(nodes, nodes->input(jacobian_function::seed_name, type, true));
  const value dual = access::wrap(nodes, nodes->input("", type, true));
  const value zero = seed.owner().constant(0, type);
  const auto row_for = [&](const value& weights) { return grad(sum(ends[0] * weights), ends[1]); };

  jacobian_function all;
  all.one_ = compile({}, {zero + 1})()[0];
  // The third has an array op in any case; the results of a map would all have one shape.
  all.zeros_ =
      compile(own, {pinned(zero, ends[0]), pinned(zero, ends[1]), reshape(zero, {1})}, strict);
  own.push_back(seed);
  all.sweeps_[0] = compile(own, {row_for(seed)}, optimizer);
  // A row is linear in its weights, so its own gradient in them is a column, whatever they are.
  const value column = grad(sum(row_for(dual) * seed), dual);
  all.sweeps_[1] = compile(
      own, replace({optimize(column, optimizer)}, {{dual, pinned(zero, ends[0])}}), optimizer);
  return all;
}

} // namespace sinter
