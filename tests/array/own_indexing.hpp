// The check that another library's view is read and written as its own indexing has it.
#pragma once

#include "support/catch.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <random>
#include <span>
#include <type_traits>
#include <vector>

namespace test {

inline constexpr auto negated = sinter::fuse([](auto x) { return -x; });

inline const sinter::compiled_function& compiled_negation() {
  static const sinter::compiled_function f = [] {
    sinter::graph g;
    const auto x = g.input("x");
    return sinter::compile({x}, {-x});
  }();
  return f;
}

/// A view's shape, and its elements in row-major order, by its own indexing.
struct contents {
  sinter::shape extents;
  std::vector<double> elements;
};

/// Every view is of this memory, which holds 1, 2, 3 and so on. So an element tells where it lies.
class numbered_memory {
public:
  explicit numbered_memory(std::span<double> memory) : memory_(memory) { reset(); }

  /// As an argument of both engines, and unless it is constant as an output of both.
  template <class View>
  void check(View& view, const contents& own) const {
    std::vector<double> negatives(own.elements.size());
    std::ranges::transform(own.elements, negatives.begin(), std::negate());
    const std::vector<sinter::any_array> results = compiled_negation()(view);
    check_read(results[0].shape() == own.extents, results[0].as<double>(), negatives);

    const auto dense = [&](auto* data) {
      constexpr std::size_t rank = sinter::detail::rank_of<View>();
      if constexpr (rank == sinter::detail::any_rank) {
        return sinter::view<std::remove_pointer_t<decltype(data)>, 2>(data, own.extents);
      } else {
        return sinter::view<std::remove_pointer_t<decltype(data)>, rank>(data, own.extents);
      }
    };
    std::vector<double> fused(negatives.size());
    if constexpr (sinter::detail::rank_of<View>() == 1) {
      negated.into(fused)(view);
    } else {
      negated.into(dense(fused.data()))(view);
    }
    check_read(true, fused, negatives);

    if constexpr (sinter::detail::writable_array<View>) {
      if constexpr (sinter::detail::rank_of<View>() == 1) {
        negated.into(view)(own.elements);
      } else {
        negated.into(view)(dense(own.elements.data()));
      }
      check_written(own);
      compiled_negation().into(view)(dense(own.elements.data()));
      check_written(own);
    }
  }

private:
  void reset() const { std::iota(memory_.begin(), memory_.end(), 1.0); }

  static void check_read(bool has_shape, std::span<const double> got,
                         const std::vector<double>& wanted) {
    CHECK(has_shape);
    CHECK(std::vector(got.begin(), got.end()) == wanted);
  }

  /// The view's elements are negated, and no others.
  void check_written(const contents& own) const {
    const std::vector<double> got(memory_.begin(), memory_.end());
    reset();
    std::vector<double> wanted(memory_.begin(), memory_.end());
    for (const double element : own.elements) {
      wanted.at(static_cast<std::size_t>(element) - 1) = -element;
    }
    CHECK(got == wanted);
  }

  std::span<double> memory_;
};

/// A random part of an axis, of one element or more.
struct stretch {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t step = 1;
  std::ptrdiff_t count = 1;
  std::ptrdiff_t last = first + (count - 1) * step;

  static stretch of(std::ptrdiff_t extent, std::mt19937& engine) {
    const auto below = [&](std::ptrdiff_t limit) {
      return static_cast<std::ptrdiff_t>(engine() % static_cast<std::size_t>(limit));
    };
    const std::ptrdiff_t first = below(extent);
    const std::ptrdiff_t step = 1 + below(3);
    return {first, step, 1 + below((extent - 1 - first) / step + 1)};
  }
};

} // namespace test
