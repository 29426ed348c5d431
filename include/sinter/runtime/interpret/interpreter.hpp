// Running a register program: the prologue, and then the body on each block of some ranges.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/prefetcher.hpp>
#include <sinter/runtime/interpret/casts.hpp>
#include <sinter/runtime/interpret/scalars.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// The memory of an input or an output.
struct range_binding {
  /// Null for a number.
  std::byte* data;
  dtype type;
  /// Whether kernels may use the elements where they are.
  bool is_direct;

  [[nodiscard]] std::byte* element(std::size_t index) const {
    return data + index * bytes_of(type);
  }
};

class interpreter {
public:
  /// Whoever runs it fills these in.
  std::span<range_binding> inputs;
  std::span<range_binding> outputs;

  static std::size_t room(const program& code) {
    return room_for<range_binding>(code.inputs.size()) +
           room_for<range_binding>(code.outputs.size()) + room_for<std::byte>(code.data_size) +
           room_for<void*>(code.offsets.size()) + room_for<void*>(code.widest_instruction);
  }

  interpreter(const program& code, bump_allocator& memory)
      : inputs(memory.take<range_binding>(code.inputs.size())),
        outputs(memory.take<range_binding>(code.outputs.size())), code_(code),
        data_(memory.take<std::byte>(code.data_size).data()),
        places_(memory.take<void*>(code.offsets.size()).data()),
        linked_(memory.take<void*>(code.widest_instruction).data()) {
    std::copy(code_.cells.begin(), code_.cells.end(), reinterpret_cast<cell*>(data_));
    for (std::size_t i = 0; i < code_.offsets.size(); ++i) {
      places_[i] = data_ + code_.offsets[i];
    }
  }

  /// Gives an input one number, in its held type, for runs of up to `length` elements.
  void set(const port& input, const void* number, std::size_t length) const {
    if (input.is_array) {
      movers_of(input.type).spreads(home_of(input), &number, longest(length));
    } else {
      std::memcpy(home_of(input), number, held_size(input.type));
    }
  }

  /// The same for an input that is a float, straight to its cell if it has one.
  SINTER_INLINE void set_real(const port& input, double number, std::size_t length) const {
    const auto single = static_cast<float>(number);
    if (input.is_array) {
      set(input, input.type == dtype::float32 ? static_cast<const void*>(&single) : &number,
          length);
    } else if (input.type == dtype::float32) {
      std::memcpy(home_of(input), &single, sizeof single);
    } else {
      std::memcpy(home_of(input), &number, sizeof number);
    }
  }

  /// After the numbers have been set.
  void prepare(std::size_t length) {
    execute(prologue, 1);
    if (length != 0) {
      execute(setup, longest(length));
    }
  }

  void run(std::size_t length) {
    const bool looks_ahead = length >= least_uncached && code_.sections[body].size() > 1;
    for (std::size_t start = looks_ahead ? run_looking_ahead(length) : 0; start < length;
         start += code_.block) {
      run_block(start, std::min(code_.block, length - start));
    }
  }

private:
  /// Longer ranges are likely to come from main memory.
  static constexpr std::size_t least_uncached = std::size_t{1} << 17;

  [[nodiscard]] std::size_t longest(std::size_t length) const {
    return padded(std::min(code_.block, length));
  }

  [[nodiscard]] std::byte* home_of(const port& each) const {
    return data_ + code_.offsets[each.at];
  }

  [[nodiscard]] std::size_t padded(std::size_t count) const {
    return (count + code_.granule - 1) & ~(code_.granule - 1);
  }

  /// The processor fetches ahead only for a loop that keeps reading. Returns how many it has run.
  [[gnu::noinline]] std::size_t run_looking_ahead(std::size_t length) {
    const std::size_t block = code_.block;
    std::size_t start = 0;
    for (; start + 2 * block <= length; start += block) {
      prefetcher coming(code_.sections[body].size());
      for (const std::span<range_binding> ranges : {inputs, outputs}) {
        for (const range_binding& each : ranges) {
          if (each.data != nullptr) {
            coming.expect(each.element(start + block), block, bytes_of(each.type));
          }
        }
      }
      run_block(start, block, &coming);
    }
    return start;
  }

  /// A block that needs padding goes through registers, so nothing outside a range is touched.
  void run_block(std::size_t start, std::size_t count, prefetcher* coming = nullptr) {
    const bool is_whole = count == padded(count);
    const auto point = [&](const range_binding& range, const port& each) {
      const bool in_place = is_whole && range.is_direct;
      places_[each.at] = in_place ? range.element(start) : home_of(each);
      return in_place;
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].data != nullptr && !point(inputs[i], code_.inputs[i])) {
        fetch_padded(home_of(code_.inputs[i]), inputs[i].element(start), inputs[i].type, count);
      }
    }
    bool all_in_place = true;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      all_in_place &= point(outputs[i], code_.outputs[i]);
    }
    execute(body, count, coming);
    for (std::size_t i = 0; i < outputs.size() && !all_in_place; ++i) {
      if (const port& output = code_.outputs[i]; places_[output.at] == home_of(output)) {
        deliver(outputs[i].element(start), outputs[i].type, home_of(output), output.type, count);
      }
    }
  }

  void fetch_padded(std::byte* to, const std::byte* from, dtype type, std::size_t count) const {
    if (type == dtype::float16) {
      fetch(to, from, type, count);
      pad(to, sizeof(float), count, padded(count));
    } else {
      const void* const first = from;
      const std::size_t last = padded(count) - code_.granule;
      movers_of(type).spreads(to + last * bytes_of(type), &first, code_.granule);
      std::memcpy(to, from, count * bytes_of(type));
    }
  }

  void execute(section where, std::size_t count, prefetcher* coming = nullptr) {
    const std::size_t lanes = padded(count);
    void* const* const places = places_;
    const link* const links = code_.links.data();
    const std::vector<instruction>& all = code_.sections[where];
    for (auto next = all.begin(), end = all.end(); next != end; ++next) {
      const instruction& each = *next;
      if (coming != nullptr) {
        coming->advance(count);
      }
      if (each.steps != 0) {
        const void* const first = &code_.steps[each.first];
        each.kernel(static_cast<void*>(places_), &first, lanes);
      } else if (const link* const own = links + each.first; each.is_exact) [[unlikely]] {
        if (each.skips == 0) {
          execute_exactly(each, own, count);
        } else if (std::memchr(places[own[0].at], 1, count) == nullptr) {
          next += each.skips;
        }
      } else {
        const void* const operands[] = {places[own[1].at], places[own[2].at], places[own[3].at]};
        each.kernel(places[own[0].at], operands, each.lanes != 0 ? each.lanes : lanes);
      }
    }
  }

  [[gnu::noinline]] void execute_exactly(const instruction& each, const link* own,
                                         std::size_t count) {
    for (std::size_t i = 0; i < each.results + each.operands; ++i) {
      linked_[i] = places_[own[i].at];
    }
    if (each.called != nullptr) {
      each.called->run(linked_ + each.results, linked_, count);
    } else {
      each.kernel(linked_[0], linked_ + each.results, count);
    }
    for (std::size_t i = 0; i < each.results; ++i) {
      pad(linked_[i], own[i].width, count, padded(count));
    }
  }

  const program& code_;
  std::byte* data_;
  void** places_;
  /// The pointers that an exact instruction is given.
  void** linked_;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
