// Exported C++: how it reads, what it refuses, and that it compiles to the graph's bits.
#include "runtime/native/samples.hpp"
#include "support/folder.hpp"
#include "support/paths.hpp"

#include <sinter/native.hpp>
#include <sinter/runtime/compile/native_target.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <dlfcn.h>

namespace {

using sinter::dtype;
using test::sample;
using test::sample_of;
using value = sinter::graph::value;
namespace runtime = sinter::detail::runtime;

std::string exported(const sample& all) {
  return sinter::to_cpp(all.inputs, all.outputs, all.optimizer);
}

template <class... Ops>
std::vector<const sinter::detail::op_info*> infos_of(sinter::detail::mp_list<Ops...> /*ops*/) {
  return {&sinter::detail::op_of<Ops>...};
}

/// One output for each op of the library that goes element by element, on reals if it takes them.
sample every_op() {
  sample all = sample_of({{"x"}, {"y"}, {"z"}, {"i", dtype::int64}, {"j", dtype::int64}}, {},
                         {"(i & j) + (i | j) * ~i"});
  sinter::graph g = all.inputs[0].owner();
  constexpr std::string_view others = " and or not diff grad arguments scan_adjoint after ";
  for (const sinter::detail::op_info* op : infos_of(runtime::library_ops{})) {
    const std::string name(op->name);
    if (!op->is_cast && !op->is_shaped && op->loop == sinter::detail::loop_part::none &&
        others.find(' ' + name + ' ') == std::string::npos) {
      const bool takes_bits =
          name == "xor" || name == "philox" || name == "unit_interval" || name.starts_with("shift");
      const std::string any(takes_bits ? "i, j, i" : "x, y, z", 3 * op->arity - 2);
      // Outside their domain, the bits of these two depend on the width of a pack.
      const bool needs_size = name == "exp_of_minus" || name == "i0e_minus_i1e";
      const std::string operands = needs_size ? "abs(x)" : any;
      all.outputs.push_back(sinter::parse(g, runtime::io::joined({name, "(", operands, ")"})));
    }
  }
  return all;
}

/// Each operator keeps its operands, whatever C++ thinks of their precedence.
sample operators() {
  return sample_of({{"i", dtype::int32}, {"j", dtype::int32}, {"x", dtype::float32}}, {},
                   {"i - (j - 3) - -i * -(-j)", "i & 12 == j & 12", "xor(i | j, i & 5) + 1",
                    "(i << 2) + j >> 1 + 1", "(i < j) == (x < 0)", "not (i < j or x > 1 and j)",
                    "x / (x * -2) / 3", "i % -7 * j // 5"});
}

sample dtypes() {
  return sample_of({{"b", dtype::boolean},
                    {"s", dtype::int8},
                    {"u", dtype::uint16},
                    {"h", dtype::float16},
                    {"f", dtype::float32},
                    {"c", dtype::complex64}},
                   {{"p", dtype::float32}, {"n", dtype::uint8}, {"w", dtype::weak_real}, {"d"}},
                   {"s * 3 + n", "u + s", "h * 0.1 + h", "f * p + 0.1", "f * (w * w)", "f * d",
                    "c * c + f", "complex128(c) / 3", "where(b, 1, 2) * s", "int16(f)", "bool(h)",
                    "uint32(s) * 5", "uint64(u) - 1", "b | true", "p * p"});
}

sample constants() {
  sample all = sample_of({{"x"}, {"f", dtype::float32}, {"h", dtype::float16}}, {},
                         {"x + 0.0", "x * -0.0", "min(x, inf)", "max(x, -inf)", "copysign(x, -0.0)",
                          "where(x < 0, nan, x)", "f + 16777217", "f * 1e-45", "x * 0.1",
                          "h + float16(1) / float16(3)", "x * pi", "int64(x) + 9007199254740993"});
  sinter::graph g = all.inputs[0].owner();
  using limits = std::numeric_limits<double>;
  for (const double each : {test::nan, -0.0, -test::inf, limits::denorm_min(), limits::max()}) {
    all.outputs.push_back(g.constant(each, dtype::float64));
  }
  // Its shortest digits give another float when they are read as a double first.
  all.outputs.push_back(g.constant(7.038531e-26F, dtype::float32));
  all.outputs.push_back(g.constant(std::numeric_limits<std::int64_t>::min(), dtype::int64));
  all.outputs.push_back(g.constant(std::numeric_limits<std::uint64_t>::max(), dtype::uint64));
  return all;
}

/// Keywords, macros, the export's own words, names that differ only in what it drops, and some that
/// would leave a comment or a string.
sample names() {
  sinter::graph g;
  sample all;
  value total = g.convert(1);
  for (const std::string_view name : {"int",
                                      "errno",
                                      "sinter",
                                      "formula",
                                      "t0",
                                      "in_t0",
                                      "__LINE__",
                                      "a/b",
                                      "a.b",
                                      "a_b",
                                      "α",
                                      "β",
                                      "1",
                                      "x\n#error\n",
                                      "x\r#error\r",
                                      "x\\",
                                      "*/ /* \"); //",
                                      "?\?/",
                                      "x\x7Fy",
                                      "\xE2\x80\xAE\xFF\xE2\x80\xAC"}) {
    all.inputs.push_back(g.input(name, dtype::uint64));
    total = (total * 3 + all.inputs.back()).named(std::string(name) + '=');
  }
  all.inputs.push_back(g.input(std::string(5000, 'x'), dtype::uint64));
  all.inputs.push_back(g.parameter("int;", dtype::uint8));
  all.outputs = {total + all.inputs.back()};
  return all;
}

/// What the optimizer makes of it is exported, and is not optimized again.
sample model() {
  return sample_of({{"x"}, {"y"}}, {{"w"}},
                   {"diff(log(1 + exp(-y * w * x)), w)", "w * x + y", "x^3"}, sinter::stable);
}

sample reductions() {
  return sample_of({{"x"}, {"y"}}, {},
                   {"x - mean(x)", "sum(x + y - y)", "reduce_max(y, 0)", "grad(sum(x * y), y)"},
                   sinter::fast);
}

/// Its arrays have the shapes (7, 45) and (1, 45).
sample array_ops() {
  sample all = sample_of(
      {{"x"}, {"y"}}, {},
      {"grad(sum(interp(x, sliced(reshape(0 * y, -1), 0, 1), gather(sum(y, 0), argmax(y, 1)))), y)",
       "concatenate(transpose(x, 1, 0), transpose(y), axis=1)"});
  const sinter::vec<2> first = sliced(all.inputs[0], sinter::slice(0, 2), 1);
  all.outputs.emplace_back(first / first[1]);
  return all;
}

sample loops() {
  sample all = sample_of({{"x"}}, {{"w"}}, {"cumsum(x)"});
  const value x = all.inputs[0];
  const value w = all.inputs[1];
  const value orbit =
      sinter::iterate(5, x, [&](const value& i, const value& s) { return w * s + i; });
  const value zero = sinter::root([&](const value& s) { return s * s * s - w - x; }, -9, 9);
  all.outputs.insert(all.outputs.end(), {diff(orbit, w), diff(zero, x)});
  return all;
}

/// The arrays and the results of one sample, and a statement that computes those in `got`.
struct trial {
  std::vector<sinter::any_array> arrays;
  std::vector<sinter::any_array> wanted;
  std::vector<sinter::any_array> got;
  std::string call;

  trial(const sample& all, std::vector<void*>& ports) {
    const bool has_axes = std::ranges::any_of(sinter::dependencies(all.outputs),
                                              [](const value& x) { return x.op() == "sum_to"; });
    const auto refer_to = [&](sinter::any_array& each) {
      const sinter::shape& extents = each.shape();
      const std::string type = runtime::io::cpp_type(each.type());
      const std::string data =
          "static_cast<" + type + "*>(ports[" + std::to_string(ports.size()) + "])";
      ports.push_back(each.data());
      if (extents.rank() == 2) {
        return "sinter::view<" + type + ", 2>(" + data + ", {" + std::to_string(extents[0]) + ", " +
               std::to_string(extents[1]) + "})";
      }
      return extents.rank() == 0 ? '*' + data
                                 : "std::span(" + data + ", " + std::to_string(each.size()) + ')';
    };
    arrays.reserve(all.inputs.size());
    std::vector<sinter::any_argument> arguments;
    std::string from;
    for (const value& input : all.inputs) {
      from += from.empty() ? "" : ", ";
      const auto seed = static_cast<unsigned>(arguments.size());
      if (input.is_array()) {
        arrays.push_back(has_axes ? test::random_array({seed == 0 ? 7 : 1, 45}, seed)
                                  : test::assorted_array(input.type(), 333, seed));
        arguments.emplace_back(arrays.back());
        from += refer_to(arrays.back());
      } else if (input.type() == dtype::uint8) {
        arguments.emplace_back(200);
        from += "200";
      } else {
        arguments.emplace_back(0.3);
        from += "0.3";
      }
    }
    wanted = sinter::compile(all.inputs, all.outputs, all.optimizer)(arguments);
    got.reserve(wanted.size());
    std::string to;
    for (const sinter::any_array& each : wanted) {
      to += (to.empty() ? "" : ", ") + refer_to(got.emplace_back(each.type(), each.shape()));
    }
    call = "formula.into(" + to + ")(" + from + ");";
  }
};

/// Builds a function `run` without a warning, and calls it.
void build_and_run(const std::string& source, void* const* ports) {
  namespace native = sinter::detail::native;
  const test::folder folder;
  sinter::native_options options{
      .compiler = test::compiler,
      .flags = {"-O1", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"}};
  // Warnings in Boost and xsimd do not count. The compiler's own folder must keep its place.
  for (const std::filesystem::path& each : native::folders_of_the_build()) {
    if (!exists(each / "sinter") && each != "/usr/include") {
      options.flags.push_back("-isystem" + each.string());
    }
  }
  const native::toolchain tools(options, sinter::detail::runtime::exec::instruction_set());
  const std::string library = tools.build(source, native::workshop(folder / ".")).bytes;
  void* const handle = ::dlopen(folder.with(library).c_str(), RTLD_NOW);
  REQUIRE(handle != nullptr);
  const std::shared_ptr<void> loaded(handle, ::dlclose);
  reinterpret_cast<void (*)(void* const*)>(::dlsym(handle, "run"))(ports);
}

} // namespace

TEST_CASE("an export reads like the optimized formula", "[io]") {
  sinter::graph g;
  const value x = g.input("x", dtype::float32);
  const value rate = g.parameter("layer/rate", dtype::float32);
  g.input("unused");
  const value loss = log(1 + exp(rate * x)).named("loss");
  CHECK(sinter::to_cpp(g.inputs(), {loss, loss / 3}) == R"(#include <sinter/sinter.hpp>

// in_x: "x", an array of float
// given_layer_rate: "layer/rate", one float
// in_unused: "unused", an array of double
inline constexpr auto formula = sinter::fuse(
    [](auto in_x, auto given_layer_rate, [[maybe_unused]] auto in_unused) {
      using namespace sinter::literals;
      const auto in_layer_rate = sinter::cast<float>(given_layer_rate);
      const auto t0_loss = sinter::softplus(in_x * in_layer_rate);
      const auto out1 = t0_loss / 3.0_c;
      return sinter::outputs(t0_loss, out1);
    },
    sinter::strict);
)");
}

TEST_CASE("an export has only public names", "[io]") {
  sinter::graph g;
  const auto x = g.input("x", sinter::dtype::float16);
  const std::string text = to_cpp(x, sinter::parse(g, "x * unrounded_float16(0.1)"));
  CHECK(text.starts_with("#include <sinter/named_op.hpp>"));
  CHECK(test::mentions(text, "sinter::constant_with_bits<sinter::dtype::float16, "));
  CHECK_FALSE(test::mentions(text, "detail"));
}

TEST_CASE("an export is printable ASCII in short lines, whatever the names", "[io]") {
  const std::string text = exported(names()) + exported(every_op());
  CHECK(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    CHECK(text.find('\n', start) - start < 160);
  }
}

TEST_CASE("what fuse cannot compute is not exported", "[io][limits]") {
  sinter::graph g;
  const value x = g.input("x");
  const auto refuses = [&](const value& output, const std::string& cause) {
    return test::refuses(cause, [&] { (void)sinter::to_cpp({x}, {output}); });
  };
  const auto lookup = sinter::routine("lookup", [](std::span<const double>, std::span<double>) {});
  CHECK(refuses(lookup(x), "the routine lookup cannot be written as C++"));
  CHECK(refuses(sinter::parse(g, "matmul(x, x)"),
                "matmul cannot be written as C++, as only a runtime"));
  CHECK(refuses(x + g.input("y"), "needs y, which is not among the inputs"));
  CHECK(refuses(x + g.constant("table", test::random_array({3}, 1)), "array constant table"));
  value deep = x;
  for (int i = 0; i < 5000; ++i) {
    deep = sin(deep);
  }
  CHECK(refuses(deep, "as fuse takes 4096"));
  CHECK(test::refuses("at least one output", [&] { (void)sinter::to_cpp({x}, {}); }));
}

// They share one run of the compiler.
TEST_CASE("exports compile, and give the bits of their graphs", "[io]") {
  const sample samples[] = {every_op(), operators(),  dtypes(),    constants(), names(),
                            model(),    reductions(), array_ops(), loops()};
  std::vector<void*> ports;
  std::vector<trial> trials;
  // As an export's own includes would be inside a namespace.
  std::string source = "#include <sinter/named_op.hpp>\n#include <sinter/sinter.hpp>\n"
                       "#include <cerrno>\n#include <span>\n";
  std::string calls;
  for (const sample& each : samples) {
    const std::string space = "sample" + std::to_string(trials.size());
    source += "namespace " + space + " {\n" + exported(each) + "}\n";
    calls += space + "::" + trials.emplace_back(each, ports).call + '\n';
  }
  source += "extern \"C\" [[gnu::visibility(\"default\")]] void run(void* const* ports) {\n";
  build_and_run(source + calls + "}\n", ports.data());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    INFO(exported(samples[i]));
    test::check_same(trials[i].got, trials[i].wanted);
  }
}
