#include <sinter/runtime.hpp>
#include <sinter/sinter.hpp>

#if !defined(SINTER_PRECOMPILED)
#include <sinter/native.hpp>
#endif

#include <iostream>
#include <vector>

static_assert(SINTER_VERSION >= 10000);

double softplus_of(double x);
double last_result_of(const sinter::compiled_function& f, double x);

/// The argument is 1 if there is an Xbyak to be found.
int main(int count, char** arguments) {
  constexpr auto f = sinter::fuse([](auto x) { return log(1 + exp(x)); });
  sinter::graph g;
  const auto x = g.input("x");
#if defined(SINTER_PRECOMPILED)
  const auto compiled = sinter::compile({x}, {log(1 + exp(x))});
#else
  const auto compiled = sinter::compile_native({x}, {log(1 + exp(x))});
  if (!compiled.is_native()) {
    std::cerr << compiled.why_not_native() << '\n';
    return 1;
  }
#endif
  if (count > 1 && arguments[1][0] == '1' &&
      sinter::compile({x}, {x + 1}).why_interpreted().ends_with("without Xbyak")) {
    std::cerr << "the package has not brought Xbyak\n";
    return 1;
  }
  const auto at_run_time = compiled(1000)[0].item<double>();
  return f(std::vector{1000.0})[0] == 1000 && softplus_of(1000) == 1000 && at_run_time == 1000 &&
                 last_result_of(compiled, 1000) == 1000
             ? 0
             : 1;
}
