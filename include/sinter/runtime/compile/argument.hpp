// What a compiled function is called with: numbers and ranges of any dtype, with a name or without.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/core/digest.hpp>
#include <sinter/core/numbers.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace sinter {

class any_argument;

namespace detail::runtime::exec {

/// The name of an argument. It neither refers to its text nor allocates: names are told apart by
/// their digests, and a message needs only the start of one.
class keyword {
public:
  keyword() = default;
  explicit keyword(std::string_view name)
      : id_(digest_of(name)), length_(static_cast<std::uint8_t>(name.copy(start_, sizeof start_))),
        is_given_(true) {}

  // NOLINTNEXTLINE(*-unconventional-assign-operator): it is how Python names an argument
  [[nodiscard]] any_argument operator=(any_argument value) const;

  [[nodiscard]] bool is_given() const { return is_given_; }
  [[nodiscard]] digest id() const { return id_; }
  [[nodiscard]] std::string_view start() const { return {start_, length_}; }

private:
  digest id_{};
  char start_[46]{};
  std::uint8_t length_ = 0;
  bool is_given_ = false;
};

/// A number of any type. If it is real, a kernel can read it in place as a double.
struct given_number {
  std::uint64_t bits = 0;
  double imaginary = 0;
  /// The weak dtype of its real part.
  dtype type{};

  given_number() = default;
  explicit given_number(detail::number auto value)
      : bits(weak_bits(real_part(value))), imaginary(imaginary_part(value)),
        type(weak_dtype_of<decltype(real_part(value))>) {}
};

struct given {
  /// That of an array's elements.
  dtype type{};
  bool is_range = false;
  bool is_writable = false;

  region where{};
  given_number value{};
  keyword name{};
};

const given& given_in(const any_argument& argument);

} // namespace detail::runtime::exec

/// A number, or a view of an array, as an argument or an output of a compiled function.
class any_argument {
public:
  template <detail::number T>
  any_argument(T number) : given_{.value = detail::runtime::exec::given_number(number)} {}

  template <class Array>
    requires detail::array_like<std::remove_reference_t<Array>>
  any_argument(Array&& array) // NOLINT(*-forwarding-reference-overload): it is constrained
      : given_{detail::array_dtype<detail::usable_array_t<Array>>, true,
               detail::writable_array<detail::usable_array_t<Array>>,
               detail::region_of(detail::usable_array(array))} {}

  any_argument(const detail::integer_range& all)
      : given_{dtype::int64, true, false, all.located()} {}

  any_argument(any_array& all) : any_argument(all.type(), all.data(), all.shape()) {}
  any_argument(const any_array& all) : any_argument(all.type(), all.data(), all.shape()) {}

  /// Elements of this dtype, row-major without gaps.
  template <class T>
  any_argument(dtype type, T* data, const shape& extents)
      : given_{detail::of_an_array(type), true, !std::is_const_v<T>,
               detail::region::dense(data, detail::bytes_of(type), extents)} {}

private:
  friend detail::runtime::exec::keyword;
  friend const detail::runtime::exec::given&
  detail::runtime::exec::given_in(const any_argument& argument);

  detail::runtime::exec::given given_;
};

/// `arg("x") = xs` is the argument for the input of that name.
inline detail::runtime::exec::keyword arg(std::string_view name) {
  return detail::runtime::exec::keyword(name);
}

// NOLINTNEXTLINE(*-unconventional-assign-operator)
inline any_argument detail::runtime::exec::keyword::operator=(any_argument value) const {
  value.given_.name = *this;
  return value;
}

inline const detail::runtime::exec::given&
detail::runtime::exec::given_in(const any_argument& argument) {
  return argument.given_;
}

} // namespace sinter
