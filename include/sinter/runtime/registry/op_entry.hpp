// Ops and patterns as data, for an engine that is not a template.
// All of it is derived from the descriptions that the type engine reads; nothing is written twice.
#pragma once

#include <sinter/rewrite/stated.hpp>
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

/// A node of a pattern, as data.
struct form {
  enum class kind : std::uint8_t { variable, constant_variable, constant, operation, skipping };

  kind is{};
  /// A variable's index, or a constant's bits.
  std::uint64_t payload = 0;
  dtype type{};
  /// The op's index in `library_ops`. It cannot be a pointer to the entry, since an op's
  /// derivatives may refer to the op itself.
  std::uint16_t position = 0;
  /// Returns the entry of a strict or user-defined op. It is null for any other op.
  const op_entry& (*other_op)() = nullptr;
  digest op_id{};
  const form* operands[max_arity]{};
  /// For `skipping`, the ops that the match looks through on the way to its one operand.
  std::span<const digest> skipped{};
  /// Whether a match may swap the first two operands, and the number of such ops in the whole
  /// pattern. See `spellings_of`.
  bool may_swap = false;
  std::uint8_t choices = 0;

  [[nodiscard]] const op_entry& op() const;
};

struct flow_entry {
  const form* slope = nullptr;
  const form* condition = nullptr;
};

/// Computes an op on `count` elements, stored as their held types. The library's kernels need
/// `count` to be padded to their `granule_of`. For an op of several results, the addresses of all
/// of them follow those of the operands.
using block_kernel = void (*)(void* result, const void* const* operands, std::size_t count);

/// The kernel of a user's op for a node's dtypes, or null. runtime/interpret/user_kernels.hpp
/// defines it.
template <class Op>
block_kernel kernel_of(const term& node);

/// The runtime description of an op. Every op node of a runtime graph points to one.
struct op_entry : op_info {
  folding_function fold = nullptr;
  const form* lower = nullptr;
  /// One for each operand. They are null if the op has no derivative.
  const flow_entry* flows = nullptr;
  const flow_entry* complex_flows = nullptr;
  /// Its differences and its secant; see rewrite/stated.hpp.
  const form* stated[secant_form + 1]{};
  /// For the call of an op, the entry of each result.
  const op_entry& (*const* result_entries)() = nullptr;

  /// The index in `library_ops`, or `library_size` for any other op.
  std::size_t position = library_size;
  /// Finds the kernel of a user-defined op that has no `lower`.
  block_kernel (*kernel)(const term&) = nullptr;
  /// The routine, if this is its call or output op; see runtime/graph/routine_entry.hpp.
  const routine* owner = nullptr;

  /// The strict twin, which no rule matches, is the next entry in memory. Array ops and routines
  /// have no separate twin.
  [[nodiscard]] const op_entry& strict_twin() const {
    return is_strict || owner != nullptr || array != array_kind::none ? *this : this[1];
  }
};

/// An op and its strict twin.
using op_pair = std::array<op_entry, 2>;

/// The entries of `library_ops`, in order. runtime/registry/library_entries.hpp defines this.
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
inline constexpr flow_entry flow_table[] = {
    {&form_of<typename Flows::slope>, &form_of<typename Flows::condition>}...};

template <class... Flows>
constexpr const flow_entry* flow_entries(mp_list<Flows...> /*flows*/) {
  return flow_table<Flows...>;
}

constexpr const flow_entry* flow_entries(mp_list<> /*flows*/) { return nullptr; }

template <class Op, class Indices = std::make_index_sequence<Op::traits.results>>
inline constexpr int result_table = 0;

template <class Op, std::size_t... K>
inline constexpr std::array<const op_entry& (*)(), sizeof...(K)>
    result_table<Op, std::index_sequence<K...>>{entry_of<result_op<Op, K>>...};

template <class Op, std::size_t Form>
constexpr const form* stated_entry() {
  if constexpr (states(op_of<Op>, Form)) {
    return &form_of<stated_form<Op, Form>>;
  } else {
    return nullptr;
  }
}

template <class Op>
constexpr op_pair describe_op() {
  using real_flows = mp_eval_or<mp_list<>, flows, Op>;
  op_entry plain{op_of<Op>, fold<Op>};
  plain.flows = flow_entries(real_flows{});
  plain.complex_flows = flow_entries(mp_eval_or<real_flows, complex_flows, Op>{});
  plain.stated[0] = stated_entry<Op, 0>();
  plain.stated[1] = stated_entry<Op, 1>();
  plain.stated[secant_form] = stated_entry<Op, secant_form>();
  plain.position = library_position<Op>;
  if constexpr (mp_valid<lowered, Op>::value) {
    plain.lower = &form_of<lowered<Op>>;
  } else if constexpr (op_of<Op>.part == op_form::call) {
    plain.result_entries = result_table<typename Op::op>.data();
    if constexpr (!mp_valid<lowered, result_op<typename Op::op, 0>>::value) {
      plain.kernel = kernel_of<typename Op::op>;
    }
  } else if constexpr (library_position<Op> == library_size && op_of<Op>.part == op_form::plain) {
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
struct plain_op_of<invoke_op<strict_op<Op>>> : mp_identity<invoke_op<Op>> {};

template <class Op, std::size_t K>
struct plain_op_of<result_op<strict_op<Op>, K>> : mp_identity<result_op<Op, K>> {};

template <class Op>
const op_entry& entry_of() {
  if constexpr (needs_call(Op::traits)) {
    static_assert(voiced<call_builder<Op>>);
    return entry_of<invoke_op<Op>>();
  } else if constexpr (op_of<Op>.is_strict) {
    return entry_of<typename plain_op_of<Op>::type>().strict_twin();
  } else if constexpr (library_position<Op> != library_size) {
    return library_entries()[library_position<Op>][0];
  } else {
    static constexpr op_pair entries = describe_op<Op>();
    (void)&declared_op<Op>;
    return entries[0];
  }
}

/// Whether a node applies this library op, or its strict twin.
template <class Op>
bool is_a(const term& node) {
  const auto* op = static_cast<const op_entry*>(node.op); // NOLINT(*-static-cast-downcast)
  return op != nullptr && op->position == library_position<Op>;
}

inline const op_entry& entry_of(array_kind kind) {
  return library_entries()[library_position<after_op> + static_cast<std::size_t>(kind)][0];
}

} // namespace sinter::detail::runtime
