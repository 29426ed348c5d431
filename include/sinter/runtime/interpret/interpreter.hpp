// Runs a program as a loop kernel: the prologue, and then the body on each block of its ports.
#pragma once

#include <sinter/array/scratch.hpp>
#include <sinter/launch/kernel.hpp>
#include <sinter/launch/prefetcher.hpp>
#include <sinter/runtime/interpret/casts.hpp>
#include <sinter/runtime/interpret/scalars.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// It lies at the start of the kernel's state, and its registers and tables follow.
class interpreter {
public:
  static loop_kernel kernel_for(const program& code) {
    return {&code,
            room_for<interpreter>(1) + room_for<std::byte>(code.data_size) +
                room_for<void*>(code.offsets.size() + code.widest_instruction),
            [](const void* own, std::byte* state, void* const* ports) {
              std::construct_at(reinterpret_cast<interpreter*>(state),
                                *static_cast<const program*>(own), state + room_for<interpreter>(1))
                  ->prepare(ports);
            },
            [](std::byte* state, void* const* ports, std::size_t count) {
              reinterpret_cast<interpreter*>(state)->run(ports, count);
            }};
  }

  interpreter(const program& code, std::byte* data)
      : code_(code), data_(data),
        places_(reinterpret_cast<void**>(data + room_for<std::byte>(code.data_size))) {}

private:
  /// Longer ranges are likely to come from main memory.
  static constexpr std::size_t least_uncached = std::size_t{1} << 17;

  static std::byte* element_of(const port& each, void* const* ports, std::size_t index) {
    return static_cast<std::byte*>(ports[each.position]) + index * each.width;
  }

  [[nodiscard]] std::size_t padded(std::size_t count) const {
    return (count + code_.granule - 1) & ~(code_.granule - 1);
  }

  SINTER_INLINE void prepare(void* const* ports) {
    std::byte* const data = data_;
    void** address = places_;
    for (const std::size_t offset : code_.offsets) {
      *address++ = data + offset;
    }
    auto* next = reinterpret_cast<scalar*>(data);
    for (const scalar& each : code_.scalars) {
      *next++ = each;
    }
    for (const port& each : code_.parameters) {
      copy_number(data + each.home, ports[each.position], each.width);
    }
    if (!code_.sections[prologue].empty()) {
      execute_once(prologue, 1);
    }
  }

  SINTER_INLINE void run(void* const* ports, std::size_t length) {
    const std::size_t block = code_.block;
    if (!code_.sections[setup].empty() && padded(std::min(block, length)) > set_up_) {
      execute_once(setup, set_up_ = padded(std::min(block, length)));
    }
    const bool looks_ahead = length >= least_uncached && code_.sections[body].size() > 1;
    for (std::size_t start = looks_ahead ? run_looking_ahead(ports, length) : 0; start < length;
         start += block) {
      run_block(ports, start, std::min(block, length - start));
    }
  }

  /// The processor fetches ahead only for a loop that keeps reading. Returns how many it has run.
  [[gnu::noinline]] std::size_t run_looking_ahead(void* const* ports, std::size_t length) {
    const std::size_t block = code_.block;
    std::size_t start = 0;
    for (; start + 2 * block <= length; start += block) {
      prefetcher coming(code_.sections[body].size());
      for (const std::vector<port>* some : {&code_.arrays, &code_.outputs}) {
        for (const port& each : *some) {
          coming.expect(element_of(each, ports, start + block), block * each.width);
        }
      }
      run_block(ports, start, block, &coming);
    }
    return start;
  }

  /// Whether an output must stay in its register to the end of the block, as it lies on an input
  /// that is read after it is written.
  [[nodiscard]] bool must_wait(const port& output, void* const* ports) const {
    return code_.arrays.size() > 32 || std::ranges::any_of(code_.arrays, [&](const port& input) {
             return ports[input.position] == ports[output.position] && output.time < input.time;
           });
  }

  /// A block that needs padding goes through registers, so nothing outside a range is touched.
  SINTER_INLINE void run_block(void* const* ports, std::size_t start, std::size_t count,
                               prefetcher* coming = nullptr) {
    const std::size_t lanes = padded(count);
    void** const places = places_;
    std::byte* const data = data_;
    for (const port& input : code_.arrays) {
      std::byte* const first = element_of(input, ports, start);
      const bool in_place = count == lanes && !input.is_converted;
      places[input.at] = in_place ? first : data + input.home;
      if (!in_place) {
        fetch_padded(data + input.home, first, input, count, lanes);
      }
    }
    bool all_in_place = true;
    for (const port& output : code_.outputs) {
      const bool in_place =
          count == lanes && !output.is_converted && !(output.is_early && must_wait(output, ports));
      places[output.at] = in_place ? element_of(output, ports, start) : data + output.home;
      all_in_place &= in_place;
    }
    execute(body, count, coming);
    if (all_in_place) {
      return;
    }
    for (const port& output : code_.outputs) {
      if (output.is_converted) {
        deliver(element_of(output, ports, start), output.type, data + output.home, output.type,
                count);
      } else if (places[output.at] == data + output.home) {
        std::memcpy(element_of(output, ports, start), data + output.home, count * output.width);
      }
    }
  }

  /// The padding repeats an element, since any other value could send a pack down a slow path.
  SINTER_INLINE void fetch_padded(std::byte* to, const std::byte* from, const port& input,
                                  std::size_t count, std::size_t lanes) const {
    if (input.is_converted) [[unlikely]] {
      fetch(to, from, input.type, count);
      pad(to, sizeof(float), count, lanes);
      return;
    }
    const void* const first = from;
    input.spreads(to + (lanes - code_.granule) * input.width, &first, code_.granule);
    std::memcpy(to, from, count * input.width);
  }

  SINTER_INLINE void execute(section where, std::size_t count, prefetcher* coming = nullptr) {
    const std::size_t lanes = padded(count);
    void* const* const places = places_;
    const link* const links = code_.links.data();
    const std::vector<instruction>& all = code_.sections[where];
    for (auto next = all.begin(), end = all.end(); next != end; ++next) {
      const instruction& each = *next;
      if (coming != nullptr) {
        coming->advance(1);
      }
      if (each.is_exact) [[unlikely]] {
        if (each.jumps == jump::none) {
          execute_exactly(each, links + each.first, count);
        } else {
          next += distance_of(each, places[links[each.first].at], count);
        }
      } else if (each.steps != 0) {
        const void* const first = &code_.steps[each.first];
        each.kernel(static_cast<void*>(places_), &first, lanes);
      } else {
        const link* const own = links + each.first;
        const void* const operands[] = {places[own[1].at], places[own[2].at], places[own[3].at]};
        each.kernel(places[own[0].at], operands, each.lanes != 0 ? each.lanes : lanes);
      }
    }
  }

  static std::ptrdiff_t distance_of(const instruction& own, void* operand, std::size_t count) {
    const auto steps = static_cast<std::ptrdiff_t>(own.steps);
    if (own.jumps == jump::unless_any) {
      return std::memchr(operand, own.wanted ? 1 : 0, count) == nullptr ? steps : 0;
    }
    if (own.jumps == jump::back) {
      return -steps - 1;
    }
    return (*static_cast<double*>(operand))-- == 0 ? steps : 0;
  }

  [[gnu::noinline]] void execute_once(section where, std::size_t count) { execute(where, count); }

  [[gnu::noinline]] void execute_exactly(const instruction& each, const link* own,
                                         std::size_t count) {
    void** const linked = places_ + code_.offsets.size();
    for (std::size_t i = 0; i < each.results + each.operands; ++i) {
      linked[i] = places_[own[i].at];
    }
    if (each.called != nullptr) {
      each.called->run(linked + each.results, linked, count);
    } else {
      each.kernel(linked[0], linked + each.results, count);
    }
    for (std::size_t i = 0; i < each.results; ++i) {
      pad(linked[i], own[i].width, count, padded(count));
    }
  }

  const program& code_;
  std::byte* data_;
  /// The address of each place, and then room for those that an exact instruction is given.
  void** places_;
  /// The lanes that the setup section has filled.
  std::size_t set_up_ = 0;
};

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
