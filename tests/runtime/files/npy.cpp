// Arrays in .npy files.
#include "support/catch.hpp"
#include "support/folder.hpp"

#include <sinter/runtime/files/npy.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <utility>
#include <vector>

using namespace std::string_literals;
using sinter::any_array;
using sinter::dtype;
using sinter::load_npy;
using sinter::save_npy;
using test::tells;

namespace {

namespace files = sinter::detail::files;
namespace fs = std::filesystem;

std::string npy_with(const std::string& header, const std::string& elements, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + files::little_endian(header.size(), version == 1 ? 2 : 4) +
         header + elements;
}

std::string header_of(const std::string& type, const std::string& extents,
                      const std::string& is_fortran = "False") {
  return "{'descr': " + type + ", 'fortran_order': " + is_fortran + ", 'shape': " + extents + "}\n";
}

template <class T>
std::vector<T> elements_in(const any_array& all) {
  return {all.as<T>().begin(), all.as<T>().end()};
}

std::string npy_error(const fs::path& path) {
  return test::file_error_of([&] { return load_npy(path); });
}

} // namespace

TEST_CASE("every dtype and rank comes back from a .npy file", "[io]") {
  const test::folder here;
  std::mt19937 random(1);
  const auto check = [&](dtype type, const sinter::shape& extents) {
    any_array before(type, extents);
    for (char& byte : files::writable_bytes(before)) {
      byte = static_cast<char>(random() % (type == dtype::boolean ? 2 : 256));
    }
    save_npy(here / "a.npy", before);
    const any_array after = load_npy(here / "a.npy");
    CHECK(after.type() == type);
    CHECK((after.shape() == extents));
    CHECK((files::bytes_in(after) == files::bytes_in(before)));
  };
  for (std::size_t i = 0; i < sinter::detail::strong_dtypes; ++i) {
    check(static_cast<dtype>(i), {3, 5});
  }
  sinter::shape extents;
  check(dtype::complex64, extents);
  for (std::size_t rank = 1; rank <= 8; ++rank) {
    extents.push_back(1 + rank % 3);
    check(dtype::int16, extents);
  }
  check(dtype::float64, {2, 0, 3});
  CHECK(here.entries() == 1);
}

TEST_CASE("a .npy file has NumPy's layout, whatever the array's strides", "[io]") {
  const test::folder here;
  std::vector<std::int16_t> six{1, 2, 3, 4, 5, 6};
  save_npy(here / "a.npy", six);
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (6,), }";
  CHECK(
      test::bytes_of(here / "a.npy") ==
      npy_with(header + std::string(117 - header.size(), ' ') + '\n', "\1\0\2\0\3\0\4\0\5\0\6\0"s));

  save_npy(here / "a.npy", sinter::view<std::int16_t, 2>(&six[1], sinter::shape{2, 3}, {-1, 2}));
  const any_array back = load_npy(here / "a.npy");
  CHECK((back.shape() == sinter::shape{2, 3}));
  CHECK(elements_in<std::int16_t>(back) == std::vector<std::int16_t>{2, 4, 6, 1, 3, 5});
}

TEST_CASE("a .npy file may have any version, order and byte order", "[io]") {
  const test::folder here;
  for (const char version : {'\1', '\2', '\3'}) {
    const any_array read = load_npy(here.with(
        npy_with(header_of("'>u2'", "(2, 3)", "True"), "\0\1\0\2\0\3\0\4\0\5\1\6"s, version)));
    CHECK(elements_in<std::uint16_t>(read) == std::vector<std::uint16_t>{1, 3, 5, 2, 4, 262});
  }
  CHECK(load_npy(here.with(npy_with(header_of("'>c8'", "()"), "\x3f\x80\0\0\xc0\0\0\0"s)))
            .item<std::complex<float>>() == std::complex<float>(1, -2));

  const any_array conditions = load_npy(here.with(
      npy_with(R"({ "shape":(3L ,),"descr":"|b1" , "fortran_order":False,})", "\0\2\xff"s)));
  CHECK((files::bytes_in(conditions) == "\0\1\1"s));
}

TEST_CASE("a .npy file that cannot be read is refused with its cause", "[io][limits]") {
  const test::folder here;
  const std::pair<std::string, const char*> headers[] = {
      {header_of("'|O'", "(1,)"), "Python objects ('|O')"},
      {header_of("'<U2'", "(1,)"), "strings ('<U2')"},
      {header_of("'<f16'", "()"), "long doubles"},
      {header_of("[('a', '<f8')]", "(1,)"), "structured"},
      {header_of("''", "(1,)"), "unknown dtype"},
      {header_of("'<f8'", "(1, 1, 1, 1, 1, 1, 1, 1, 1)"), "at most 8 axes"},
      {header_of("'<f8'", "(1000000000000,)"), "needs 8000000000000 bytes, and 8 are left"},
      {header_of("'<f8'", "(4294967296, 4294967296)"), "too large"},
      {header_of("'<f8'", "(99999999999999999999,)"), "expected an extent"},
      {header_of("'<f8'", "(-1,)"), "expected an extent"},
      {header_of("'<f8'", "(1,)", "0"), "True or False"},
      {header_of("'<f4'", "(1,)"), "4 bytes after its array"},
      {header_of("'<f8'", "(1,), 'shape': ()"), "repeated"},
      {header_of("'<f8'", "(1,)") + "x", "expected its end"},
      {"{'descr': '<f8'}", "it needs"},
      {"{'descr", "expected a string"}};
  for (const auto& [header, cause] : headers) {
    const std::string message = npy_error(here.with(npy_with(header, "12345678")));
    INFO(message);
    CHECK(tells(message, cause));
    CHECK(tells(message, (here / "given").string()));
  }
  CHECK(tells(npy_error(here.with(npy_with("{}", "", 4))), "version 4.0"));
  CHECK(tells(npy_error(here.with("\x93NUMPY\2\0\xff\xff\xff\xff{"s)), "truncated"));
  CHECK(tells(npy_error(here.with("1, 2, 3, 4")), "not a .npy file"));
  CHECK(tells(npy_error(here.with("PK\3\4 and so on")), ".npz"));
  CHECK(tells(npy_error(here / "none"), "cannot open"));
  CHECK(tells(npy_error(here / "."), "not a regular file"));
}

TEST_CASE("a damaged .npy file is refused or read, and nothing else", "[io]") {
  const test::folder here;
  const std::string whole = npy_with(header_of("'>i2'", "(2, 3)", "True"), "123456789abc");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK(tells(npy_error(here.with(whole.substr(0, size))), "truncated"));
  }
  std::mt19937 random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string damaged = whole;
    const char other =
        trial % 2 == 0 ? whole[random() % whole.size()] : static_cast<char>(random());
    damaged[random() % whole.size()] = other;
    CHECK_NOTHROW(npy_error(here.with(damaged)));
  }
}

TEST_CASE("a .npy file may spell its dtype in any of NumPy's ways", "[io]") {
  const test::folder here;
  const std::pair<const char*, dtype> spellings[] = {{"'<d'", dtype::float64},
                                                     {"'float64'", dtype::float64},
                                                     {"'double'", dtype::float64},
                                                     {"'?'", dtype::boolean},
                                                     {"'|?'", dtype::boolean},
                                                     {"'bool'", dtype::boolean},
                                                     {"'b'", dtype::int8},
                                                     {"'b1'", dtype::boolean},
                                                     {"'B'", dtype::uint8},
                                                     {"'=h'", dtype::int16},
                                                     {"'i'", dtype::int32},
                                                     {"'<Q'", dtype::uint64},
                                                     {"'e'", dtype::float16},
                                                     {"'f'", dtype::float32},
                                                     {"'F'", dtype::complex64},
                                                     {"'int'", dtype::int64},
                                                     {"'complex'", dtype::complex128},
                                                     {"'uint16'", dtype::uint16}};
  for (const auto& [spelling, type] : spellings) {
    const std::string zero(sinter::detail::bytes_of(type), '\0');
    INFO(spelling);
    CHECK(load_npy(here.with(npy_with(header_of(spelling, "(1,)"), zero))).type() == type);
  }
  CHECK(load_npy(here.with(npy_with(header_of("'>h'", "()"), "\1\2"))).item<short>() == 258);
  CHECK(tells(npy_error(here.with(npy_with(header_of("'d float'", "()"), ""))), "unknown dtype"));
}
