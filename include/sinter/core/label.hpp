// A string as a template argument: the name of a symbol, a rule or a tag.
#pragma once

#include <cstddef>
#include <string_view>

namespace sinter::detail {

template <std::size_t Size>
struct label {
  char text[Size]{};

  constexpr label(const char (&literal)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) {
      text[i] = literal[i];
    }
  }

  [[nodiscard]] constexpr std::string_view view() const { return {text, Size - 1}; }
};

/// A label as a type, for Mp11's lists and sets.
template <label Name>
struct named {
  static constexpr std::string_view value = Name.view();
};

} // namespace sinter::detail
