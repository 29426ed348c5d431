// `fuse` as a contestant, under the OPTIMIZER that the build names.
#include "calls.hpp"
#include "formulas.hpp"

#include <cstddef>
#include <tuple>

namespace bench {
namespace {

template <class T>
timed_call call_for(std::size_t kernel, const job<T>& work) {
  return for_kernel(kernel, [&]<class K>(K) {
    return [work] {
      call_on_arrays<K::value>(sinter::fuse(std::get<K::value>(formula::all), sinter::OPTIMIZER),
                               work);
    };
  });
}

} // namespace
} // namespace bench

const bench::contestant bench_contestant{bench::call_for<bench::single>, bench::call_for<double>};
