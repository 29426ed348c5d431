// One formula gives the same bits from `fuse` and from `compile`.
#include "ops/columns.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

using sinter::apply_op;
using sinter::dtype;

namespace {

using value = sinter::graph::value;

test::scalars scalars_of(const auto& range) { return {range.begin(), range.end()}; }

test::scalars scalars_of(const sinter::any_array& all) {
  test::buffer copy(all.type(), all.size());
  std::memcpy(copy.data(), all.data(), all.size() * sinter::detail::bytes_of(all.type()));
  return copy.read().values;
}

/// Declares an input for each argument, of the dtype that `fuse` gives it.
template <class... Given>
std::vector<value> inputs_for(sinter::graph& g) {
  const auto declare = [&]<class T>(const T* /*given*/) {
    const std::string name(g.inputs().size() + 1, 'x');
    constexpr dtype type = sinter::detail::call_signature<Given...>::template type_of<T>();
    return sinter::detail::number<T> ? g.parameter(name, type) : g.input(name, type);
  };
  return {declare(static_cast<const Given*>(nullptr))...};
}

template <class... Given>
void check_bits(auto formula, auto optimizer, const Given&... given) {
  const auto fused = sinter::fuse(formula, optimizer)(given...);
  sinter::graph g;
  const std::vector<value> inputs = inputs_for<Given...>(g);
  const auto written = [&]<std::size_t... I>(std::index_sequence<I...>) {
    return formula(inputs[I]...);
  }(std::index_sequence_for<Given...>{});

  [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto compiled =
        sinter::compile(inputs, {written.template get<I>()...}, optimizer)(given...);
    const test::column wanted[] = {
        {sinter::detail::range_dtype<std::tuple_element_t<I, decltype(fused)>>,
         scalars_of(std::get<I>(fused))}...};
    for (std::size_t output = 0; output < compiled.size(); ++output) {
      CAPTURE(output);
      CHECK(compiled[output].type() == wanted[output].type);
      CHECK(std::ranges::equal(scalars_of(compiled[output]), wanted[output].values,
                               [](test::scalar a, test::scalar b) { return test::same(a, b); }));
    }
  }(std::make_index_sequence<std::tuple_size_v<decltype(fused)>>{});
}

constexpr auto models = [](auto x, auto y, auto w) {
  const auto loss = log(1 + exp(-y * w * x));
  const auto gelu = 0.5 * x * (1 + tanh(sinter::sqrt(2 / sinter::pi) * (x + 0.044715 * pow(x, 3))));
  const auto d = (log(abs(x) / 3) + w * w / 2 * y) / (w * sqrt(abs(y)));
  return sinter::outputs(loss, diff(loss, w), gelu, diff(gelu, x), x * erfc(d) - exp(-w) * erfc(-d),
                         x * y + w * x - y / w, where(x > y, 0.1, 2), (x + y) - x + exp(x) - 1);
};

struct gamma_op {
  static constexpr sinter::op_traits traits{.name = "gamma"};
  static double eval(double x) { return std::tgamma(x); }
};

/// Its body is ill-formed for conditions and integers, which its typing lets through.
struct root_op {
  static constexpr sinter::op_traits traits{.name = "root", .typing = sinter::typing::same_type};
  static auto eval(auto x) { return select(x < 0, 0, sqrt(x) * x + 1); }
};

struct lowest_cleared_op {
  static constexpr sinter::op_traits traits{.name = "lowest_cleared",
                                            .typing = sinter::typing::same_type};
  static constexpr dtype dtypes[] = {dtype::uint8, dtype::int64};
  static auto eval(auto x) { return x & (x - 1); }
};

struct scaled_op {
  static constexpr sinter::typing::signature mixed(sinter::typing::operand_types given) {
    return {{given[0], dtype::int32, dtype::boolean}, given[0]};
  }
  static constexpr sinter::op_traits traits{.name = "scaled", .arity = 3, .typing = mixed};
  static auto eval(std::floating_point auto x, int power, bool up) {
    return std::ldexp(x, up ? power : -power);
  }
};

struct twofold_op {
  static constexpr sinter::op_traits traits{.name = "twofold", .typing = sinter::typing::same_type};
  static double eval(double x) { return 2 * x; }
};

} // namespace

TEST_CASE("both engines give the same bits under every optimizer", "[exec]") {
  const auto xs = test::assorted<float>(101);
  const auto ys = test::shuffled(xs, 2);
  check_bits(models, sinter::strict, xs, ys, 0.3);
  check_bits(models, sinter::fast, xs, ys, 0.3);
  check_bits(models, sinter::stable, xs, test::assorted<double>(101, 7), 0.3F);
}

TEST_CASE("both engines give the same bits for plain numbers and float16", "[exec]") {
  constexpr auto formula = [](auto half, auto bytes, auto n, auto huge) {
    return sinter::outputs(half * half + 0.1, sinter::cast<sinter::float16>(half * half) + 0.1,
                           sqrt(bytes), bytes + n, bytes < huge, n * n * n, pow(2, -n), huge >> n,
                           where(bytes > 9, n, -n) * 3 + bytes);
  };
  std::vector<sinter::float16> halves;
  std::vector<std::uint8_t> bytes;
  for (const double x : test::uniform<double>(700, -300, 300)) {
    halves.emplace_back(x);
    bytes.push_back(static_cast<std::uint8_t>(bytes.size()));
  }
  check_bits(formula, sinter::stable, halves, bytes, 7, std::int64_t{-1} << 60);
}

TEST_CASE("a compiled function refuses a plain integer that does not fit, and writes nothing",
          "[exec]") {
  sinter::graph g;
  const value x = g.input("x", dtype::uint8);
  const value n = g.parameter("n", dtype::weak_integer);
  const auto f = sinter::compile({x, n}, {x + n * 2});
  std::vector<std::uint8_t> bytes{1, 2};
  CHECK(test::message_of<sinter::argument_error>([&] { f.into(bytes)(bytes, 128); }) ==
        "sinter: 256 does not fit in uint8");
  f.into(bytes)(bytes, 127);
  CHECK(bytes == std::vector<std::uint8_t>{255, 0});
}

TEST_CASE("both engines give the same bits for a user's ops", "[exec]") {
  constexpr auto formula = [](auto x, auto k, auto w) {
    return sinter::outputs(
        apply_op<gamma_op>(x) * apply_op<gamma_op>(w), apply_op<root_op>(x) + apply_op<root_op>(w),
        apply_op<lowest_cleared_op>(k), apply_op<scaled_op>(x, k, x > 0), apply_op<twofold_op>(k));
  };
  const auto xs = test::assorted<float>(101);
  std::vector<std::uint8_t> ks(xs.size());
  std::iota(ks.begin(), ks.end(), 0);
  check_bits(formula, sinter::strict, xs, ks, 2.5);
}

TEST_CASE("an op without a kernel for a dtype is named, with its place", "[exec]") {
  const value k = sinter::graph().input("k", dtype::int16);
  const value root = apply_op<root_op>(k);
  CHECK(test::message_of<sinter::argument_error>([&] {
          (void)sinter::compile({k}, {root});
        }).starts_with("sinter: " + root.origin().text() + ": root has no kernel for int16"));
}
