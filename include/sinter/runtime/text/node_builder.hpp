// The parser's semantic actions. They make the nodes for names, operators and calls, each with its
// location in the text, and remove them again if the parse fails.
#pragma once

#include <sinter/runtime/text/functions.hpp>
#include <sinter/runtime/text/lexer.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

/// A resolved function: either the application's own, or an entry of the built-in table.
struct callee {
  function_entry entry{};
  const parse_options::function* own = nullptr;
};

/// Advice for functions of other languages, where suggesting the nearest name would mislead.
inline constexpr std::pair<std::string_view, std::string_view> missed_functions[] = {
    {"int", "; write trunc(x), or floor(x) for a spreadsheet's INT"},
    {"factorial", "; write tgamma(n + 1)"}};

class node_builder {
public:
  node_builder(const std::shared_ptr<arena>& nodes, const source_text& source,
               const parse_options& options)
      : owner_(nodes), nodes_(*nodes), source_(source), options_(options), old_size_(nodes->size()),
        old_inputs_(nodes->inputs().size()) {}

  /// New inputs are named only now, since a name pins its node and `roll_back` could not free it.
  void commit() {
    for (const auto& [name, input] : new_inputs_) {
      nodes_.give_name(input, nodes_.scoped(name));
    }
  }

  void roll_back() {
    for (const auto& [name, input] : new_inputs_) {
      nodes_.take_name(input);
    }
    nodes_.retract_unnamed_inputs(old_inputs_);
    if (nodes_.size() != old_size_) {
      nodes_.compact(old_size_, {});
    }
  }

  node_ref number(literal value, text_place at) {
    locate(at);
    return nodes_.constant(value.type, value.bits);
  }

  node_ref value_of(const token& name) {
    const bool is_free = name.family.empty() && (name.is_quoted || !is_reserved(name.name));
    if (const node_ref known = is_free ? find(name) : nullptr) {
      return known;
    }
    if (const constant_entry* entry = find_constant(name.name, !name.family.empty());
        entry != nullptr && !name.is_quoted) {
      return number({entry->type, constant_bits(entry->value)}, name.at);
    }
    if (!is_free || !options_.new_inputs) {
      refuse_name(name);
    }
    locate(name.at);
    const node_ref input = nodes_.input("", *options_.new_inputs, true);
    new_inputs_.emplace(name.name, input);
    return input;
  }

  /// Whether the text or the graph has a value of this name.
  [[nodiscard]] bool knows(const token& name) const { return find(name) != nullptr; }

  /// Defines a name that is visible only in the rest of this text.
  void define(const token& name, node_ref node) { definitions_[std::string(name.name)] = node; }

  [[nodiscard]] bool is_new_input(std::string_view name) const {
    return new_inputs_.contains(name) && !definitions_.contains(name);
  }

  node_ref apply(const form& pattern, const node_ref* operands, std::string_view sign,
                 text_place at) {
    if (const node_ref x = operands[0];
        &pattern == syntax::minus && x->kind == role::constant && absorbs_minus(x->type)) {
      return number(negated({x->type, x->payload}), at);
    }
    locate(at);
    try {
      return nodes_.substitute(pattern, operands);
    } catch (const refusal& refused) {
      refuse_types(*refused.cause, sign, at);
    }
  }

  /// `usual` is the family of a name without a prefix.
  [[nodiscard]] callee function_of(const token& name, std::string_view usual) const {
    if (name.family == strict_prefix) {
      return strict_callee(name);
    }
    if (const callee found = name.family.empty() ? own_function(name.name) : callee{};
        found.own != nullptr || found.entry.op != nullptr) {
      return found;
    }
    const std::string_view family = name.family.empty() ? usual : name.family;
    // C#'s Math.Round rounds ties to even and JavaScript's Math.round upwards, so reject the
    // former.
    const bool is_known = !name.is_quoted && name.text != "Math.Round";
    const function_entry* entry = is_known ? find_function(name.name, family) : nullptr;
    if (entry == nullptr) {
      refuse_function(name);
    }
    callee found{*entry};
    if (entry->takes == argument_kind::values && takes_doubles(name.name, family)) {
      found.entry.takes = argument_kind::reals;
    }
    return found;
  }

  node_ref call(const callee& called, std::span<node_ref> operands, std::string_view name,
                text_place at) {
    locate(at);
    try {
      for (node_ref& x :
           called.entry.takes == argument_kind::reals ? operands : operands.first(0)) {
        x = is_integer(x->type) && !is_weak(x->type) ? nodes_.convert(x, dtype::float64) : x;
      }
      if (called.own != nullptr || called.entry.on_values != nullptr) {
        return call_on_values(called, operands);
      }
      if (called.entry.op != nullptr && called.entry.op->part == op_form::call) {
        if (called.entry.op->call_results != 1) {
          source_.fail(at, {cited(name), " has several results, and text can call only an op of "
                                         "one; pass a function for each in parse_options"});
        }
        return nodes_.output(nodes_.call(*called.entry.op, operands), 0);
      }
      if (called.entry.op != nullptr) {
        operand_refs all{};
        std::ranges::copy(operands, all.begin());
        return nodes_.make(*called.entry.op, all);
      }
      return called.entry.build != nullptr
                 ? called.entry.build(nodes_, operands)
                 : nodes_.substitute(*called.entry.formula, operands.data());
    } catch (const refusal& refused) {
      refuse_types(*refused.cause, name, at);
    }
  }

private:
  using name_map = std::map<std::string, node_ref, std::less<>>;

  node_ref call_on_values(const callee& called, operand_list operands) {
    const held_place here(nodes_.sources);
    const std::vector<value> values = access::wrap_all(owner_, operands);
    return access::node_in(nodes_, called.own != nullptr
                                       ? called.own->body(values)
                                       : called.entry.on_values({nodes_, operands, values}));
  }

  void locate(text_place at) { nodes_.sources.locate(source_.name, at.line, at.column); }

  /// Looks a name up. A quoted name is first tried as a full name, which lets the printer refer to
  /// a value that a scope would otherwise shadow.
  [[nodiscard]] node_ref find(const token& name) const {
    for (const name_map* names : {&definitions_, &new_inputs_}) {
      if (const auto found = names->find(name.name); found != names->end()) {
        return found->second;
      }
    }
    const node_ref whole = name.is_quoted ? nodes_.find(name.name) : nullptr;
    return whole != nullptr ? whole : find_in_scope(nodes_, name.name);
  }

  /// Finds a function from the parse options, or a user-defined op that the graph has used.
  [[nodiscard]] callee own_function(std::string_view name) const {
    callee found;
    for (const op_entry* op : nodes_.user_ops()) {
      found = op->name == name ? callee{{.arity = operand_count(*op), .op = op}} : found;
    }
    for (const parse_options::function& function : options_.functions) {
      if (function.name == name ||
          (found.own == nullptr && is_same_in_any_case(function.name, name))) {
        found = {{.arity = function.arity}, &function};
      }
    }
    return found;
  }

  [[nodiscard]] callee strict_callee(const token& name) const {
    const op_entry* found = nullptr;
    for (const op_pair& entries : library_entries()) {
      const bool is_callable = entries[0].name == name.name && find_function(name.name) != nullptr;
      found = is_callable && !entries[0].stands_for_graph ? entries.data() : found;
    }
    for (const op_entry* op : nodes_.user_ops()) {
      found = op->name == name.name ? op : found;
    }
    if (found == nullptr) {
      source_.fail(name.at, {"there is no op named ", cited(name.name)});
    }
    return {{.arity = operand_count(*found), .op = &found->strict_twin()}};
  }

  [[noreturn, gnu::cold]] void refuse_name(const token& name) const {
    if (find_function(name.name, name.family) != nullptr) {
      source_.fail(name.at, {cited(name.text), " is a function; put its arguments in brackets"});
    }
    nearest_name nearest(name.name);
    if (name.family.empty()) {
      for (const auto& definition : definitions_) {
        nearest.consider(definition.first);
      }
      for (const node_ref input : nodes_.inputs()) {
        const std::string_view whole = input->name == nullptr ? "" : input->name;
        for (const std::string_view each : {whole, whole.substr(whole.rfind('/') + 1)}) {
          nearest.consider(visible(each), each);
        }
      }
    }
    for (const constant_entry& entry : named_constants) {
      nearest.consider(entry.needs_prefix ? "" : entry.name);
    }
    const std::string_view before =
        source_.text.substr(0, static_cast<std::size_t>(name.text.data() - source_.text.data()));
    const bool follows_slashes =
        before.substr(0, before.find_last_not_of(" \t") + 1).ends_with("//");
    const std::string_view advice = name.text == "e" ? "; for a power of e, write exp(x)" : "";
    source_.fail(name.at,
                 {"unknown name ", cited(name.text),
                  suggestion(nearest, follows_slashes ? "; // divides, and a comment starts with #"
                                                      : advice)});
  }

  [[noreturn, gnu::cold]] void refuse_function(const token& name) const {
    if (name.family.empty() && (find(name) != nullptr || find_constant(name.name) != nullptr)) {
      source_.fail(name.at,
                   {cited(name.text), " is not a function; to multiply, write * after it"});
    }
    if (!name.is_quoted && find_function(name.name) != nullptr) {
      source_.fail(name.at, {cited(name.text), " is not available; ", cited(name.name),
                             " is another function here"});
    }
    for (const auto& [missed, advice] : missed_functions) {
      if (is_same_in_any_case(name.name, missed)) {
        source_.fail(name.at, {"unknown function ", cited(name.text), advice});
      }
    }
    nearest_name nearest(name.name);
    for (const parse_options::function& function : options_.functions) {
      nearest.consider(function.name);
    }
    for (const auto& [known, entry] : library_functions()) {
      nearest.consider(known.find('.') == std::string_view::npos ? known : "");
    }
    source_.fail(name.at, {"unknown function ", cited(name.text),
                           suggestion(nearest, name.name.size() <= 2
                                                   ? "; to multiply, write * before the bracket"
                                                   : "")});
  }

  /// Reports the arena's error. A type error names the op as the text spells it, not as C++ does.
  [[noreturn, gnu::cold]] void refuse_types(std::string_view cause, std::string_view written,
                                            text_place at) const {
    using enum type_error;
    for (const type_error error : {needs_number, needs_integer, needs_real, caret_is_not_power}) {
      if (cause.ends_with(explanation(error))) {
        const bool is_bitwise = written == "&" || written == "|";
        source_.fail(
            at,
            {cited(written), " ", explanation(error == caret_is_not_power ? needs_integer : error),
             is_bitwise ? "; it binds tighter than a comparison, unlike 'and' and 'or'" : ""});
      }
    }
    source_.fail(at, {cause});
  }

  const std::shared_ptr<arena>& owner_;
  arena& nodes_;
  const source_text& source_;
  const parse_options& options_;
  std::uint32_t old_size_;
  std::size_t old_inputs_;
  name_map definitions_;
  name_map new_inputs_;
};

} // namespace sinter::detail::runtime::io
