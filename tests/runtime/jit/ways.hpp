// The ways in which `compile` can run a loop, and the check that they give the same bits.
#pragma once

#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace test {

inline constexpr sinter::compile_options interpreted{.machine_code = false};

/// On a processor without AVX-512, these two are the same.
inline constexpr sinter::compile_options machine_codes[] = {{.avx512 = true}, {.avx512 = false}};

inline bool expects_machine_code() {
#if defined(__x86_64__) && !defined(SINTER_NO_MACHINE_CODE) && __has_include(<xbyak/xbyak.h>)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

/// Equal bits, but for a NaN's sign and payload.
inline bool have_same_bits(const sinter::any_array& a, const sinter::any_array& b) {
  if (a.type() != b.type() || a.size() != b.size()) {
    return false;
  }
  if (a.type() == sinter::dtype::float32) {
    return first_difference(a.as<float>(), b.as<float>()) == -1;
  }
  if (a.type() == sinter::dtype::float64) {
    return first_difference(a.as<double>(), b.as<double>()) == -1;
  }
  return a.size() == 0 ||
         std::memcmp(a.data(), b.data(), a.size() * sinter::detail::bytes_of(a.type())) == 0;
}

inline void check_same_bits(const std::vector<sinter::any_array>& got,
                            const std::vector<sinter::any_array>& wanted) {
  REQUIRE(got.size() == wanted.size());
  const auto output = static_cast<std::size_t>(
      std::ranges::mismatch(got, wanted, have_same_bits).in1 - got.begin());
  CHECK(output == got.size());
}

/// One graph, interpreted and as each kind of machine code.
class every_way {
public:
  every_way(const std::vector<sinter::graph::value>& inputs,
            const std::vector<sinter::graph::value>& outputs, const sinter::pipeline& optimizer)
      : reference_(sinter::compile(inputs, outputs, optimizer, interpreted)) {
    for (const sinter::compile_options& options : machine_codes) {
      const auto& f = others_.emplace_back(sinter::compile(inputs, outputs, optimizer, options));
      INFO(f.why_interpreted());
      CHECK(f.is_interpreted() != expects_machine_code());
    }
  }

  /// Checks that they agree, and returns the results.
  std::vector<sinter::any_array> operator()(const auto&... arguments) const {
    std::vector<sinter::any_array> wanted = reference_(arguments...);
    for (const sinter::compiled_function& f : others_) {
      CAPTURE(&f - others_.data());
      check_same_bits(f(arguments...), wanted);
    }
    return wanted;
  }

  [[nodiscard]] std::span<const sinter::compiled_function> machine_code() const { return others_; }

private:
  sinter::compiled_function reference_;
  std::vector<sinter::compiled_function> others_;
};

} // namespace test
