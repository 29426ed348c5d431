// A string as a template argument: the name of a symbol, a rule or a tag.
#pragma once

#include <sinter/core/compiler.hpp>
#include <sinter/core/nearest_name.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace sinter::detail {

template <std::size_t Size>
struct label {
  char text[Size]{};

  constexpr label(const char (&literal)[Size]) : label(std::string_view(literal, Size - 1)) {}

  constexpr explicit label(std::string_view name) {
    for (std::size_t i = 0; i + 1 < Size; ++i) {
      text[i] = name.data()[i]; // NOLINT(*-simplify-subscript-expr): cheaper when constant
    }
    text[Size - 1] = 0; // Otherwise Clang's diagnostics show some names as numbers.
  }

  [[nodiscard]] constexpr std::string_view view() const { return {text, Size - 1}; }
};

/// A label as a type, for Mp11's lists and sets.
template <label Name>
struct named {
  static constexpr std::string_view value = Name.view();
};

/// Empty for a type that is not a name.
template <class T>
inline constexpr std::string_view label_of;

template <label Name>
inline constexpr std::string_view label_of<named<Name>> = named<Name>::value;

/// Each is a constant expression of its own, since Clang limits the steps of one.
template <class Name, class Known>
inline constexpr std::size_t nearness = [] {
  nearest_name nearest(Name::value);
  nearest.consider(label_of<Known>);
  return nearest.rank();
}();

template <class Name, template <class...> class List, class... Known>
constexpr auto find_nearest(List<Known...> /*known*/) {
  constexpr std::string_view best = [] {
    const std::string_view all[] = {label_of<Known>..., {}};
    const std::size_t ranks[] = {nearness<Name, Known>..., nearness<Name, void>};
    std::size_t at = 0;
    for (std::size_t i = 0; i < sizeof...(Known); ++i) {
      at = ranks[i] < ranks[at] ? i : at;
    }
    return all[at];
  }();
  return named<label<best.size() + 1>(best)>{};
}

/// Of a list of names, the one that is nearest to this.
template <class Name, class Known>
using nearest_label = decltype(find_nearest<Name>(Known{}));

template <char...>
struct letters {};

template <class Name, std::size_t... I>
auto spell_out(std::index_sequence<I...>) -> letters<Name::value[I]...>;

/// A name, in a form that the compiler's diagnostics make readable.
template <class Name>
using legible =
    std::conditional_t<diagnostics_show_strings, Name,
                       decltype(spell_out<Name>(std::make_index_sequence<Name::value.size()>{}))>;

} // namespace sinter::detail
