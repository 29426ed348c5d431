// Random typed graphs: each node against its plain definition, and the whole through every way in
// and out of the runtime engine.
#include "ops/definitions.hpp"
#include "support/folder.hpp"
#include "support/numbers.hpp"

#include <sinter/files.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace {

using sinter::dtype;
using sinter::detail::is_complex;
using sinter::detail::is_inexact;
using sinter::detail::is_integer;
using value = sinter::graph::value;

/// Not a multiple of any pack.
constexpr std::size_t length = 19;

/// An op by its name in tests/ops/definitions.cpp.
struct operation {
  const char* name;
  std::size_t arity;
  value (*apply)(value, value, value);
};

// clang-format off
constexpr operation operations[] = {
    {"add",          2, [](auto x, auto y, auto) { return x + y; }},
    {"subtract",     2, [](auto x, auto y, auto) { return x - y; }},
    {"multiply",     2, [](auto x, auto y, auto) { return x * y; }},
    {"divide",       2, [](auto x, auto y, auto) { return x / y; }},
    {"floor_divide", 2, [](auto x, auto y, auto) { return floor_div(x, y); }},
    {"mod",          2, [](auto x, auto y, auto) { return x % y; }},
    {"minimum",      2, [](auto x, auto y, auto) { return min(x, y); }},
    {"maximum",      2, [](auto x, auto y, auto) { return max(x, y); }},
    {"hypot",        2, [](auto x, auto y, auto) { return hypot(x, y); }},
    {"copysign",     2, [](auto x, auto y, auto) { return copysign(x, y); }},
    {"less",         2, [](auto x, auto y, auto) { return x < y; }},
    {"less_equal",   2, [](auto x, auto y, auto) { return x <= y; }},
    {"equal",        2, [](auto x, auto y, auto) { return x == y; }},
    {"bitwise_and",  2, [](auto x, auto y, auto) { return x & y; }},
    {"bitwise_xor",  2, [](auto x, auto y, auto) { return x ^ y; }},
    {"left_shift",   2, [](auto x, auto y, auto) { return x << y; }},
    {"right_shift",  2, [](auto x, auto y, auto) { return x >> y; }},
    {"where",        3, [](auto x, auto y, auto z) { return where(x, y, z); }},
    {"negative",     1, [](auto x, auto, auto) { return -x; }},
    {"invert",       1, [](auto x, auto, auto) { return ~x; }},
    {"abs",          1, [](auto x, auto, auto) { return abs(x); }},
    {"floor",        1, [](auto x, auto, auto) { return floor(x); }},
    {"sqrt",         1, [](auto x, auto, auto) { return sqrt(x); }},
    {"exp",          1, [](auto x, auto, auto) { return exp(x); }},
    {"log",          1, [](auto x, auto, auto) { return log(x); }},
    {"tanh",         1, [](auto x, auto, auto) { return tanh(x); }},
    {"real",         1, [](auto x, auto, auto) { return real(x); }},
    {"int16",        1, [](auto x, auto, auto) { return sinter::cast<dtype::int16>(x); }},
    {"uint64",       1, [](auto x, auto, auto) { return sinter::cast<dtype::uint64>(x); }},
    {"float32",      1, [](auto x, auto, auto) { return sinter::cast<dtype::float32>(x); }}};
// clang-format on

struct node {
  value result;
  const operation* op = nullptr;
  std::size_t operands[3]{};
};

test::scalars values_in(const sinter::any_array& all) {
  test::buffer copy(all.type(), all.size());
  std::memcpy(copy.data(), all.data(), all.size() * sinter::detail::bytes_of(all.type()));
  return copy.read().values;
}

bool same(const test::scalars& a, const test::scalars& b) {
  return std::ranges::equal(a, b, [](auto x, auto y) { return test::same(x, y); });
}

/// Inputs, parameters and constants of any dtype but float16, whose steps are not rounded.
class typed_graph {
public:
  sinter::graph g;
  std::vector<node> nodes;

  typed_graph(unsigned seed, bool only_integers) : engine_(seed), only_integers_(only_integers) {
    for (const char* name : {"a", "b", "c"}) {
      const dtype type = any_type();
      test::scalars values(length);
      std::ranges::generate(values, [&] { return any_number(type); });
      sinter::any_array& array = arrays_.emplace_back(type, length);
      std::memcpy(array.data(), test::buffer(type, values).data(),
                  length * sinter::detail::bytes_of(type));
      nodes.push_back({g.input(name, type)});
    }
    nodes.push_back({g.parameter("p", any_type())});
    for (const double number : {0.0, 1.0, 2.0}) {
      nodes.push_back({g.constant(number, any_type())});
    }
    while (nodes.size() < 24) {
      grow();
    }
  }

  [[nodiscard]] std::vector<test::scalars> run(const std::vector<value>& outputs,
                                               const sinter::pipeline& optimizer) const {
    const auto f = sinter::compile(outputs[0].owner().inputs(), outputs, optimizer);
    std::vector<test::scalars> all;
    std::ranges::transform(f(arrays_[0], arrays_[1], arrays_[2], 1), std::back_inserter(all),
                           values_in);
    return all;
  }

private:
  std::size_t below(std::size_t count) { return engine_() % count; }

  [[nodiscard]] bool is_wanted(dtype type) const {
    return only_integers_ ? !is_inexact(type) : type != dtype::float16;
  }

  dtype any_type() {
    const auto type = static_cast<dtype>(below(14));
    return is_wanted(type) ? type : any_type();
  }

  test::scalar any_number(dtype type) {
    if (!is_inexact(type)) {
      const auto bits = static_cast<long double>(engine_() >> below(64));
      const auto name = std::string(sinter::detail::name_of(type));
      return type == dtype::boolean
                 ? test::scalar(static_cast<long double>(below(2)))
                 : test::present(
                       test::define(name, dtype::int64, type, below(3) == 0 ? -bits : bits, 0, 0))
                       .value;
    }
    const auto part = [&] { return (static_cast<long double>(below(4001)) - 2000) / 300; };
    const long double special[] = {0, -0.0L, HUGE_VALL, -HUGE_VALL, std::nanl(""), 1};
    if (is_complex(type)) {
      return {part(), part()};
    }
    return below(5) == 0 ? special[below(std::size(special))] : part();
  }

  void grow() {
    node next{{}, &operations[below(below(2) == 0 ? 3 : std::size(operations))]};
    for (std::size_t& operand : next.operands) {
      operand = below(2) == 0 ? below(nodes.size()) : nodes.size() - 1 - below(4);
    }
    const auto [x, y, z] = next.operands;
    try {
      next.result = next.op->apply(nodes[x].result, nodes[y].result, nodes[z].result);
    } catch (const sinter::argument_error&) {
      return; // The op does not take these dtypes.
    }
    if (sinter::detail::is_weak(next.result.type())) {
      next.result = sinter::cast<dtype::int64>(next.result); // It counts conditions.
    }
    if (is_wanted(next.result.type())) {
      nodes.push_back(next);
    }
  }

  std::mt19937_64 engine_;
  bool only_integers_;
  std::vector<sinter::any_array> arrays_;
};

/// The dtype that an op computes in, by NumPy's rules.
dtype computed_in(const typed_graph& graph, const node& made) {
  const dtype first = graph.nodes[made.operands[0]].result.type();
  const dtype result = made.result.type();
  if (made.op->arity == 1) {
    const bool is_cast = made.op->name == sinter::detail::name_of(result);
    return is_cast || is_complex(first) ? first : result;
  }
  return result == dtype::boolean && made.op->arity == 2
             ? sinter::promote(first, graph.nodes[made.operands[1]].result.type())
             : result;
}

/// The elements of a node that its definition has judged, given the values of its operands.
std::size_t check_node(const typed_graph& graph, const std::vector<test::scalars>& values,
                       std::size_t index) {
  const node& made = graph.nodes[index];
  const dtype type = computed_in(graph, made);
  const dtype result = made.result.type();
  const auto is_whole = [&](std::size_t k) {
    return is_integer(graph.nodes[made.operands[k]].result.type());
  };
  const bool compares_exactly = result == dtype::boolean && is_whole(0) && is_whole(1);
  test::scalars operands[3];
  for (std::size_t k = 0; k < 3; ++k) {
    const bool stays = k >= made.op->arity || compares_exactly || (made.op->arity == 3 && k == 0);
    operands[k] = stays ? values[made.operands[k]] : test::in_dtype(values[made.operands[k]], type);
  }
  std::size_t judged = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const test::scalar x = operands[0][i];
    const test::scalar y = made.op->arity > 1 ? operands[1][i] : 0;
    const test::scalar z = made.op->arity > 2 ? operands[2][i] : 0;
    if (const auto wanted = test::define(made.op->name, type, result, x, y, z)) {
      if (const test::scalar got = values[index][i];
          !(test::ulps(got, wanted->value, result) <= wanted->ulps)) {
        FAIL_CHECK(made.op->name << x << y << z << " is " << got << ", not " << wanted->value
                                 << ", in\n"
                                 << made.result);
      }
      ++judged;
    }
  }
  return judged;
}

/// The same value in a new graph, by way of its text and then of a file.
value travelled(const value& x, const test::folder& here) {
  sinter::graph other;
  for (const value& input : x.owner().inputs()) {
    (void)(input.is_array() ? other.input(input.name(), input.type())
                            : other.parameter(input.name(), input.type()));
  }
  sinter::save(here / "graph", {sinter::parse(other, to_text(x), {.new_inputs = std::nullopt})});
  return sinter::load(here / "graph").outputs[0];
}

TEST_CASE("random typed graphs keep their values through optimize, text, a file and a run",
          "[hardening]") {
  const test::folder here;
  const sinter::pipeline optimizers[] = {sinter::strict, sinter::stable, sinter::fast};
  const unsigned seeds = 400 * static_cast<unsigned>(test::effort());
  std::size_t judged = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const bool only_integers = seed % 4 == 0;
    const typed_graph graph(seed, only_integers);
    std::vector<value> all;
    std::ranges::transform(graph.nodes, std::back_inserter(all), &node::result);
    const std::vector<test::scalars> values = graph.run(all, sinter::pipeline());
    for (std::size_t i = 0; i < all.size(); ++i) {
      judged += graph.nodes[i].op == nullptr ? 0 : check_node(graph, values, i);
    }
    CHECK(std::ranges::equal(graph.run(all, sinter::strict), values, same));

    const sinter::pipeline& optimizer = optimizers[seed % 3];
    INFO(all.back());
    const value moved = travelled(sinter::optimize(all.back(), optimizer), here);
    const test::scalars got = graph.run({moved}, sinter::pipeline())[0];
    // Where they may round otherwise, tests/rules/random.cpp holds them to their promises.
    const bool is_exact = only_integers || seed % 3 == 0;
    CHECK(same(got, is_exact ? values.back() : graph.run({all.back()}, optimizer)[0]));
  }
  CHECK(judged > std::size_t{seeds} * 17 * length * 9 / 10);
}

} // namespace
