// Passes that run together, on one tile of rows after another, and how threads share those tiles.
// Most groups have one pass. Its tiles are then only the parts that the threads take.
#pragma once

#include <sinter/launch/pass.hpp>
#include <sinter/launch/threads.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <numeric>

namespace sinter::detail::inline SINTER_ISA {

template <class Pass = pass<>>
class pass_group {
public:
  /// One pass over `size` elements, each of which costs so many additions.
  pass_group(Pass& only, std::size_t size, std::size_t cost, const team& threads)
      : passes_(&only, 1), rows_(size), tile_rows_(size), threads_(threads) {
    if (const std::size_t most = threads_worth(threads, size, cost); most > 1) {
      tile_rows_ = part_for(most);
      workers_ = std::min(most, tiles());
    }
    lay_out();
  }

  /// Each thread has `tile_bytes` for the values of which only a tile is in memory.
  pass_group(bare_span<Pass> passes, std::size_t rows, std::size_t tile_rows, const team& threads,
             std::size_t workers, std::size_t tile_bytes)
      : passes_(passes), rows_(rows), tile_rows_(tile_rows), threads_(threads), workers_(workers),
        tile_bytes_(tile_bytes) {
    lay_out();
  }

  /// The bytes that `run` works in.
  [[nodiscard]] std::size_t room() const { return room_; }

  /// Whether it is no more than one call of a kernel.
  [[nodiscard]] bool is_direct() const {
    return !is_tiled() && workers_ == 1 && passes_[0].is_direct();
  }

  void run(std::byte* memory) const {
    if (!is_tiled() && passes_[0].skip({0, rows_})) {
      return;
    }
    // A thread that is held up takes fewer tiles. No bit depends on which thread has which.
    std::size_t next = workers_;
    auto work = [&](std::size_t worker) {
      std::byte* const own = memory + worker * thread_room_;
      for (const Pass& each : passes_) {
        each.prepare(own);
      }
      for (std::size_t index = worker; index < tiles();
           index = workers_ == 1 ? index + 1 : __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) {
        run_tile(memory, own, index, worker);
      }
    };
    share_out(threads_, workers_, work);
    for (const pass_reduction& each : passes_[0].reductions) {
      if (has_partials(each)) {
        add_up_partials(each, memory + each.partials);
      }
    }
  }

private:
  /// Arrays of more bytes than this are likely to come from main memory.
  static constexpr std::size_t least_uncached = std::size_t{1} << 20;

  [[nodiscard]] bool is_tiled() const { return passes_.size() > 1; }
  [[nodiscard]] std::size_t tiles() const { return (rows_ + tile_rows_ - 1) / tile_rows_; }

  /// The elements of a part: all, unless each reduction can be cut at the same places.
  [[nodiscard]] std::size_t part_for(std::size_t workers) const {
    std::size_t part = 1;
    for (const pass_reduction& each : passes_[0].reductions) {
      const std::size_t granule = each.order.granule();
      if (granule == 0 || part / std::gcd(part, granule) > rows_ / granule) {
        return rows_;
      }
      part = std::lcm(part, granule);
    }
    while (rows_ / part > 32 * workers) {
      part *= 2;
    }
    for (const pass_reduction& each : passes_[0].reductions) {
      if (each.order.needs_partials() && !std::has_single_bit(part / each.order.granule())) {
        return rows_;
      }
    }
    return part;
  }

  /// Whether each part has totals of its own, which are combined at the end.
  [[nodiscard]] bool has_partials(const pass_reduction& each) const {
    return !is_tiled() && tile_rows_ < rows_ && each.order.needs_partials();
  }
  static std::size_t partial_room(const pass_reduction& each) {
    return whole_lines(each.target.count * bytes_of(each.target.type));
  }
  [[nodiscard]] cascade<> over_parts(const pass_reduction& each) const {
    return {&each.order.kernel(), each.target.count, tiles(), 1, each.target.data};
  }

  void lay_out() {
    for (Pass& each : passes_) {
      thread_room_ = each.lay_out(thread_room_, rows_ * each.row, tile_rows_ * each.row);
    }
    room_ = workers_ * thread_room_;
    for (pass_reduction& each : passes_[0].reductions) {
      each.partials = room_;
      room_ += has_partials(each) ? tiles() * partial_room(each) + over_parts(each).room() : 0;
    }
  }

  void run_tile(std::byte* shared, std::byte* own, std::size_t index, std::size_t worker) const {
    const tile rows{index * tile_rows_, std::min(rows_, (index + 1) * tile_rows_),
                    worker * tile_bytes_};
    prefetcher next_tile = is_tiled() && workers_ == 1 ? prefetcher_after(rows) : prefetcher();
    for (const Pass& each : passes_) {
      if (each.gated_run != 0) {
        each.run_where_needed(own, rows);
        continue;
      }
      if (is_tiled() && each.skip(rows)) {
        continue;
      }
      const std::size_t count = (rows.end - rows.first) * each.row;
      for (std::size_t i = 0; i < each.reductions.size(); ++i) {
        const pass_reduction& total = each.reductions[i];
        if (has_partials(total)) {
          each.begin(own, i, count, shared + total.partials + index * partial_room(total));
        } else if (!is_tiled()) {
          const std::size_t done = total.order.results_in(rows.first);
          each.begin(own, i, count, total.target.data + done * bytes_of(total.target.type));
        } else if (total.target.row != 0) {
          each.begin(own, i, count, total.target.begin_in(rows));
        } else if (index == 0) {
          each.begin(own, i, rows_ * each.row, total.target.data);
        }
      }
      each.run(own, rows, rows.first * each.row, rows.end * each.row, next_tile);
    }
  }

  [[nodiscard]] prefetcher prefetcher_after(const tile& rows) const {
    const std::size_t count = std::min(tile_rows_, rows_ - rows.end);
    std::size_t elements = 0;
    for (const Pass& each : passes_) {
      elements += each.is_gated ? 0 : tile_rows_ * each.row;
    }
    prefetcher coming(elements);
    for (const Pass& each : passes_) {
      for (const pass_port& port : each.ports) {
        const std::size_t row_bytes = each.row * bytes_of(port.stored);
        if (port.is_external && port.elements.is_dense() && rows_ * row_bytes >= least_uncached) {
          coming.expect(port.elements.data() + rows.end * row_bytes, count * row_bytes);
        }
      }
    }
    return coming;
  }

  void add_up_partials(const pass_reduction& each, std::byte* partials) const {
    cascade<> tree = over_parts(each);
    tree.levels = partials + tiles() * partial_room(each);
    for (std::size_t i = 0; i < tiles(); ++i) {
      tree.add(partials + i * partial_room(each), i, 1, 0, tree.size);
    }
  }

  bare_span<Pass> passes_;
  std::size_t rows_;
  std::size_t tile_rows_;
  team threads_;
  std::size_t workers_ = 1;
  std::size_t tile_bytes_ = 0;
  std::size_t thread_room_ = 0;
  std::size_t room_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
