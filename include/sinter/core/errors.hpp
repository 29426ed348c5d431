// The exceptions Sinter throws.
#pragma once

#include <cstdio>
#include <stdexcept>

namespace sinter {

/// Arguments that do not fit together. Nothing has been written when it is thrown.
class argument_error : public std::invalid_argument {
public:
  using std::invalid_argument::invalid_argument;
};

/// Rules that keep rewriting a runtime graph. The message names them.
class rewrite_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// Throws an `argument_error` with the text that printf would make.
template <class... Parts>
[[noreturn, gnu::cold]] void refuse(const char* format, Parts... parts) {
  char text[640] = "sinter: ";
  if constexpr (sizeof...(Parts) == 0) {
    (void)std::snprintf(text + 8, sizeof text - 8, "%s", format);
  } else {
    (void)std::snprintf(text + 8, sizeof text - 8, format, parts...);
  }
  throw argument_error(text);
}

} // namespace detail
} // namespace sinter
