// The cost of the example's network, with its whole gradient and alone. An element is a sample.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <network/data.hpp>
#include <network/model.hpp>

#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench {
namespace {

/// It refers to its own arrays, so it stays where it is made.
struct training {
  network::batch batch;
  network::arrays weights;
  network::arrays slopes;
  float cost = NAN;
  std::vector<sinter::any_argument> arguments{batch.samples, batch.targets};
  std::vector<sinter::any_argument> outputs;

  training(const network::widths& size, std::size_t rows)
      : batch(network::data_source(size).draw(1, rows)), weights(network::initial_weights(size)),
        slopes(network::zero_weights(size)) {
    arguments.insert(arguments.end(), weights.begin(), weights.end());
    outputs.emplace_back(network::real, &cost, sinter::shape());
    outputs.insert(outputs.end(), slopes.begin(), slopes.end());
  }
};

/// Along its gradient, the cost must rise by the gradient's length.
void check_slopes(const std::string& name, training& data, const sinter::compiled_function& cost) {
  constexpr double step = 0.01;
  for (std::size_t k = 0; k < data.weights.size(); ++k) {
    const std::span<float> weights = data.weights[k].as<float>();
    const std::span<const float> slopes = data.slopes[k].as<float>();
    double length = 0;
    for (const double slope : slopes) {
      length = std::hypot(length, slope);
    }
    const auto cost_after = [&](double distance) {
      for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] += static_cast<float>(distance * slopes[i] / length);
      }
      return cost(data.arguments)[0].item<float>();
    };
    const double above = cost_after(step);
    const double below = cost_after(-2 * step);
    require_near(name, data.cost, cost_after(step), 1e-5);
    require_near(name, length, (above - below) / (2 * step), 0.01 * length);
  }
}

void add_network(comparisons& table, const network::widths& size, std::size_t rows) {
  const network::model net;
  std::vector<network::value> outputs = grad(net.cost(), net.weights);
  outputs.insert(outputs.begin(), net.cost());
  const auto cost = sinter::compile(net.g.inputs(), {net.cost()});
  const auto gradient = sinter::compile(net.g.inputs(), outputs);

  const auto data = std::make_shared<training>(size, rows);
  const auto alone = [=] { cost.into(data->cost)(data->arguments); };
  const auto with_gradient = [=] { gradient.into(data->outputs)(data->arguments); };
  with_gradient();

  const std::string layers = std::to_string(size.inputs) + '-' + std::to_string(size.hidden) + '-' +
                             std::to_string(size.classes);
  const std::string name = "network/" + layers;
  check_slopes(name, *data, cost);
  enter(name + "/cost", rows, alone);
  enter(name + "/gradient", rows, with_gradient);
  table.push_back(
      {"network " + layers + ", graph, " + std::to_string(rows) + " samples: with gradient / alone",
       name + "/gradient", name + "/cost"});
}

} // namespace

void add_network_gradient(comparisons& table) {
  add_network(table, {16, 64, 4}, 128);
  add_network(table, {784, 256, 10}, 256);
}

} // namespace bench
