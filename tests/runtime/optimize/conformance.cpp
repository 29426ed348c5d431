// One formula and one optimizer give the same graph, by the same rules, in both engines.
#include "support/catch.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <array>
#include <complex>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using namespace sinter::detail;
using namespace sinter::literals;
using sinter::dtype;

template <class Argument>
sinter::graph::value declare(sinter::graph& g) {
  const std::string name = formula_text(Argument::info);
  return Argument::info.varying ? g.input(name, Argument::info.type)
                                : g.parameter(name, Argument::info.type);
}

template <class... Roots, class... Fired>
void compare(optimization<mp_list<Roots...>, mp_list<Fired...>> /*typed*/,
             const std::vector<sinter::graph::value>& written, const sinter::pipeline& optimizer) {
  sinter::report record;
  const auto dynamic = sinter::optimize(written, optimizer, record);
  const std::array roots{&Roots::info...};
  REQUIRE(dynamic.size() == roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const term& root = *runtime::access::node_of(dynamic[i]);
    if (root.id != roots[i]->id) {
      FAIL(formula_text(root) << "\nis not\n" << formula_text(*roots[i]));
    }
  }
  const std::vector<std::string> fired = record.fired();
  CHECK(std::set<std::string_view>(fired.begin(), fired.end()) ==
        std::set<std::string_view>{Fired::value...});
}

template <class... Arguments, class F, class... Optimizers>
void conforms(F formula, Optimizers... optimizers) {
  sinter::graph g;
  const std::array inputs{declare<Arguments>(g)...};
  const auto results = formula(inputs[Arguments::info.payload]...);
  const auto roots = [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::vector{results.template get<I>()...};
  }(std::make_index_sequence<std::tuple_size_v<decltype(results)>>{});

  using written = typename traced<F, Arguments...>::roots;
  (compare(optimized<written, Optimizers, true>{}, roots, optimizers), ...);
}

template <std::size_t I, dtype Type = dtype::float64>
using input = argument<I, Type, true>;

template <std::size_t I, dtype Type = dtype::float64>
using parameter = argument<I, Type, false>;

using strict_and_lowered = sequence_of<strict_optimizer, lowering_optimizer>;

/// It changes nothing but the nested functions, which the engines hold differently.
constexpr auto as_written = sinter::fixed_point(inlining{});

template <class... Arguments>
void conforms_in_every_mode(auto formula) {
  conforms<Arguments...>(formula, as_written, sinter::strict, sinter::stable, sinter::fast,
                         strict_and_lowered{});
}

constexpr auto nested = sinter::fuse([](auto v, auto w) {
  const auto value = log(1 + exp(v * w));
  return sinter::outputs(value, diff(value, w));
});
constexpr auto sealed_off = sinter::fuse(
    [](auto v, auto w) { return log(1 + v) * w + diff(sigmoid(v) / 4, v); }, sinter::strict);

} // namespace

TEST_CASE("both engines agree on Black-Scholes and its Greeks", "[conformance]") {
  conforms_in_every_mode<input<0>, input<1>, input<2>, parameter<3>, parameter<4>>(
      [](auto s, auto k, auto t, auto r, auto v) {
        const auto cdf = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };
        const auto d1 = (log(s / k) + (r + pow(v, 2) / 2) * t) / (v * sqrt(t));
        const auto call = s * cdf(d1) - k * exp(-r * t) * cdf(d1 - v * sqrt(t));
        return sinter::outputs(call, diff(diff(call, s), s), diff(call, v));
      });
}

TEST_CASE("both engines agree on mixed dtypes", "[conformance]") {
  conforms_in_every_mode<input<0, dtype::float32>, input<1>, parameter<2, dtype::weak_real>>(
      [](auto x, auto y, auto w) {
        const auto loss = log(1 + exp(-x * w * 0.1)) * where(y > 0, 1, w) + (x > w) * y;
        return sinter::outputs(loss, diff(loss, w), x - x, x / (1 - w));
      });
}

TEST_CASE("both engines agree on integers and complex numbers", "[conformance]") {
  conforms<input<0, dtype::uint8>, input<1, dtype::complex64>, parameter<2, dtype::weak_integer>>(
      [](auto k, auto z, auto n) {
        const auto wave = exp(z * k * std::complex(0.0, 2.0));
        return sinter::outputs(pow(k, 3) + -where(k < n, 1, 2) + (k < 300) + (1_c << 3_c),
                               diff(wave, z), diff(k * n, k),
                               sinter::cast<sinter::float16>(sqrt(k)),
                               diff(abs(wave) * floor(real(z)), z), diff(wave * conj(z) * n, n));
      },
      as_written, sinter::stable, strict_and_lowered{});
}

TEST_CASE("both engines agree on masked slopes", "[conformance]") {
  conforms_in_every_mode<input<0>, input<1>>([](auto x, auto y) {
    const auto root = sqrt(x);
    const auto e = where(x > 0, max(root, y) * abs(y), 0) + where(y < 1 && x > 1, root, min(x, y));
    return sinter::outputs(diff(diff(e, x), y), diff(y, x));
  });
}

TEST_CASE("both engines agree on powers, folding and every function", "[conformance]") {
  conforms_in_every_mode<input<0>, parameter<1>>([](auto x, auto a) {
    const auto gelu = 0.5 * x * (1 + tanh(sqrt(2 / sinter::pi) * (x + 0.044715 * pow(x, 3))));
    const auto rest = pow(x, -12) * sinter::exp(1) - pow(a, 0.5) * cos(-x) / a + sin(x * (1 / 0_c));
    return sinter::outputs(diff(gelu, x), rest,
                           1 - sigmoid(x) + (exp(x) - 1) * erfc(a) + sin(1e300_c));
  });
}

TEST_CASE("both engines read a user's optimizer", "[conformance]") {
  using namespace sinter::patterns;
  constexpr auto factor =
      sinter::rule<"factor">(a * b + a * c, a * (b + c)).when(!sinter::is_parameter(a));
  conforms<input<0>, input<1>, parameter<2>>(
      [](auto x, auto y, auto w) {
        return sinter::outputs(y * x + w * y, w * x + w * y, log(1 + x));
      },
      sinter::stable.with(factor).without<"log_one_plus">());
}

TEST_CASE("both engines agree on nested functions", "[conformance]") {
  conforms<input<0>, parameter<1, dtype::float32>>(
      [](auto x, auto w) {
        const auto [value, slope] = nested(x * x, w + x);
        return sinter::outputs(diff(value, x), slope, sealed_off(x, 2) + sealed_off(w, x),
                               diff(sealed_off(x, x), x));
      },
      sinter::stable, strict_and_lowered{});
}
