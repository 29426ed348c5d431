// Work on all pairs of points, whose last axis has a few coordinates: both engines against plain
// loops.
#include "../timing.hpp"
#include "comparisons.hpp"
#include "peers.hpp"
#include "vectors/gravity.hpp"

#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>

namespace bench {
namespace {

using points = sinter::array<double, 2>;

constexpr auto nearest = [](auto p, auto c) { return sum(reduce_min(sum(square(p - c), -1), -1)); };

using example::softening;

constexpr auto forces = [](auto here, auto there, auto mass) {
  auto r = there - here;
  auto d2 = sum(r * r, -1, sinter::keepdims) + softening;
  return sum(r * (mass / (d2 * sqrt(d2))), 1);
};

[[gnu::noinline]] double nearest_by_loops(const points& p, const points& c) {
  const std::size_t width = p.extent(1);
  double total = 0;
  for (std::size_t i = 0; i < p.size(); i += width) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t j = 0; j < c.size(); j += width) {
      double d2 = 0;
      for (std::size_t k = 0; k < width; ++k) {
        d2 += (p[i + k] - c[j + k]) * (p[i + k] - c[j + k]);
      }
      least = std::min(least, d2);
    }
    total += least;
  }
  return total;
}

[[gnu::noinline]] void forces_by_loops(const points& x, const sinter::array<double>& mass,
                                       points& out) {
  for (std::size_t i = 0; i < mass.size(); ++i) {
    double total[3]{};
    for (std::size_t j = 0; j < mass.size(); ++j) {
      const double r[] = {x[3 * j] - x[3 * i], x[3 * j + 1] - x[3 * i + 1],
                          x[3 * j + 2] - x[3 * i + 2]};
      const double d2 = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + softening;
      const double weight = mass[j] / (d2 * std::sqrt(d2));
      for (std::size_t k = 0; k < 3; ++k) {
        total[k] += weight * r[k];
      }
    }
    std::copy_n(total, 3, &out[3 * i]);
  }
}

/// Each contestant writes all of `out`. The first gives the values that the others must match.
void add_job(comparisons& table, const std::string& title, std::size_t pairs, points& out,
             const std::function<void()> (&all)[3]) {
  const char* const names[] = {"plain loops", "fuse", "graph"};
  all[0]();
  const points expected = out;
  for (std::size_t i = 0; i < 3; ++i) {
    std::ranges::fill(out, NAN);
    all[i]();
    for (std::size_t k = 0; k < out.size(); ++k) {
      require_near(title, out[k], expected[k], 1e-10 * (1 + std::abs(expected[k])));
    }
    enter(title + '/' + names[i], pairs, all[i]);
    if (i != 0) {
      table.push_back({title + ": " + names[i] + " / " + names[0], title + '/' + names[i],
                       title + '/' + names[0]});
    }
  }
}

void add_nearest(comparisons& table, std::size_t centres, std::size_t width) {
  struct job {
    points p;
    points c;
    points total = points({1, 1});
  };
  const auto data = std::make_shared<job>(job{points({10'000, width}), points({centres, width})});
  fill_uniform(data->p, 0, 1, 1);
  fill_uniform(data->c, 0, 1, 2);
  const auto p = data->p(sinter::slice(), sinter::newaxis);

  sinter::graph g;
  const auto in = std::pair{g.input("p"), g.input("c")};
  const auto compiled = sinter::compile({in.first, in.second}, {nearest(in.first, in.second)});
  add_job(table,
          "nearest of " + std::to_string(centres) + " centres, " + std::to_string(width) +
              " coordinates",
          p.extent(0) * centres, data->total,
          {[=] { data->total[0] = nearest_by_loops(data->p, data->c); },
           [=] { sinter::fuse(nearest).into(data->total[0])(p, data->c); },
           [=] { compiled.into(data->total[0])(p, data->c); }});
}

void add_bodies(comparisons& table, std::size_t count) {
  struct job {
    points x;
    points force;
    sinter::array<double> mass;
  };
  const auto data = std::make_shared<job>(
      job{points({count, 3}), points({count, 3}), sinter::array<double>(count)});
  fill_uniform(data->x, 0, 1, 1);
  fill_uniform(data->mass, 0.5, 1.5, 2);
  const auto here = data->x(sinter::slice(), sinter::newaxis);
  const auto mass = data->mass(sinter::slice(), sinter::newaxis);

  sinter::graph g;
  const std::array in{g.input("here"), g.input("there"), g.input("mass")};
  const auto compiled = sinter::compile({in[0], in[1], in[2]}, {forces(in[0], in[1], in[2])});
  add_job(table, "n-body, " + std::to_string(count), count * count, data->force,
          {[=] { forces_by_loops(data->x, data->mass, data->force); },
           [=] { sinter::fuse(forces).into(data->force)(here, data->x, mass); },
           [=] { compiled.into(data->force)(here, data->x, mass); }});

  const std::string title = "n-body by vec<3>, " + std::to_string(count);
  const auto by_vectors = sinter::compile(g.inputs(), example::gravity(in[0], in[1], in[2]));
  add_job(table, title, count * count, data->force,
          {[=] { forces_by_loops(data->x, data->mass, data->force); },
           [=] { sinter::fuse(example::gravity).into(data->force)(here, data->x, data->mass); },
           [=] { by_vectors.into(data->force)(here, data->x, data->mass); }});

  const auto apart =
      std::make_shared<std::array<points, 2>>(std::array{points({3, count}), points({3, count})});
  for (std::size_t k = 0; k < 3 * count; ++k) {
    (*apart)[0][k] = data->x(k % count, k / count);
  }
  const auto expert = [=] {
    gravity_by_fast_loops(count, (*apart)[0].data(), data->mass.data(), softening,
                          (*apart)[1].data());
  };
  expert();
  for (std::size_t k = 0; k < 3 * count; ++k) {
    const double wanted = data->force(k % count, k / count);
    require_near(title, (*apart)[1][k], wanted, 1e-10 * (1 + std::abs(wanted)));
  }
  enter(title + "/expert", count * count, expert);
  table.push_back(
      {title + ": fuse / -ffast-math on separate x, y and z", title + "/fuse", title + "/expert"});
}

} // namespace

void add_pairs(comparisons& table) {
  for (const std::size_t centres : {16U, 256U}) {
    for (const std::size_t width : {2U, 4U, 16U}) {
      add_nearest(table, centres, width);
    }
  }
  add_bodies(table, 256);
  add_bodies(table, 2000);
}

} // namespace bench
