// What is particular to Windows: open files, access rights, native code, and the convention of
// calls.
#include "runtime/jit/ways.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>
#include <sinter/native.hpp>

// Its declarations need FAR, after Sinter has taken `far` away.
#include <commdlg.h>
#include <sddl.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

TEST_CASE("a file that is open elsewhere is kept as it is", "[io]") {
  const test::folder here;
  {
    const std::ifstream reader(here.with("old"));
    CHECK(
        test::tells(test::file_error_of([&] { sinter::save_npy(here / "given", std::vector{7}); }),
                    "cannot replace it"));
  }
  CHECK(test::bytes_of(here / "given") == "old");
  CHECK(here.entries() == 1);
}

namespace {

/// A part of a file's security descriptor, as text.
std::string security_of(const std::filesystem::path& file, SECURITY_INFORMATION part) {
  std::vector<std::uint64_t> descriptor(1024);
  DWORD size = 8192;
  char* text = nullptr;
  REQUIRE(::GetFileSecurityW(file.c_str(), part, descriptor.data(), size, &size));
  REQUIRE(::ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor.data(), SDDL_REVISION_1,
                                                                 part, &text, nullptr));
  const std::string copy = text;
  ::LocalFree(text);
  return copy;
}

void keep_to_owner(const std::filesystem::path& file) {
  const std::string owner = security_of(file, OWNER_SECURITY_INFORMATION).substr(2);
  void* descriptor = nullptr;
  REQUIRE(::ConvertStringSecurityDescriptorToSecurityDescriptorA(
      ("D:P(A;;FA;;;" + owner + ")").c_str(), SDDL_REVISION_1, &descriptor, nullptr));
  REQUIRE(::SetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, descriptor));
  ::LocalFree(descriptor);
}

} // namespace

TEST_CASE("a private file is private while it is saved, and afterwards", "[io]") {
  const test::folder here;
  const std::filesystem::path file = here.with("old");
  const std::string usual = security_of(file, DACL_SECURITY_INFORMATION);
  keep_to_owner(file);
  const std::string rights = security_of(file, DACL_SECURITY_INFORMATION);
  REQUIRE(rights != usual);

  sinter::detail::files::output_file saved(file);
  saved.write("new\n");
  CHECK(here.entries() == 2);
  for (const auto& each : std::filesystem::directory_iterator(file.parent_path())) {
    CHECK(security_of(each.path(), DACL_SECURITY_INFORMATION) == rights);
  }
  saved.commit();
  CHECK(test::bytes_of(file) == "new\n");
  CHECK(security_of(file, DACL_SECURITY_INFORMATION) == rights);
}

TEST_CASE("saving keeps a file's hard links", "[io]") {
  const test::folder here;
  std::filesystem::create_hard_link(here.with("old"), here / "link");
  sinter::save_npy(here / "given", std::vector{7});
  CHECK(test::bytes_of(here / "link") == test::bytes_of(here / "given"));
  CHECK(test::bytes_of(here / "link") != "old");
  CHECK(here.entries() == 2);
}

TEST_CASE("compile_native runs as compile does, and says why", "[native]") {
  const sinter::graph::value x = sinter::graph().input("x");
  const auto f = sinter::compile_native({x}, {x + 1});
  CHECK(f.why_not_native() == "native code needs a POSIX system");
  CHECK(f(2.0)[0].item<double>() == 3);
}

// Windows has a function preserve these registers, and System V does not. The large angle makes the
// machine code call back into the library.
TEST_CASE("machine code leaves the caller's registers as they were", "[jit]") {
  const sinter::graph::value x = sinter::graph().input("x");
  const auto f = sinter::compile({x}, {sin(x) * exp(-1 / x) + erf(x)});
  REQUIRE(f.is_interpreted() != test::expects_machine_code());
  const std::vector<double> xs(100, 1e22);
  std::vector<double> ys(xs.size());

  register double low asm("xmm6") = 1.5;
  register double high asm("xmm15") = 2.5;
  register std::uint64_t source asm("rsi") = 3;
  register std::uint64_t destination asm("rdi") = 4;
  asm volatile("" : "+x"(low), "+x"(high), "+r"(source), "+r"(destination));
  f.into(ys)(xs);
  asm volatile("" : "+x"(low), "+x"(high), "+r"(source), "+r"(destination));
  const bool are_kept = low == 1.5 && high == 2.5 && source == 3 && destination == 4;
  CHECK(are_kept);
  CHECK(test::ulps(ys.back(), 1 - 0.852200849767188801772705893753L) <= 16);
}
