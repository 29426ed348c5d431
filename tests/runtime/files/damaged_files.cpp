// Files of graphs that are damaged, newer, malformed or beyond a limit.
#include "runtime/files/saved_graph.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>
#include <sinter/sinter.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace std::string_literals;
using test::framed;
using test::own_parts;
using test::round_trip;
using test::tells;
using test::version_1;

namespace {

namespace files = sinter::detail::files;
namespace runtime = sinter::detail::runtime;

using value = sinter::graph::value;

std::string encoded(std::initializer_list<std::uint64_t> numbers) {
  files::encoder out;
  for (const std::uint64_t number : numbers) {
    out.number(number);
  }
  return std::string(out.bytes());
}

/// A graph whose first node is the input x, and whose last is its output.
std::string graph_with(const std::vector<std::string>& records) {
  std::string bytes = encoded({1, 0, 0, records.size() + 1, 0, 0, 0, 0, 11});
  for (const std::string& record : records) {
    bytes += encoded({0, 0, 0}) + record;
  }
  return bytes + encoded({1, 1, 'x', 1, records.size(), 1, 0});
}

/// The identity, inside so many nested functions.
std::string nested_file(std::uint64_t depth) {
  std::string contents = encoded({0, depth, 0}) + graph_with({});
  for (std::uint64_t i = 0; i < depth; ++i) {
    contents += i + 1 == depth ? "" : encoded({0});
    contents += graph_with({encoded({5, i, 0, 0}), encoded({6, 0, 0})});
  }
  return framed(contents);
}

} // namespace

TEST_CASE("the checksum of a file is CRC-32", "[io]") {
  CHECK(files::checksum(std::array<std::string_view, 1>{"123456789"}) == 0xcbf43926);
  CHECK(files::checksum(std::array<std::string_view, 3>{"123", "", "456789"}) == 0xcbf43926);
}

TEST_CASE("a truncated, corrupt or newer file is refused", "[io]") {
  const test::folder here;
  const own_parts own;
  const std::string whole = test::bytes_of(version_1);
  std::mt19937 random(3);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    CHECK(tells(own.error_in(here.with(whole.substr(0, i))), "given: it is truncated"));
    std::string damaged = whole;
    damaged[i] = static_cast<char>(damaged[i] ^ 1 << random() % 8);
    CHECK(tells(own.error_in(here.with(damaged)), i < 20 ? "given: " : "checksum is wrong"));
  }
  CHECK(tells(own.error_in(here.with(whole + 'x')), "after its end"));
  CHECK(tells(own.error_in(here.with("\x89SINTER\n\2\0\0\0"s)), "version 2"));
  CHECK(tells(own.error_in(here.with("x = exp(y)")), "not a saved graph"));
}

TEST_CASE("a damaged file with the right checksum is refused, or is a graph", "[io]") {
  const test::folder here;
  const own_parts own;
  const std::string whole = test::bytes_of(version_1);
  const std::string contents = whole.substr(20, whole.size() - 24);
  for (std::size_t size = 0; size < contents.size(); ++size) {
    CHECK(tells(own.error_in(here.with(framed(contents.substr(0, size)))), "malformed"));
  }
  std::mt19937 random(4);
  for (int trial = 0; trial < 1500; ++trial) {
    std::string damaged = contents;
    const auto other = static_cast<char>(random() % (trial % 2 == 0 ? 20 : 256));
    damaged[random() % damaged.size()] = other;
    CHECK_NOTHROW(test::file_error_of(
        [&] { return sinter::to_text(own.load(here.with(framed(damaged))).outputs); }));
  }
}

TEST_CASE("a malformed file is refused with its cause", "[io][limits]") {
  const test::folder here;
  const auto with_op = [](const std::string& name, std::uint64_t arity, const std::string& record) {
    return encoded({1, name.size()}) + name + encoded({arity, 0, 0}) +
           graph_with({encoded({3, 11}) + std::string(8, '\0'), record});
  };
  const auto with_node = [](const std::string& record) {
    return encoded({0, 0}) + graph_with({record});
  };
  const auto with_constant = [&](std::uint64_t type, std::uint64_t bits) {
    return with_node(encoded({3, type}) + files::little_endian(bits, 8));
  };
  const auto with_call = [](const std::vector<std::string>& records) {
    return encoded({0, 1, 0}) + graph_with({}) + graph_with(records);
  };
  const std::string call = encoded({5, 0, 0, 0});
  const std::pair<std::string, const char*> cases[] = {
      {encoded({UINT64_MAX}), "the number of ops"},
      {std::string(11, '\xff'), "more than 64 bits"},
      {with_op("exp", 1, encoded({4, 0, 11, 2})), "a node's index"},
      {with_op("exp", 1, encoded({4, 1, 11, 0})), "a node's op"},
      {with_op("exp", 1, encoded({4, 0, 10, 1})), "its exp gave float32"},
      {with_op("exp", 2, encoded({4, 0, 11, 0, 0})), "its exp takes 2"},
      {with_op("warp", 1, encoded({4, 0, 11, 0})), "the op warp, which this release does not"},
      {with_op("shift_left", 2, encoded({4, 0, 11, 0, 1})), "needs integers"},
      {with_op("diff", 2, encoded({4, 0, 11, 1, 0})), "an input"},
      {with_op("arguments", 2, encoded({4, 0, 11, 1, 0})), "no value has the op"},
      {encoded({0, 0, 1, 0, 1, 's'}) + graph_with({}).substr(3), "does not end in a slash"},
      {with_node(encoded({7})), "a node's kind"},
      {with_node(encoded({0, 19})), "a dtype"},
      {with_node(encoded({0, 11})), "no name"},
      {with_node(encoded({2, 11, 1, 1ULL << 40})), "past its end"},
      {with_node(encoded({2, 11, 2, 1ULL << 40, 1ULL << 40})), "too large"},
      {with_node(encoded({2, 17, 0})), "not weak"},
      {with_node(encoded({6, 0, 0})), "not that of a call"},
      {with_constant(0, sinter::detail::end_of_list), "out of range for bool"},
      {with_constant(1, 128), "out of range for int8"},
      {with_constant(10, sinter::detail::weak_bits(0.1)), "out of range for float32"},
      {with_constant(11, 0x7ff0000000000001), "out of range for float64"},
      {with_constant(14, sinter::detail::weak_bits(0.5)), "out of range for weak_integer"},
      {with_call({call}), "a call is used as a value"},
      {with_call({call, encoded({6, 0, 1})}), "an output's index"},
      {encoded({0, 1, 0}) + graph_with({call}), "a routine is out of range"},
      {encoded({0, 0}) + graph_with({}) + 'x', "something follows"}};
  for (const auto& [contents, cause] : cases) {
    const std::string message = own_parts().error_in(here.with(framed(contents)));
    INFO(message);
    CHECK(tells(message, cause));
  }
}

TEST_CASE("functions in a file nest 64 deep", "[io][limits]") {
  const test::folder here;
  const auto [g, inputs, outputs] = round_trip(sinter::load(here.with(nested_file(64))).outputs);
  CHECK(sinter::optimize(outputs[0], sinter::strict).is(inputs[0]));
  CHECK(tells(own_parts().error_in(here.with(nested_file(65))), "too deep"));

  const auto& nodes = runtime::arena_of(g);
  const runtime::node_ref call = runtime::access::node_of(outputs[0])->operands[0];
  const auto outer = runtime::composite_for(nodes->inputs());
  runtime::arena& body = *outer->body_nodes;
  runtime::add_result(*outer, body.output(body.call(nodes->called_by(call), body.inputs()), 0));
  const value deeper =
      runtime::access::wrap(nodes, nodes->output(nodes->call(outer, nodes->inputs()), 0));
  CHECK(tells(test::file_error_of([&] { sinter::save(here / "deep", {deeper}); }), "64 deep"));
}

TEST_CASE("a small file cannot ask for a shape of exponential size", "[io][limits]") {
  // The innermost function transposes, and each of the others calls the one before it twice.
  std::string contents = encoded({2, 14}) + "shape_reversed" + encoded({1, 0, 12}) +
                         "transpose_to" + encoded({2, 0, 60, 0}) +
                         graph_with({encoded({4, 0, 0, 0}), encoded({4, 1, 11, 1, 0})});
  for (std::uint64_t i = 0; i < 59; ++i) {
    const std::string call = encoded({5, i, 0, 0});
    contents += encoded({0}) + graph_with({call, encoded({6, 0, 0}), call, encoded({6, 0, 0})});
  }
  const test::folder here;
  CHECK(tells(own_parts().error_in(here.with(framed(contents + graph_with({})))), "too large"));
}
