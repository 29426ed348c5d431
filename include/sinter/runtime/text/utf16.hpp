// Decodes UTF-16 text with a byte-order mark, as Notepad, PowerShell and spreadsheets save it.
#pragma once

#include <boost/nowide/utf/convert.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace sinter::detail::runtime::io {

inline bool is_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

/// Converts to UTF-8. A trailing odd byte or an unpaired surrogate becomes U+FFFD.
inline std::string utf8_of(std::string_view utf16) {
  const std::size_t high = utf16[0] == '\xFE' ? 0 : 1;
  std::u16string units((utf16.size() + 1) / 2, u'\uFFFD');
  for (std::size_t i = 0; i < utf16.size() / 2; ++i) {
    units[i] = static_cast<char16_t>(static_cast<unsigned char>(utf16[2 * i + high]) << 8 |
                                     static_cast<unsigned char>(utf16[2 * i + 1 - high]));
  }
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

} // namespace sinter::detail::runtime::io
