// A bias that is broadcast over rows, and a softmax by rows: both engines against Eigen.
#include "../timing.hpp"
#include "comparisons.hpp"
#include "eigen.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr auto with_bias = [](auto x, auto bias) { return x + bias; };

constexpr auto softmax = [](auto x) {
  auto weight = exp(x - reduce_max(x, -1, sinter::keepdims));
  return weight / sum(weight, -1, sinter::keepdims);
};

template <class T>
struct sheet {
  std::size_t rows = 0;
  std::size_t columns = 0;
  sinter::array<T, 2> in = sinter::array<T, 2>({rows, columns});
  sinter::array<T, 2> out = in;
  sinter::array<T> bias = sinter::array<T>(columns);

  [[nodiscard]] std::vector<double> expected_with_bias() const {
    std::vector<double> all(in.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = in[i] + bias[i % columns];
    }
    return all;
  }

  [[nodiscard]] std::vector<double> expected_softmax() const {
    std::vector<double> all(in.begin(), in.end());
    for (std::size_t first = 0; first < all.size(); first += columns) {
      long double total = 0;
      for (std::size_t i = first; i < first + columns; ++i) {
        all[i] = std::exp(all[i]);
        total += all[i];
      }
      for (std::size_t i = first; i < first + columns; ++i) {
        all[i] /= static_cast<double>(total);
      }
    }
    return all;
  }
};

/// Each writes to `out` of one sheet.
struct engines {
  std::function<void()> eigen;
  std::function<void()> fused;
  std::function<void()> graph;
};

template <class T>
void add_task(comparisons& table, const std::string& task, sheet<T>& data,
              const std::vector<double>& expected, const engines& all) {
  const std::string size = std::to_string(data.rows) + 'x' + std::to_string(data.columns);
  const std::string stem = task + '/' + type_name<T> + '/' + size + '/';
  for (const auto& [engine, run] : {std::pair("Eigen", all.eigen), std::pair("fuse", all.fused),
                                    std::pair("graph", all.graph)}) {
    const std::string name = stem + engine;
    std::ranges::fill(data.out, NAN);
    run();
    for (std::size_t i = 0; i < expected.size(); ++i) {
      require_near(name, data.out[i], expected[i],
                   64 * std::numeric_limits<T>::epsilon() * std::abs(expected[i]));
    }
    enter(name, expected.size(), run);
  }
  const std::string title = task + ", " + type_name<T> + ", " + size + ": Eigen / ";
  for (const char* engine : {"fuse", "graph"}) {
    table.push_back({title + engine, stem + "Eigen", stem + engine});
  }
}

template <class T>
void add_shape(comparisons& table, sinter::dtype type, std::size_t rows, std::size_t columns) {
  const auto data = std::make_shared<sheet<T>>(sheet<T>{rows, columns});
  fill_uniform(data->in, -5, 5, 1);
  fill_uniform(data->bias, -1, 1, 2);
  const eigen_rows<T> eigen{static_cast<std::ptrdiff_t>(rows),
                            static_cast<std::ptrdiff_t>(columns)};

  sinter::graph g;
  const auto x = g.input("x", type);
  const auto bias = g.input("bias", type);
  const auto compiled_bias = sinter::compile({x, bias}, {with_bias(x, bias)});
  const auto compiled_softmax = sinter::compile({x}, {softmax(x)});

  add_task(table, "bias", *data, data->expected_with_bias(),
           {[=] { eigen.add_bias(data->in.data(), data->bias.data(), data->out.data()); },
            [=] { sinter::fuse(with_bias).into(data->out)(data->in, data->bias); },
            [=] { compiled_bias.into(data->out)(data->in, data->bias); }});
  add_task(table, "softmax", *data, data->expected_softmax(),
           {[=] { eigen.softmax(data->in.data(), data->out.data()); },
            [=] { sinter::fuse(softmax).into(data->out)(data->in); },
            [=] { compiled_softmax.into(data->out)(data->in); }});
}

} // namespace

void add_rows(comparisons& table) {
  for (const auto& [rows, columns] : {std::pair(256U, 128U), std::pair(4096U, 1024U)}) {
    add_shape<float>(table, sinter::dtype::float32, rows, columns);
    add_shape<double>(table, sinter::dtype::float64, rows, columns);
  }
}

} // namespace bench
