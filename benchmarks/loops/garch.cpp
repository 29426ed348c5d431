// The likelihood of a GARCH(1,1) model with its gradient. An element is one observation.
#include "loops/garch.hpp"
#include "../timing.hpp"
#include "jobs.hpp"

#include <sinter/runtime.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace bench {

void add_garch(comparisons& table) {
  const auto returns = std::make_shared<std::vector<double>>(example::garch_returns(10'000));
  const std::array wanted = example::garch_by_hand(*returns, 1.0, 0.08, 0.12, 0.8);
  sinter::graph g;
  const std::array in{g.input("returns"), g.parameter("first"), g.parameter("omega"),
                      g.parameter("alpha"), g.parameter("beta")};
  const auto model = sinter::compile(g.inputs(), std::apply(example::garch, in));

  const auto out = std::make_shared<std::array<double, 4>>();
  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    out->fill(NAN);
    run();
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      require_near(name, (*out)[k], wanted[k], 1e-9 * std::abs(wanted[k]));
    }
    enter("garch/" + name, returns->size(), run);
  };
  const auto call = [=](const auto& f) {
    f.into((*out)[0], (*out)[1], (*out)[2], (*out)[3])(*returns, 1.0, 0.08, 0.12, 0.8);
  };
  add("by hand", [=] { *out = example::garch_by_hand(*returns, 1.0, 0.08, 0.12, 0.8); });
  add("fuse", [=] { call(sinter::fuse(example::garch)); });
  add("graph", [=] { call(model); });
  table.insert(table.end(), {{"GARCH: `fuse` / hand-derived loop", "garch/fuse", "garch/by hand"},
                             {"GARCH: graph / `fuse`", "garch/graph", "garch/fuse"}});
}

} // namespace bench
