#include "ops/columns.hpp"

#include "support/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace test {

using namespace sinter::detail;

namespace {

template <class T>
T narrowed(scalar x) {
  if constexpr (is_std_complex<T>) {
    return T(x);
  } else if constexpr (std::is_same_v<T, sinter::float16>) {
    return T(static_cast<double>(x.real()));
  } else {
    return static_cast<T>(x.real());
  }
}

void visit(buffer& memory, sinter::dtype type, const auto& action) {
  mp_with_index<strong_dtypes>(index_of(type), [&](auto index) {
    action(memory.as<static_cast<sinter::dtype>(index())>());
  });
}

} // namespace

buffer::buffer(sinter::dtype type, std::span<const scalar> values) : buffer(type, values.size()) {
  visit(*this, type,
        [&]<class T>(std::span<T> to) { std::ranges::transform(values, to.begin(), narrowed<T>); });
}

column buffer::read() {
  column result{type_, {}};
  visit(*this, type_, [&](auto elements) {
    for (const auto x : elements) {
      result.values.emplace_back(static_cast<long double>(real_part(x)), imaginary_part(x));
    }
  });
  return result;
}

std::vector<column> filled(std::span<const sinter::dtype> types, std::size_t size,
                           const std::function<void(buffer*)>& fill) {
  std::vector<buffer> buffers;
  for (const sinter::dtype type : types) {
    buffers.emplace_back(type, size);
  }
  fill(buffers.data());
  std::vector<column> all(buffers.size());
  std::ranges::transform(buffers, all.begin(), &buffer::read);
  return all;
}

scalars in_dtype(const scalars& values, sinter::dtype type) {
  return buffer(type, values).read().values;
}

bool same(scalar a, scalar b) { return same(a.real(), b.real()) && same(a.imag(), b.imag()); }

double ulps(scalar got, scalar exact, sinter::dtype type) {
  if (!is_inexact(type)) {
    return got == exact ? 0 : inf;
  }
  const scalar rounded = in_dtype({exact}, type)[0];
  const std::size_t width = about(type).width;
  const int digits = std::map<std::size_t, int>{{2, 11}, {4, 24}, {8, 53}}.at(width);
  const int least = std::map<std::size_t, int>{{2, -13}, {4, -125}, {8, -1021}}.at(width);
  const auto finite = [](long double x) { return std::isfinite(x) ? std::abs(x) : 0; };
  const long double size = std::max(finite(exact.real()), finite(exact.imag()));
  const int exponent = size == 0 ? least : std::max(std::ilogb(size) + 1, least);

  const auto distance = [&](long double x, long double near, long double wanted) {
    if (!std::isfinite(x) || !std::isfinite(near) || (size == 0 && !is_complex(type))) {
      return same(x, near) ? 0 : inf;
    }
    return static_cast<double>(std::ldexp(std::abs(x - wanted), digits - exponent));
  };
  return std::max(distance(got.real(), rounded.real(), exact.real()),
                  is_complex(type) ? distance(got.imag(), rounded.imag(), exact.imag()) : 0);
}

} // namespace test
