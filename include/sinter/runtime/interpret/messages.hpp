// The text of errors, joined in one place so that each check stays a few instructions.
#pragma once

#include <sinter/core/dtype.hpp>
#include <sinter/core/errors.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

/// A part of a message: a text, or else a number.
struct message_part {
  std::string_view text;
  std::size_t count = 0;

  message_part(const char* given) : text(given) {}
  message_part(const std::string& given) : text(given) {}
  message_part(std::string_view given) : text(given) {}
  message_part(dtype type) : text(name_of(type)) {}
  message_part(std::size_t number) : count(number) {}
};

using message = std::initializer_list<message_part>;

[[gnu::cold, gnu::noinline]] inline std::string joined(message parts) {
  std::string text;
  for (const message_part& part : parts) {
    if (part.text.data() != nullptr) {
      text += part.text;
    } else {
      text += std::to_string(part.count);
    }
  }
  return text;
}

[[noreturn, gnu::cold]] inline void reject(message parts) {
  throw argument_error(joined({"sinter: ", joined(parts)}));
}

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
