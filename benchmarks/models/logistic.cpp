// The fused cost of a logistic regression, with its whole gradient and alone.
#include "../timing.hpp"
#include "comparisons.hpp"

#include <sinter/sinter.hpp>

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace bench {
namespace {

constexpr auto logistic_cost = [](auto x, auto y, auto w, auto b) {
  return mean(log(1 + exp(-y * (sum(x * w, -1) + b))));
};

constexpr auto logistic_gradient = [](auto x, auto y, auto w, auto b) {
  auto cost = logistic_cost(x, y, w, b);
  return sinter::outputs(cost, grad(cost, w), grad(cost, b));
};

struct regression {
  std::size_t rows = 0;
  std::size_t columns = 0;
  sinter::array<double, 2> x = sinter::array<double, 2>({rows, columns});
  sinter::array<double> y = sinter::array<double>(rows);
  sinter::array<double> w = sinter::array<double>(columns);
  double b = 0.25;

  double cost_alone = NAN;
  double cost = NAN;
  sinter::array<double> w_slope = sinter::array<double>(columns, NAN);
  double b_slope = NAN;

  void check(const std::string& name) const {
    long double exact_cost = 0;
    long double exact_b = 0;
    std::vector<long double> exact_w(columns);
    for (std::size_t i = 0; i < rows; ++i) {
      long double score = b;
      for (std::size_t j = 0; j < columns; ++j) {
        score += x[i * columns + j] * w[j];
      }
      const long double slope = -y[i] / (1 + std::exp(y[i] * score)) / rows;
      exact_cost += std::log1p(std::exp(-y[i] * score)) / rows;
      exact_b += slope;
      for (std::size_t j = 0; j < columns; ++j) {
        exact_w[j] += slope * x[i * columns + j];
      }
    }
    require_near(name, cost_alone, exact_cost, 1e-12);
    require_near(name, cost, exact_cost, 1e-12);
    require_near(name, b_slope, exact_b, 1e-12);
    for (std::size_t j = 0; j < columns; ++j) {
      require_near(name, w_slope[j], exact_w[j], 1e-12);
    }
  }
};

void add_regression(comparisons& table, std::size_t rows, std::size_t columns) {
  const auto data = std::make_shared<regression>(regression{rows, columns});
  fill_uniform(data->x, -1, 1, 1);
  fill_uniform(data->y, -1, 1, 2);
  fill_uniform(data->w, -1, 1, 3);
  for (double& label : data->y) {
    label = std::copysign(1.0, label);
  }

  const auto alone = [data] {
    sinter::fuse(logistic_cost).into(data->cost_alone)(data->x, data->y, data->w, data->b);
  };
  const auto with_gradient = [data] {
    sinter::fuse(logistic_gradient)
        .into(data->cost, data->w_slope, data->b_slope)(data->x, data->y, data->w, data->b);
  };
  alone();
  with_gradient();

  const std::string size = std::to_string(rows) + 'x' + std::to_string(columns);
  const std::string name = "logistic/" + size;
  data->check(name);
  enter(name + "/cost", data->x.size(), alone);
  enter(name + "/gradient", data->x.size(), with_gradient);
  table.push_back({"logistic loss, fuse, " + size + ": with gradient / alone", name + "/gradient",
                   name + "/cost"});
}

} // namespace

void add_logistic_gradient(comparisons& table) {
  add_regression(table, 1024, 32);
  add_regression(table, 16384, 256);
}

} // namespace bench
