#include "runtime/text/named.hpp"
#include "support/catch.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

using sinter::dtype;
using sinter::parse;
using sinter::to_text;
using test::named;
using value = sinter::graph::value;

bool reads_back(const value& x) {
  sinter::graph g = x.owner();
  return parse(g, to_text(x)).is(x);
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) {
    ++count;
  }
  return count;
}

TEST_CASE("a type is printed only where reading back needs it", "[io]") {
  sinter::graph g;
  (void)g.input("x");
  (void)g.input("i", dtype::int32);
  (void)g.input("single", dtype::float32);
  for (const std::string_view text : {"log(1 + exp(x))",
                                      "0.30000000000000004 * x",
                                      "0.1 * single",
                                      "x + single",
                                      "0.5 * i",
                                      "2 * float64(i)",
                                      "i / 2",
                                      "x * sqrt(2)",
                                      "x * where(0 < x, 1, 2)",
                                      "float32(x) - single",
                                      "2",
                                      "2.0",
                                      "-2",
                                      "neg(2)",
                                      "-float64(2)",
                                      "float32(0.1)",
                                      "int8(-128)",
                                      "weak_int64(1)",
                                      "-0.0 * x",
                                      "x - -inf",
                                      "nan",
                                      "true",
                                      "5e-324",
                                      "9223372036854775807",
                                      "complex64(1.5)",
                                      "unrounded_float16(0.1)",
                                      "pow(-2, x)",
                                      "-(-x)",
                                      "muladd(x, x, 1)",
                                      "after(x, i)",
                                      "strict.mul(2, strict.float64(i))",
                                      "t0 = exp(x)\nt0 / (1 + t0)"}) {
    CHECK(to_text(parse(g, text)) == text);
  }
  // By way of a double, this float's shortest digits round to its neighbour.
  CHECK(reads_back(g.constant(7.038531e-26F, dtype::float32)));
}

TEST_CASE("any name stays a name", "[io]") {
  sinter::graph g;
  for (const char* name : {"layer1/w", "pi", "inf", "NaN", "and", "a b", "2x", "np.pi", "\"", "\\",
                           "a\nb = 1", "\xFF", "\u200F", "\u03B1", "exp", "t0", "out0", "#"}) {
    const value input = g.input(name);
    const value shared = sin(input) + parse(g, "inf + nan * true");
    INFO(to_text(shared * shared * input));
    CHECK(reads_back(shared * shared * input));
    CHECK(reads_back(cos(input).named(std::string(name) + '!') + input));
  }
  CHECK(to_text(parse(g, R"($"layer1/w" * pi + 0 * $"a\x0Ab = 1")")) ==
        to_text(named(g, "layer1/w") * named(g, "pi") + 0 * named(g, "a\nb = 1")));
  CHECK(to_text(named(g, "layer1/w") - named(g, "a\nb = 1")) == R"($"layer1/w" - $"a\x0Ab = 1")");
  CHECK(to_text(square(exp(named(g, "t0")))) == "t1 = exp(t0)\nt1 * t1");

  const value outer = g.input("w");
  const auto scope = g.scope("layer1");
  CHECK(reads_back(outer - named(g, "layer1/w")));
}

TEST_CASE("named terms have lines, and several values share theirs", "[io]") {
  sinter::graph g;
  const value x = g.input("x");
  const value loss = log(1 + exp(x)).named("loss");
  CHECK(to_text(loss) == "loss = log(1 + exp(x))");
  CHECK(to_text(-loss) == "loss = log(1 + exp(x))\n-loss");

  const value both = loss - sinter::optimize(loss, sinter::stable);
  CHECK(occurrences(to_text(both), "loss = ") == 1);
  CHECK(reads_back(both));

  std::ostringstream out;
  out << sinter::outputs(sin(x) + 1, -sin(x), x) << sin(x);
  CHECK(out.str() == "t0 = sin(x)\nout0 = 1 + t0\nout1 = -t0\nout2 = x\nsin(x)");
  CHECK(to_text(std::vector<value>{}).empty());
  CHECK_THROWS_AS(to_text({x, sinter::graph().input("x")}), sinter::argument_error);
}

struct cube_op {
  static constexpr sinter::op_traits traits{.name = "cube"};
  static constexpr auto lower(auto x) { return x * x * x; }
};

const auto split_in_two = sinter::routine(
    "split", [](std::span<const double>, double, std::span<double>, std::span<double>) {});

TEST_CASE("routines and users' ops print as calls", "[io]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto [whole, part] = split_in_two(exp(x), 2);
  CHECK(to_text(part) == "split(exp(x), float64(2))[1]");
  CHECK(to_text(part * part) == "t0 = split(exp(x), float64(2))\nt0[1] * t0[1]");
  CHECK(to_text(whole - part / whole) == "t0 = split(exp(x), float64(2))\nt0[0] - t0[1] / t0[0]");

  const auto own_sin = sinter::routine("sin", [](std::span<const double>, std::span<double>) {});
  const std::string text = to_text(own_sin(sin(x)));
  CHECK(text == "$\"sin\"(sin(x))");
  CHECK_THROWS_AS(parse(g, text), sinter::parse_error);

  CHECK(to_text(sinter::apply_op<cube_op>(x)) == "cube(x)");
  CHECK(reads_back(sinter::apply_op<cube_op>(x)));
}

/// Ops of every kind, sealed ones too, on inputs and constants of every dtype.
class random_graph {
public:
  explicit random_graph(unsigned seed) : engine_(seed) {
    for (int i = 0; i < 4; ++i) {
      const std::string name(1, static_cast<char>('a' + i));
      values_.push_back(i < 2 ? g_.input(name, static_cast<dtype>(below(14)))
                              : g_.parameter(name, any_type()));
    }
  }

  /// Throws if the op that it picks refuses the operands that it picks.
  value grow() {
    using namespace sinter::detail::runtime;
    const op_entry& plain = library_entries()[below(library_size)][0];
    const op_entry& op = below(8) == 0 ? plain.strict_twin() : plain;
    if (op.name == "arguments" || op.stands_for_graph) {
      return number();
    }
    operand_refs operands{};
    for (node_ref& operand : operands) {
      operand = access::node_of(below(3) == 0 ? number() : values_[below(values_.size())]);
    }
    return values_.emplace_back(access::wrap(arena_of(g_), arena_of(g_)->make(op, operands)));
  }

private:
  std::size_t below(std::size_t count) { return engine_() % count; }
  dtype any_type() { return static_cast<dtype>(below(19)); }

  value number() {
    constexpr const char* edges[] = {"0",   "1",    "-1",  "2",     "255",   "-129",      "-0.0",
                                     "0.1", "1e20", "inf", "-inf",  "nan",   "5e-324",    "1e-45",
                                     "1e5", "6e-8", "2.5", "false", "65504", "4294967296"};
    const value plain[] = {parse(g_, edges[below(std::size(edges))]),
                           g_.convert(std::bit_cast<double>(engine_())), g_.convert(engine_()),
                           g_.convert(static_cast<std::int64_t>(engine_()) >> below(64))};
    const value& chosen = plain[below(2) == 0 ? 0 : below(4)];
    const std::string type(sinter::detail::name_of(any_type()));
    return below(2) == 0 ? chosen : parse(g_, type + '(' + to_text(chosen) + ')');
  }

  std::mt19937_64 engine_;
  sinter::graph g_;
  std::vector<value> values_;
};

TEST_CASE("random graphs read back as the same node, optimized or not", "[io]") {
  const sinter::pipeline optimizers[] = {sinter::strict, sinter::stable, sinter::fast};
  std::size_t count = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    random_graph graph(seed);
    for (std::size_t step = 0; step < 25; ++step) {
      std::vector<value> made;
      try {
        made.push_back(graph.grow());
        made.push_back(sinter::optimize(made[0], optimizers[step % 3]));
      } catch (const sinter::argument_error&) { // NOLINT(*-empty-catch): the types do not fit
      }
      for (const value& x : made) {
        if (++count; !reads_back(x)) {
          FAIL("seed " << seed << ": " << x);
        }
      }
    }
  }
  CHECK(count > 20'000);
}

TEST_CASE("a chain of a million nodes prints, and reads back", "[io]") {
  sinter::graph g;
  value y = g.input("x");
  for (int i = 0; i < 1'000'000; ++i) {
    y = y + 1;
  }
  CHECK(reads_back(y));
}

TEST_CASE("a drawing shows order, waiting, scopes and outputs", "[io]") {
  sinter::graph g;
  const value x = g.input("x");
  value y;
  {
    const auto outer = g.scope("net");
    const auto inner = g.scope("layer");
    y = (g.parameter("w", dtype::float32) - 1).named("shifted");
  }
  CHECK(sinter::to_dot(sinter::outputs(after(x * x, y), x)) == R"(digraph {
  edge [fontsize=9, fontcolor=blue];
  n0 [label="x", shape=box];
  n1 [label="*"];
  n5 [label="after"];
  out0 [shape=box, style=bold];
  out1 [shape=box, style=bold];
  subgraph cluster0 {
  label="net";
  subgraph cluster1 {
  label="layer";
  n2 [label="w\nfloat32", shape=box, style=rounded];
  n3 [label="shifted\n-\nfloat32"];
  n4 [label="1", shape=plaintext];
  }
  }
  n0 -> n1;
  n0 -> n1;
  n2 -> n3 [label=1];
  n4 -> n3 [label=2];
  n1 -> n5;
  n3 -> n5 [style=dashed];
  n5 -> out0;
  n0 -> out1;
}
)");
  const auto [whole, part] = split_in_two(x, 2);
  const std::string call = sinter::to_dot(whole + part);
  CHECK(occurrences(call, "split") == 1);
  CHECK(occurrences(call, "\"[1]\"") == 1);
  CHECK(occurrences(call, "arguments") == 0);
}

TEST_CASE("no name changes the structure of a drawing", "[io]") {
  sinter::graph g;
  const auto scope = g.scope("\"}");
  const std::string text = sinter::to_dot(g.input("a\"]; b -> c\n\\N<b>&lt;\xFF\\"));
  CHECK(occurrences(text, R"(label="\"}";)") == 1);
  CHECK(occurrences(text, R"([label="a\"]; b -> c\\x0A\\N<b>&amp;lt;\\xFF\\", shape=box];)") == 1);
  CHECK(sinter::to_dot(g.input(std::string(100'000, 'a'))).size() < 500);
}

} // namespace
