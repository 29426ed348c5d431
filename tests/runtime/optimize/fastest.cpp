// Choosing among optimizers by the time that their results take.
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/symbols.hpp"

#include <sinter/runtime.hpp>
#include <sinter/runtime/graph/collective.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

using sinter::arg;
using sinter::optimize;
using sinter::pipeline;
using sinter::rule;
using sinter::sample_inputs;
using sinter::patterns::a;
using sinter::patterns::b;

namespace {

using value = sinter::graph::value;

constexpr auto sin_to_cos = rule<"sin_to_cos">(sin(a), cos(a));

/// Ranks that count the attempts to communicate with them.
struct counting_ranks final : sinter::detail::runtime::communicator {
  mutable int calls = 0;

  [[nodiscard]] bool is(const communicator& other) const override { return &other == this; }
  [[nodiscard]] std::size_t size() const override { return 2; }
  void guard(const std::function<void()>& work) const override { work(); }
  void reduce(sinter::reduction /*how*/, sinter::dtype /*type*/, const void* /*from*/, void* /*to*/,
              std::size_t /*count*/) const override {
    ++calls;
  }
  void agree(std::string_view /*plan*/,
             std::span<const communicator* const> /*used*/) const override {
    ++calls;
  }
  void withdraw(std::string_view /*cause*/) const override { ++calls; }
};

struct with_inputs {
  sinter::graph g;
  value x = g.input("x");
  value y = g.input("y");
};

} // namespace

TEST_CASE_METHOD(with_inputs, "a choice by time runs each alternative, but never an effect",
                 "[graph]") {
  // Which is faster is not for a test to say.
  std::size_t elements = 0;
  const auto count = [&](std::span<const double> from, std::span<double> /*to*/) {
    elements += from.size();
  };
  const auto counted = sinter::routine("counted", count);
  const pipeline choice = sinter::fastest(pipeline(), sin_to_cos);
  const value got = optimize(counted(sin(x)), choice);
  CHECK((got.is(counted(sin(x))) || got.is(counted(cos(x)))));
  CHECK(elements >= 2 * std::size_t{4096});

  elements = 0;
  const value noisy = sinter::effect("noisy", count)(sin(x) * 1);
  CHECK(optimize(noisy, checking(sinter::fastest(pipeline(), sinter::strict)))
            .operands()[0]
            .is(sin(x)));
  CHECK(elements == 0);
}

TEST_CASE_METHOD(with_inputs, "a choice by time runs on a copy of the user's samples", "[graph]") {
  std::vector<double> seen;
  const auto noted =
      sinter::routine("noted", [&](std::span<const double> from, std::span<double> to) {
        seen.assign(from.begin(), from.end());
        std::ranges::copy(from, to.begin());
      });
  const value w = g.parameter("w");
  const value formula = mean(noted(x) * sin(y), 1) * w;

  std::vector<double> xs{1, 2, 3};
  const sinter::array<double, 2> ys{{4}, {5}};
  const std::vector<sinter::any_argument> listed{arg("w") = 2, arg("y") = ys, arg("x") = xs};
  const std::vector<pipeline> choices{
      fastest(sample_inputs(xs, ys, 0.5), pipeline(), sin_to_cos),
      fastest(sample_inputs(xs, arg("w") = 2, arg("y") = ys), sinter::strict, sinter::fast),
      fastest(sample_inputs(listed), std::vector<pipeline>{sinter::stable})};
  xs.assign(1000, -1);
  for (const pipeline& choice : choices) {
    seen.clear();
    (void)optimize(formula, choice);
    CHECK((!seen.empty() && std::ranges::min(seen) >= 1 && std::ranges::max(seen) == 3));
  }

  // Only the inputs that the outputs depend on need samples, and the others are not looked at.
  CHECK(optimize(sin(y), fastest(sample_inputs(arg("y") = ys), sin_to_cos)).is(cos(y)));
  CHECK(optimize(sin(w), fastest(sample_inputs(xs, std::vector<float>(2), 1), sin_to_cos))
            .is(cos(w)));
  // An alternative may drop the only array op, though the inputs do not broadcast together.
  const pipeline dropping = rule<"dropping">(a - b, a);
  const std::vector<double> pair{1, 2};
  CHECK(optimize(x - sum(y), fastest(sample_inputs(xs, pair), dropping)).is(x));
}

TEST_CASE_METHOD(with_inputs, "samples that do not fit are refused", "[graph]") {
  const std::vector<double> three(3);
  const auto refuses = [&](const char* cause, const auto&... given) {
    return test::refuses(cause, [&] {
      (void)optimize(sum(sin(x) * y), fastest(sample_inputs(given...), pipeline(), sin_to_cos));
    });
  };
  CHECK(refuses("the samples of fastest(...) do not fit: argument y is missing", three));
  CHECK(refuses("is missing"));
  CHECK(refuses("there are 3 of them, and the graph takes 2", three, three, three));
  CHECK(refuses("no input named yy", three, arg("yy") = three));
  CHECK(refuses("argument x is given twice", three, arg("x") = three));
  CHECK(refuses("sample 2 has no name", arg("x") = three, three));
  CHECK(refuses("do not fit: argument y is float64, and was given an array of float32", three,
                std::vector<float>(3)));
  CHECK(refuses("do not fit: ", three, std::vector<double>(4)));
}

TEST_CASE_METHOD(with_inputs, "an effect is not run on the user's samples", "[graph]") {
  std::size_t calls = 0;
  const auto noisy = sinter::effect("noisy", [&](std::span<const double> /*x*/) { ++calls; });
  const value formula = sum(after(x * 1, noisy(x)));
  const auto on = [](const auto& xs) {
    return fastest(sample_inputs(xs), pipeline(), sinter::strict);
  };
  CHECK(optimize(formula, on(std::vector<double>(3))).is(optimize(formula, sinter::strict)));
  CHECK(test::refuses("float32", [&] { (void)optimize(formula, on(std::vector<float>(3))); }));
  CHECK(calls == 0);
}

TEST_CASE_METHOD(with_inputs, "a collective is not run on the user's samples", "[graph]") {
  using sinter::detail::runtime::access;
  const auto ranks = std::make_shared<counting_ranks>();
  const auto& nodes = access::arena_of(x);
  const value total = access::wrap(
      nodes, all_reduced(*nodes, access::node_of(x), ranks, sinter::reduction::sum, {}));
  const sample_inputs samples(std::vector<double>(3));
  CHECK(optimize(total * 1, fastest(samples, pipeline(), sinter::strict)).is(total));
  CHECK(ranks->calls == 0);
}
