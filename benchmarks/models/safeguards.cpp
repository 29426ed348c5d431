// What it costs to keep reductions in range: `stable` against `strict`, on ordinary numbers.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/sinter.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace bench {
namespace {

void add_formula(comparisons& table, const std::string& name, auto formula, auto elements) {
  fill_uniform(elements, -5, 5, 1);
  const auto in = std::make_shared<decltype(elements)>(std::move(elements));
  const auto written = sinter::fuse(formula, sinter::strict);
  const auto stabilized = sinter::fuse(formula);
  const auto out = std::make_shared<decltype(written(*in))>(written(*in));
  const double miss = sinter::fuse([](auto got, auto wanted) {
    return reduce_max(abs(got / wanted - 1));
  })(stabilized(*in), *out);
  require_near(name, miss, 0, 1e-14L);
  enter(name + "/strict", in->size(), [=] { written.into (*out)(*in); });
  enter(name + "/stable", in->size(), [=] { stabilized.into (*out)(*in); });
  table.push_back({name + ": stable / strict", name + "/stable", name + "/strict"});
}

} // namespace

void add_safeguards(comparisons& table) {
  for (const std::size_t size : {16U, 4096U}) {
    const std::string count = ", " + std::to_string(size);
    const sinter::array<double> elements(size);
    add_formula(table, "norm" + count, [](auto x) { return sqrt(sum(x * x)); }, elements);
    add_formula(table, "log-sum-exp" + count, [](auto x) { return log(sum(exp(x))); }, elements);
  }
  for (const auto& [rows, columns] : {std::pair(8U, 8U), std::pair(256U, 128U)}) {
    const std::string size = ", " + std::to_string(rows) + 'x' + std::to_string(columns);
    const sinter::array<double, 2> elements({rows, columns});
    add_formula(
        table, "norms of rows" + size, [](auto x) { return sqrt(sum(x * x, -1)); }, elements);
    add_formula(
        table, "textbook softmax" + size,
        [](auto x) { return exp(x) / sum(exp(x), -1, sinter::keepdims); }, elements);
  }
}

} // namespace bench
