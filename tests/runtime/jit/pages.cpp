// The memory that machine code is in, as Linux reports it.
#include "runtime/jit/ways.hpp"

#if defined(__linux__) && defined(__x86_64__)

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

sinter::compiled_function plus(double constant) {
  const sinter::graph::value x = sinter::graph().input("x");
  return sinter::compile({x}, {x + constant});
}

/// The bytes that are executable, and belong to no file.
std::size_t executable_bytes() {
  std::size_t total = 0;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    const std::vector<std::string> all(std::istream_iterator<std::string>(fields), {});
    if (all.size() == 5 && all[1][2] == 'x') {
      total += std::stoull(line.substr(line.find('-') + 1), nullptr, 16) -
               std::stoull(line, nullptr, 16);
    }
  }
  return total;
}

/// Makes `mmap` and `mprotect` fail for all of these rights at once, in the calling thread alone.
bool forbid(std::uint32_t rights) {
  sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
                         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                         BPF_STMT(BPF_ALU | BPF_AND | BPF_K, rights),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, rights, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/// Compiles in a thread that may not have pages with these rights.
sinter::compiled_function compiled_without(std::uint32_t rights) {
  sinter::compiled_function f;
  bool is_forbidden = false;
  std::thread([&] {
    is_forbidden = forbid(rights);
    f = plus(2);
  }).join();
  REQUIRE(is_forbidden);
  return f;
}

} // namespace

TEST_CASE("machine code is freed with the last copy of its function", "[jit]") {
  const std::size_t before = executable_bytes();
  sinter::compiled_function kept = plus(0.5);
  const std::size_t with_one = executable_bytes();
  CHECK((with_one > before) == test::expects_machine_code());
  for (int i = 0; i < 1000; ++i) {
    const sinter::compiled_function f = plus(i);
    kept = f;
  }
  CHECK(executable_bytes() == with_one);
  CHECK(kept(1.0)[0].item<double>() == 1000);
  kept = {};
  CHECK(executable_bytes() == before);
}

TEST_CASE("machine code needs no page that is writable and executable at once", "[jit]") {
  const sinter::compiled_function f = compiled_without(PROT_WRITE | PROT_EXEC);
  CHECK(f.is_interpreted() != test::expects_machine_code());
  CHECK(f(1.0)[0].item<double>() == 3);
}

TEST_CASE("a system that forbids executable memory gets the interpreter", "[jit]") {
  const sinter::compiled_function f = compiled_without(PROT_EXEC);
  CHECK(f.is_interpreted());
  CHECK((f.why_interpreted() == "the system forbids executable memory") ==
        test::expects_machine_code());
  CHECK(f(1.0)[0].item<double>() == 3);
}

#endif
