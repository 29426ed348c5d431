// What the ops fold to, against MPFR.
#include "math/catalogue.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace {

using sinter::detail::wide;

/// Nothing if the op declines.
template <class Op>
std::optional<wide> folded(wide x, wide y) {
  if constexpr (requires { Op::can_fold(x); }) {
    if (!Op::can_fold(x)) {
      return {};
    }
  }
  if constexpr (requires { Op::fold(x); }) {
    return Op::fold(x);
  } else if constexpr (requires { Op::fold(x, y); }) {
    return Op::fold(x, y);
  } else {
    return {};
  }
}

void check_folding(const test::function& f, std::optional<wide> (*fold)(wide, wide)) {
  auto xs = test::assorted<double>(40);
  auto ys = test::shuffled(xs, 2);
  for (const double x : test::special_values<double>()) {
    for (const double y : test::special_values<double>()) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  INFO(f.name);
  CHECK(fold(1, 1).has_value() != f.name.ends_with("gamma"));
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (const auto got = fold(xs[i], ys[i])) {
      CAPTURE(xs[i], ys[i]);
      REQUIRE(test::ulps(got->rounded(sinter::dtype::float64), f.exact(xs[i], ys[i]).value()) <= 1);
    }
  }
}

constexpr bool folds_to(auto subject, auto constant) {
  return std::same_as<decltype(sinter::optimize(subject, sinter::stable)), decltype(constant)>;
}

using namespace sinter::literals;

// Folding fits within the compiler's limits on constant evaluation.
static_assert(folds_to(log10(1000_c) + log2(8_c) + exp2(3_c), 14.0_c));
static_assert(folds_to(cbrt(27_c) + hypot(3_c, 4_c), 8.0_c));
static_assert(folds_to(4_c * atan(1_c) - acos(-1_c), 0.0_c));
static_assert(folds_to(logaddexp(1000_c, 1000_c), 1000.6931471805599_c));

} // namespace

TEST_CASE("each function but the gamma family folds within 1 ULP, with C's special values",
          "[math]") {
  test::catalogue.for_each([](std::size_t index, auto formula) {
    using op = typename decltype(formula(sinter::patterns::a, sinter::patterns::b))::head;
    check_folding(test::catalogue.functions.at(index), folded<op>);
  });
}
