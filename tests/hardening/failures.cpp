// An allocation that fails, or a user's op that throws, leaks nothing and leaves all usable.
#include "support/allocations.hpp"
#include "support/arrays.hpp"
#include "support/folder.hpp"

#include <sinter/files.hpp>
#include <sinter/scoped_allocation.hpp>
#include <sinter/sinter.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

using value = sinter::graph::value;

struct workbench {
  sinter::graph g;
  value x = g.input("x");
  value w = g.parameter("w");
  value y = log(1 + exp(-w * x)) * pow(x, 3) + x * 2 - x;
  value cost = sum(square(y - mean(y)));
  sinter::array<double, 2> xs{{1, 2, 3}, {4, 5, 6}};

  /// All that a user can see of the graph, and a use of it.
  std::string facts() {
    std::string all = sinter::to_text({y, cost});
    for (const value& input : g.inputs()) {
      all += input.name() + ' ';
    }
    for (const char* name : {"a", "b", "an input with a long name", "a table with a long name"}) {
      all += g.find(name) ? name : "";
    }
    return all + (x - w).name() + numbers(sinter::compile({x, w}, {y})(xs, 0.5)[0]);
  }

  static std::string numbers(const sinter::any_array& all) {
    return {static_cast<const char*>(all.data()), all.size() * sizeof(double)};
  }
};

std::string told(const std::string& text) { return text; }
std::string told(const value& x) { return to_text(x); }
std::string told(const std::vector<value>& all) { return to_text(all); }
std::string told(const sinter::any_array& all) { return workbench::numbers(all); }
std::string told(const std::vector<sinter::any_array>& all) { return told(all.back()); }

/// Fails each allocation of `action` in turn. Empty if all is well.
template <class Result>
std::string fault_in(const std::function<Result(workbench&)>& action) {
  workbench untouched;
  const std::string facts = untouched.facts();
  const std::string wanted = told(action(untouched));
  for (std::size_t after = 0;; ++after) {
    const std::size_t live = test::live_allocations();
    const char* fault = nullptr;
    {
      workbench bench;
      std::optional<Result> result;
      try {
        const test::failing_allocation failure(after);
        result = action(bench);
      } catch (const std::bad_alloc&) {
        fault = bench.facts() == facts ? nullptr : "changes the graph";
      }
      if (fault == nullptr && told(result ? *result : action(bench)) != wanted) {
        fault = "changes the result";
      }
    }
    fault = fault == nullptr && test::live_allocations() != live ? "leaks" : fault;
    if (fault != nullptr) {
      return "a failure of allocation " + std::to_string(after) + ' ' + fault;
    }
    if (!test::failing_allocation::has_failed()) {
      return after == 0 ? "it allocates nothing" : "";
    }
  }
}

bool survives(const auto& action) {
  const std::string fault = fault_in(std::function(action));
  UNSCOPED_INFO(fault);
  return fault.empty();
}

TEST_CASE("a failed allocation in building a graph leaves it as it was", "[hardening]") {
  CHECK(survives([](workbench& b) { return b.g.input("an input with a long name"); }));
  CHECK(survives([](workbench& b) {
    return b.g.constant("a table with a long name", sinter::any_array(b.xs));
  }));
  CHECK(survives(
      [](workbench& b) { return sinter::parse(b.g, "t = a * x; sum(t / (b + exp(t)), 0)"); }));
  const auto long_chain = [](workbench& b) {
    const auto inside = b.g.scope("a scope with a long name");
    value chain = b.y;
    for (int i = 0; i < 300; ++i) {
      chain = sin(chain);
    }
    return reshape(chain, {-1}).named("chain");
  };
  CHECK(survives(long_chain));
  CHECK(survives([](workbench& b) {
    constexpr auto nested = sinter::fuse([](auto a) { return a * exp(a); }, sinter::strict);
    return sinter::optimize(nested(b.y), sinter::stable);
  }));
}

TEST_CASE("so does one in rewriting it, or in reading it", "[hardening]") {
  CHECK(survives([](workbench& b) {
    sinter::report record;
    return sinter::optimize({diff(b.y, b.w), grad(b.cost, b.x)}, sinter::fast, record);
  }));
  CHECK(survives([](workbench& b) {
    return sinter::optimize({sin(b.x), sin(b.y), b.cost},
                            sinter::scoped_allocation({.ops = {"sin"}}));
  }));
  CHECK(survives([](workbench& b) { return sinter::replace({b.cost}, {{b.x, b.y}}); }));
  CHECK(survives([](workbench& b) {
    return find_all({b.y}, sinter::matcher("exp").operands({"mul"})).at(0).value;
  }));
  CHECK(survives([](workbench& b) { return to_text(b.cost) + to_dot(b.cost); }));
  CHECK(survives([](workbench& b) { return to_cpp(b.g.inputs(), {b.y}); }));
}

TEST_CASE("so does one in compiling it, or in a call", "[hardening]") {
  CHECK(survives([](workbench& b) {
    return sinter::compile({b.x, b.w}, {b.y, grad(b.cost, b.x)})(b.xs, 0.5);
  }));
  CHECK(survives([](workbench& b) {
    sinter::any_array out(sinter::dtype::float64, {2, 3});
    sinter::compile({b.x, b.w}, {b.y - b.cost}).into(out).bind(b.xs, 0.5)();
    return out;
  }));
  CHECK(survives([](workbench& b) {
    return sinter::compile_jacobian({b.x, b.w}, b.x * b.x, b.x)(b.xs, 0.5);
  }));
}

TEST_CASE("a failed allocation in saving leaves the old file, and no other", "[hardening]") {
  const test::folder here;
  const std::filesystem::path path = here / "saved";
  CHECK(survives([&](workbench& b) {
    sinter::save(path, {b.cost});
    return sinter::load(path).outputs;
  }));
  CHECK(survives([&](workbench& b) {
    sinter::save_npy(path, b.xs.view().transposed());
    return sinter::load_npy(path);
  }));
  CHECK(here.entries() == 1);
}

struct checked_root_op {
  static constexpr sinter::op_traits traits{.name = "checked_root"};
  static double eval(double x) {
    return x >= 0 ? std::sqrt(x) : throw std::domain_error("negative");
  }
};

TEST_CASE("an op that throws ends the call, which may be made again", "[hardening][threads]") {
  static constexpr auto root = [](auto x) { return sinter::apply_op<checked_root_op>(x); };
  static constexpr auto fused = sinter::fuse(root);
  sinter::graph g;
  const value x = g.input("x");
  const auto map = sinter::compile({x}, {root(x)});
  const auto staged = sinter::compile({x}, {root(x) + 0 * sum(root(x))});

  using numbers = std::vector<double>;
  const std::function<void(numbers&, const numbers&)> calls[] = {
      [](numbers& to, const numbers& from) { fused.into(to)(from); },
      [](numbers& to, const numbers& from) { std::ranges::copy(fused(from), to.begin()); },
      [](numbers& to, const numbers& from) { fused.on(sinter::threads(2)).into(to)(from); },
      [&](numbers& to, const numbers& from) { map.into(to)(from); },
      [&](numbers& to, const numbers& from) { map.into(to).bind(from)(); },
      [&](numbers& to, const numbers& from) { to = test::doubles_in(staged(from)[0]); },
      [&](numbers& to, const numbers& from) { staged.on(sinter::threads(2)).into(to)(from); }};
  for (const auto& call : calls) {
    for (const std::size_t length : {1U, 37U, 600'000U}) {
      CAPTURE(&call - calls, length);
      numbers from(length, 4);
      numbers to(length);
      call(to, from);

      std::ranges::fill(to, 7);
      from.back() = -1;
      // OpenMP may keep something from its first failure, but a leak would recur.
      CHECK_THROWS_AS(call(to, from), std::domain_error);
      bool has_thrown = false;
      const std::size_t live = test::live_allocations();
      try {
        call(to, from);
      } catch (const std::domain_error&) {
        has_thrown = true;
      }
      const std::size_t still_live = test::live_allocations();
      CHECK(has_thrown);
      CHECK(still_live == live);
      CHECK(std::ranges::all_of(to, [](double each) { return each == 2 || each == 7; }));

      from.back() = 4;
      call(to, from);
      CHECK((to == numbers(length, 2)));
    }
  }
}

} // namespace
