// Each special function has the same bits in `fuse`, in machine code and in the interpreter, and
// whatever its neighbours are. Also logsumexp, softmax and log_softmax.
#include "special/support.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <tuple>
#include <vector>

namespace {

using test::relative_error;

constexpr auto every_function = [](auto x, auto y, auto p) {
  return sinter::outputs(ndtr(x), log_ndtr(x), erfinv(p), erfcinv(p), logit(p), tgamma(x),
                         lbeta(x, y), polygamma(3, x), xlogy(x, y), xlog1py(x, y), exprel(x),
                         sinc(x), i0(x), i1(x), i0e(x), i1e(x), gammainc(x, y), gammaincc(x, y),
                         betainc(x, y, p), diff(betainc(x, y, p), y));
};

TEMPLATE_TEST_CASE("the special functions have the same bits in each engine, and in any lane",
                   "[special]", float, double) {
  using column = std::vector<TestType>;
  column xs = test::uniform<TestType>(200, -3, 30, 1);
  const column special = test::special_values<TestType>();
  xs.insert(xs.end(), special.begin(), special.end());
  const column ys = test::shuffled(xs, 2);
  const column ps = test::uniform<TestType>(xs.size(), -0.01, 1.01, 3);

  const auto fused = std::apply(
      [](const auto&... each) { return std::vector<column>{{each.begin(), each.end()}...}; },
      sinter::fuse(every_function)(xs, ys, ps));
  sinter::graph g;
  constexpr sinter::dtype type = sinter::dtype_of<TestType>;
  const std::vector inputs{g.input("x", type), g.input("y", type), g.input("p", type)};
  const auto reversed = [](column all) {
    std::ranges::reverse(all);
    return all;
  };
  for (const bool machine_code : {true, false}) {
    const auto f = sinter::compile(inputs, every_function(inputs[0], inputs[1], inputs[2]),
                                   sinter::stable, {.machine_code = machine_code});
    const auto got = f(reversed(xs), reversed(ys), reversed(ps));
    for (std::size_t k = 0; k < fused.size(); ++k) {
      INFO("output " << k);
      CHECK(test::first_difference(got[k].template as<TestType>(), reversed(fused[k])) == -1);
    }
  }
}

TEST_CASE("logsumexp, softmax and log_softmax stay in range under each optimizer", "[special]") {
  for (const sinter::pipeline& optimizer :
       std::vector<sinter::pipeline>{sinter::strict, sinter::stable, sinter::fast}) {
    const auto of = [&](const char* formula, const std::vector<double>& xs) {
      return test::evaluated<double>(formula, "x", {xs}, optimizer);
    };
    CHECK(relative_error(of("logsumexp(x)", {-900, -903})[0], -899.9514126484263L) < 1e-15);
    CHECK(relative_error(of("logsumexp(x)", {0, -50})[0], std::exp(-50.0L)) < 1e-15);
    CHECK(relative_error(of("scipy.special.logsumexp(x, axis=0)", {0, 0})[0], std::numbers::ln2) <
          1e-15);
    CHECK(relative_error(of("softmax(x)", {1000, 1001})[0], 0.2689414213699951L) < 1e-15);
    CHECK(relative_error(of("log_softmax(x)", {1000, 950})[0], -std::exp(-50.0L)) < 1e-15);
    CHECK(of("log_softmax(x)", {1000, 0})[1] == -1000);
    CHECK(of("grad(logsumexp(x), x)", {1000, 1000, -test::inf}) == std::vector{0.5, 0.5, 0.0});
    CHECK(of("logsumexp(x)", {-test::inf, -test::inf})[0] == -test::inf);
    CHECK(of("logsumexp(x)", {test::inf, 1})[0] == test::inf);
    CHECK(std::isnan(of("logsumexp(x)", {test::nan, 1})[0]));
  }
}

TEST_CASE("logsumexp, softmax and log_softmax go over any axes", "[special]") {
  const std::vector<std::int8_t> scores{-100, 100, 100, 3, 3, 3, 0, 0, 0, 0, 0, 0};
  const auto [rows, planes, shares, logs] = sinter::fuse([](auto given) {
    const auto x = sinter::cast<double>(reshape(given, {2, 2, 3}));
    return sinter::outputs(logsumexp(x, -1), logsumexp(x, {1, 2}, sinter::keepdims), softmax(x, -1),
                           log_softmax(x, {0, 1}));
  })(scores);
  CHECK(relative_error(rows(0, 0), 100 + std::numbers::ln2) < 1e-15);
  CHECK(relative_error(rows(0, 1), 3 + std::log(3.0L)) < 1e-15);
  CHECK(relative_error(planes(1, 0, 0), std::log(6.0L)) < 1e-15);
  CHECK(shares(0, 0, 1) == 0.5);
  CHECK(relative_error(logs(0, 0, 0), -100 - std::log(std::exp(3.0L) + 2)) < 1e-15);
  CHECK(relative_error(test::evaluated<double>("softmax(int8(x))", "x", {{-100, 100}})[0],
                       std::exp(-200.0L)) < 1e-15);
}

} // namespace
