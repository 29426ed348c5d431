// A rule of one's own, written once, at work on a type and on a runtime graph.
#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#include <concepts>
#include <iostream>

namespace {

using namespace sinter::literals;
using sinter::patterns::a;

// For a small angle, a - sin(a) cancels. The first term of its series does not.
constexpr auto small_angle = sinter::rule<"small_angle">(a - sin(a), (a * a * a) / 6_c);
constexpr auto paraxial = sinter::stable.with(small_angle);

constexpr auto excess = [](auto angle) { return angle - sin(angle); };

constexpr auto x = sinter::symbol<"x", double>;
static_assert(
    std::same_as<decltype(sinter::optimize(excess(x), paraxial)), decltype(x * x * x / 6_c)>);

} // namespace

int main() {
  std::cout << "without the rule: " << sinter::fuse(excess)(1e-9) << '\n';
  std::cout << "with the rule: " << sinter::fuse(excess, paraxial)(1e-9) << '\n';

  sinter::graph g;
  const auto angle = g.input("angle", sinter::dtype::float64);
  std::cout << "in a runtime graph: " << sinter::optimize(excess(angle), paraxial) << '\n';
}
