// One run of a loop over one shape, block by block. A kernel sees only elements that lie side by
// side: in the caller's memory where they do, and otherwise in a buffer.
#pragma once

#include <sinter/array/cursor.hpp>
#include <sinter/launch/prefetcher.hpp>
#include <sinter/launch/reducer.hpp>
#include <sinter/launch/threads.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <numeric>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

/// A sweep works on the stack if it needs no more than this.
inline constexpr std::size_t sweep_stack = 32768;

/// Between these lengths, a block is shortened until the buffers take at most three quarters of it.
inline constexpr std::size_t longest_block = 1024;
inline constexpr std::size_t shortest_block = 64;

/// A loop's code. It is given a pointer for each port: its operands, and then its results.
struct loop_kernel {
  const void* code;
  std::size_t state_size;
  /// Computes what depends on no array. With `in_place`, a result may lie exactly on an operand.
  void (*prepare)(const void* code, std::byte* state, void* const* ports, bool in_place);
  void (*run)(std::byte* state, void* const* ports, std::size_t count);
  /// If there is one, it runs on whole leaves, and writes only their partial sums.
  void (*condense)(std::byte* state, void* const* ports, std::size_t count) = nullptr;
};

/// A port during a sweep.
struct strand {
  enum class use : std::uint8_t { number, read, written, buffered };

  use is{};
  std::size_t width = 0;
  cursor<> elements;
  std::byte* number = nullptr;
  /// An operand that repeats within a block is laid out once, and a block may start anywhere in it.
  std::size_t period = 0;
};

/// A reduction during a sweep.
struct strand_total {
  std::uint32_t port = 0;
  const reduction_kernel* loops = nullptr;
  reducer<> order;
  std::byte* target = nullptr;
  std::byte* partials = nullptr;
};

template <class Kernel = loop_kernel>
class sweep {
public:
  /// The first `operands` strands are read. `cost` is that of an element, roughly in additions.
  sweep(const Kernel* kernel, bare_span<strand> strands, std::size_t operands,
        bare_span<strand_total> totals, std::size_t size, std::size_t cost, const team& threads)
      : kernel_(kernel), strands_(strands), operands_(operands), totals_(totals), size_(size),
        block_(std::min(size, longest_block)), part_(size), threads_(threads) {
    if (const std::size_t most = threads_worth(threads, size, cost + 2 * strands.size());
        most > 1) {
      part_ = part_for(most);
      workers_ = std::min(most, parts());
    }
    own_room_ = fit_buffers();
    own_room_ += room_for<void*>(strands.size()) + room_for<std::byte*>(strands.size()) +
                 room_for<reducer<>>(totals.size()) +
                 whole_lines(kernel == nullptr ? 0 : kernel->state_size);
    for (const strand_total& total : totals) {
      own_room_ += total.order.room();
    }
  }

  /// The bytes that `run` works in.
  [[nodiscard]] std::size_t room() const {
    std::size_t bytes = workers_ * own_room_;
    for (const strand_total& total : totals_) {
      bytes += has_partials(total) ? parts() * partial_room(total) + over_parts(total).room() : 0;
    }
    return bytes;
  }

  /// Only one thread may have a prefetcher.
  void run(std::byte* memory, bool in_place, prefetcher* coming) {
    coming_ = coming;
    memory_ = memory;
    in_place_ = in_place;
    memory += workers_ * own_room_;
    for (strand_total& total : totals_) {
      total.partials = memory;
      memory += has_partials(total) ? parts() * partial_room(total) + over_parts(total).room() : 0;
    }
    auto own_share = [this](std::size_t worker) { work(worker); };
    share_out(threads_, workers_, own_share);
    for (const strand_total& total : totals_) {
      if (has_partials(total)) {
        cascade<> tree = over_parts(total);
        tree.levels = total.partials + parts() * partial_room(total);
        for (std::size_t i = 0; i < parts(); ++i) {
          tree.add(total.partials + i * partial_room(total), i, 1, 0, tree.size);
        }
      }
    }
  }

private:
  [[nodiscard]] std::size_t parts() const { return (size_ + part_ - 1) / part_; }

  /// The elements of a part: all, unless each reduction can be cut at the same places.
  [[nodiscard]] std::size_t part_for(std::size_t workers) const {
    std::size_t part = 1;
    for (const strand_total& total : totals_) {
      const std::size_t granule = total.order.granule();
      if (granule == 0 || part / std::gcd(part, granule) > size_ / granule) {
        return size_;
      }
      part = std::lcm(part, granule);
    }
    while (size_ / part > 32 * workers) {
      part *= 2;
    }
    for (const strand_total& total : totals_) {
      if (total.order.needs_partials() && !std::has_single_bit(part / total.order.granule())) {
        return size_;
      }
    }
    return part;
  }

  [[nodiscard]] bool has_partials(const strand_total& total) const {
    return part_ < size_ && total.order.needs_partials();
  }
  static std::size_t partial_room(const strand_total& total) {
    return whole_lines(total.order.results() * total.loops->width);
  }
  [[nodiscard]] cascade<> over_parts(const strand_total& total) const {
    return {total.loops, total.order.results(), parts(), 1, total.target};
  }

  [[nodiscard]] std::size_t buffer_length(const strand& each) const {
    return std::min(size_, block_ + each.period);
  }
  [[nodiscard]] std::size_t buffer_room(const strand& each) const {
    const bool has_none = each.is == strand::use::number ||
                          (each.is != strand::use::buffered && each.elements.is_dense());
    return has_none ? 0 : whole_lines(buffer_length(each) * each.width);
  }

  /// Settles the length of a block and the periods within it, and gives the bytes of all buffers.
  std::size_t fit_buffers() {
    for (;; block_ = std::bit_floor(block_ - 1)) {
      std::size_t bytes = 0;
      for (strand& each : strands_) {
        const std::size_t period = each.is == strand::use::read ? each.elements.period() : 0;
        each.period = period <= block_ ? period : 0;
        bytes += buffer_room(each);
      }
      if (bytes <= sweep_stack / 4 * 3 || block_ <= shortest_block) {
        return bytes;
      }
    }
  }

  /// What one thread works in.
  struct desk {
    void** ports;
    std::byte** buffers;
    reducer<>* reducers;
    std::byte* state;
  };

  void work(std::size_t worker) const {
    bump_allocator memory{memory_ + worker * own_room_};
    const desk own{memory.take<void*>(strands_.size()).data(),
                   memory.take<std::byte*>(strands_.size()).data(),
                   memory.take<reducer<>>(totals_.size()).data(),
                   memory.take<std::byte>(kernel_ == nullptr ? 0 : kernel_->state_size).data()};
    bool needs_blocks = !totals_.empty();
    for (std::size_t i = 0; i < strands_.size(); ++i) {
      const strand& each = strands_[i];
      own.ports[i] = each.number;
      own.buffers[i] = memory.take<std::byte>(buffer_room(each)).data();
      needs_blocks = needs_blocks || buffer_room(each) != 0;
      if (each.period != 0) {
        each.elements.read(own.buffers[i], 0, buffer_length(each));
      }
    }
    if (kernel_ != nullptr) {
      kernel_->prepare(kernel_->code, own.state, own.ports, in_place_);
    }
    const std::size_t block = needs_blocks ? block_ : part_;
    for (std::size_t part = worker * parts() / workers_; part < (worker + 1) * parts() / workers_;
         ++part) {
      const std::size_t end = std::min(size_, (part + 1) * part_);
      bump_allocator rest = memory;
      for (std::size_t i = 0; i < totals_.size(); ++i) {
        const strand_total& total = totals_[i];
        std::construct_at(own.reducers + i, total.order)
            ->begin(part * part_, end - part * part_,
                    has_partials(total) ? total.partials + part * partial_room(total)
                                        : total.target,
                    rest.take<std::byte>(total.order.room()).data());
      }
      for (std::size_t start = part * part_; start < end; start += block) {
        run_block(own, start, std::min(block, end - start));
      }
    }
  }

  void run_block(const desk& own, std::size_t start, std::size_t count) const {
    for (std::size_t i = 0; i < strands_.size(); ++i) {
      const strand& each = strands_[i];
      if (each.is == strand::use::number) {
        continue;
      }
      std::byte* at =
          each.is == strand::use::buffered ? nullptr : each.elements.in_place(start, count);
      if (at == nullptr && each.period != 0) {
        at = own.buffers[i] + start % each.period * each.width;
      } else if (at == nullptr && each.is == strand::use::read) {
        each.elements.read(own.buffers[i], start, count);
      }
      own.ports[i] = at != nullptr ? at : own.buffers[i];
    }
    if (coming_ != nullptr) {
      coming_->advance(count);
    }
    // The kernel may overwrite an operand.
    reduce(own, count, false);
    if (kernel_ != nullptr) {
      kernel_->run(own.state, own.ports, count);
    }
    reduce(own, count, true);
    for (std::size_t i = operands_; i < strands_.size(); ++i) {
      if (strands_[i].is == strand::use::written && own.ports[i] == own.buffers[i]) {
        strands_[i].elements.write(own.buffers[i], start, count);
      }
    }
  }

  void reduce(const desk& own, std::size_t count, bool results) const {
    for (std::size_t i = 0; i < totals_.size(); ++i) {
      if ((totals_[i].port >= operands_) == results) {
        own.reducers[i].take(static_cast<const std::byte*>(own.ports[totals_[i].port]), count);
      }
    }
  }

  /// Null if no result of it is wanted.
  const Kernel* kernel_;
  bare_span<strand> strands_;
  std::size_t operands_;
  bare_span<strand_total> totals_;
  std::size_t size_;
  std::size_t block_;
  std::size_t part_;
  team threads_;
  std::size_t workers_ = 1;
  std::size_t own_room_ = 0;
  std::byte* memory_ = nullptr;
  bool in_place_ = false;
  prefetcher* coming_ = nullptr;
};

} // namespace sinter::detail::inline SINTER_ISA
