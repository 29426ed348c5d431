// A rule of one's own, written once, at work on a type and on a runtime graph.
#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <concepts>
#include <iostream>

namespace {

using namespace sinter::literals;
using sinter::patterns::a;

// 1 - cos(x) cancels for small x.
constexpr auto versine = sinter::rule<"versine">(1_c - cos(a), 2_c * pow(sin(a / 2_c), 2_c));
constexpr auto careful = sinter::stable.with(versine);

constexpr auto sag = [](auto angle) { return 1_c - cos(angle); };

constexpr auto x = sinter::symbol<"x", double>;
static_assert(std::same_as<decltype(sinter::optimize(sag(x), careful)),
                           decltype(2_c * (sin(0.5_c * x) * sin(0.5_c * x)))>);

} // namespace

int main() {
  std::cout << "as written: " << sinter::fuse(sag)(1e-9) << '\n';
  std::cout << "with the rule: " << sinter::fuse(sag, careful)(1e-9) << '\n';

  sinter::graph g;
  const auto angle = g.input("angle", sinter::dtype::float64);
  std::cout << "in a runtime graph:\n" << sinter::optimize(sag(angle), careful) << '\n';
}
