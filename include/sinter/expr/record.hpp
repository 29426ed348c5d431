// The steps that a `var` has been through, as linked records.
//
// A record is a term with an op, operands and a digest, but no dtype: those come when it is lifted
// to a type. A `var` is given no recorder, so a new record joins the list of one of its operands.
#pragma once

#include <sinter/expr/handle.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace sinter::detail {

/// Makes the node of an op that is not the library's in a runtime graph, whose arena it is given.
using replay_function = const term* (*)(void* nodes, const term* const* operands);

/// There is one for each op, so its address stands for the op's type.
struct recorded_op {
  replay_function replay = nullptr;
};

/// Where the runtime graph has been included, argument-dependent lookup finds a better match.
constexpr replay_function replay_for(const void* /*op*/) { return nullptr; }

template <class Op>
struct op_tag {};

template <class Op>
inline constexpr recorded_op recorded_op_of{replay_for(static_cast<op_tag<Op>*>(nullptr))};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif

/// The way back from that address to the type, by the method of expr/handle.hpp.
template <const recorded_op* Address>
struct op_key {
  friend constexpr auto look_up(op_key);
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class Op>
struct enter_op {
  friend constexpr auto look_up(op_key<&recorded_op_of<Op>> /*key*/) { return op_tag<Op>{}; }

  static constexpr const recorded_op* address = &recorded_op_of<Op>;
};

template <const recorded_op* Address>
using op_at_address = mp_front<decltype(look_up(op_key<Address>{}))>;

class record_list;

/// An op as a `var` applies it. The digest tells it from other ops.
struct op_use {
  /// Null if `info` is an entry of the runtime graph.
  const recorded_op* how = nullptr;
  /// Null for a fused function.
  const op_info* info = nullptr;
  digest id{};
  bool is_nested_call = false;
  /// For a fused function, the highest level among its loops.
  std::uint8_t highest_level = 0;
};

struct record : term {
  const recorded_op* how = nullptr;
  bool is_listed = false;
  record_list* list = nullptr;
  record* next = nullptr;
  /// Its own address. GCC cannot delete through one that has been cast to a term's and back.
  record* self = nullptr;

  constexpr record(role is, dtype of, std::uint64_t bits)
      : term{.kind = is,
             .type = of,
             .id = absorb(digest{static_cast<std::uint64_t>(is), index_of(of)}, bits),
             .payload = bits} {}

  constexpr explicit record(const op_use& use)
      : term{.kind = role::operation, .id = use.id, .op = use.info}, how(use.how) {
    is_nested_call = use.is_nested_call;
  }

  static constexpr record& of(const term& node) {
    return const_cast<record&>(static_cast<const record&>(node)); // NOLINT(*-static-cast-downcast)
  }

  constexpr void add(const record& operand) {
    operands[arity++] = &operand;
    id = absorb(id, operand.id);
    size = size + operand.size < countless ? size + operand.size : countless;
  }

  /// After its operands have been added.
  constexpr void find_loops(std::uint8_t highest_in_body) {
    bool has_loops = highest_in_body != 0 || loop_part_of(*this) > loop_part::function;
    for (std::size_t i = 0; i < arity; ++i) {
      has_loops = has_loops || operands[i]->loops.highest != 0;
    }
    if (has_loops && loop_part_of(*this) != loop_part::zero) {
      infer_loop_facts(*this);
      loops.enclose_in(highest_in_body);
    }
  }
};

/// The records of one formula, in constant evaluation.
class record_list {
public:
  constexpr record_list() = default;
  record_list(const record_list&) = delete;
  record_list& operator=(const record_list&) = delete;

  constexpr ~record_list() {
    for (; size_ != 0; --size_) {
      const record* const dead = last_;
      last_ = dead->next;
      delete dead;
    }
  }

  /// Takes a record, and those under it that are made of constants alone.
  constexpr void adopt(record& made) {
    if (std::is_constant_evaluated() && !made.is_listed) {
      made.is_listed = true;
      made.list = this;
      made.next = last_;
      last_ = made.self;
      ++size_;
      for (std::size_t i = 0; i < made.arity; ++i) {
        adopt(record::of(*made.operands[i]));
      }
    }
  }

private:
  record* last_ = nullptr;
  std::size_t size_ = 0;
};

/// At run time, a record is made only of a constant that does not fold, such as a complex number.
/// No graph owns it, so one copy of each is kept for good, in a table that only grows.
inline record& lasting_record(const record& wanted) {
  static record* chains[4096];
  record*& chain = chains[wanted.id.low % std::size(chains)];
  record* first = __atomic_load_n(&chain, __ATOMIC_ACQUIRE);
  for (record* each = first; each != nullptr; each = each->next) {
    if (each->id == wanted.id) {
      return *each;
    }
  }
  auto* const made = new record(wanted);
  made->next = first;
  while (!__atomic_compare_exchange_n(&chain, &made->next, made, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return *made;
}

/// A copy of the record that outlasts the call.
constexpr record& kept_record(const record& wanted) {
  if (!std::is_constant_evaluated()) {
    return lasting_record(wanted);
  }
  auto* const made = new record(wanted);
  made->self = made;
  for (std::size_t i = 0; i < made->arity; ++i) {
    if (const record& operand = record::of(*made->operands[i]); operand.is_listed) {
      operand.list->adopt(*made);
    }
  }
  return *made;
}

} // namespace sinter::detail
