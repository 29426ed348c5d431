// What the docs let threads share. ThreadSanitizer runs all that has the tag [threads].
#include "support/arrays.hpp"

#include <sinter/sinter.hpp>

#include <algorithm>
#include <cfenv>
#include <cstddef>
#include <future>
#include <span>
#include <string>
#include <vector>

namespace {

/// The results of four threads that start together.
auto on_four_threads(const auto& work) {
  std::vector<std::future<decltype(work())>> running(4);
  std::ranges::generate(running, [&] { return std::async(std::launch::async, work); });
  std::vector<decltype(work())> results;
  results.reserve(running.size());
  for (auto& each : running) {
    results.push_back(each.get());
  }
  return results;
}

TEST_CASE("threads share an optimizer, each with a graph of its own", "[hardening][threads]") {
  const sinter::pipeline shared = sinter::pipeline(sinter::fast).without("fma");
  const auto work = [&] {
    sinter::graph g;
    const auto y = sinter::parse(g, "log(1 + exp(x)) + erf(x) * sqrt(x * x + y * y) / 3");
    const auto f = sinter::compile(g.inputs(), {y, diff(y, g.inputs()[0])}, shared);
    return to_text(optimize(y, shared)) + std::to_string(f(0.5, 2)[1].item<double>());
  };
  const std::vector<std::string> results = on_four_threads(work);
  CHECK(results == std::vector(4, work()));
}

TEST_CASE("threads share functions that need buffers", "[hardening][threads]") {
  static constexpr auto centred = [](auto x) { return exp(x) - mean(exp(x)); };
  sinter::graph g;
  const auto x = g.input("x");
  const auto compiled = sinter::compile({x}, {centred(x)});
  const auto xs = test::uniform<double>(50'000, -1, 1);
  const auto work = [&] {
    return test::same_bits(compiled(xs)[0], sinter::any_array(sinter::fuse(centred)(xs)));
  };
  CHECK(on_four_threads(work) == std::vector(4, true));
}

TEST_CASE("threads make routines and look their names up", "[hardening][threads]") {
  const auto work = [] {
    sinter::graph g;
    const auto idle = sinter::routine("idle", [](std::span<const double>, std::span<double>) {});
    return dependencies(idle(g.input("x")), {"idle"}).size();
  };
  CHECK(on_four_threads(work) == std::vector<std::size_t>(4, 1));
}

/// Flushes subnormal results to zero, or stops doing so.
void toggle_flushing() {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() ^ 0x8000U);
#else
  std::fenv_t mode;
  std::fegetenv(&mode);
  mode.__fpcr ^= 1U << 24;
  std::fesetenv(&mode);
#endif
}

TEST_CASE("worker threads follow the caller's floating-point mode", "[hardening][threads]") {
  static constexpr auto formula = [](auto x) { return x / 3e10; };
  sinter::graph g;
  const auto x = g.input("x");
  const auto compiled = sinter::compile({x}, {formula(x)});
  std::vector<double> xs(1 << 20, 1e-300);
  const auto run = [&](int threads) {
    const sinter::any_array fused(sinter::fuse(formula).on(sinter::threads(threads))(xs));
    CHECK(test::same_bits(compiled.on(sinter::threads(threads))(xs)[0], fused));
    return fused;
  };
  const sinter::any_array subnormal = run(2); // The threads start in the default mode.

  toggle_flushing();
  const bool flushes_alike = test::same_bits(run(2), run(1));
  const double flushed = run(2).as<double>().back();
  toggle_flushing();
  CHECK((flushes_alike && flushed == 0));

  std::fesetround(FE_UPWARD);
  const bool rounds_alike = test::same_bits(run(2), run(1));
  std::fesetround(FE_TONEAREST);
  CHECK(rounds_alike);
  CHECK(test::same_bits(run(2), subnormal));
  CHECK(subnormal.as<double>().back() != 0);

  std::ranges::fill(xs, 0);
  xs.back() = 1e-300;
  std::feclearexcept(FE_ALL_EXCEPT);
  (void)run(2);
  CHECK(std::fetestexcept(FE_UNDERFLOW) != 0);
}

} // namespace
