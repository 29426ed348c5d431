// The definitions for runtime/graph/value.hpp and runtime/graph/graph.hpp. A file that only builds
// graphs calls these, and so compiles none of the arena.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/graph.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {
namespace detail::runtime {

SINTER_RUNTIME arena& value::nodes() const {
  if (nodes_ == nullptr) {
    if (!is_constant_) {
      throw argument_error("sinter: this value is empty, as it was moved from");
    }
    auto own = std::make_shared<arena>();
    node_ = own->pinned(replayed_in(*own, constant_));
    nodes_ = std::move(own);
  }
  return *nodes_;
}

SINTER_RUNTIME bool value::is(const value& other) const {
  if (!is_constant_ && !other.is_constant_) {
    return nodes_ == other.nodes_ && node_ == other.node_;
  }
  arena& both = is_constant_ ? other.nodes() : nodes();
  return access::node_in(both, *this) == access::node_in(both, other);
}

SINTER_RUNTIME node_ref access::node_in(arena& nodes, const value& x) {
  if (x.is_constant_) {
    return replayed_in(nodes, x.constant_);
  }
  if (&x.nodes() != &nodes) {
    throw argument_error("sinter: values of two different graphs cannot be combined");
  }
  return x.node_;
}

SINTER_RUNTIME std::optional<double> value::number() const {
  return node()->kind == role::constant ? std::optional(node_->value().rounded(dtype::float64))
                                        : std::nullopt;
}

SINTER_RUNTIME std::vector<value> value::operands() const { return values(data_operands(node())); }

SINTER_RUNTIME std::vector<value> value::ordering_inputs() const {
  return values(waited_for(node()));
}

SINTER_RUNTIME std::vector<value> value::outputs() const {
  node_list all{node()};
  if (result_count(node_) > 1) {
    all.resize(result_count(node_));
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = nodes_->output(node_->operands[0], i);
    }
  }
  return values(all);
}

SINTER_RUNTIME std::string value::name() const {
  return node()->name != nullptr
             ? node_->name
             : nodes_->sources.scope_of(vertex_at(node_).from) + std::string(op());
}

SINTER_RUNTIME sinter::origin value::origin() const {
  return nodes().sources.origin_of(vertex_at(node_).from);
}

SINTER_RUNTIME std::vector<value> value::values(std::span<const node_ref> all) const {
  std::vector<value> result;
  result.reserve(all.size());
  for (const node_ref each : all) {
    result.push_back({nodes_, each, site_});
  }
  return result;
}

SINTER_RUNTIME const value& value::named(std::string_view name, site where) const& {
  nodes().sources.locate(where.file, where.line);
  nodes_->give_name(node_, nodes_->scoped(name));
  return *this;
}

SINTER_RUNTIME std::vector<value> access::wrap_all(std::shared_ptr<arena> nodes,
                                                   std::span<const node_ref> all) {
  return all.empty() ? std::vector<value>{} : wrap(std::move(nodes), all[0]).values(all);
}

SINTER_RUNTIME node_list access::nodes_in(arena& nodes, std::span<const value> all) {
  node_list result(all.size());
  std::ranges::transform(all, result.begin(), [&](const value& x) { return node_in(nodes, x); });
  return result;
}

SINTER_RUNTIME site access::locate(const value& x) {
  x.nodes().sources.locate(x.site_.file, x.site_.line);
  return x.site_;
}

SINTER_RUNTIME name_scope::name_scope(std::shared_ptr<arena> nodes, std::string_view name)
    : nodes_(std::move(nodes)), outer_(nodes_->sources.scope) {
  nodes_->sources.scope = nodes_->scoped(name) + '/';
}

SINTER_RUNTIME value applied(const op_entry& op, const operand_refs& operands,
                             const std::shared_ptr<arena>& nodes, site where) {
  return access::wrap(nodes, nodes->make_as_written(op, operands), where);
}

} // namespace detail::runtime

SINTER_RUNTIME graph::graph() : nodes_(std::make_shared<detail::runtime::arena>()) {}

SINTER_RUNTIME graph::value graph::constant(std::string_view name, any_array elements, site where) {
  locate(where);
  const auto kept = std::make_shared<const any_array>(std::move(elements));
  return access::wrap(nodes_, nodes_->table(nodes_->scoped(name), kept), where);
}

SINTER_RUNTIME std::vector<graph::value> graph::inputs() const {
  detail::runtime::node_list open = nodes_->inputs();
  std::erase_if(open, [&](auto input) { return nodes_->table_of(input) != nullptr; });
  return access::wrap_all(nodes_, open);
}

SINTER_RUNTIME std::optional<graph::value> graph::find(std::string_view name) const {
  const detail::runtime::node_ref node = nodes_->find(name);
  return node == nullptr ? std::nullopt : std::optional(access::wrap(nodes_, node));
}

SINTER_RUNTIME graph::value graph::declare(std::string_view name, dtype type, bool varying,
                                           site where) {
  locate(where);
  if (detail::index_of(type) >= std::size(detail::dtypes) || (varying && detail::is_weak(type))) {
    nodes_->refuse(std::string(name) + " needs one of the 14 dtypes of an array");
  }
  return access::wrap(nodes_, nodes_->input(nodes_->scoped(name), type, varying), where);
}

SINTER_RUNTIME void graph::locate(site where) { nodes_->sources.locate(where.file, where.line); }

SINTER_RUNTIME graph::value graph::converted(const value& plain, dtype type, site where) {
  return access::wrap(nodes_, nodes_->convert(access::node_of(plain), type), where);
}

} // namespace sinter
