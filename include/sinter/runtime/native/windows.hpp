// What takes the place of builder.hpp on Windows, where no loop is built as native code.
#pragma once

#if defined(_WIN32)

#include <sinter/runtime/compile/loop_compiler.hpp>
#include <sinter/runtime/native/options.hpp>

namespace sinter::detail::native {

struct builder final : runtime::exec::loop_compiler {
  explicit builder(const native_options& /*options*/) {}

  runtime::exec::native_code build(runtime::arena& /*nodes*/,
                                   const runtime::exec::function_nodes& /*function*/) override {
    return {.obstacle = "native code needs a POSIX system"};
  }
};

} // namespace sinter::detail::native

#endif
