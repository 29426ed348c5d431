// What the snippets of each page take for granted. snippets.py says how they are run.
#pragma once

#include "support/paths.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace docs {

/// Returns true. A page that does not run is only compiled.
bool list(const char* name, void (*page)(), bool runs);

} // namespace docs

namespace given {

using numbers = std::vector<double>;
using value = sinter::graph::value;

struct page {
  static constexpr bool runs = true;

  numbers xs{0.5, 1, 2};
  numbers ys{1, -1, 1};

  static void forget_output();
  /// Throws unless that is what has been written since.
  static void expect(const std::string& text);
};

/// Its snippets go on with a graph.
struct graph_page : page {
  sinter::graph g;
  value x = g.input("x");
};

using readme = page;
using accurate = page;
using api = page;
using architecture = page;
using extending = page;
using guide = page;
using likelihoods = page;
using loops = page;
using rules = page;
using tutorial = page;
using vectors = page;

struct arrays : page {
  std::size_t rows = 2;
  std::size_t columns = 3;
  numbers biases{1, 2, 3};
  sinter::array<double, 2> xs{{1, 2}, {3, 4}, {5, 7}};
  numbers w{0, 0};
  double cost = 0;
};

struct execution : page {
  numbers values = numbers(3);
  numbers slopes = numbers(3);
  std::map<std::string, numbers> table{{"x", xs}};
};

struct gamma_op {
  static constexpr sinter::op_traits traits{.name = "gamma"};
  static double eval(double x) { return std::tgamma(x); }
};

struct files : graph_page {
  using gamma_op = given::gamma_op;
  value w = g.input("w");
  value loss = sum(square(w * x));
  numbers weights{1, 2, 3};
  static void nothing(std::span<const double> /*x*/) {}
  decltype(sinter::effect("", nothing)) check = sinter::effect("check", nothing);
};

struct models : page {
  sinter::array<double, 2> xs{{1, 2}, {3, 4}, {5, 7}};
  sinter::array<double, 2> ys{{1}, {0}, {1}};
  sinter::array<double, 2> more_xs = xs;
  sinter::array<double, 2> more_ys = ys;
  sinter::array<double, 2> weights{{0.1}, {0.2}};
  numbers biases{0};
};

/// tests/runtime/distributed/ runs such code, on several ranks.
struct mpi : graph_page {
  static constexpr bool runs = false;
  std::vector<value> weights;
  std::vector<value> updated;
  value losses;
  std::vector<sinter::any_argument> learned;
  std::vector<sinter::any_argument> arguments;
  double batch_size = 1;
  double rate = 1;
  int steps = 1;
};

struct native : graph_page {
  value a = g.parameter("a");
  value y = g.input("y");
  numbers out = numbers(3);
};

struct optimizers : graph_page {
  value formula = log(1 + x);
};

struct runtime : page {
  std::vector<value> outputs{sinter::graph().input("x")};
};

struct text : page {
  using gamma_op = given::gamma_op;
  std::string cell = "gamma(x)";
};

} // namespace given
