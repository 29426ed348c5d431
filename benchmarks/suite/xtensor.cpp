// xtensor, with xsimd's math, as a contestant.
#include "arrays.hpp"
#include "contestant.hpp"

#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xnoalias.hpp>

#include <array>
#include <cstddef>

namespace {

template <class T>
struct xtensor {
  static auto wrap(T* data, std::size_t size) {
    return xt::adapt(+data, size, xt::no_ownership(), std::array{size});
  }

  using array = xt::xtensor<T, 1>;
  using view = decltype(wrap(nullptr, 0));

  static void assign(auto& target, const auto& value) { xt::noalias(target) = value; }
  static auto sigma(const auto& z) { return T{1} / (T{1} + exp(-z)); }
  static T total(const auto& terms) { return static_cast<T>(xt::sum<double>(terms)()); }
};

} // namespace

const bench::contestant bench_contestant{
    bench::call_of<bench::arrays<bench::single, xtensor<bench::single>>>,
    bench::call_of<bench::arrays<double, xtensor<double>>>};
