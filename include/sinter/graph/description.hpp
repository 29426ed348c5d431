// Ops, rules and optimizers as data, for an engine that is not a template.
// All of it is derived from the descriptions that the type engine reads; nothing is written twice.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/rewrite/optimizer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace sinter::detail::runtime {

struct op_entry;

/// A pattern.
struct form {
  enum class kind : std::uint8_t { variable, constant_variable, constant, operation };

  kind is{};
  /// A variable's index, or a constant's bits.
  std::uint64_t payload = 0;
  dtype type{};
  /// A function, since an op's slopes may lead back to itself.
  const op_entry& (*op)() = nullptr;
  const form* operands[max_arity]{};
};

struct flow_entry {
  const form* slope = nullptr;
  const form* condition = nullptr;
};

/// Every term in a runtime graph points at one of these.
struct op_entry : op_info {
  folded (*fold)(const term&, bool only_exact);
  const form* lower;
  std::array<flow_entry, max_arity> flows;
  std::array<flow_entry, max_arity> complex_flows;
};

template <class Op>
const op_entry& entry_of();

template <class P>
inline constexpr form form_of{
    .is = form::kind::constant, .payload = P::info.payload, .type = P::info.type};

template <std::size_t Index, bool ConstantsOnly>
inline constexpr form form_of<variable<Index, ConstantsOnly>>{
    .is = ConstantsOnly ? form::kind::constant_variable : form::kind::variable, .payload = Index};

template <class Op, class... Ps>
inline constexpr form form_of<pattern<Op, Ps...>>{
    .is = form::kind::operation, .op = entry_of<Op>, .operands = {&form_of<Ps>...}};

template <class... Flows>
constexpr std::array<flow_entry, max_arity> flow_entries(mp_list<Flows...> /*flows*/) {
  return {flow_entry{&form_of<typename Flows::slope>, &form_of<typename Flows::condition>}...};
}

template <class Op>
const op_entry& entry_of() {
  static constexpr op_entry entry = [] {
    using real_flows = mp_eval_or<mp_list<>, flows, Op>;
    op_entry result{op_of<Op>, fold<Op>, nullptr, flow_entries(real_flows{}),
                    flow_entries(mp_eval_or<real_flows, complex_flows, Op>{})};
    if constexpr (mp_valid<lowered, Op>::value) {
      result.lower = &form_of<lowered<Op>>;
    }
    return result;
  }();
  return entry;
}

struct rule_entry {
  enum class kind : std::uint8_t {
    pattern,
    fold_exact,
    fold_any,
    differentiate,
    inline_call,
    lower
  };

  std::string_view name;
  kind is = kind::pattern;
  std::span<const form* const> spellings{};
  const form* replacement = nullptr;
  bool (*holds)(bindings) = nullptr;
};

template <class P, class Indices = spellings_of<P>>
inline constexpr int spelled_forms = 0;

template <class P, std::size_t... I>
inline constexpr std::array<const form*, sizeof...(I)> spelled_forms<P, std::index_sequence<I...>>{
    &form_of<spelling<P, I>>...};

template <class Rule>
constexpr rule_entry describe_rule() {
  if constexpr (rewrite_rule<Rule>) {
    return {Rule::name::value, rule_entry::kind::pattern, spelled_forms<typename Rule::before>,
            &form_of<typename Rule::after>, Rule::condition::holds};
  } else {
    using kinds = mp_list<void, folding<true>, folding<false>, differentiation, inlining, lowering>;
    return {Rule::name::value, static_cast<rule_entry::kind>(mp_find<kinds, Rule>::value)};
  }
}

struct phase_entry {
  bool is_sweep;
  std::span<const rule_entry> rules;
};

template <class Phase>
struct described_phase;

template <template <class...> class Strategy, class... Rules>
struct described_phase<Strategy<Rules...>> {
  static constexpr std::array<rule_entry, sizeof...(Rules)> rules{describe_rule<Rules>()...};
  static constexpr phase_entry value{mp_same<Strategy<>, fusing_sweep<>>::value, rules};
};

template <class... Phases>
constexpr std::array<phase_entry, sizeof...(Phases)>
describe_phases(mp_list<Phases...> /*phases*/) {
  return {described_phase<Phases>::value...};
}

} // namespace sinter::detail::runtime
