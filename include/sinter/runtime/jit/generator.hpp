// Machine code for the loops of one function, in pages that are first writable and then executable.
#pragma once

#include <sinter/runtime/interpret/selector.hpp>
#include <sinter/runtime/jit/loop_writer.hpp>
#include <sinter/runtime/jit/machine_loop.hpp>
#include <sinter/runtime/jit/request.hpp>
#include <sinter/runtime/jit/translator.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace sinter::detail::runtime::jit::inline SINTER_ISA {

/// The bytes in the widest vectors that the processor has and may use. 0 without AVX2 and FMA.
inline std::uint32_t widest_register(bool allows_avx512) {
  __builtin_cpu_init();
  if (allows_avx512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("bmi2")) {
    return 64;
  }
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 32 : 0;
}

#if defined(_WIN32)
/// Xbyak's own allocator would make a part of the heap executable. Xbyak throws if it gets null.
struct page_allocator : Xbyak::Allocator {
  std::uint8_t* alloc(std::size_t size) override {
    return static_cast<std::uint8_t*>(
        ::VirtualAlloc(nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE));
  }
  void free(std::uint8_t* pages) override { ::VirtualFree(pages, 0, MEM_RELEASE); }
};
#else
/// Unmapping a page between two others fails if the process has all the mappings that it may have.
/// Xbyak would throw that from a destructor; to keep the page is better than to end the program.
struct page_allocator : Xbyak::MmapAllocator {
  void free(std::uint8_t* pages) override {
    try {
      Xbyak::MmapAllocator::free(pages);
    } catch (const Xbyak::Error&) { // NOLINT(bugprone-empty-catch)
    }
  }
};
#endif

class generator {
public:
  generator(const arena& nodes, std::uint32_t register_size)
      : nodes_(nodes), register_size_(register_size) {}

  machine_code generate(std::span<const loop_request> requests) {
    machine_code made = machine_code::none(requests.size(), {});
    const auto owned = std::make_shared<owned_code>(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (!requests[i].results.empty()) {
        made.obstacles[i] = write(requests[i], owned->loops[i]);
      }
    }
    if (writer_ == nullptr) {
      return made;
    }
    const std::span code = writer_->finish();
    Xbyak::CodeArray& pages =
        owned->pages.emplace(code.size(), Xbyak::DontSetProtectRWE, &owned->allocator);
    auto* const first = pages.getCode<std::uint8_t*>();
    std::ranges::copy(code, first);
    if (!pages.setProtectModeRE(false)) {
      return machine_code::none(requests.size(), "the system forbids executable memory");
    }
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (machine_loop& loop = owned->loops[i]; loop.lanes != 0) {
        loop.code = first;
        made.kernels[i] = loop.kernel();
      }
    }
    made.owner = owned;
    return made;
  }

private:
  struct owned_code {
    std::vector<machine_loop> loops;
    page_allocator allocator;
    std::optional<Xbyak::CodeArray> pages;

    explicit owned_code(std::size_t count) : loops(count) {}
  };

  /// The function that a loop may have beside the edge and the wide one.
  static routine_kind extra_routine(const loop_request& request) {
    if (request.is_scan) {
      return routine_kind::in_order;
    }
    return request.is_summed ? routine_kind::sums : routine_kind::streaming;
  }

  /// Returns the obstacle, if there is one.
  std::string write(const loop_request& request, machine_loop& loop) {
    const coverage covered(request.inputs, request.results);
    if (!covered.obstacle.empty()) {
      return covered.obstacle;
    }
    node_list inputs = request.inputs;
    inputs.insert(inputs.end(), covered.interpreted.begin(), covered.interpreted.end());
    const exec::loop_tape tape(nodes_, inputs, request.results);
    std::shared_ptr<interpreted_prologue> interpreted;
    std::vector primitives =
        translator(tape, assign_ports(request, covered.interpreted, interpreted), register_size_)
            .list.all;
    if (primitives.size() > most_primitives) {
      return too_long;
    }
    const auto [known, is_new] =
        written_.try_emplace({extra_routine(request), std::move(primitives)});
    if (is_new) {
      write_functions({known->first.second, register_size_}, tape.program.sections[1],
                      known->first.first, known->second);
    }
    loop = known->second;
    loop.interpreted = std::move(interpreted);
    return {};
  }

  /// The position of each input, of each interpreted number and of each result, in the table that
  /// its function is given.
  std::vector<std::uint32_t> assign_ports(const loop_request& request, const node_list& interpreted,
                                          std::shared_ptr<interpreted_prologue>& prologue) const {
    std::vector<std::uint32_t> ports;
    std::vector<std::uint32_t> numbers;
    node_list parameters;
    for (const node_ref input : request.inputs) {
      const auto position = static_cast<std::uint32_t>(ports.size());
      const bool is_moved = !input->varying && !interpreted.empty();
      ports.push_back(is_moved ? static_cast<std::uint32_t>(numbers.size()) : position);
      if (is_moved) {
        numbers.push_back(position);
        parameters.push_back(input);
      }
    }
    for (std::size_t i = 0; i < interpreted.size(); ++i) {
      ports.push_back(static_cast<std::uint32_t>(numbers.size() + i));
    }
    for (std::size_t i = 0; i < request.results.size(); ++i) {
      ports.push_back(static_cast<std::uint32_t>(request.inputs.size() + i));
    }
    if (!interpreted.empty()) {
      prologue = std::make_shared<interpreted_prologue>();
      prologue->code = exec::program_for(nodes_, parameters, interpreted);
      prologue->kernel = exec::interpreter::kernel_for(prologue->code);
      prologue->numbers = std::move(numbers);
    }
    return ports;
  }

  void write_functions(const loop_layout& layout, const loop_section& body, routine_kind extra,
                       machine_loop& loop) {
    if (writer_ == nullptr) {
      writer_ = std::make_unique<loop_writer>(register_size_);
    }
    const auto write = [&](routine_kind kind, std::size_t lanes) {
      loop.starts[static_cast<std::size_t>(kind)] =
          writer_->write(kind, static_cast<std::uint32_t>(lanes));
    };
    const bool is_cheap = body.expensive == 0 && body.length <= 256;
    // The processor overlaps the turns of a short loop by itself.
    const bool is_long_chain =
        layout.body_length > 64 && layout.most_live <= (register_size_ == 64 ? 3 : 2);
    const std::size_t in_register = register_size_ / layout.greatest_width;
    const std::size_t parts = registers_in_step(body, register_size_ == 64 ? 32 : 16);
    loop.lanes =
        std::max<std::size_t>((is_long_chain && body.loops == 0 ? most_parts : parts) * in_register,
                              register_size_ / layout.least_width);
    loop.arrays = layout.arrays;
    loop.first_result =
        static_cast<std::size_t>(std::ranges::count(loop.arrays, false, &array_port::is_result));
    loop.least_aligned = is_cheap ? 1024 : 65536;

    writer_->begin(layout);
    if (layout.has_prologue) {
      write(routine_kind::prologue, 0);
    }
    write(routine_kind::edge, register_size_ / layout.least_width);
    write(routine_kind::wide, loop.lanes);
    const bool stores_floats = std::ranges::none_of(
        loop.arrays, [](const array_port& each) { return each.is_result && each.stride < 4; });
    if (extra == routine_kind::in_order) {
      write(extra, register_size_ / layout.least_width);
    } else if (is_cheap && stores_floats && extra == routine_kind::streaming) {
      write(routine_kind::streaming, loop.lanes);
    } else if (is_cheap && stores_floats && layout.least_width == layout.greatest_width &&
               loop.first_result + 1 == loop.arrays.size()) {
      write(routine_kind::sums, usual_parts * in_register);
    }
    loop.state_size = whole_lines(writer_->state_size());
  }

  const arena& nodes_;
  std::uint32_t register_size_;
  std::unique_ptr<loop_writer> writer_;
  /// The layers of a network or the steps of a recurrence have equal loops, which share their code.
  std::map<std::pair<routine_kind, std::vector<primitive>>, machine_loop> written_;
};

} // namespace sinter::detail::runtime::jit::inline SINTER_ISA
