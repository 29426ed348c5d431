// The definitions for runtime/graph/arena.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/arena.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace sinter::detail::runtime {

SINTER_RUNTIME void arena::refuse(const std::string& cause) const {
  throw refusal(sources.cite(sources.current, cause), cause);
}

SINTER_RUNTIME node_ref arena::input(const std::string& name, dtype type, bool varying) {
  require_unused(name);
  const node_ref node = intern(leaf_term(role::argument, type, varying, inputs_.size()));
  inputs_.push_back(node);
  try {
    if (!name.empty()) {
      give_name(node, name);
    }
  } catch (...) {
    inputs_.pop_back();
    throw;
  }
  return node;
}

SINTER_RUNTIME node_ref arena::table(const std::string& name,
                                     std::shared_ptr<const any_array> elements) {
  const dtype type = elements->type();
  // Allocate the map entry first, so that nothing can throw once the input has been added.
  decltype(tables_) entry{{inputs_.size(), std::move(elements)}};
  const node_ref node = input(name, type, true);
  tables_.merge(entry);
  return node;
}

SINTER_RUNTIME std::shared_ptr<const any_array> arena::table_of(node_ref node) const {
  const auto found = node->kind == role::argument ? tables_.find(node->payload) : tables_.end();
  return found == tables_.end() ? nullptr : found->second;
}

SINTER_RUNTIME std::string arena::scoped(std::string_view name) const {
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    refuse("a name must not be empty, or hold a null character");
  }
  return sources.scope + std::string(name);
}

SINTER_RUNTIME node_ref arena::find(std::string_view name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? nullptr : found->second;
}

SINTER_RUNTIME void arena::give_name(node_ref node, const std::string& name) {
  if (find(name) != node) {
    require_unused(name);
    offer_name(node, names_.try_emplace(name, pinned(node)).first->first.c_str());
    name_collective(node, name);
  }
}

SINTER_RUNTIME node_ref arena::fitted(node_ref replacement, node_ref old) {
  if (replacement->type != old->type &&
      (!is_weak(replacement->type) || promote(replacement->type, old->type) != old->type)) {
    refuse("the replacement for " + std::string(old->name != nullptr ? old->name : op_name(old)) +
           " is " + std::string(name_of(replacement->type)) + ", not " +
           std::string(name_of(old->type)));
  }
  return convert(replacement, old->type);
}

SINTER_RUNTIME node_ref arena::make(const op_entry& op, operand_refs operands, bool settled) {
  if (op.is_cast && !op.is_strict) {
    const auto to = static_cast<dtype>(op.position);
    return is_idle_cast(operands[0]->type, to) ? operands[0] : cast(operands[0], to);
  }
  if (op.part == op_form::call) {
    return call(op, operands_in_list(operands[0]));
  }
  if (op.position == library_size && op.part == op_form::plain) {
    enrol(op);
  }
  dtype types[max_arity]{};
  for (std::size_t i = 0; i < op.arity; ++i) {
    types[i] = op.arity == 2 && !settled ? typed_as(op, *operands[i], *operands[1 - i])
                                         : operands[i]->type;
  }
  const typing::signature typed = signature_of(op, types);
  if (op.loop == loop_part::zero) {
    return constant(typed.result, 0);
  }
  if (op.position == library_position<unfinished_op> && !is_inexact(typed.result)) {
    return operands[1];
  }
  if (op.array != array_kind::none) {
    return shapes_.make(*this, op, typed, operands);
  }
  for (std::size_t i = 0; i < op.arity; ++i) {
    operands[i] = convert(operands[i], typed.operands[i]);
  }
  if (op.commutative && precedes(*operands[1], *operands[0])) {
    std::swap(operands[0], operands[1]);
  }
  return intern(operation_term(op, typed.result, operands.data()));
}

SINTER_RUNTIME node_ref arena::shape_of(node_ref node) { return shapes_.shape_of(*this, node); }

SINTER_RUNTIME void arena::require_variable(const op_entry& op, node_ref e, node_ref x) {
  if (!is_variable(*x)) {
    refuse(std::string(op.name) +
           "(e, x) needs x to be an input or a parameter; for an intermediate value, take the "
           "derivative in a new input, and then replace that");
  }
  if (op.position == library_position<grad_op> && shape_of(e)->kind != role::constant) {
    refuse("grad(cost, x) needs a cost that is one number; write sum(cost) or mean(cost), or "
           "diff(e, x) for a derivative element by element");
  }
}

SINTER_RUNTIME node_ref arena::call(const op_entry& op, std::span<const node_ref> operands) {
  enrol(op);
  dtype types[max_operands]{};
  std::ranges::transform(operands, types, &term::type);
  const typing::signature typed = signature_of(op, types);
  node_ref list = constant(dtype::boolean, end_of_list);
  for (std::size_t i = operands.size(); i-- > 0;) {
    list = make<arguments_op>(convert(operands[i], typed.operands[i]), list);
  }
  return intern(operation_term(op, typed.result, &list));
}

SINTER_RUNTIME node_ref arena::call(const std::shared_ptr<const routine>& called,
                                    std::span<const node_ref> operands, bool settled) {
  const auto& [kept, ordinal] = enrol(called);
  const node_ref list = list_for(*kept, operands, settled);
  return link(kept->call, kept->whole != nullptr ? dtype::boolean : dtype::float64,
              kept->effects ? ++serials_ : ordinal, {list});
}

SINTER_RUNTIME const std::shared_ptr<const routine>& arena::called_by(node_ref call) const {
  return routines_.at(key_of(*op_at(call).owner)).first;
}

SINTER_RUNTIME void arena::compact(std::uint32_t since, std::span<node_ref> roots) {
  shapes_ = {};
  nodes_.compact(std::max(since, unpinned_), roots);
}

SINTER_RUNTIME void arena::require_sound_loop(const term& node, bool effects) const {
  if (node.loops.error != loop_misuse::none) {
    refuse(explanation(node.loops.error));
  }
  const routine* const called = op_at(&node).owner;
  if (effects && node.loops.open != 0 && called != nullptr && called->effects) {
    refuse("the effect " + called->name + " cannot take the state of a loop");
  }
  if (const term& count = *node.operands[0];
      node.op->loop == loop_part::loop && loop_part_of(count) != loop_part::count &&
      !(count.is_constant() && step_count_op::can_fold(count.value()))) {
    refuse("the count of a loop must be a step_count");
  }
}

SINTER_RUNTIME node_ref arena::intern(const term& node, bool effects) {
  const auto has_effects = [](node_ref operand) { return vertex_at(operand).effects; };
  effects = effects || std::ranges::any_of(operands_of(&node), has_effects);
  if (node.loops.highest != 0) {
    require_sound_loop(node, effects);
  }
  return &nodes_.intern({node, effects, 0, sources.current});
}

SINTER_RUNTIME node_ref arena::cast(node_ref node, dtype to) {
  const op_entry& op = library_entries()[index_of(to)][0];
  signature_of(op, &node->type);
  if (node->kind == role::constant) {
    if (is_checked(node->type, to) && !is_in_range(node->payload, node->type, to)) {
      refuse(misfit_text(node->payload, node->type, to));
    }
    return constant(to, converted_bits(node->payload, node->type, to));
  }
  if (const dtype step = first_step(*node, to); step != to) {
    node = cast(node, step);
  }
  return intern(operation_term(op, to, &node));
}

SINTER_RUNTIME node_ref arena::passed(const routine& called, std::size_t position, node_ref given) {
  const routine::operand wanted = called.operands[position];
  const auto which = [&] {
    return "operand " + std::to_string(position + 1) + " of " + called.name;
  };
  if (given->varying && !wanted.is_array) {
    refuse(which() + " is a number, and was given an array");
  }
  if (given->type != wanted.type && promote(given->type, wanted.type) != wanted.type) {
    refuse(which() + " is " + std::string(name_of(wanted.type)) + ", and was given " +
           std::string(name_of(given->type)) + "; convert it with cast");
  }
  return convert(given, wanted.type);
}

SINTER_RUNTIME void arena::enrol(const op_entry& given) {
  const op_entry& op = given.is_strict ? (&given)[-1] : given;
  if (std::ranges::find(user_ops_, &op) != user_ops_.end()) {
    return;
  }
  if (std::ranges::any_of(user_ops_, [&](auto* other) { return other->id == op.id; }) ||
      std::ranges::any_of(library_entries(), [&](auto& other) { return other[0].id == op.id; })) {
    refuse("two different ops are named " + std::string(op.name));
  }
  user_ops_.push_back(&op);
}

SINTER_RUNTIME arena::routine_key arena::key_of(const routine& called) {
  if (const bucket* whole = called.whole.get(); whole != nullptr && whole->slices.size() == 1) {
    const instance& own = whole->slices[0];
    const digest id = absorb(digest_of(own.role), digest_of(own.scope));
    return {whole->ranks.get(), own.serial, absorb(id, index_of(called.results[0])).low};
  }
  if (called.run) {
    return {&called, 0, 0};
  }
  digest id = called.call.id;
  for (const node_ref root : called.body) {
    id = absorb(id, root->id);
  }
  for (const routine::operand operand : called.operands) {
    id = absorb(id, 2 * index_of(operand.type) + (operand.is_array ? 1 : 0));
  }
  return {nullptr, id.high, id.low};
}

SINTER_RUNTIME const arena::enrolled_routine&
arena::enrol(const std::shared_ptr<const routine>& called) {
  const routine_key key = key_of(*called);
  const std::uint64_t ordinal = called->run ? ++serials_ : std::get<2>(key);
  return routines_.try_emplace(key, called, ordinal).first->second;
}

} // namespace sinter::detail::runtime
