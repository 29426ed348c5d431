// The schedule of a function on whole arrays: its stages, and the values that they leave in memory
// for each other. It is plain data that holds for any shapes, and both engines make the same one.
#pragma once

#include <sinter/core/array_kind.hpp>
#include <sinter/core/dtype.hpp>
#include <sinter/core/list.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail::inline SINTER_ISA {

/// Shape 0 is that of a number. Those of the inputs follow, and then one for each `shape_step`.
using shape_index = std::uint32_t;

/// A slot is a value in memory. The inputs come first, and then the others as they are made.
using slot_index = std::uint32_t;

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

struct shape_step {
  array_kind is;
  shape_index first;
  shape_index second;
  std::int64_t constant;
};

struct slot_info {
  dtype type{};
  shape_index shape = 0;
  /// The number, counted from 1, of the last stage that reads it.
  std::uint32_t last_read = 0;
  /// How many stages and results need it.
  std::uint32_t readers = 0;
};

/// An operand or a result of a stage's kernel.
struct stage_port {
  dtype type;
  bool is_array;
  /// The slot that an operand is read from.
  slot_index slot;
  /// Its step on the tape.
  std::uint32_t step;

  /// The bytes of an element, or 0 for a number.
  [[nodiscard]] constexpr std::size_t width() const { return is_array ? bytes_of(type) : 0; }
};

/// A stage fills a slot with the elements of a port, or with a reduction of them.
struct sink {
  slot_index slot{};
  std::uint32_t port{};
  array_kind fold{};
  /// The shape that the stage runs over for it.
  shape_index domain{};
  /// In a loop, the shape of the operands that it needs. That must broadcast to the domain.
  /// For a count, the shape that the domain is reduced to.
  shape_index source{};
  /// A reduction that only repairs other totals has their slot here. If those are all normal
  /// numbers, its result is 0 and it need not run.
  slot_index gate = no_index;
};

/// A loop, or else one array op. A loop runs once for each different shape among its sinks.
struct stage {
  array_kind is;
  std::uint32_t first_port;
  std::uint32_t operands;
  std::uint32_t results;
  std::uint32_t first_sink;
  std::uint32_t sinks;
  /// The work for each element, roughly in additions.
  std::uint32_t cost;
  bool has_effects;
  /// It may throw for a reason other than shapes, before it writes anything.
  bool may_refuse;
  /// That of a gather or a scatter. For a bucket it is the step of its call, for an op on a
  /// selection the index of that shape, and for a scan its `scan_code`.
  std::int64_t axis;
  /// The indices of a gather or a scatter are those of `take_along_axis`.
  bool is_aligned = false;
};

struct result_info {
  slot_index slot;
  shape_index shape;
};

/// `List` is any container.
template <template <class> class List>
struct basic_schedule {
  std::uint32_t inputs = 0;
  /// It is one loop, over the shape of all its inputs.
  bool is_map = false;
  List<shape_step> shapes{};
  List<slot_info> slots{};
  List<stage> stages{};
  List<stage_port> ports{};
  List<sink> sinks{};
  List<result_info> results{};
  /// It was written without array ops. As in NumPy, a result is then repeated to fill a larger
  /// output.
  bool fills_outputs = is_map;
  /// Its values are row-major, whatever the order of its inputs.
  bool is_row_major = false;
};

/// Whether a loop with these sinks may be skipped.
constexpr bool is_gated(const_span<sink> sinks) {
  bool all = true;
  for (const sink& each : sinks) {
    all = all && each.gate != no_index;
  }
  return all;
}

struct array_schedule : basic_schedule<const_span> {
  template <template <class> class List>
  constexpr array_schedule(const basic_schedule<List>& all)
      : basic_schedule{all.inputs,        all.is_map,       all.shapes.span(), all.slots.span(),
                       all.stages.span(), all.ports.span(), all.sinks.span(),  all.results.span(),
                       all.fills_outputs, all.is_row_major} {}

  [[nodiscard]] constexpr const_span<stage_port> operands_of(const stage& at) const {
    return ports.subspan(at.first_port, at.operands);
  }
  /// That of the elements that an array op works on.
  [[nodiscard]] constexpr dtype element_type(const stage& op) const {
    return op.operands == 0 ? dtype::int64 : ports[op.first_port].type;
  }

  [[nodiscard]] constexpr const_span<sink> sinks_of(const stage& at) const {
    return sinks.subspan(at.first_sink, at.sinks);
  }
};

constexpr bool has_scan(const array_schedule& schedule) {
  bool any = false;
  for (const stage& each : schedule.stages) {
    any = any || each.is == array_kind::scan;
  }
  return any;
}

/// For a function without array ops: one loop, from all the inputs to all the results.
template <template <class> class List = list>
constexpr basic_schedule<List> map_schedule(const_span<stage_port> inputs,
                                            const_span<stage_port> results, std::uint32_t cost,
                                            bool has_effects) {
  basic_schedule<List> all{static_cast<std::uint32_t>(inputs.size()), true};
  shape_index common = 0;
  for (stage_port input : inputs) {
    input.slot = all.slots.add({input.type, 1 + all.slots.size(), 1});
    all.ports.add(input);
    common = 1 + all.inputs + all.shapes.add({array_kind::broadcast, common, 1 + input.slot, 0});
  }
  for (const stage_port& result : results) {
    const slot_index slot = all.slots.add({result.type, common});
    all.sinks.add({slot, all.ports.add(result), array_kind::none, common, common});
    all.results.add({slot, common});
  }
  const std::uint32_t count = all.results.size();
  all.stages.add({array_kind::none, 0, all.inputs, count, 0, count, cost, has_effects, false, 0});
  return all;
}

} // namespace sinter::detail::inline SINTER_ISA
