// Exports a runtime graph as C++ source for `fuse`.
#pragma once

#include <sinter/runtime/compile/compile.hpp>

#include <string>
#include <vector>

namespace sinter {

/// The includes and the definition of a fused function `formula`, which gives the bits of
/// `compile(inputs, outputs, optimizer)`. Throws `argument_error` for what `fuse` cannot compute.
[[nodiscard]] std::string to_cpp(const detail::runtime::value_list& inputs,
                                 const detail::runtime::value_list& outputs,
                                 const pipeline& optimizer = stable);

} // namespace sinter
