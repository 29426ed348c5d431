// The special functions on arrays, against a loop over Boost.Math's. Boost is told to compute in
// the type that it is given, which is faster than its default. The results are compared first.
#include "../timing.hpp"

#include <sinter/sinter.hpp>

#include <boost/math/distributions/logistic.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/polygamma.hpp>
#include <boost/math/special_functions/sinc.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <numbers>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace peer = boost::math;
using policy = peer::policies::policy<peer::policies::promote_float<false>,
                                      peer::policies::promote_double<false>>;

constexpr std::size_t length = 4096;

/// x and y are uniform in this range, and p between 0 and 1.
struct range {
  double low;
  double high;
};

template <class T>
struct arrays {
  std::vector<T> x, y, p, ours, theirs;

  explicit arrays(range of) : ours(length), theirs(length) {
    std::mt19937_64 engine(1); // NOLINT(*-msc*): runs are to repeat
    std::uniform_real_distribution<double> number(of.low, of.high);
    std::uniform_real_distribution<double> fraction(0, 1);
    for (std::size_t i = 0; i < length; ++i) {
      x.push_back(static_cast<T>(number(engine)));
      y.push_back(static_cast<T>(number(engine)));
      p.push_back(static_cast<T>(fraction(engine)));
    }
  }

  /// The tolerance is that of the peer's worst formula.
  [[nodiscard]] bool agree() const {
    return std::ranges::equal(ours, theirs, [](T a, T b) {
      return std::abs(a - b) <=
             1000 * std::numeric_limits<T>::epsilon() * std::max(std::abs(b), T{0.01F});
    });
  }
};

template <class T>
void enter(std::vector<std::string>& names, const std::string& function, range of, auto formula,
           auto by_peer) {
  const auto data = std::make_shared<arrays<T>>(of);
  const auto ours = [=] { sinter::fuse(formula).into(data->ours)(data->x, data->y, data->p); };
  const auto theirs = [=] {
    for (std::size_t i = 0; i < length; ++i) {
      data->theirs[i] = static_cast<T>(by_peer(data->x[i], data->y[i], data->p[i]));
    }
  };
  const std::string& name = names.emplace_back(function + (sizeof(T) == 4 ? " float" : " double"));
  ours();
  theirs();
  if (!data->agree()) {
    throw std::runtime_error("the results of " + name + " differ");
  }
  bench::enter(name + "/sinter", length, ours);
  bench::enter(name + "/boost", length, theirs);
}

template <class T>
std::vector<std::string> enter_all() {
  std::vector<std::string> names;
  const auto add = [&](const char* name, range of, auto formula, auto by_peer) {
    enter<T>(names, name, of, formula, by_peer);
  };
  const peer::normal_distribution<T, policy> normal;
  const peer::logistic_distribution<T, policy> logistic;
  constexpr T pi = std::numbers::pi_v<T>;
  // clang-format off
  add("ndtr", {-6, 6},       [](auto x, auto, auto) { return ndtr(x); },              [=](T x, T, T) { return cdf(normal, x); });
  add("log_ndtr", {-6, 6},   [](auto x, auto, auto) { return log_ndtr(x); },          [=](T x, T, T) { return std::log(cdf(normal, x)); });
  add("erfinv", {-1, 1},     [](auto x, auto, auto) { return erfinv(x); },            [](T x, T, T) { return peer::erf_inv(x, policy()); });
  add("erfcinv", {0, 2},     [](auto x, auto, auto) { return erfcinv(x); },           [](T x, T, T) { return peer::erfc_inv(x, policy()); });
  add("logit", {0, 1},       [](auto x, auto, auto) { return logit(x); },             [=](T x, T, T) { return quantile(logistic, x); });
  add("tgamma", {0.1, 30},   [](auto x, auto, auto) { return tgamma(x); },            [](T x, T, T) { return peer::tgamma(x, policy()); });
  add("lbeta", {1.5, 30},    [](auto x, auto y, auto) { return lbeta(x, y); },        [](T x, T y, T) { return std::log(peer::beta(x, y, policy())); });
  add("polygamma", {0.1, 30}, [](auto x, auto, auto) { return polygamma(2, x); },     [](T x, T, T) { return peer::polygamma(2, x, policy()); });
  add("xlogy", {0.1, 30},    [](auto x, auto y, auto) { return xlogy(x, y); },        [](T x, T y, T) { return x == 0 ? 0 : x * std::log(y); });
  add("xlog1py", {0.1, 30},  [](auto x, auto y, auto) { return xlog1py(x, y); },      [](T x, T y, T) { return x == 0 ? 0 : x * peer::log1p(y, policy()); });
  add("exprel", {-10, 10},   [](auto x, auto, auto) { return exprel(x); },            [](T x, T, T) { return x == 0 ? 1 : peer::expm1(x, policy()) / x; });
  add("sinc", {-10, 10},     [](auto x, auto, auto) { return sinc(x); },              [](T x, T, T) { return peer::sinc_pi(pi * x, policy()); });
  add("i0", {0, 30},         [](auto x, auto, auto) { return i0(x); },                [](T x, T, T) { return peer::cyl_bessel_i(0, x, policy()); });
  add("i1", {0, 30},         [](auto x, auto, auto) { return i1(x); },                [](T x, T, T) { return peer::cyl_bessel_i(1, x, policy()); });
  add("i0e", {0, 30},        [](auto x, auto, auto) { return i0e(x); },               [](T x, T, T) { return peer::cyl_bessel_i(0, x, policy()) * std::exp(-x); });
  add("i1e", {0, 30},        [](auto x, auto, auto) { return i1e(x); },               [](T x, T, T) { return peer::cyl_bessel_i(1, x, policy()) * std::exp(-x); });
  add("gammainc", {0.1, 30}, [](auto a, auto x, auto) { return gammainc(a, x); },     [](T a, T x, T) { return peer::gamma_p(a, x, policy()); });
  add("gammaincc", {0.1, 30}, [](auto a, auto x, auto) { return gammaincc(a, x); },   [](T a, T x, T) { return peer::gamma_q(a, x, policy()); });
  add("betainc", {0.1, 30},  [](auto a, auto b, auto p) { return betainc(a, b, p); }, [](T a, T b, T p) { return peer::ibeta(a, b, p, policy()); });
  // clang-format on
  return names;
}

void print(const bench::timings& times, const std::vector<std::string>& names) {
  double log_total = 0;
  double count = 0;
  std::cout << std::fixed << std::setprecision(2)
            << "\n| function | Sinter | Boost.Math | ratio |\n|---|---|---|---|\n";
  for (const std::string& name : names) {
    if (times.contains(name + "/sinter") && times.contains(name + "/boost")) {
      const double ours = times.at(name + "/sinter");
      const double theirs = times.at(name + "/boost");
      std::cout << "| " << name << " | " << ours << " | " << theirs << " | " << theirs / ours
                << " |\n";
      log_total += std::log(theirs / ours);
      ++count;
    }
  }
  std::cout << "| geometric mean | | | " << std::exp(log_total / count) << " |\n";
}

} // namespace

int main(int argc, char** argv) try {
  if (!bench::initialize(argc, argv)) {
    return 2;
  }
  const std::array tables{enter_all<float>(), enter_all<double>()};
  const bench::timings times = bench::least_times();
  for (const std::vector<std::string>& names : tables) {
    print(times, names);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
