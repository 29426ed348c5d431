// Machine code against the interpreter: each op alone, and random graphs of every dtype that it
// has.
#include "runtime/jit/ways.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace {

using sinter::dtype;
using value = sinter::graph::value;
using values = std::vector<value>;
namespace runtime = sinter::detail::runtime;

/// Floats are ordinary numbers, or else of all sizes and with special values.
sinter::any_array sample(dtype type, std::size_t length, unsigned seed, bool is_ordinary) {
  sinter::any_array all(type, length);
  const auto fill = [&]<class T>(T /*type*/) {
    const std::vector some = is_ordinary ? test::uniform<T>(length, 0.1, 3, seed)
                                         : test::shuffled(test::assorted<T>(length, seed), seed);
    std::memcpy(all.data(), some.data(), length * sizeof(T));
  };
  if (type == dtype::float32 || type == dtype::float64) {
    type == dtype::float32 ? fill(0.0F) : fill(0.0);
    return all;
  }
  std::mt19937 engine(seed);
  std::generate_n(
      static_cast<std::uint8_t*>(all.data()), length * sinter::detail::bytes_of(type), [&] {
        const std::uint8_t bytes[] = {0, 1, 0x7f, 0x80, 0xff, static_cast<std::uint8_t>(engine())};
        return bytes[engine() % (type == dtype::boolean ? 2 : std::size(bytes))];
      });
  return all;
}

/// An array for each input, and a number for each parameter.
void check_on_samples(const test::every_way& f, const values& inputs, std::size_t length,
                      unsigned seed, bool is_ordinary) {
  CAPTURE(length, is_ordinary);
  std::vector<sinter::any_array> arrays;
  for (const value& input : inputs) {
    arrays.push_back(sample(input.type(), input.is_array() ? length : 1, seed++, is_ordinary));
  }
  std::vector<sinter::any_argument> arguments;
  for (sinter::any_array& each : arrays) {
    if (inputs[arguments.size()].is_array()) {
      arguments.emplace_back(each);
    } else {
      using sinter::detail::storage_types;
      boost::mp11::mp_with_index<sinter::detail::strong_dtypes>(
          sinter::detail::index_of(each.type()), [&](auto index) {
            arguments.emplace_back(
                *static_cast<const boost::mp11::mp_at_c<storage_types, index()>*>(each.data()));
          });
    }
  }
  (void)f(arguments);
}

/// The op on the first inputs, if it takes their dtypes and gives a real number or a condition.
values applied(const runtime::op_entry& op, values inputs) {
  if (op.name == "exp_of_minus" && inputs[0].type() != dtype::boolean) {
    inputs[0] = abs(inputs[0]); // It takes no negative number.
  }
  const auto& nodes = runtime::access::arena_of(inputs[0]);
  const runtime::node_list operands = runtime::access::nodes_in(*nodes, inputs);
  std::vector<dtype> types;
  std::ranges::transform(inputs, std::back_inserter(types), &value::type);
  const auto typed = op.typing({types.data(), op.arity});
  const bool is_wanted = typed.error == sinter::detail::type_error::none &&
                         (typed.result == dtype::boolean || typed.result == types[0]) &&
                         (types[0] != dtype::boolean ||
                          (typed.operands[op.arity - 1] == dtype::boolean && op.lower == nullptr));
  return is_wanted ? values{runtime::access::wrap(
                         nodes, nodes->make(op, {operands[0], op.arity > 1 ? operands[1] : nullptr,
                                                 op.arity > 2 ? operands[2] : nullptr}))}
                   : values{};
}

/// The bits of `arrays` say which operands are arrays. False if the op does not take this dtype.
bool check_op(const runtime::op_entry& op, dtype type, unsigned arrays) {
  CAPTURE(type, op.name, arrays);
  sinter::graph g;
  for (const char* name : {"a", "b", "c"}) {
    (void)((arrays >> g.inputs().size() & 1) != 0 ? g.input(name, type) : g.parameter(name, type));
  }
  const values outputs = applied(op, g.inputs());
  if (!outputs.empty()) {
    const test::every_way f(g.inputs(), outputs, sinter::strict);
    for (unsigned seed = 0; seed < (arrays == 7 ? 2 : 12); ++seed) {
      check_on_samples(f, g.inputs(), arrays == 7 ? 1001 : 70, seed, seed == 0);
    }
  }
  return !outputs.empty();
}

class random_graph {
public:
  sinter::graph g;
  values outputs;

  /// Some have more arrays than the processor has registers for their addresses, and some keep more
  /// values than it has vectors.
  explicit random_graph(unsigned seed) : engine_(seed) {
    const dtype main = seed % 2 == 0 ? dtype::float32 : dtype::float64;
    const bool is_mixed = seed % 3 == 0;
    const dtype others[] = {dtype::float32, dtype::float64, dtype::boolean, dtype::int8,
                            dtype::uint8,   dtype::int16,   dtype::uint16,  dtype::int32,
                            dtype::int64,   dtype::uint64};
    for (std::size_t i = 0, count = 2 + engine_() % (seed % 5 == 0 ? 14 : 4); i < count; ++i) {
      const dtype type = is_mixed ? others[engine_() % std::size(others)] : main;
      const std::string name(i + 1, 'x');
      const value input =
          i != 0 && engine_() % 3 == 0 ? g.parameter(name, type) : g.input(name, type);
      const dtype real = sinter::detail::bytes_of(type) == 8 ? dtype::float64 : main;
      reals_.push_back(cast(input, sinter::detail::is_inexact(type) ? type : real));
      conditions_.push_back(type == dtype::boolean ? input : reals_.back() > 1);
    }
    for (std::size_t count = seed % 11 == 0 ? 300 : 3 + engine_() % 40; count-- > 0;) {
      engine_() % 6 == 0 ? conditions_.push_back(new_condition())
                         : reals_.push_back(new_real(is_mixed));
    }
    for (std::size_t count = 1 + engine_() % (seed % 7 == 0 ? 20 : 3); count-- > 0;) {
      outputs.push_back(engine_() % 6 == 0 ? any_of(conditions_) : any_of(reals_));
    }
    outputs.push_back(reals_.back());
  }

private:
  static value cast(const value& x, dtype to) {
    return to == dtype::float32 ? sinter::cast<float>(x) : sinter::cast<double>(x);
  }

  value any_of(const values& all) {
    return engine_() % 2 == 0 ? all.back() : all[engine_() % all.size()];
  }

  value new_condition() {
    const value c = any_of(conditions_);
    const value d = any_of(conditions_);
    const value x = any_of(reals_);
    const value y = any_of(reals_);
    const value choices[] = {
        c & d, c | ~d, c ^ d, c == d, x < y, x >= y, x != y, isfinite(x), sinter::cast<bool>(x)};
    return choices[engine_() % std::size(choices)];
  }

  value new_real(bool is_mixed) {
    const value c = any_of(conditions_);
    const value x = any_of(reals_);
    const value y = any_of(reals_);
    const value z = any_of(reals_);
    // clang-format off
    const value choices[] = {
        x + y, x - y, x * y, x / y, x * y + z, z - x * y, x * 0.3 - z, -x, abs(x), sqrt(x), min(x, y), max(x, 1),
        floor(x), x * c, exp(-x), log(x), sin(x), tanh(x), erfc(x), pow(x, y), lgamma(x), hypot(x, y),
        log(1 + exp(x)), exp(x) - 1, where(c, x, y), where(c, exp(x), 0), where(x > 2, log(y) * z, cos(y)),
        where(c, where(y > z, exp(y) + x, z), log1p(z) * x), cast(x, is_mixed ? y.type() : x.type())};
    // clang-format on
    return choices[engine_() % std::size(choices)];
  }

  std::mt19937 engine_;
  values reals_;
  values conditions_;
};

} // namespace

TEST_CASE("each op has the interpreter's bits in machine code, on arrays and on parameters",
          "[jit]") {
  std::size_t checked = 0;
  for (const dtype type : {dtype::float32, dtype::float64, dtype::boolean}) {
    for (const runtime::op_pair& pair : runtime::library_entries()) {
      const runtime::op_entry& op = pair[0];
      if (op.is_cast || op.loop != sinter::detail::loop_part::none ||
          op.position >= runtime::library_position<sinter::detail::diff_op>) {
        continue;
      }
      for (const unsigned arrays : {0b111U, 0b101U, 0b000U}) {
        checked += check_op(op, type, arrays) ? 1U : 0U;
      }
    }
  }
  CHECK(checked > 500);
}

TEST_CASE("random graphs have the interpreter's bits in machine code", "[jit]") {
  const sinter::pipeline optimizers[] = {sinter::strict, sinter::stable, sinter::stable,
                                         sinter::fast};
  for (unsigned seed = 0; seed < 400U * static_cast<unsigned>(test::effort()); ++seed) {
    CAPTURE(seed);
    const random_graph made(seed);
    const test::every_way f(made.g.inputs(), made.outputs, optimizers[seed / 2 % 4]);
    for (const std::size_t length : {1 + seed % 17, 64 + seed % 131}) {
      check_on_samples(f, made.g.inputs(), length, seed, true);
      check_on_samples(f, made.g.inputs(), length, seed, false);
    }
  }
}
