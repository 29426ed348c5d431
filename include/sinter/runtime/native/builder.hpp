// Turns a function's loops into a loaded shared library, from the cache or by running the compiler.
#pragma once

#include <sinter/runtime/native/source.hpp>
#include <sinter/runtime/native/toolchain.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include <dlfcn.h>

namespace sinter::detail::native {

/// Loads a private copy of the verified bytes, so later changes to the cache cannot affect it. The
/// dynamic loader identifies libraries by name, so the copy is named after its digest.
inline std::shared_ptr<const native_loop> load(const std::string& library, const workshop& work) {
  const std::filesystem::path path = work / (digest_text(library) + ".so");
  const new_file copy(path, library);
  void* const handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const char* const cause = ::dlerror();
    throw obstacle("the library cannot be loaded: " +
                   files::printable(cause != nullptr ? cause : "", 400));
  }
  const std::shared_ptr<void> loaded(handle, ::dlclose);
  const void* const exports = ::dlsym(handle, native_symbol);
  if (exports == nullptr) {
    throw obstacle("the library that the compiler made is not the one that was asked for");
  }
  return {loaded, static_cast<const native_loop*>(exports)};
}

inline std::shared_ptr<const native_loop> library_for(const std::string& source,
                                                      const toolchain& tools, const cache& built) {
  const workshop work(built.folder());
  const std::string key = tools.identity(work) + source;
  if (const std::string library = built.find(key); !library.empty()) {
    return load(library, work);
  }
  const built_library library = tools.build(source, work);
  auto exports = load(library.bytes, work);
  built.keep(key, library, work);
  return exports;
}

class builder final : public runtime::exec::loop_compiler {
public:
  explicit builder(const native_options& options) : options_(options) {}

  runtime::exec::native_code build(runtime::arena& nodes,
                                   const runtime::exec::function_nodes& function) override {
    const runtime::exec::native_source source(nodes, function);
    runtime::exec::native_code code{.obstacle = source.obstacle};
    if (std::ranges::count(source.has_loop, true) == 0) {
      return code;
    }
    try {
      const toolchain tools(options_, function.instruction_set);
      const auto exports = library_for(source.text, tools, cache(options_.cache));
      for (std::size_t i = 0; i < source.has_loop.size(); ++i) {
        code.loops.push_back(source.has_loop[i] ? exports.get() + i : nullptr);
      }
      code.library = exports;
    } catch (const std::runtime_error& failure) {
      code.obstacle = files::cause_of(failure);
    }
    return code;
  }

private:
  const native_options& options_;
};

} // namespace sinter::detail::native
