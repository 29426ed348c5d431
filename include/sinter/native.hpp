// Opt-in: a runtime graph as native code, which the system's compiler builds.
#pragma once

#include <sinter/core/prologue.hpp>

#include <sinter/runtime.hpp>
#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/native/options.hpp>
#if defined(_WIN32)
#include <sinter/runtime/native/windows.hpp>
#else
#include <sinter/runtime/native/builder.hpp>
#endif

#include <vector>

namespace sinter {

/// Like `compile`, and with the same bits, but that its loops are those of `fuse`. Where they
/// cannot be built they are interpreted, and the function's `why_not_native()` says why.
[[nodiscard]] inline compiled_function compile_native(const detail::runtime::value_list& inputs,
                                                      const detail::runtime::value_list& outputs,
                                                      const pipeline& optimizer = stable,
                                                      const native_options& options = {}) {
  detail::native::builder native(options);
  return detail::runtime::compile_values(inputs, outputs, optimizer, nullptr, {}, &native);
}

} // namespace sinter

#include <sinter/core/epilogue.hpp>
