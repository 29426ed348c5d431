// The array that a fused function returns.
#pragma once

#include <sinter/core/dtype.hpp>

#include <algorithm>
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

/// Owns a fixed number of contiguous elements, aligned for SIMD.
template <detail::element T>
class array {
public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  array() = default;
  array(std::size_t size, detail::for_overwrite /*tag*/) : data_(allocate(size)), size_(size) {}

  explicit array(std::size_t size, T value = T{}) : array(size, detail::for_overwrite{}) {
    std::fill_n(data(), size, value);
  }
  array(std::initializer_list<T> values) : array(values.size(), detail::for_overwrite{}) {
    std::copy(values.begin(), values.end(), data());
  }
  array(const array& other) : array(other.size_, detail::for_overwrite{}) {
    std::copy(other.begin(), other.end(), data());
  }
  array(array&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  ~array() { ::operator delete(data_, detail::array_alignment); }

  array& operator=(array other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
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

  friend bool operator==(const array& a, const array& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

private:
  static T* allocate(std::size_t size) {
    if (size > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) {
      throw std::bad_array_new_length();
    }
    return size == 0 ? nullptr
                     : static_cast<T*>(::operator new(size * sizeof(T), detail::array_alignment));
  }

  T* data_ = nullptr; // A unique_ptr would add to the compile time of every kernel.
  std::size_t size_ = 0;
};

} // namespace sinter
