// Symbols, and assertions on the types made from them.
#pragma once

#include <sinter/sinter.hpp>

#include <concepts>
#include <sstream>
#include <string>

namespace test {

// In a namespace of their own, they are not shadowed by the parameters of other helpers.
namespace symbols {

inline constexpr auto x = sinter::symbol<"x", double>;
inline constexpr auto y = sinter::symbol<"y", double>;
inline constexpr auto z = sinter::symbol<"z", double>;
inline constexpr auto single = sinter::symbol<"single", float>;

} // namespace symbols

template <class A, class B>
constexpr bool identical(A /*a*/, B /*b*/) {
  return std::same_as<A, B>;
}

constexpr bool becomes(auto before, auto after, auto optimizer) {
  return identical(sinter::optimize(before, optimizer), after);
}

constexpr bool stays(auto subject, auto optimizer) { return becomes(subject, subject, optimizer); }

std::string text(const auto& printable) {
  std::ostringstream out;
  out << printable;
  return out.str();
}

} // namespace test
