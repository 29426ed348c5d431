// Ops and patterns as data, for an engine that is not a template.
// All of it is derived from the descriptions that the type engine reads; nothing is written twice.
#pragma once

#include <sinter/rewrite/builtin.hpp>
#include <sinter/runtime/registry/library.hpp>
#include <sinter/runtime/registry/op_names.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace sinter::detail::runtime {

struct op_entry;
struct routine;

/// A pattern.
struct form {
  enum class kind : std::uint8_t { variable, constant_variable, constant, operation, skipping };

  kind is{};
  /// A variable's index, or a constant's bits.
  std::uint64_t payload = 0;
  dtype type{};
  /// Its op's place in `library_ops`. Not its entry, since an op's slopes may lead back to itself.
  std::uint16_t position = 0;
  /// For a sealed op, or a user's.
  const op_entry& (*other_op)() = nullptr;
  digest op_id{};
  const form* operands[max_arity]{};
  /// The ops that it looks through, on the way to its one operand.
  std::span<const digest> skipped{};
  /// Whether a spelling may swap its first two operands, and how many such ops it has in all. See
  /// `spellings_of`.
  bool may_swap = false;
  std::uint8_t choices = 0;

  [[nodiscard]] const op_entry& op() const;
};

struct flow_entry {
  const form* slope = nullptr;
  const form* condition = nullptr;
};

/// Computes an op on `count` elements, which lie in memory as their held types. The library's
/// kernels need a count that is padded to their `granule_of`.
using block_kernel = void (*)(void* result, const void* const* operands, std::size_t count);

/// The kernel of a user's op for a node's dtypes, or null. runtime/interpret/user_kernels.hpp
/// defines it.
template <class Op>
block_kernel kernel_of(const term& node);

/// Every term in a runtime graph points at one of these.
struct op_entry : op_info {
  folded (*fold)(const term&, bool only_exact) = nullptr;
  const form* lower = nullptr;
  std::array<flow_entry, max_arity> flows{};
  std::array<flow_entry, max_arity> complex_flows{};

  /// Its position in `library_ops`, which is their number if it is not one of them.
  std::size_t position = library_size;
  /// For a user's op.
  block_kernel (*kernel)(const term&) = nullptr;
  /// For the two ops of a routine; see runtime/graph/routine_entry.hpp.
  const routine* owner = nullptr;

  /// The same op, where no rule can see it. It follows this one in memory.
  [[nodiscard]] const op_entry& strict_twin() const {
    return is_strict || owner != nullptr || array != array_kind::none ? *this : this[1];
  }
};

/// An op and its `sealed` twin.
using op_pair = std::array<op_entry, 2>;

/// For each of `library_ops`. runtime/registry/library_entries.hpp defines it.
std::span<const op_pair> library_entries();

template <class Op>
const op_entry& entry_of();

inline const op_entry& form::op() const {
  return other_op != nullptr ? other_op() : library_entries()[position][0];
}

template <class Op>
inline constexpr const op_entry& (*other_entry)() = nullptr;

template <class Op>
  requires(library_position<Op> == library_size)
inline constexpr const op_entry& (*other_entry<Op>)() = entry_of<Op>;

template <class Op, class... Ps>
inline constexpr bool has_two_orders = false;

template <class Op, class P, class Q, class... Third>
inline constexpr bool has_two_orders<Op, P, Q, Third...> =
    Op::traits.commutative && !std::is_same_v<P, Q>;

template <class P>
inline constexpr form form_of{
    .is = form::kind::constant, .payload = P::info.payload, .type = P::info.type};

template <std::size_t Index, bool ConstantsOnly>
inline constexpr form form_of<variable<Index, ConstantsOnly>>{
    .is = ConstantsOnly ? form::kind::constant_variable : form::kind::variable, .payload = Index};

template <class Op, class... Ps>
inline constexpr form form_of<pattern<Op, Ps...>>{
    .is = form::kind::operation,
    .position = library_position<Op>,
    .other_op = other_entry<Op>,
    .op_id = op_of<Op>.id,
    .operands = {&form_of<Ps>...},
    .may_swap = has_two_orders<Op, Ps...>,
    .choices = ((has_two_orders<Op, Ps...> ? 1 : 0) + ... + form_of<Ps>.choices)};

template <class Set>
inline constexpr int ids_of = 0;

template <class... Ops>
inline constexpr std::array<digest, sizeof...(Ops)> ids_of<one_of<Ops...>>{op_of<Ops>.id...};

template <class P, class... Ops>
inline constexpr form form_of<skipping<P, Ops...>>{.is = form::kind::skipping,
                                                   .operands = {&form_of<P>},
                                                   .skipped = ids_of<one_of<Ops...>>,
                                                   .choices = form_of<P>.choices};

template <class... Flows>
constexpr std::array<flow_entry, max_arity> flow_entries(mp_list<Flows...> /*flows*/) {
  return {flow_entry{&form_of<typename Flows::slope>, &form_of<typename Flows::condition>}...};
}

template <class Op>
constexpr op_pair describe_op() {
  using real_flows = mp_eval_or<mp_list<>, flows, Op>;
  op_entry plain{op_of<Op>, fold<Op>};
  plain.flows = flow_entries(real_flows{});
  plain.complex_flows = flow_entries(mp_eval_or<real_flows, complex_flows, Op>{});
  plain.position = library_position<Op>;
  if constexpr (mp_valid<lowered, Op>::value) {
    plain.lower = &form_of<lowered<Op>>;
  } else if constexpr (library_position<Op> == library_size) {
    plain.kernel = kernel_of<Op>;
  }
  op_entry twin = plain;
  twin.is_strict = true;
  twin.id = op_digest(twin);
  return {plain, twin};
}

template <class Op>
struct plain_op_of : mp_identity<Op> {};

template <class Op>
struct plain_op_of<strict_op<Op>> : mp_identity<Op> {};

template <class Op>
const op_entry& entry_of() {
  if constexpr (op_of<Op>.is_strict) {
    return entry_of<typename plain_op_of<Op>::type>().strict_twin();
  } else if constexpr (library_position<Op> != library_size) {
    return library_entries()[library_position<Op>][0];
  } else {
    static constexpr op_pair entries = describe_op<Op>();
    (void)&declared_op<Op>;
    return entries[0];
  }
}

/// Whether a node applies one of the library's ops, sealed or not.
template <class Op>
bool is_a(const term& node) {
  const auto* op = static_cast<const op_entry*>(node.op); // NOLINT(*-static-cast-downcast)
  return op != nullptr && op->position == library_position<Op>;
}

inline const op_entry& entry_of(array_kind kind) {
  return library_entries()[library_position<after_op> + static_cast<std::size_t>(kind)][0];
}

} // namespace sinter::detail::runtime
