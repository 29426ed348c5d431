// The instruction set that native code is built for. With any other, a sum of products might round
// differently than in the interpreter.
#pragma once

#include <sinter/core/isa.hpp>

#include <string_view>
#include <vector>

namespace sinter::detail::runtime::exec::inline SINTER_ISA {

// The compiler defines the macro of each extension that it may use as 1.
#define SINTER_QUOTED(text) #text
#define SINTER_FLAG(macro, flag) std::string_view(SINTER_QUOTED(macro)) == "1" ? (flag) : ""

inline std::vector<std::string_view> instruction_set() {
  constexpr const char* all[] = {SINTER_FLAG(__x86_64__, "-march=x86-64"),
                                 SINTER_FLAG(__x86_64__, "-mtune=native"),
                                 SINTER_FLAG(__SSE3__, "-msse3"),
                                 SINTER_FLAG(__SSSE3__, "-mssse3"),
                                 SINTER_FLAG(__SSE4_1__, "-msse4.1"),
                                 SINTER_FLAG(__SSE4_2__, "-msse4.2"),
                                 SINTER_FLAG(__AVX__, "-mavx"),
                                 SINTER_FLAG(__AVX2__, "-mavx2"),
                                 SINTER_FLAG(__FMA__, "-mfma"),
                                 SINTER_FLAG(__FMA4__, "-mfma4"),
                                 SINTER_FLAG(__F16C__, "-mf16c"),
                                 SINTER_FLAG(__LZCNT__, "-mlzcnt"),
                                 SINTER_FLAG(__BMI__, "-mbmi"),
                                 SINTER_FLAG(__BMI2__, "-mbmi2"),
                                 SINTER_FLAG(__AVX512F__, "-mavx512f"),
                                 SINTER_FLAG(__AVX512CD__, "-mavx512cd"),
                                 SINTER_FLAG(__AVX512DQ__, "-mavx512dq"),
                                 SINTER_FLAG(__AVX512BW__, "-mavx512bw"),
                                 SINTER_FLAG(__AVX512VL__, "-mavx512vl"),
                                 SINTER_FLAG(__AVX512VBMI__, "-mavx512vbmi")};
  std::vector<std::string_view> flags;
  for (const std::string_view flag : all) {
    if (!flag.empty()) {
      flags.push_back(flag);
    }
  }
  return flags;
}

#undef SINTER_FLAG
#undef SINTER_QUOTED

} // namespace sinter::detail::runtime::exec::inline SINTER_ISA
