// Calls a compiled graph on a few elements, again and again. `./dev bench-call` counts the
// instructions of two runs under Valgrind, and so finds those of one call.
#include <sinter/runtime.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

/// The arguments are the number of calls and the number of elements.
int main(int count, char** arguments) try {
  const std::size_t calls = count > 1 ? std::strtoul(arguments[1], nullptr, 10) : 1;
  const std::size_t length = count > 2 ? std::strtoul(arguments[2], nullptr, 10) : 4;

  sinter::graph g;
  const auto a = g.parameter("a");
  const auto x = g.input("x");
  const auto y = g.input("y");
  const sinter::compiled_function f = sinter::compile({a, x, y}, {a * x + y});

  const std::vector<double> xs(length, 3);
  const std::vector<double> ys(length, 1);
  std::vector<double> out(length, NAN);
  for (std::size_t i = 0; i < calls; ++i) {
    f.into(out)(0.5, xs, ys);
  }
  return out == std::vector<double>(length, 2.5) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
