// On every system, saving loses nothing when it fails, and writes the bytes that it is given.
#include "support/catch.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using sinter::load_npy;
using sinter::save_npy;
using test::tells;

std::string error_saving(const fs::path& path) {
  return test::file_error_of([&] { save_npy(path, std::vector{7}); });
}

TEST_CASE("a failed save_npy leaves no file", "[io]") {
  const test::folder here;
  CHECK(tells(error_saving(here / "no/a.npy"), "cannot write"));
  CHECK(tells(error_saving(here / "."), "not a regular file"));
  CHECK(here.entries() == 0);
}

TEST_CASE("a read-only file is not replaced", "[io]") {
  const test::folder here;
  fs::permissions(here.with("old"), fs::perms{0444});
  CHECK(tells(error_saving(here / "given"), "given: it is read-only"));
  sinter::graph g;
  CHECK_THROWS_AS(sinter::save(here / "given", g.input("x")), sinter::file_error);
  CHECK(test::bytes_of(here / "given") == "old");
  CHECK(here.entries() == 1);
  fs::permissions(here / "given", fs::perms::owner_all);
}

TEST_CASE("each name of a file sees what is saved", "[io]") {
  const test::folder here;
  fs::create_hard_link(here.with("old"), here / "other");
  for (const std::size_t count : {1000U, 10U, 10U}) {
    save_npy(here / "given", std::vector(count, 7));
    CHECK(load_npy(here / "other").size() == count);
  }
  CHECK(here.entries() == 2);
}

// In the text mode of Windows, 0x0A would gain a 0x0D, and 0x1A would end the file.
TEST_CASE("every byte is saved as it is, under a name in any script", "[io]") {
  const test::folder here;
  const fs::path path = (here / "").append(u8"\u03C3 \u6570\u636E \U0001F4C8.npy");
  std::vector<std::uint8_t> bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  save_npy(path, std::vector{1});
  save_npy(path, bytes);
  CHECK(test::bytes_of(path).ends_with(std::string(bytes.begin(), bytes.end())));
  const sinter::any_array loaded = load_npy(path);
  CHECK(std::ranges::equal(loaded.as<std::uint8_t>(), bytes));
  CHECK(here.entries() == 1);
}

} // namespace
