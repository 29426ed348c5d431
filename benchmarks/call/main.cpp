// Calls a compiled graph on a few elements, again and again. `./dev bench-call` counts the
// instructions of two runs under Valgrind, and so finds those of one call.
#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string_view>
#include <vector>

namespace {

/// Returns whether the last result is right.
bool call_often(std::string_view kind, std::size_t calls, std::size_t length) {
  sinter::graph g;
  const auto a = g.parameter("a");
  const auto x = g.input("x");
  const auto y = g.input("y");
  const auto f = sinter::compile({a, x, y}, {kind == "sum" ? sum(a * x + y) : a * x + y});

  const std::vector<double> xs(length, 3);
  const std::vector<double> ys(length, 1);
  std::vector<double> out(length, NAN);
  const auto repeat = [&](const auto& call) {
    for (std::size_t i = 0; i < calls; ++i) {
      call();
    }
  };
  if (kind == "sum") {
    repeat([&] { f.into(out[0])(0.5, xs, ys); });
    return out[0] == 2.5 * static_cast<double>(length);
  }
  if (kind == "numbers") {
    repeat([&] { f.into(out[0])(0.5, xs[0], ys[0]); });
  } else {
    repeat([&] { f.into(out)(0.5, xs, ys); });
  }
  return out == std::vector<double>(length, 2.5);
}

} // namespace

/// The arguments are the number of calls, the number of elements, and `map`, `sum` or `numbers`.
int main(int count, char** arguments) try {
  const std::size_t calls = count > 1 ? std::strtoul(arguments[1], nullptr, 10) : 1;
  const std::size_t length = count > 2 ? std::strtoul(arguments[2], nullptr, 10) : 4;
  return call_often(count > 3 ? arguments[3] : "map", calls, length) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
