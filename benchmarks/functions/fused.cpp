// Each function as a fused formula of its own.
#include "contestants.hpp"

#include <sinter/sinter.hpp>

namespace bench::functions {
namespace {

template <class T, class... Formulas>
loops<T> fused_loops_of(Formulas... /*formulas*/) {
  return {
      [](workspace<T>& data) { sinter::fuse(Formulas{}).into(data.result)(data.x, data.y); }...};
}

template <class T>
loops<T> all_fused() {
  return fused_loops_of<T>(
      [](auto x, auto) { return exp(x); }, [](auto x, auto) { return log(x); },
      [](auto x, auto) { return log1p(x); }, [](auto x, auto) { return tanh(x); },
      [](auto x, auto) { return erf(x); }, [](auto x, auto) { return erfc(x); },
      [](auto x, auto) { return sin(x); }, [](auto x, auto) { return cos(x); },
      [](auto x, auto y) { return pow(x, y); });
}

} // namespace

contestant fused() { return {"Sinter", all_fused<float>(), all_fused<double>()}; }

std::size_t register_bytes() { return sizeof(float) * sinter::detail::simd::register_lanes<float>; }

} // namespace bench::functions
