#include "ops/every_op.hpp"

#include <map>
#include <utility>

namespace {

using sinter::dtype;
using sinter::detail::storage_t;

template <dtype First, dtype Second>
constexpr std::pair<std::pair<dtype, dtype>, test::runner> mixed{
    {First, Second}, test::run<test::operator_list, storage_t<First>, storage_t<Second>>};

} // namespace

test::runner test::runner_for(dtype first, dtype second) {
  using enum dtype;
  std::map<std::pair<dtype, dtype>, runner> all{mixed<boolean, dtype::float16>,
                                                mixed<boolean, int8>,
                                                mixed<complex64, complex128>,
                                                mixed<complex64, int16>,
                                                mixed<complex64, int32>,
                                                mixed<dtype::float16, float32>,
                                                mixed<float32, complex64>,
                                                mixed<float32, float64>,
                                                mixed<float32, int64>,
                                                mixed<float64, complex64>,
                                                mixed<int16, dtype::float16>,
                                                mixed<int16, float32>,
                                                mixed<int16, uint16>,
                                                mixed<int32, float32>,
                                                mixed<int32, uint32>,
                                                mixed<int64, float64>,
                                                mixed<int64, uint64>,
                                                mixed<int8, dtype::float16>,
                                                mixed<int8, int64>,
                                                mixed<int8, uint64>,
                                                mixed<int8, uint8>,
                                                mixed<uint32, int64>,
                                                mixed<uint64, float64>,
                                                mixed<uint64, int64>,
                                                mixed<uint8, boolean>,
                                                mixed<uint8, int8>,
                                                mixed<uint8, uint64>};
  return first == second ? runner_for(first) : all[{first, second}];
}
