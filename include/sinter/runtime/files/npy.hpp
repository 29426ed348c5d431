// Saves and loads arrays in NumPy's .npy format.
#pragma once

#include <sinter/array/any_array.hpp>
#include <sinter/runtime/files/bytes.hpp>
#include <sinter/runtime/files/npy_header.hpp>
#include <sinter/runtime/files/output_file.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sinter {
namespace detail::files {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Writes version 1.0 of the format, whose header is large enough for any shape that Sinter has.
inline void write_npy(const std::filesystem::path& path, dtype type, const shape& extents,
                      const void* elements) {
  std::string header = npy_dictionary(type, extents);
  const std::size_t before = npy_magic.size() + 4;
  header.resize(whole_lines(before + header.size() + 1) - before, ' ');
  header.back() = '\n';

  output_file file(path);
  file.write(std::string(npy_magic) + little_endian(1, 2) + little_endian(header.size(), 2) +
             header);
  file.write({static_cast<const char*>(elements), extents.size() * bytes_of(type)});
  file.commit();
}

inline npy_header read_npy_header(input_file& file) {
  const std::string magic = file.bytes(npy_magic.size(), "the header");
  if (magic != npy_magic) {
    file.refuse(magic.starts_with("PK") ? "it is a zip archive, as an .npz file is; unpack it first"
                                        : "it is not a .npy file");
  }
  const auto major = from_little_endian(file.bytes(1, "the header"));
  const auto minor = from_little_endian(file.bytes(1, "the header"));
  if (major < 1 || major > 3 || minor != 0) {
    file.refuse("it has version " + std::to_string(major) + '.' + std::to_string(minor) +
                " of the .npy format, and this release reads 1.0, 2.0 and 3.0");
  }
  const auto length = from_little_endian(file.bytes(major == 1 ? 2 : 4, "the header"));
  return npy_header_parser(file, file.bytes(length, "the header")).parse();
}

inline any_array read_npy(input_file& file) {
  const npy_header header = read_npy_header(file);
  const std::size_t width = bytes_of(header.type);
  const std::size_t size = header.extents.size() * width;
  file.expect(size, "the array");
  if (file.left() != size) {
    file.refuse("it has " + std::to_string(file.left() - size) + " bytes after its array");
  }

  any_array elements(header.type, header.extents, for_overwrite{});
  file.read(elements.data(), size);
  normalize_conditions(elements);
  if (header.is_big_endian) {
    reverse_byte_order(elements);
  }
  if (!header.is_column_major) {
    return elements;
  }
  any_array rows(header.type, header.extents, for_overwrite{});
  copy_region(region::dense(rows.data(), width, header.extents),
              region::dense(elements.data(), width, header.extents, true));
  return rows;
}

} // namespace detail::files

/// Replaces the file atomically, or throws `file_error` and leaves it as it was.
inline void save_npy(const std::filesystem::path& path, const any_array& elements) {
  detail::files::write_npy(path, elements.type(), elements.shape(), elements.data());
}

/// The same for any array that a fused function takes. One that is not row-major is copied first.
template <class A>
  requires detail::array_like<const A>
void save_npy(const std::filesystem::path& path, const A& elements) {
  if (const detail::region all = detail::region_of(detail::usable_array(elements));
      all.is_row_major()) {
    detail::files::write_npy(path, detail::array_dtype<detail::usable_array_t<const A>>,
                             all.extents, all.data);
  } else {
    save_npy(path, any_array(elements));
  }
}

/// The array of a .npy file, row-major and in this machine's byte order. Throws `file_error`.
[[nodiscard]] inline any_array load_npy(const std::filesystem::path& path) {
  detail::files::input_file file(path);
  try {
    return detail::files::read_npy(file);
  } catch (const argument_error& refusal) {
    file.refuse(detail::files::cause_of(refusal));
  }
}

} // namespace sinter
