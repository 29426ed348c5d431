// Fits a gamma distribution to lifetimes, some of which outlast the study, by maximum likelihood.
// The likelihood is the textbook's. Its scores need the derivative of gammainc in the shape.
#include <sinter/sinter.hpp>

#include <cmath>
#include <iostream>

namespace {

constexpr double true_shape = 2.5;
constexpr double true_rate = 0.4;
constexpr double study_length = 8;

/// Inverts the distribution function at a uniform number, and cuts the lifetime off at the end of
/// the study.
constexpr auto simulate = sinter::fuse([](auto subject) {
  const auto p = sinter::random_uniform(1, subject);
  const auto life =
      sinter::root([=](auto t) { return gammainc(true_shape, true_rate * t) - p; }, 0.0, 200.0);
  return sinter::outputs(min(life, study_length), life > study_length);
});

/// The log-likelihood, its gradient, and the sums of products of the scores. The parameters are
/// logarithms, which keeps the shape and the rate positive.
constexpr auto likelihood =
    sinter::fuse([](auto t, auto is_censored, auto log_shape, auto log_rate) {
      const auto a = exp(log_shape);
      const auto b = exp(log_rate);
      const auto each = where(is_censored, log(1 - gammainc(a, b * t)),
                              a * log(b) - lgamma(a) + (a - 1) * log(t) - b * t);
      const auto u = diff(each, log_shape);
      const auto v = diff(each, log_rate);
      return sinter::outputs(sum(each), sum(u), sum(v), sum(u * u), sum(u * v), sum(v * v));
    });

} // namespace

int main() {
  const auto [times, censored] = simulate(sinter::arange(20'000));

  // This is the method of Berndt, Hall, Hall and Hausman: Newton's, with those products in place of
  // the Hessian. Their inverse is also the covariance of the estimates.
  double log_shape = 0;
  double log_rate = std::log(0.2);
  for (int step = 1; step <= 100; ++step) {
    const auto [total, u, v, uu, uv, vv] = likelihood(times, censored, log_shape, log_rate);
    const double determinant = uu * vv - uv * uv;
    const double shape_step = (vv * u - uv * v) / determinant;
    const double rate_step = (uu * v - uv * u) / determinant;
    const double length = std::hypot(shape_step, rate_step);
    log_shape += shape_step / (1 + length);
    log_rate += rate_step / (1 + length);
    if (length < 1e-10) {
      const double shape = std::exp(log_shape);
      const double rate = std::exp(log_rate);
      const double shape_error = shape * std::sqrt(vv / determinant);
      const double rate_error = rate * std::sqrt(uu / determinant);
      std::cout << "log-likelihood " << total << " after " << step << " steps\n"
                << "shape " << shape << " +- " << shape_error << ", simulated with " << true_shape
                << '\n'
                << "rate " << rate << " +- " << rate_error << ", simulated with " << true_rate
                << '\n';
      const bool is_near = std::abs(shape - true_shape) < 3 * shape_error &&
                           std::abs(rate - true_rate) < 3 * rate_error;
      return is_near ? 0 : 1;
    }
  }
  std::cerr << "the fit did not converge\n";
  return 1;
}
