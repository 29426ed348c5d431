// The derivative of every op, against finite differences of its definition.
#include "ops/definitions.hpp"
#include "ops/every_op.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace {

using namespace sinter::detail;
using sinter::dtype;
using test::scalar;

template <class T>
struct differentiable {
  template <class Op>
  using fn = mp_bool<test::result_of<Op, T> != dtype::boolean>;

  template <class Op>
  using repeats = mp_bool<(Op::arity > 1)>;

  using type = mp_filter_q<differentiable,
                           typename test::selection<test::every_op, sinter::dtype_of<T>>::type>;
  using repeated = boost::mp11::mp_filter<repeats, type>;
};

/// The slopes in t at 0, as each operand moves in its own direction; then as all are one.
template <class T>
struct slopes_of {
  constexpr auto operator()(auto t, auto x, auto y, auto z, auto dx, auto dy, auto dz) const {
    return [=]<class... Ops, class... Repeated>(mp_list<Ops...>, mp_list<Repeated...>) {
      const auto moved = x + dx * t;
      return sinter::outputs(diff(Ops::of(moved, y + dy * t, z + dz * t), t)...,
                             diff(Repeated::of(moved, moved, moved), t)...);
    }(typename differentiable<T>::type{}, typename differentiable<T>::repeated{});
  }
};

test::scalars random_values(dtype type, unsigned seed) {
  const auto re = test::uniform<double>(120, -2.5, 2.5, seed);
  const auto im = test::uniform<double>(120, -2.5, 2.5, seed + 100);
  test::scalars values;
  for (std::size_t i = 0; i < re.size(); ++i) {
    values.emplace_back(re[i], im[i]);
  }
  return test::in_dtype(values, type);
}

using point = std::array<scalar, 3>;

/// NaN where the op has no value.
scalar difference(const std::string& op, dtype type, dtype result, const point& at,
                  const point& direction) {
  const auto value = [&](long double t) {
    const auto found = test::define(op, type, result, at[0] + t * direction[0],
                                    at[1] + t * direction[1], at[2] + t * direction[2]);
    return found ? found->value : test::nan;
  };
  return op == "stop_gradient" ? 0 : (value(0x1p-26L) - value(-0x1p-26L)) * 0x1p25L;
}

struct output {
  std::string_view op;
  dtype result;
  bool repeated;
};

/// The operands, and then their directions.
using inputs = std::array<test::scalars, 6>;

void check_slope(const output& which, dtype type, const inputs& in, const test::scalars& got) {
  const std::string op(which.op);
  const std::size_t width =
      std::min(about(type).width, is_inexact(which.result) ? about(which.result).width : 8);
  const long double tolerance = width == 8 ? 1e-8 : 1e-3;
  std::size_t judged = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto operands = [&](std::size_t first) {
      const std::size_t step = which.repeated ? 0 : 1;
      return point{in.at(first)[i], in.at(first + step)[i], in.at(first + 2 * step)[i]};
    };
    const scalar wanted = difference(op, type, which.result, operands(0), operands(3));
    if (std::isfinite(std::abs(wanted))) {
      ++judged;
      if (!(std::abs(got[i] - wanted) <= tolerance * (1 + std::abs(wanted)))) {
        FAIL_CHECK(op << (which.repeated ? " of one operand" : "") << " at " << in[0][i] << in[1][i]
                      << in[2][i] << " has slope " << wanted << ", not " << got[i]);
        return;
      }
    }
  }
  CAPTURE(op);
  CHECK(judged > 10);
}

template <class T, class... Ops, class... Repeated>
void check_slopes(mp_list<Ops...> /*ops*/, mp_list<Repeated...> /*repeated*/) {
  constexpr dtype type = sinter::dtype_of<T>;
  inputs in;
  std::vector<test::buffer> given;
  for (unsigned k = 0; k < in.size(); ++k) {
    in.at(k) = random_values(type, k);
    given.emplace_back(type, in.at(k));
  }
  const auto got = test::outputs_of<promote(test::result_of<Ops, T>, dtype::weak_real)...,
                                    promote(test::result_of<Repeated, T>, dtype::weak_real)...>(
      sinter::fuse(slopes_of<T>{}), in[0].size(), 0.0, given[0].as<type>(), given[1].as<type>(),
      given[2].as<type>(), given[3].as<type>(), given[4].as<type>(), given[5].as<type>());

  constexpr std::array outputs{output{Ops::name, test::result_of<Ops, T>, false}...,
                               output{Repeated::name, test::result_of<Repeated, T>, true}...};
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    check_slope(outputs.at(k), type, in, got[k].values);
  }
}

} // namespace

TEMPLATE_TEST_CASE("every slope meets finite differences, with repeated operands too", "[ops]",
                   float, double, std::complex<double>) {
  check_slopes<TestType>(typename differentiable<TestType>::type{},
                         typename differentiable<TestType>::repeated{});
}
