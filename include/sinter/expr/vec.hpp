// Small vectors and matrices of `var`s. ops/linear_algebra.hpp has their arithmetic.
#pragma once

#include <sinter/core/errors.hpp>
#include <sinter/expr/outputs.hpp>
#include <sinter/expr/var.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace sinter {
namespace detail {

template <std::size_t Given, std::size_t Wanted>
struct extents_agree {
  static_assert(Given == Wanted,
                "sinter: the extents of a vec or mat do not fit here; extents_agree<...> shows the "
                "one that was given, and the one that is needed.");
};

/// True, with an error unless they are equal.
template <std::size_t Given, std::size_t Wanted>
concept agreeing = voiced<extents_agree<Given, Wanted>>;

template <std::integral Index>
constexpr std::size_t index_below(std::size_t extent, Index index) {
  if (static_cast<std::size_t>(index) >= extent) {
    refuse("index %lld is outside a vec or mat of extent %zu", static_cast<long long>(index),
           extent);
  }
  return static_cast<std::size_t>(index);
}

/// Fills a vec or a mat with the components of an array of a runtime graph.
template <tensor T, expression X>
constexpr void split_into(T& all, [[maybe_unused]] const X& array) {
  if constexpr (runtime_value<X>) {
    for (std::size_t k = 0; k < T::size(); ++k) {
      all.component(k) = component_of(array, T::extents, k);
    }
  } else {
    static_assert(voiced<kinds_of_parameter<sizeof(X) != 0>>);
  }
}

} // namespace detail

template <std::size_t N>
  requires(N > 0)
class vec {
public:
  using is_sinter_tensor = void;
  using value_type = var;
  static constexpr std::size_t extents[1] = {N};

  /// Zeros.
  constexpr vec() = default;

  template <operand... Xs>
    requires(sizeof...(Xs) > 1 ||
             (N == 1 && sizeof...(Xs) == 1 && !(detail::runtime_value<Xs> && ...)))
  constexpr vec(const Xs&... xs) {
    static_assert(detail::agreeing<sizeof...(Xs), N>);
    std::size_t k = 0;
    ((at_[k++ % N] = xs), ...);
  }

  /// From an array of a runtime graph, whose last axis must have this extent.
  template <expression X>
    requires(detail::runtime_value<X> || (N > 1 && !detail::recorded<X>))
  constexpr vec(const X& array) {
    detail::split_into(*this, array);
  }

  template <std::size_t Other>
  constexpr vec(const vec<Other>& /*other*/) {
    static_assert(detail::agreeing<Other, N>);
  }

  [[nodiscard]] static constexpr std::size_t size() { return N; }

  constexpr var& operator[](std::integral auto i) { return at_[detail::index_below(N, i)]; }
  constexpr const var& operator[](std::integral auto i) const {
    return at_[detail::index_below(N, i)];
  }

  [[nodiscard]] constexpr var* data() { return at_; }
  [[nodiscard]] constexpr const var* data() const { return at_; }
  [[nodiscard]] constexpr var* begin() { return at_; }
  [[nodiscard]] constexpr const var* begin() const { return at_; }
  [[nodiscard]] constexpr var* end() { return at_ + N; }
  [[nodiscard]] constexpr const var* end() const { return at_ + N; }

  /// In row-major order, as for a `mat`.
  [[nodiscard]] constexpr var& component(std::size_t k) { return (*this)[k]; }
  [[nodiscard]] constexpr const var& component(std::size_t k) const { return (*this)[k]; }

  /// For structured bindings.
  template <std::size_t I>
  [[nodiscard]] constexpr var get() const {
    return at_[I];
  }

private:
  var at_[N]{};
};

template <operand... Xs>
vec(Xs...) -> vec<sizeof...(Xs)>;

namespace detail {

template <std::size_t Columns, class Rows>
struct row_list;

/// Its constructor has a parameter for each row, so that each may be a list in braces.
template <std::size_t Columns, std::size_t... Row>
struct row_list<Columns, std::index_sequence<Row...>> {
  vec<Columns> rows[sizeof...(Row)]{};

  constexpr row_list() = default;
  constexpr row_list(const vec<Columns + 0 * Row>&... given) : rows{given...} {}
};

} // namespace detail

template <std::size_t R, std::size_t C>
  requires(R > 0 && C > 0)
class mat : detail::row_list<C, std::make_index_sequence<R>> {
  using base = detail::row_list<C, std::make_index_sequence<R>>;

public:
  using is_sinter_tensor = void;
  static constexpr std::size_t extents[2] = {R, C};

  /// Zeros.
  constexpr mat() = default;

  /// From its rows.
  using base::base;

  /// From its components, row after row.
  template <operand... Xs>
    requires(sizeof...(Xs) > 1)
  constexpr mat(const Xs&... xs) {
    static_assert(detail::agreeing<sizeof...(Xs), R * C>);
    std::size_t k = 0;
    ((component(k++ % size()) = xs), ...);
  }

  /// From an array of a runtime graph, whose last two axes must have these extents.
  template <expression X>
    requires(!detail::recorded<X>)
  constexpr mat(const X& array) {
    detail::split_into(*this, array);
  }

  template <std::size_t Rows, std::size_t Columns>
  constexpr mat(const mat<Rows, Columns>& /*other*/) {
    static_assert(detail::agreeing < Rows != R ? Rows : Columns, Rows != R ? R : C >);
  }

  [[nodiscard]] static constexpr mat identity() {
    mat ones;
    for (std::size_t i = 0; i < R && i < C; ++i) {
      ones[i][i] = 1;
    }
    return ones;
  }

  [[nodiscard]] static constexpr std::size_t size() { return R * C; }

  /// A row.
  constexpr vec<C>& operator[](std::integral auto i) {
    return this->rows[detail::index_below(R, i)];
  }
  constexpr const vec<C>& operator[](std::integral auto i) const {
    return this->rows[detail::index_below(R, i)];
  }

  constexpr var& operator()(std::integral auto i, std::integral auto j) { return (*this)[i][j]; }
  constexpr const var& operator()(std::integral auto i, std::integral auto j) const {
    return (*this)[i][j];
  }

  [[nodiscard]] constexpr vec<R> column(std::integral auto j) const {
    vec<R> all;
    for (std::size_t i = 0; i < R; ++i) {
      all[i] = (*this)[i][j];
    }
    return all;
  }

  /// In row-major order.
  [[nodiscard]] constexpr var& component(std::size_t k) { return (*this)[k / C][k % C]; }
  [[nodiscard]] constexpr const var& component(std::size_t k) const {
    return (*this)[k / C][k % C];
  }
};

} // namespace sinter

template <std::size_t N>
struct std::tuple_size<sinter::vec<N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t I, std::size_t N>
struct std::tuple_element<I, sinter::vec<N>> {
  using type = sinter::var;
};
