// Several passes that each keep to their rows, as those of a softmax do, need not each go through
// all of memory: the whole schedule can run on a few rows at a time, which stay in the cache.
#pragma once

#include <sinter/launch/memory.hpp>
#include <sinter/launch/prefetcher.hpp>

#include <algorithm>
#include <cstddef>
#include <sinter/core/bare_span.hpp>

namespace sinter::detail::inline SINTER_ISA {

/// How a call is cut along the outermost axis of its loops.
template <class Layout = call_layout<>>
class slabs {
public:
  slabs(const Layout& layout, bare_span<const output_region> outputs) : reversed_(layout.reversed) {
    const schedule& route = layout.route;
    for (const stage& each : route.stages) {
      loops_ += each.is == array_kind::none ? 1 : 0;
    }
    const auto size = [](const placement& input) { return input.where.extents.size(); };
    const auto inputs = layout.slots.first(route.inputs);
    if (loops_ < 2 || inputs.empty()) {
      return;
    }
    const shape& first = std::ranges::max_element(inputs, {}, size)->where.extents;
    if (first.rank() < 2 || first.size() < 2 * best_bytes / sizeof(double)) {
      return;
    }
    rank_ = first.rank();
    rows_ = first[outermost(first)];
    // Only these shapes have their axes where the arguments have them.
    const bool fits =
        std::ranges::all_of(route.shapes,
                            [](const shape_step& step) { return step.is <= array_kind::kept; }) &&
        std::ranges::all_of(route.stages,
                            [&](const stage& each) { return keeps_rows(layout, each); }) &&
        std::ranges::all_of(outputs,
                            [&](const output_region& each) { return keeps_rows(layout, each); });
    each_ = fits ? std::max<std::size_t>(best_bytes / row_bytes_, 1) : 0;
  }

  /// It is 1 if the call is not cut.
  [[nodiscard]] std::size_t count() const { return each_ == 0 ? 1 : (rows_ + each_ - 1) / each_; }

  /// An array's share in one of them. That is all of it, if it is repeated for each row.
  [[nodiscard]] region part(region array, std::size_t index) const {
    if (has_rows(array.extents)) {
      const std::size_t axis = outermost(array.extents);
      array.data += array.data == nullptr
                        ? 0
                        : static_cast<std::ptrdiff_t>(index * each_) * array.strides[axis];
      array.extents[axis] = std::min(each_, rows_ - index * each_);
    }
    return array;
  }

  /// What the next one will read and write.
  [[nodiscard]] prefetcher after(std::size_t index, const Layout& layout,
                                 bare_span<const output_region> outputs) const {
    prefetcher coming(loops_);
    const std::size_t inputs = layout.route.inputs;
    for (std::size_t i = 0; index + 1 < count() && i < inputs + outputs.size(); ++i) {
      const region& all = i < inputs ? layout.slots[i].where : outputs[i - inputs].where;
      if (const region next = part(all, index + 1);
          next.data != all.data &&
          next.is_laid_out_as(region::dense(nullptr, next.width, next.extents, reversed_))) {
        coming.expect(next.data, next.extents.size(), next.width);
      }
    }
    return coming;
  }

private:
  /// A few arrays of this size fit in the second cache.
  static constexpr std::size_t best_bytes = std::size_t{192} << 10;

  [[nodiscard]] std::size_t outermost(const shape& extents) const {
    return reversed_ ? extents.rank() - 1 : 0;
  }

  /// Broadcasting lines axes up from the last.
  [[nodiscard]] bool has_rows(const shape& extents) const {
    return (reversed_ ? extents.rank() != 0 : extents.rank() == rank_) &&
           extents[outermost(extents)] == rows_;
  }

  /// A count is the same in a slab if it does not count rows.
  bool keeps_rows(const Layout& layout, const stage& each) {
    const auto keeps = [&](const sink& made) {
      const bool stores = each.is == array_kind::none && made.fold == array_kind::none;
      const region& result = layout.slots[made.slot].where;
      const shape& from = stores ? result.extents : layout.shapes[made.domain];
      const shape& to = stores ? result.extents : layout.shapes[made.target];
      row_bytes_ = std::max(row_bytes_, from.size() / rows_ * result.width);
      return from.rank() == rank_ && to.rank() == rank_ && has_rows(from) && has_rows(to);
    };
    return each.is <= array_kind::count && each.is != array_kind::pin && !each.has_effects &&
           !each.may_refuse && std::ranges::all_of(layout.route.sinks_of(each), keeps);
  }

  /// A slab must not write what another has yet to read.
  [[nodiscard]] bool keeps_rows(const Layout& layout, const output_region& output) const {
    const auto is_clear = [&](const placement& input) {
      return output.where.data == nullptr || !overlap(output.where, input.where) ||
             (output.where.data == input.where.data && output.where.is_laid_out_as(input.where));
    };
    return output.where.extents.rank() == rank_ && has_rows(output.where.extents) &&
           std::ranges::all_of(layout.slots.first(layout.route.inputs), is_clear);
  }

  bool reversed_;
  std::size_t loops_ = 0;
  std::size_t rank_ = 0;
  std::size_t rows_ = 0;
  std::size_t row_bytes_ = 1;
  /// The rows of one.
  std::size_t each_ = 0;
};

} // namespace sinter::detail::inline SINTER_ISA
