// A vector for constant evaluation, which Clang 14 cannot do with the standard one.
#pragma once

#include <sinter/core/bare_span.hpp>

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

template <class T>
using const_span = bare_span<const T>;

template <class T>
class list {
public:
  constexpr list() = default;
  constexpr explicit list(std::size_t size)
      : data_(size == 0 ? nullptr : new T[size]{}), size_(size), room_(size) {}
  constexpr list(list&& other) noexcept
      : data_(other.data_), size_(other.size_), room_(other.room_) {
    other.data_ = nullptr;
  }
  list& operator=(list&&) = delete;
  constexpr ~list() { delete[] data_; }

  [[nodiscard]] constexpr std::uint32_t size() const { return static_cast<std::uint32_t>(size_); }
  [[nodiscard]] constexpr T* begin() const { return data_; }
  [[nodiscard]] constexpr T* end() const { return data_ + size_; }
  [[nodiscard]] constexpr const_span<T> span() const { return {data_, size_}; }
  constexpr T& operator[](std::size_t index) const { return data_[index]; }

  /// Returns its index.
  constexpr std::uint32_t add(T element) {
    if (size_ == room_) {
      T* const more = new T[2 * size_ + 8]{};
      for (std::size_t i = 0; i < size_; ++i) {
        more[i] = data_[i];
      }
      delete[] data_;
      data_ = more;
      room_ = 2 * size_ + 8;
    }
    data_[size_] = element;
    return static_cast<std::uint32_t>(size_++);
  }
  constexpr T take_last() { return data_[--size_]; }
  constexpr void clear() { size_ = 0; }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

} // namespace sinter::detail
