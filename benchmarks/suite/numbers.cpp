// `fuse` on single numbers as a contestant, for jobs of one element.
#include "calls.hpp"
#include "formulas.hpp"

#include <cstddef>
#include <tuple>

namespace bench {
namespace {

template <class T>
timed_call call_for(std::size_t kernel, const job<T>& work) {
  return for_kernel(kernel, [&]<class K>(K) -> timed_call {
    if constexpr (K::value < suite_size) {
      return [work] {
        const std::tuple all{
            call_on_numbers<K::value>(sinter::fuse(std::get<K::value>(formula::all)), work)};
        spread<kernels[K::value].outputs>([&](auto... i) {
          ((*work.arrays[kernels[K::value].first_output() + i] = std::get<i>(all)), ...);
        });
      };
    } else {
      return {};
    }
  });
}

} // namespace
} // namespace bench

const bench::contestant bench_contestant{bench::call_for<bench::single>, bench::call_for<double>};
