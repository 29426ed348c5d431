// Every op in every dtype: against its definition, at every tail length, and in the runtime engine.
#include "ops/every_op.hpp"
#include "ops/definitions.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

#include <sinter/runtime.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

using namespace sinter::detail;
using sinter::dtype;
using test::scalar;
using test::scalars;

std::vector<dtype> every_dtype() {
  std::vector<dtype> all;
  boost::mp11::mp_for_each<mp_iota_c<strong_dtypes>>(
      [&](std::size_t i) { all.push_back(static_cast<dtype>(i)); });
  return all;
}

std::vector<long double> edges(dtype type) {
  if (!is_inexact(type)) {
    const long double span =
        std::ldexp(1.0L, type == dtype::boolean ? 1 : 8 * static_cast<int>(about(type).width));
    const long double low = is_integer(type) && !is_unsigned(type) ? -span / 2 : 0;
    std::vector<long double> values{low,
                                    low + 1,
                                    low + span - 1,
                                    low + span / 2,
                                    -7,
                                    -2,
                                    -1,
                                    0,
                                    1,
                                    2,
                                    3,
                                    7,
                                    8,
                                    15,
                                    16,
                                    31,
                                    32,
                                    63,
                                    64,
                                    100};
    std::erase_if(values, [&](long double x) { return x < low || x >= low + span; });
    return values;
  }
  std::vector<long double> values{test::nan};
  const std::map<std::size_t, std::array<long double, 3>> limits{
      {2, {0x1p-24, 0x1p-14, 65504}},
      {4, {0x1p-149, 0x1p-126, 0x1.fffffep127}},
      {8, {0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023}}};
  const auto [tiny, least, most] = limits.at(about(type).width);
  for (const long double x :
       {0.0L, tiny, least, 0.1L, 0.49999999999999994L, 0.5L, 1.0L, 1.5L, 2.0L, 2.5L, 128.0L, 255.5L,
        0x1p31L, 0x1p32L, 0x1p63L, 0x1p64L, most, HUGE_VALL}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

/// Every pair of edge values, then values of any size and moderate ones, mixed.
struct samples {
  std::array<scalars, 3> operands;

  explicit samples(dtype type) {
    std::mt19937_64 engine(1);
    const auto known = edges(type);
    const auto random = [&]() -> long double {
      const long double fraction = std::ldexp(static_cast<long double>(engine()), -63) - 1;
      if (engine() % 4 == 0 || type == dtype::boolean) {
        return known[engine() % known.size()];
      }
      if (is_inexact(type)) {
        return fraction *
               (engine() % 4 == 0 ? std::ldexp(1.0L, static_cast<int>(engine() % 160) - 80) : 4);
      }
      const int digits = static_cast<int>(engine() % (8 * about(type).width));
      return std::trunc(std::ldexp(is_unsigned(type) ? std::abs(fraction) : fraction, digits)) + 0;
    };
    const auto any = [&] { return scalar{random(), is_complex(type) ? random() : 0}; };

    for (std::size_t i = 0; i < 600; ++i) {
      add(any(), any(), any());
    }
    for (const long double a : known) {
      for (const long double b : known) {
        add({a, is_complex(type) ? b : 0}, is_complex(type) ? any() : b, any());
      }
    }
    for (scalars& values : operands) {
      values = test::in_dtype(values, type);
    }
  }

  void add(scalar x, scalar y, scalar z) {
    operands[0].push_back(x);
    operands[1].push_back(y);
    operands[2].push_back(z);
  }

  [[nodiscard]] test::columns run(dtype type, std::size_t length) const {
    return test::runner_for(type)({operands[0].data(), length}, {operands[1].data(), length},
                                  {operands[2].data(), length});
  }

  [[nodiscard]] std::size_t size() const { return operands[0].size(); }

  [[nodiscard]] std::string describe(const std::string& op, dtype type, std::size_t i, scalar got,
                                     scalar wanted) const {
    std::ostringstream text;
    text << std::setprecision(20) << op << " of " << name_of(type) << ' ' << operands[0][i]
         << operands[1][i] << operands[2][i] << " is " << got << ", not " << wanted;
    return text.str();
  }
};

/// An operand as an op converts it: a large integer is rounded on its way to a float.
scalar as_computed(scalar x, dtype operands, dtype result) {
  return is_inexact(operands) || about(result).width < 8 || !is_inexact(result)
             ? x
             : test::in_dtype({x}, dtype::float64)[0];
}

bool is_within(scalar got, const test::expectation& wanted, dtype type) {
  const scalar error = got - wanted.value;
  return test::ulps(got, wanted.value, type) <= wanted.ulps ||
         (wanted.scale != 0 && test::ulps(wanted.scale + error, wanted.scale, type) <= wanted.ulps);
}

sinter::graph::value constant_in(const sinter::graph::value& any, scalar x, dtype type) {
  const auto bits = has_integer_bits(type)
                        ? static_cast<std::uint64_t>(static_cast<int128>(x.real()))
                        : constant_bits(static_cast<double>(x.real()));
  const auto& nodes = runtime::access::arena_of(any);
  return runtime::access::wrap(nodes, nodes->constant(type, bits));
}

using value = sinter::graph::value;

template <class... Ops>
std::map<std::string, value (*)(value, value, value)> runtime_ops(mp_list<Ops...> /*ops*/) {
  return {{std::string(Ops::name), Ops::template of<value, value, value>}...};
}

/// The columns of a catalogue's ops, from one compiled function of three arrays or three numbers.
test::columns at_run_time(const test::columns& like, std::array<dtype, 3> types,
                          std::array<test::operand_values, 3> operands, bool are_arrays,
                          bool seal = false) {
  static const auto ops = runtime_ops(test::every_op::type{});
  sinter::graph g;
  std::vector<value> x;
  std::vector<test::buffer> memory;
  std::vector<sinter::any_argument> arguments;
  for (std::size_t k = 0; k < 3; ++k) {
    const std::string name(1, "xyz"[k]);
    x.push_back(are_arrays ? g.input(name, types.at(k)) : g.parameter(name, types.at(k)));
    test::buffer& given = memory.emplace_back(types.at(k), operands.at(k));
    arguments.emplace_back(types.at(k), given.data(), operands.at(k).size());
    if (!are_arrays) {
      arguments.back() = mp_with_index<strong_dtypes>(index_of(types.at(k)), [&](auto index) {
        return sinter::any_argument(given.as<static_cast<dtype>(index())>()[0]);
      });
    }
  }
  std::vector<value> formulas;
  std::vector<test::buffer> results;
  std::vector<sinter::any_argument> outputs;
  for (const auto& [op, column] : like) {
    formulas.push_back(ops.at(op)(x[0], x[1], x[2]));
    outputs.emplace_back(column.type, results.emplace_back(column.type, operands[0].size()).data(),
                         operands[0].size());
  }
  if (seal) {
    const auto& nodes = runtime::access::arena_of(x[0]);
    formulas = runtime::access::wrap_all(
        nodes, runtime::transplant(*nodes, *nodes, runtime::access::nodes_in(*nodes, formulas),
                                   nodes->inputs(), true));
  }
  sinter::compile(x, formulas, sinter::strict).into(outputs)(arguments);
  test::columns all;
  for (const auto& [op, column] : like) {
    all.emplace(op, results[all.size()].read());
  }
  return all;
}

/// The first op whose elements are not those of `wanted`, from `start` on.
std::string first_different(const test::columns& got, const test::columns& wanted,
                            std::size_t start = 0) {
  for (const auto& [op, column] : got) {
    for (std::size_t i = 0; i < column.values.size(); ++i) {
      if (!test::same(column.values[i], wanted.at(op).values[start + i])) {
        return op + " at " + std::to_string(start + i);
      }
    }
  }
  return {};
}

} // namespace

TEST_CASE("every op meets its definition in every dtype", "[ops]") {
  for (const dtype type : every_dtype()) {
    const samples points(type);
    for (const auto& [op, got] : points.run(type, points.size())) {
      std::string failure;
      std::size_t judged = 0;
      for (std::size_t i = 0; i < points.size() && failure.empty(); ++i) {
        const auto operand = [&, result = got.type](std::size_t k) {
          return as_computed(points.operands.at(k)[i], type, result);
        };
        if (const auto wanted =
                test::define(op, type, got.type, operand(0), operand(1), operand(2))) {
          ++judged;
          if (!is_within(got.values[i], *wanted, got.type)) {
            failure = points.describe(op, type, i, got.values[i], wanted->value);
          }
        }
      }
      const std::string& name = op;
      CAPTURE(name, failure);
      CHECK((failure.empty() && judged > 50));
    }
  }
}

TEST_CASE("every op gives the same bits at every tail length", "[ops]") {
  for (const dtype type : every_dtype()) {
    const samples points(type);
    const test::columns whole = points.run(type, points.size());
    // No kernel with a double in it has more lanes than half of this.
    for (std::size_t length = 0; length <= 8 * simd::register_lanes<double> + 1; ++length) {
      for (const auto& [op, got] : points.run(type, length)) {
        const auto same = [](scalar a, scalar b) { return test::same(a, b); };
        if (!std::ranges::equal(got.values, std::span(whole.at(op).values).first(length), same)) {
          FAIL(op << " of " << name_of(type) << " differs at length " << length);
        }
      }
    }
    CHECK(whole.size() >= 60);
  }
}

TEST_CASE("the runtime engine types every op alike, and folds it to the kernel's value", "[ops]") {
  const auto ops = runtime_ops(test::every_op::type{});
  for (const dtype type : every_dtype()) {
    const samples points(type);
    const test::columns all = points.run(type, points.size());
    sinter::graph g;
    const value x = g.input("x", type);
    std::size_t folds = 0;
    for (const auto& [op, formula] : ops) {
      const std::string& name = op;
      CAPTURE(name, name_of(type));
      if (!all.contains(op)) {
        CHECK((op.ends_with('3') || !test::message_of<sinter::argument_error>([&, f = formula] {
                                       f(x, x, x);
                                     }).empty()));
        continue;
      }
      const test::column& got = all.at(op);
      REQUIRE(test::stored(formula(x, x, x).type()) == got.type);
      for (std::size_t i = 0; i < points.size() && !is_complex(type); i += 7) {
        const auto at = [&](std::size_t k) {
          return constant_in(x, points.operands.at(k)[i], type);
        };
        const term& result = *runtime::access::node_of(
            sinter::optimize(formula(at(0), at(1), at(2)), sinter::strict));
        if (result.kind == role::constant) {
          const scalar folded =
              has_integer_bits(result.type)
                  ? static_cast<long double>(integer_value(result.payload, result.type))
                  : std::bit_cast<double>(result.payload);
          ++folds;
          if (!test::same(test::in_dtype({folded}, got.type)[0], got.values[i])) {
            FAIL_CHECK("folded " << points.describe(op, type, i, folded, got.values[i]));
            break;
          }
        }
      }
    }
    CHECK((folds > 2000 || is_complex(type)));
  }
}

TEST_CASE("every op compiles at run time to the bits of its fused kernel", "[exec]") {
  for (const dtype type : every_dtype()) {
    const samples points(type);
    const test::columns fused = points.run(type, points.size());
    const auto difference = [&](std::size_t start, std::size_t length, bool are_arrays,
                                bool seal = false) {
      const auto part = [&](std::size_t k) {
        return std::span(points.operands.at(k)).subspan(start, length);
      };
      return first_different(
          at_run_time(fused, {type, type, type}, {part(0), part(1), part(2)}, are_arrays, seal),
          fused, start);
    };
    CAPTURE(name_of(type));
    CHECK(difference(0, points.size(), true).empty());
    CHECK(difference(0, points.size(), true, true).empty());
    CHECK(difference(100, 3, true).empty());
    for (std::size_t i = 0; i < points.size(); i += 97) {
      CHECK(difference(i, 1, false).empty());
    }
  }
}

TEST_CASE("operators on two dtypes compile at run time to the bits of their fused kernels",
          "[exec]") {
  std::size_t pairs = 0;
  for (const dtype first : every_dtype()) {
    for (const dtype second : every_dtype()) {
      if (const test::runner run = test::runner_for(first, second);
          run != nullptr && first != second) {
        const scalars x = samples(first).operands[0];
        const scalars y = samples(second).operands[1];
        const test::operand_values left(x.data(), 600);
        const test::operand_values right(y.data(), 600);
        const test::columns fused = run(left, right, right);
        CAPTURE(name_of(first), name_of(second));
        CHECK(first_different(
                  at_run_time(fused, {first, second, second}, {left, right, right}, true), fused)
                  .empty());
        ++pairs;
      }
    }
  }
  CHECK(pairs > 20);
}

TEST_CASE("a compiled function stores as a cast would, in every dtype that may hold its result",
          "[exec]") {
  for (const dtype type : every_dtype()) {
    const samples points(type);
    const test::columns fused = points.run(type, points.size());
    sinter::graph g;
    const value x = g.input("x", type);
    const sinter::compiled_function copy = sinter::compile({x}, {x});
    test::buffer given(type, points.operands[0]);
    for (const dtype wanted : every_dtype()) {
      test::buffer stored(wanted, points.size());
      const std::string error = test::message_of<sinter::argument_error>([&] {
        copy.into(sinter::any_argument(wanted, stored.data(), points.size()))(
            sinter::any_argument(type, given.data(), points.size()));
      });
      CAPTURE(name_of(type), name_of(wanted));
      CHECK(error.empty() == (about(type).kind <= about(wanted).kind));
      CHECK((!error.empty() ||
             first_different({{std::string(name_of(wanted)), stored.read()}}, fused).empty()));
    }
  }
}

TEST_CASE("every op compiles at run time for plain numbers, to the value for their held type",
          "[exec]") {
  const auto ops = runtime_ops(test::every_op::type{});
  for (const dtype weak : {dtype::weak_integer, dtype::weak_int64, dtype::weak_uint64,
                           dtype::weak_real, dtype::weak_complex}) {
    const dtype strong = weak == dtype::weak_integer ? dtype::int64 : about(weak).held;
    sinter::graph g;
    const std::vector x{g.parameter("x", weak), g.parameter("y", weak), g.parameter("z", weak)};
    for (const auto& [op, wanted] : test::runner_for(strong)(scalars{7}, scalars{2}, scalars{3})) {
      // Arithmetic on plain numbers is signed.
      if (is_unsigned(strong) && op == "negative") {
        continue;
      }
      test::buffer got(wanted.type, 1);
      const value formula = ops.at(op)(x[0], x[1], x[2]);
      const auto stored = mp_with_index<strong_dtypes>(index_of(wanted.type), [&](auto index) {
        return sinter::cast<static_cast<dtype>(index())>(formula);
      });
      sinter::compile(x, {stored}, sinter::strict)
          .into(sinter::any_argument(wanted.type, got.data(), 1))(7, 2, 3);
      const std::string& name = op;
      CAPTURE(name, name_of(weak));
      CHECK(test::same(got.read().values[0], wanted.values[0]));
    }
  }
}
