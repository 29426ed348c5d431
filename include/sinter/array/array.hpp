// The array that a fused function returns.
#pragma once

#include <sinter/core/dtype.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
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
      : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  ~array() = default;

  array& operator=(const array& other) {
    *this = array(other);
    return *this;
  }
  array& operator=(array&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] T* data() noexcept { return data_.get(); }
  [[nodiscard]] const T* data() const noexcept { return data_.get(); }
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
  struct release {
    void operator()(T* memory) const noexcept {
      ::operator delete(memory, detail::array_alignment);
    }
  };

  static T* allocate(std::size_t size) {
    if (size > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) {
      throw std::bad_array_new_length();
    }
    return size == 0 ? nullptr
                     : static_cast<T*>(::operator new(size * sizeof(T), detail::array_alignment));
  }

  std::unique_ptr<T, release> data_;
  std::size_t size_ = 0;
};

} // namespace sinter
