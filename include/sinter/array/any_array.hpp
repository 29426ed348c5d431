// The array that a compiled function returns, whose dtype and rank are known only at run time.
#pragma once

#include <sinter/array/cursor.hpp>
#include <sinter/array/print.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace sinter {
namespace detail {

/// Throws unless an array can have this dtype.
inline dtype of_an_array(dtype type) {
  if (index_of(type) >= strong_dtypes) {
    throw argument_error("sinter: an array needs one of the 14 dtypes that are not weak");
  }
  return type;
}

} // namespace detail

/// Owns a fixed number of elements of one dtype, row-major without gaps, and aligned for SIMD.
class any_array {
public:
  any_array() = default;

  any_array(dtype type, const sinter::shape& extents, detail::for_overwrite tag)
      : type_(detail::of_an_array(type)), shape_(extents),
        bytes_(extents.size() * detail::bytes_of(type), tag) {}

  /// Zeros.
  any_array(dtype type, const sinter::shape& extents)
      : type_(detail::of_an_array(type)), shape_(extents),
        bytes_(extents.size() * detail::bytes_of(type)) {}

  /// A copy of any array that a fused function takes.
  template <class A>
    requires detail::array_like<const A>
  explicit any_array(const A& other)
      : any_array(detail::region_of(detail::usable_array(other)),
                  detail::array_dtype<detail::usable_array_t<const A>>) {}

  [[nodiscard]] dtype type() const noexcept { return type_; }
  [[nodiscard]] const sinter::shape& shape() const {
    return bytes_.empty() && shape_.size() != 0 ? moved_from : shape_;
  }
  [[nodiscard]] std::size_t size() const noexcept {
    return bytes_.size() / detail::bytes_of(type_);
  }
  [[nodiscard]] void* data() noexcept { return bytes_.data(); }
  [[nodiscard]] const void* data() const noexcept { return bytes_.data(); }

  /// The elements. Throws `argument_error` unless T is the type of its dtype.
  template <detail::element T>
  [[nodiscard]] std::span<T> as() & {
    require(dtype_of<T>);
    return {static_cast<T*>(data()), size()};
  }
  template <detail::element T>
  [[nodiscard]] std::span<const T> as() const& {
    require(dtype_of<T>);
    return {static_cast<const T*>(data()), size()};
  }

  /// The same with its axes, whose number must be `Rank`.
  template <detail::element T, std::size_t Rank>
  [[nodiscard]] sinter::view<T, Rank> view() & {
    return {as<T>().data(), shape()};
  }
  template <detail::element T, std::size_t Rank>
  [[nodiscard]] sinter::view<const T, Rank> view() const& {
    return {as<T>().data(), shape()};
  }

  /// The only element of an array that has one.
  template <detail::element T>
  [[nodiscard]] T item() const {
    if (size() != 1) {
      throw argument_error("sinter: item() needs an array of one element, and this has " +
                           std::to_string(size()));
    }
    return as<T>()[0];
  }

  /// A template, so that only a file that prints one compiles it.
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const any_array& all) {
    detail::mp_with_index<detail::strong_dtypes>(detail::index_of(all.type_), [&](auto index) {
      using T = detail::mp_at<detail::storage_types, decltype(index)>;
      detail::write_elements<T>(out, all.whole(), all.whole().data);
    });
    return out;
  }

private:
  static constexpr sinter::shape moved_from{0};

  any_array(const detail::region& other, dtype type)
      : any_array(type, other.extents, detail::for_overwrite{}) {
    detail::copy_region(whole(), other);
  }

  [[nodiscard]] detail::region whole() const {
    return detail::region::dense(data(), detail::bytes_of(type_), shape());
  }

  void require(dtype wanted) const {
    if (wanted != type_) {
      throw argument_error("sinter: an array of " + std::string(detail::name_of(type_)) +
                           " cannot be read as " + std::string(detail::name_of(wanted)));
    }
  }

  dtype type_ = dtype::float64;
  sinter::shape shape_{0};
  array<std::uint8_t> bytes_;
};

} // namespace sinter
