// Bundle adjustment's residual with its 2 x 12 Jacobian, against Ceres's dual numbers.
#include "../timing.hpp"
#include "comparisons.hpp"
#include "peers.hpp"
#include "vectors/reprojection.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>

namespace bench {
namespace {

struct observations {
  std::size_t count;
  sinter::array<double, 2> cameras{sinter::shape(count, 9)};
  sinter::array<double, 2> points{sinter::shape(count, 3)};
  sinter::array<double, 2> pixels{sinter::shape(count, 2)};
  sinter::array<double, 2> misses{sinter::shape(count, 2)};
  sinter::array<double, 3> by_camera{sinter::shape(count, 2, 9)};
  sinter::array<double, 3> by_point{sinter::shape(count, 2, 3)};

  void by_jets() {
    reproject_by_jets(count, cameras.data(), points.data(), pixels.data(), misses.data(),
                      by_camera.data(), by_point.data());
  }

  void by_arrays() {
    example::reproject.into(misses, by_camera, by_point)(cameras, points, pixels);
  }

  void by_single_calls() {
    using sinter::view;
    for (std::size_t i = 0; i < count; ++i) {
      example::reproject.into(view<double>(&misses[2 * i], {2}),
                              view<double, 2>(&by_camera[18 * i], {2, 9}),
                              view<double, 2>(&by_point[6 * i], {2, 3}))(
          view<double>(&cameras[9 * i], {9}), view<double>(&points[3 * i], {3}),
          view<double>(&pixels[2 * i], {2}));
    }
  }
};

void require_same(const std::string& title, const auto& got, const auto& wanted) {
  for (std::size_t k = 0; k < got.size(); ++k) {
    require_near(title, got[k], wanted[k], 1e-11 * (1 + std::abs(wanted[k])));
  }
}

void add_observations(comparisons& table, std::size_t count) {
  const auto data = std::make_shared<observations>(observations{count});
  fill_uniform(data->cameras, -0.5, 0.5, 1);
  fill_uniform(data->points, 2, 3, 2);
  fill_uniform(data->pixels, -1, 1, 3);
  for (std::size_t i = 0; i < count; ++i) {
    data->cameras(i, 5) -= 8;
  }
  const std::string title = "bundle adjustment, " + std::to_string(count);
  data->by_jets();
  enter(title + "/jets", count, [=] { data->by_jets(); });

  const observations expected = *data; // NOLINT(*-copy-initialization): it is overwritten
  const auto add = [&](const std::string& name, void (observations::*run)()) {
    std::ranges::fill(data->by_camera, NAN);
    ((*data).*run)();
    require_same(title, data->misses, expected.misses);
    require_same(title, data->by_camera, expected.by_camera);
    require_same(title, data->by_point, expected.by_point);
    enter(title + '/' + name, count, [=] { ((*data).*run)(); });
    table.push_back({title + ": Jet / " + name, title + "/jets", title + '/' + name});
  };
  add("fuse on arrays", &observations::by_arrays);
  add("fuse, one call each", &observations::by_single_calls);
}

} // namespace

void add_bundle_adjustment(comparisons& table) {
  add_observations(table, 2000);
  add_observations(table, 500'000);
}

} // namespace bench
