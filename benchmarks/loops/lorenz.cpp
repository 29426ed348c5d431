// Runge-Kutta steps of Lorenz systems, with the gradient. An element is one step of one system.
#include "loops/lorenz.hpp"
#include "../timing.hpp"
#include "jobs.hpp"

#include <sinter/runtime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace bench {
namespace {

constexpr std::size_t systems = 100'000;
constexpr int steps = 100;
constexpr double h = 0.01;

std::span<double> nth_array(std::vector<double>& all, std::size_t k) {
  return std::span(all).subspan(k * systems, systems);
}

} // namespace

void add_lorenz(comparisons& table) {
  const auto parameters = std::make_shared<std::vector<double>>(3 * systems);
  constexpr std::array centres{10.0, 28.0, 8.0 / 3};
  for (unsigned k = 0; k < centres.size(); ++k) {
    std::span each = nth_array(*parameters, k);
    fill_uniform(each, 0.9 * centres[k], 1.1 * centres[k], k);
  }
  std::vector<double> wanted(4 * systems);
  lorenz_by_fast_loops(systems, parameters->data(), steps, h, wanted.data());
  sinter::graph g;
  const std::array in{g.input("sigma"), g.input("rho"), g.input("beta"), g.parameter("steps"),
                      g.parameter("h")};
  const auto model = sinter::compile(g.inputs(), std::apply(sinter::fuse(example::lorenz), in));

  const auto out = std::make_shared<std::vector<double>>(wanted.size());
  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    std::ranges::fill(*out, NAN);
    run();
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      require_near(name, (*out)[k], wanted[k], 1e-9 * (1 + std::abs(wanted[k])));
    }
    enter("lorenz/" + name, systems * steps, run);
  };
  const auto call = [=](const auto& f) {
    f.into(nth_array(*out, 0), nth_array(*out, 1), nth_array(*out, 2), nth_array(*out, 3))(
        nth_array(*parameters, 0), nth_array(*parameters, 1), nth_array(*parameters, 2), steps, h);
  };
  add("by hand", [=] { lorenz_by_fast_loops(systems, parameters->data(), steps, h, out->data()); });
  add("fuse", [=] { call(sinter::fuse(example::lorenz)); });
  add("graph", [=] { call(model); });
  table.insert(table.end(),
               {{"Lorenz: hand-derived vectorized loop / `fuse`", "lorenz/by hand", "lorenz/fuse"},
                {"Lorenz: JAX / `fuse`", "lorenz/jax", "lorenz/fuse"},
                {"Lorenz: graph / `fuse`", "lorenz/graph", "lorenz/fuse"}});
}

} // namespace bench
