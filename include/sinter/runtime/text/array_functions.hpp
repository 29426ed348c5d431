// The parser's functions on whole arrays. Each applies the C++ function of its name.
#pragma once

#include <sinter/runtime/graph/arrays.hpp>
#include <sinter/runtime/text/function_bodies.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sinter::detail::runtime::io {

/// The arguments of a call, as values or as integers.
struct array_arguments {
  arena& nodes;
  operand_list given;
  std::vector<value> values;

  [[nodiscard]] std::size_t size() const { return given.size(); }

  const value& operator[](std::size_t position) const { return values[position]; }

  [[nodiscard]] std::int64_t integer(std::size_t position, std::int64_t unless_given = 0) const {
    if (position >= size()) {
      return unless_given;
    }
    if (!is_whole_number(given[position])) {
      nodes.refuse("an axis, an extent or a bound of a slice must be a whole number");
    }
    return index_value(given[position]->payload, given[position]->type);
  }

  /// All but the first argument.
  [[nodiscard]] std::vector<std::int64_t> integers() const {
    std::vector<std::int64_t> all;
    for (std::size_t i = 1; i < size(); ++i) {
      all.push_back(integer(i));
    }
    return all;
  }
};

using array_function = value (*)(const array_arguments&);

namespace on_arrays {

inline value reshape(const array_arguments& x) { return sinter::reshape(x[0], x.integers()); }

inline value transpose(const array_arguments& x) {
  return x.size() == 1 ? sinter::transpose(x[0]) : sinter::transpose(x[0], x.integers());
}

/// The start, the stop, the step and the axis.
inline value sliced(const array_arguments& x) {
  return sinter::sliced(x[0], slice(x.integer(1), x.integer(2, slice::none), x.integer(3, 1)),
                        x.integer(4));
}

/// A whole number at the end is the axis.
inline value concatenate(const array_arguments& x) {
  const bool has_axis = is_whole_number(x.given.back());
  return joined_values(std::span(x.values).first(x.size() - (has_axis ? 1 : 0)),
                       has_axis ? x.integer(x.size() - 1) : 0);
}

inline value gather(const array_arguments& x) { return sinter::gather(x[0], x[1], x.integer(2)); }

inline value take_along_axis(const array_arguments& x) {
  return sinter::take_along_axis(x[0], x[1], x.integer(2, -1));
}

inline value argmax(const array_arguments& x) {
  return x.size() == 1 ? sinter::argmax(x[0]) : sinter::argmax(x[0], x.integer(1));
}

inline value argmin(const array_arguments& x) {
  return x.size() == 1 ? sinter::argmin(x[0]) : sinter::argmin(x[0], x.integer(1));
}

inline value variance(const array_arguments& x) {
  return x.size() == 1 ? sinter::variance(x[0])
                       : sinter::variance(x[0], axes_among(x.nodes, x.given));
}

inline value logsumexp(const array_arguments& x) {
  return x.size() == 1 ? sinter::logsumexp(x[0])
                       : sinter::logsumexp(x[0], axes_among(x.nodes, x.given));
}

inline value softmax(const array_arguments& x) {
  return x.size() == 1 ? sinter::softmax(x[0])
                       : sinter::softmax(x[0], axes_among(x.nodes, x.given));
}

inline value log_softmax(const array_arguments& x) {
  return x.size() == 1 ? sinter::log_softmax(x[0])
                       : sinter::log_softmax(x[0], axes_among(x.nodes, x.given));
}

template <side Side>
value searchsorted(const array_arguments& x) {
  return sinter::searchsorted<Side>(x[0], x[1]);
}

inline value interp(const array_arguments& x) {
  if (x.size() == 4) {
    x.nodes.refuse("interp takes both a left and a right value, or neither");
  }
  return x.size() == 3 ? sinter::interp(x[0], x[1], x[2])
                       : sinter::interp(x[0], x[1], x[2], x[3], x[4]);
}

inline value interp_cubic(const array_arguments& x) {
  return sinter::interp_cubic(x[0], x[1], x[2]);
}

inline value cumsum(const array_arguments& x) { return sinter::cumsum(x[0], x.integer(1, -1)); }
inline value cumprod(const array_arguments& x) { return sinter::cumprod(x[0], x.integer(1, -1)); }

/// NumPy's take all the elements as one row, unless they are given an axis.
template <array_function Along>
value flat_unless_told(const array_arguments& x) {
  return x.size() != 1
             ? Along(x)
             : Along({x.nodes, x.given, {sinter::reshape(x[0], std::vector<std::int64_t>{-1})}});
}

inline value random_uniform(const array_arguments& x) {
  const auto at = [&](std::size_t position) {
    return position < x.size() ? x[position] : value(0);
  };
  value bits = apply_op<philox_op>(x[0], at(1), at(2));
  for (std::size_t next = 3; next < x.size(); next += 2) {
    bits = apply_op<philox_op>(bits, at(next), at(next + 1));
  }
  return apply_op<unit_interval_op>(bits);
}

inline value random_normal(const array_arguments& x) { return sinter::ndtri(random_uniform(x)); }

} // namespace on_arrays
} // namespace sinter::detail::runtime::io
