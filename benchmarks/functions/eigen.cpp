// Each function on Eigen's arrays.
#include "contestants.hpp"

// GCC 12 warns about its own AVX-512 intrinsics, wherever they are inlined.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include <stdexcept>

namespace bench::functions {
namespace {

template <class T, class... Formulas>
loops<T> loops_of(Formulas... /*formulas*/) {
  using view = Eigen::Map<Eigen::Array<T, Eigen::Dynamic, 1>, Eigen::Aligned64>;
  return {[](workspace<T>& data) {
    view(data.result.data(), size) =
        Formulas{}(view(data.x.data(), size), view(data.y.data(), size));
  }...};
}

template <class T>
loops<T> all() {
  return loops_of<T>([](auto x, auto) { return x.exp(); }, [](auto x, auto) { return x.log(); },
                     [](auto x, auto) { return x.log1p(); }, [](auto x, auto) { return x.tanh(); },
                     [](auto x, auto) { return x.erf(); }, [](auto x, auto) { return x.erfc(); },
                     [](auto x, auto) { return x.sin(); }, [](auto x, auto) { return x.cos(); },
                     [](auto x, auto y) { return x.pow(y); });
}

} // namespace

contestant eigen() {
  if (sizeof(Eigen::internal::packet_traits<float>::type) != register_bytes()) {
    throw std::runtime_error("Eigen's vectors are not as wide as Sinter's");
  }
  return {"Eigen", all<float>(), all<double>()};
}

} // namespace bench::functions
