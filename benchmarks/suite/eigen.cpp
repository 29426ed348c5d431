// Eigen's arrays as a contestant.
#include "arrays.hpp"
#include "contestant.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include <cstddef>

namespace {

template <class T>
struct eigen {
  using array = Eigen::Array<T, Eigen::Dynamic, 1>;
  using view = Eigen::Map<array>;

  static view wrap(T* data, std::size_t size) { return {data, static_cast<Eigen::Index>(size)}; }
  static void assign(auto& target, const auto& value) { target = value; }
  static auto sigma(const auto& z) { return z.logistic(); }
  static T total(const auto& terms) { return terms.sum(); }
};

} // namespace

const bench::contestant bench_contestant{
    bench::call_of<bench::arrays<bench::single, eigen<bench::single>>>,
    bench::call_of<bench::arrays<double, eigen<double>>>};
