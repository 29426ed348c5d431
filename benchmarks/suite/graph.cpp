// The runtime graph as a contestant. The build names its OPTIMIZER, and the BACKEND of its loops.
#include "calls.hpp"
#include "formulas.hpp"

#include <sinter/native.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace bench {
namespace {

using values = std::vector<sinter::graph::value>;

template <std::size_t K>
values outputs_for(const values& inputs) {
  return spread<kernels[K].input_count() + kernels[K].scalar_count()>([&](auto... i) {
    const auto all = std::get<K>(formula::all)(inputs[i]...);
    if constexpr (kernels[K].outputs == 1) {
      return values{all};
    } else {
      return spread<kernels[K].outputs>(
          [&](auto... r) { return values{all.template get<r>()...}; });
    }
  });
}

enum class backend : unsigned char { machine_code, interpreter, native };

sinter::compiled_function compiled(const values& inputs, const values& outputs) {
  constexpr backend wanted = backend::BACKEND;
  if (wanted != backend::native) {
    return sinter::compile(inputs, outputs, sinter::OPTIMIZER,
                           {.machine_code = wanted == backend::machine_code});
  }
  sinter::compiled_function f = sinter::compile_native(inputs, outputs, sinter::OPTIMIZER);
  if (!f.is_native()) {
    throw std::runtime_error(f.why_not_native());
  }
  return f;
}

template <class T>
timed_call call_for(std::size_t kernel, const job<T>& work) {
  const sinter::dtype type = sizeof(T) == 4 ? sinter::dtype::float32 : sinter::dtype::float64;
  sinter::graph g;
  values inputs;
  for (std::size_t i = 0; i < kernels[kernel].input_count(); ++i) {
    inputs.push_back(g.input(std::string(kernels[kernel].inputs[i].name), type));
  }
  for (std::size_t i = 0; i < kernels[kernel].scalar_count(); ++i) {
    inputs.push_back(g.parameter(std::string(kernels[kernel].scalars[i].name), type));
  }
  return for_kernel(kernel, [&]<class K>(K) {
    return [work, f = compiled(inputs, outputs_for<K::value>(inputs))] {
      call_on_arrays<K::value>(f, work);
    };
  });
}

} // namespace
} // namespace bench

const bench::contestant bench_contestant{bench::call_for<bench::single>, bench::call_for<double>};
