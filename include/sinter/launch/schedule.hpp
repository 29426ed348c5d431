// What a function does with whole arrays, as plain data that holds for any shapes: the passes, and
// the values that they leave in memory for each other. Both engines make one, and run it alike.
#pragma once

#include <sinter/core/array_kind.hpp>
#include <sinter/core/dtype.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <sinter/core/bare_span.hpp>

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
  dtype type;
  /// The number of stages up to the last that reads it, or a view of it.
  std::uint32_t last_read;
};

/// An operand or a result of a stage's kernel.
struct stage_port {
  dtype type;
  bool is_array;
  /// For an operand.
  slot_index slot;
  /// Its step on the tape.
  std::uint32_t step;
};

/// A stage fills a slot with the elements of a port, or with a reduction of them.
struct sink {
  slot_index slot{};
  std::uint32_t port{};
  array_kind fold{};
  /// The elements' shape. Without one, it is that of the operands which they need, broadcast.
  shape_index domain{};
  shape_index target{};
  /// Where its bits start, of which there is one for each operand that it needs.
  std::uint32_t needs{};
  /// A reduction may have a slot of floats. If all those are normal, its result is 0.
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
  /// For each element, roughly in additions.
  std::uint32_t cost;
  bool has_effects;
  /// For another reason than shapes, and before it writes.
  bool may_refuse;
  /// For a bucket, the step of its call.
  std::int64_t axis;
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
  List<std::uint64_t> needs{};
  List<result_info> results{};
  /// It was written without array ops. As in NumPy, a result is then repeated to fill a larger
  /// output.
  bool fills_outputs = is_map;
  /// Whatever the order of its inputs.
  bool is_row_major = false;
};

template <class T>
using const_span = bare_span<const T>;

/// Whether a loop with these sinks may be skipped.
constexpr bool is_gated(const_span<sink> sinks) {
  bool all = true;
  for (const sink& each : sinks) {
    all = all && each.gate != no_index;
  }
  return all;
}

struct schedule : basic_schedule<const_span> {
  template <template <class> class List>
  constexpr schedule(const basic_schedule<List>& all)
      : basic_schedule{all.inputs,         all.is_map,        all.shapes.span(), all.slots.span(),
                       all.stages.span(),  all.ports.span(),  all.sinks.span(),  all.needs.span(),
                       all.results.span(), all.fills_outputs, all.is_row_major} {}

  [[nodiscard]] constexpr const_span<stage_port> operands_of(const stage& at) const {
    return ports.subspan(at.first_port, at.operands);
  }
  [[nodiscard]] constexpr const_span<sink> sinks_of(const stage& at) const {
    return sinks.subspan(at.first_sink, at.sinks);
  }
  /// Visits the operands of a loop that one of its sinks depends on; none for a map.
  constexpr void for_each_need(const stage& loop, const sink& by, const auto& visit) const {
    for (std::size_t first = 0; first < loop.operands && !is_map; first += 64) {
      for (std::uint64_t left = needs[by.needs + first / 64]; left != 0; left &= left - 1) {
        visit(operands_of(loop)[first + static_cast<std::size_t>(std::countr_zero(left))]);
      }
    }
  }
};

/// A vector for constant evaluation, which Clang 14 cannot do with the standard one.
template <class T>
class list {
public:
  constexpr list() = default;
  constexpr explicit list(std::size_t size)
      : data_(size == 0 ? nullptr : new T[size]{}), size_(size), room_(size) {}
  constexpr list(list&& other) noexcept
      : data_(other.data_), size_(other.size_), room_(other.room_) {
    other.data_ = nullptr;
  }
  list& operator=(list&&) = delete;
  constexpr ~list() { delete[] data_; }

  [[nodiscard]] constexpr std::uint32_t size() const { return static_cast<std::uint32_t>(size_); }
  [[nodiscard]] constexpr T* begin() const { return data_; }
  [[nodiscard]] constexpr T* end() const { return data_ + size_; }
  [[nodiscard]] constexpr const_span<T> span() const { return {data_, size_}; }
  constexpr T& operator[](std::size_t index) const { return data_[index]; }

  /// Returns its index.
  constexpr std::uint32_t add(T element) {
    if (size_ == room_) {
      T* const more = new T[2 * size_ + 8]{};
      for (std::size_t i = 0; i < size_; ++i) {
        more[i] = data_[i];
      }
      delete[] data_;
      data_ = more;
      room_ = 2 * size_ + 8;
    }
    data_[size_] = element;
    return static_cast<std::uint32_t>(size_++);
  }
  constexpr T take_last() { return data_[--size_]; }
  constexpr void clear() { size_ = 0; }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

/// For a function without array ops: one loop, from all the inputs to all the results.
template <template <class> class List = list>
constexpr basic_schedule<List> map_schedule(const_span<stage_port> inputs,
                                            const_span<stage_port> results, std::uint32_t cost,
                                            bool has_effects) {
  basic_schedule<List> all{static_cast<std::uint32_t>(inputs.size()), true};
  shape_index common = 0;
  for (stage_port input : inputs) {
    input.slot = all.slots.add({input.type, 1});
    all.ports.add(input);
    common = 1 + all.inputs + all.shapes.add({array_kind::broadcast, common, 1 + input.slot, 0});
  }
  for (const stage_port& result : results) {
    const slot_index slot = all.slots.add({result.type, 0});
    all.sinks.add({slot, all.ports.add(result), array_kind::none, common, common, 0});
    all.results.add({slot, common});
  }
  const std::uint32_t count = all.results.size();
  all.stages.add({array_kind::none, 0, all.inputs, count, 0, count, cost, has_effects, false, 0});
  return all;
}

} // namespace sinter::detail::inline SINTER_ISA
