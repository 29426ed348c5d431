// The array that a fused function returns.
#pragma once

#include <sinter/array/view.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <new>
#include <utility>

namespace sinter {
namespace detail {

/// Asks for elements that the caller will overwrite.
struct for_overwrite {};

/// A cache line, which is as wide as any register.
inline constexpr std::align_val_t array_alignment{64};

} // namespace detail

/// Owns a fixed number of elements, row-major without gaps, and aligned for SIMD. `[]` and its
/// iterators go through all of them in that order.
template <detail::element T, std::size_t Rank = 1>
  requires detail::array_rank<Rank>
class array {
public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  array() = default;

  array(std::size_t size, detail::for_overwrite /*tag*/)
    requires(Rank == 1)
      : data_(allocate(size)), size_(size), extents_{size} {}

  array(const detail::ranked<Rank>& extents, detail::for_overwrite /*tag*/)
      : data_(allocate(extents.size())), size_(extents.size()) {
    std::copy_n(extents.begin(), Rank, extents_);
  }

  explicit array(std::size_t size, T value = T{})
    requires(Rank == 1)
      : array(size, detail::for_overwrite{}) {
    std::fill_n(data(), size, value);
  }

  /// `array<float, 2>({rows, columns})`
  explicit array(const detail::ranked<Rank>& extents, T value = T{})
    requires(Rank > 1)
      : array(extents, detail::for_overwrite{}) {
    std::fill_n(data(), size_, value);
  }

  array(std::initializer_list<T> values)
    requires(Rank == 1)
      : array(values.size(), detail::for_overwrite{}) {
    std::copy(values.begin(), values.end(), data());
  }

  array(std::initializer_list<std::initializer_list<T>> rows)
    requires(Rank == 2)
      : array({rows.size(), rows.size() == 0 ? 0 : rows.begin()->size()}, detail::for_overwrite{}) {
    T* next = data();
    for (const auto& row : rows) {
      if (row.size() != extents_[1]) {
        detail::refuse("rows of %zu and of %zu elements make no array", extents_[1], row.size());
      }
      next = std::copy(row.begin(), row.end(), next);
    }
  }

  array(const array& other) : data_(allocate(other.size_)), size_(other.size_) {
    std::copy_n(other.extents_, Rank, extents_);
    std::copy(other.begin(), other.end(), data());
  }
  array(array&& other) noexcept { swap(other); }
  ~array() { ::operator delete(data_, detail::array_alignment); }

  // Not one operator by value: compilers would take a class that holds an array for one whose copy
  // cannot throw, and end the program if it did.
  array& operator=(const array& other) { // NOLINT(*-self-assignment): it copies first
    array(other).swap(*this);
    return *this;
  }
  array& operator=(array&& other) noexcept {
    array(std::move(other)).swap(*this);
    return *this;
  }

  [[nodiscard]] static constexpr std::size_t rank() { return Rank; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    return extents_[detail::existing_axis(axis, Rank)];
  }
  [[nodiscard]] std::ptrdiff_t stride(std::size_t axis) const {
    std::size_t elements = 1;
    for (std::size_t later = detail::existing_axis(axis, Rank) + 1; later < Rank; ++later) {
      elements *= extents_[later];
    }
    return static_cast<std::ptrdiff_t>(elements);
  }
  [[nodiscard]] sinter::shape shape() const {
    sinter::shape all;
    for (const std::size_t each : extents_) {
      all.push_back(each);
    }
    return all;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_; }
  [[nodiscard]] const T* data() const noexcept { return data_; }
  [[nodiscard]] T* begin() noexcept { return data(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() noexcept { return data() + size_; }
  [[nodiscard]] const T* end() const noexcept { return data() + size_; }
  T& operator[](std::size_t index) noexcept { return data()[index]; }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }

  /// All of it. The view is good for as long as the elements are.
  [[nodiscard]] auto view() { return sinter::view<T, Rank>(data_, shape()); }
  [[nodiscard]] auto view() const { return sinter::view<const T, Rank>(data_, shape()); }

  /// An element or a part, as for a view.
  template <detail::subscript... Subscripts>
  decltype(auto) operator()(Subscripts... subscripts) {
    return view()(subscripts...);
  }
  template <detail::subscript... Subscripts>
  decltype(auto) operator()(Subscripts... subscripts) const {
    return view()(subscripts...);
  }

  friend bool operator==(const array& a, const array& b) {
    return std::equal(a.extents_, a.extents_ + Rank, b.extents_) &&
           std::equal(a.begin(), a.end(), b.begin());
  }

private:
  static T* allocate(std::size_t size) {
    if (size > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) {
      throw std::bad_array_new_length();
    }
    return size == 0 ? nullptr
                     : static_cast<T*>(::operator new(size * sizeof(T), detail::array_alignment));
  }

  void swap(array& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(extents_, other.extents_);
  }

  T* data_ = nullptr; // A unique_ptr would add to the compile time of every kernel.
  std::size_t size_ = 0;
  std::size_t extents_[Rank]{};
};

template <detail::element T, std::same_as<T>... Ts>
array(T, Ts...) -> array<T>;

} // namespace sinter
