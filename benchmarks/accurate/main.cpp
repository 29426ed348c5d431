// The suite's kernels in double under `accurate`, against `stable` and against MPFR at 128 bits;
// and the cost of `accurate` where some or all of the elements are doubtful.
#include "../suite/formulas.hpp"
#include "../suite/kernels.hpp"
#include "../timing.hpp"
#include "in_mpfr.hpp"

#include <sinter/accurate.hpp>
#include <sinter/runtime.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace {

constexpr std::size_t length = 16384;
/// MPFR takes only so many of the elements.
constexpr std::size_t sample = 256;

using column = std::vector<double>;

struct row {
  std::string name;
  double doubtful_share = 0;
};

template <std::size_t Inputs, std::size_t Scalars, std::size_t Outputs>
struct job {
  std::array<column, Inputs> inputs;
  std::array<double, Scalars> scalars{};
  std::array<column, Outputs> outputs;

  void run(const auto& f) {
    const auto call = std::apply([&](auto&... each) { return f.into(each...); }, outputs);
    std::apply(
        [&](const auto&... each) {
          std::apply([&](auto... numbers) { call(each..., numbers...); }, scalars);
        },
        inputs);
  }
};

template <std::size_t K>
constexpr auto peer_formula = std::get<K>(bench::formula::all);

/// The peer has no `diff`, so it gets this derivative by hand.
template <std::size_t K>
  requires(bench::kernels[K].name == "gelu_slope")
constexpr auto peer_formula<K> = [](auto x) {
  const auto scale = sqrt(2 / sinter::pi);
  const auto t = tanh(scale * (x + 0.044715 * pow(x, 3)));
  return sinter::outputs(0.5 * x * (1 + t),
                         0.5 * (1 + t + x * (1 - t * t) * (scale + scale * 0.044715 * 3 * x * x)));
};

template <class Results>
std::vector<sinter::graph::value> listed(const Results& results) {
  if constexpr (sinter::expression<Results>) {
    return {results};
  } else {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return std::vector{results.template get<K>()...};
    }(std::make_index_sequence<std::tuple_size_v<Results>>{});
  }
}

template <bool IsSummed, std::size_t Inputs, std::size_t Scalars, std::size_t Outputs>
row enter(const std::string& name, auto formula, auto peer_formula,
          const std::shared_ptr<job<Inputs, Scalars, Outputs>>& data) {
  for (column& each : data->outputs) {
    each.resize(IsSummed ? 1 : length);
  }
  sinter::graph g;
  const auto written = [&]<std::size_t... I, std::size_t... S>(std::index_sequence<I...>,
                                                               std::index_sequence<S...>) {
    const std::array inputs{g.input('x' + std::to_string(I))...};
    return peer_formula(inputs[I]..., g.constant(data->scalars[S], sinter::dtype::float64)...);
  }(std::make_index_sequence<Inputs>{}, std::make_index_sequence<Scalars>{});
  const auto peer = std::make_shared<bench::in_mpfr>(listed(written));

  const sinter::accuracy_report report;
  data->run(sinter::fuse(formula, sinter::accurate));
  const std::size_t checked = IsSummed ? length : sample;
  const std::vector<column> wanted = (*peer)(data->inputs, checked);
  for (std::size_t k = 0; k < Outputs; ++k) {
    for (std::size_t i = 0; i < wanted[k].size(); ++i) {
      if (!(std::abs(data->outputs[k][i] - wanted[k][i]) <= 1e-12 * std::abs(wanted[k][i]))) {
        throw std::runtime_error(name + " differs from MPFR");
      }
    }
  }
  bench::enter(name + "/stable", length, [=] { data->run(sinter::fuse(formula)); });
  bench::enter(name + "/accurate", length,
               [=] { data->run(sinter::fuse(formula, sinter::accurate)); });
  bench::enter(name + "/mpfr", sample, [=] { (void)(*peer)(data->inputs, sample); });
  return {name, static_cast<double>(report.recomputed) / (length * Outputs)};
}

column uniform(double low, double high) {
  static std::mt19937_64 engine(1); // NOLINT(*-msc*): runs are to repeat
  std::uniform_real_distribution<double> number(low, high);
  column all(length);
  for (double& each : all) {
    each = number(engine);
  }
  return all;
}

template <std::size_t K>
row enter_kernel() {
  constexpr const bench::kernel& own = bench::kernels[K];
  const auto data = std::make_shared<job<own.input_count(), own.scalar_count(), own.outputs>>();
  for (std::size_t i = 0; i < own.input_count(); ++i) {
    data->inputs.at(i) = uniform(own.inputs.at(i).low, own.inputs.at(i).high);
  }
  for (std::size_t i = 0; i != own.scalar_count(); ++i) {
    data->scalars.at(i) = own.scalars.at(i).value;
  }
  return enter < own.are ==
         bench::results::summed >
             (std::string(own.name), std::get<K>(bench::formula::all), peer_formula<K>, data);
}

/// x - sin(x), where one element in so many is about `small`.
row enter_doubtful(const std::string& name, std::size_t period, double small) {
  const auto data = std::make_shared<job<1, 0, 1>>();
  data->inputs[0] = uniform(1, 2);
  for (std::size_t i = 0; i < length; i += period) {
    data->inputs[0][i] *= small;
  }
  constexpr auto formula = [](auto x) { return x - sin(x); };
  return enter<false>(name, formula, formula, data);
}

void print(const bench::timings& times, const std::vector<row>& rows) {
  std::cout << std::fixed << std::setprecision(2)
            << "\n| kernel | accurate, ns | computed again, % | over stable | MPFR over accurate "
               "|\n|---|---|---|---|---|\n";
  double slower = 0;
  double faster = 0;
  for (const auto& [name, share] : rows) {
    const double own = times.at(name + "/accurate");
    const double over_stable = own / times.at(name + "/stable");
    const double under_mpfr = times.at(name + "/mpfr") / own;
    std::cout << "| " << name << " | " << own << " | " << 100 * share << " | " << over_stable
              << " | " << under_mpfr << " |\n";
    slower += std::log(over_stable) / static_cast<double>(rows.size());
    faster += std::log(under_mpfr) / static_cast<double>(rows.size());
  }
  std::cout << "| geometric mean | | | " << std::exp(slower) << " | " << std::exp(faster) << " |\n";
}

} // namespace

int main(int argc, char** argv) try {
  if (!bench::initialize(argc, argv)) {
    return 2;
  }
  // The lint would spend minutes on the others, and see the same code again.
#if defined(__clang_analyzer__)
  constexpr std::size_t count = 1;
#else
  constexpr std::size_t count = bench::suite_size;
#endif
  const auto suite = []<std::size_t... K>(std::index_sequence<K...>) {
    return std::vector{enter_kernel<K>()...};
  }(std::make_index_sequence<count>{});
  const std::vector doubtful{enter_doubtful("none doubtful", length, 1),
                             enter_doubtful("1% near 1e-5", 100, 1e-5),
                             enter_doubtful("all near 1e-5", 1, 1e-5)};
  const bench::timings times = bench::least_times();
  print(times, suite);
  print(times, doubtful);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
