#!/usr/bin/env python3
"""Times the compilation of five formulas and of a use of the runtime graph, against a file that only includes xsimd.

usage: compile_time.py [--rounds N] [--bundle] [COMPILER...]

The files take turns, and a multiple of the baseline uses the least CPU time of each. The large files are compiled
only once. CXXFLAGS takes the place of -march=native. With --bundle, it times bundle adjustment against Ceres's Jet instead.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [ROOT / "include", ROOT / "examples", ROOT / "benchmarks", Path("/usr/include/eigen3")]


class Case(NamedTuple):
    name: str
    source: str
    is_large: bool = True


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def program(parameters: str, numbers: list[str], lines: list[str]) -> str:
    """A file that fuses these lines, and calls them on arrays; `numbers` name the parameters."""
    names = parameters.split()
    declared = ", ".join(("double " if n in numbers else "const std::vector<double>& ") + n for n in names)
    return "\n".join([
        "#include <sinter/sinter.hpp>",
        "#include <vector>",
        "using namespace sinter::literals;",
        f"constexpr auto f = sinter::fuse([]({', '.join('auto ' + n for n in names)}) {{",
        *lines,
        "});",
        f"auto run({declared}) {{ return f({', '.join(names)}); }}",
    ])


def steps(count: int, step: Callable[[str, int], str]) -> list[str]:
    return [*(f"auto y{i + 1} = {step(f'y{i}', i)};" for i in range(count)), f"return y{count};"]


GREEKS = """
auto N = [](auto x) { return 0.5 * (1 + erf(x / sinter::sqrt(2))); };
auto d1 = (log(S / K) + (r + pow(v, 2) / 2) * T) / (v * sqrt(T));
auto d2 = d1 - v * sqrt(T);
auto call = S * N(d1) - K * exp(-r * T) * N(d2);
auto delta = diff(call, S);
return sinter::outputs(call, delta, diff(delta, S), diff(call, v), -diff(call, T), diff(call, r));
"""

RUNTIME = """
#include <sinter/runtime.hpp>
auto run(const char* text, const std::vector<double>& xs) {
  sinter::graph g;
  const auto x = g.input("x");
  const auto y = sinter::parse(g, text);
  return sinter::compile({x}, {y, diff(y, x)})(xs);
}
"""

ASIAN = """
#include "loops/asian.hpp"
auto run(long paths, int seed, int steps, double S0, double K, double r, double v, double dt) {
  return sinter::fuse(example::asian_greeks)(sinter::arange(paths), seed, steps, S0, K, r, v, dt);
}
"""

FUNCTIONS = ["sin", "tanh", "cos", "erf"]

CASES = [
    Case("xsimd alone", "#include <xsimd/xsimd.hpp>", is_large=False),
    Case("a*x+y", program("a x y", ["a"], ["return a * x + y;"]), is_large=False),
    Case("Black-Scholes, five Greeks", program("S K T r v", ["r", "v"], [GREEKS]), is_large=False),
    Case("Asian option, delta and vega", ASIAN, is_large=False),
    Case("40 steps, each used 4 times (280 ops)",
         program("y0", [], steps(40, lambda y, i: f"({y} * {y} + 0.3_c * {y}) / (1.5_c + exp({y})) - 0.1_c"))),
    Case("1,000 ops in one chain, 250 plain literals",
         program("y0 w", [], steps(250, lambda y, i: f"{FUNCTIONS[i % 4]}({y} * {1 + i / 997:.6f} + w) * y0"))),
    Case("runtime graph, header-only", RUNTIME),
    Case("runtime graph, precompiled", "#define SINTER_PRECOMPILED\n" + RUNTIME),
]

BUNDLE = """
#include "vectors/reprojection.hpp"
using rows = sinter::array<double, 2>;
auto run(const rows& cameras, const rows& points, const rows& pixels) { return example::reproject(cameras, points, pixels); }
"""

BUNDLE_CASES = [
    Case("by Ceres's Jet", '#include "models/jets.cpp"', is_large=False),
    Case("by fuse, on arrays", BUNDLE, is_large=False),
]


def measure(command: list[str], case: Case) -> Cost:
    """The CPU time and the peak memory of one compilation."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "case.cpp")
        file.write_text(case.source + "\n")
        _, status, usage = os.wait4(subprocess.Popen([*command, "-c", str(file), "-o", f"{folder}/case.o"]).pid, 0)
    if status != 0:
        sys.exit(f"failed on {case.name}: {shlex.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def cells(command: list[str], cases: list[Case], rounds: int) -> list[str]:
    """The first case is the baseline."""
    runs: dict[Case, list[Cost]] = {case: [] for case in cases}
    for case in cases + [case for case in cases if not case.is_large] * (rounds - 1):
        runs[case].append(measure(command, case))
    least = {case: min(costs) for case, costs in runs.items()}
    baseline = least.pop(cases[0]).seconds
    return [f"{baseline:.1f} s",
            *(f"{cost.seconds:.1f} s, " + (f"{cost.megabytes:.0f} MB" if case.is_large else f"{cost.seconds / baseline:.1f}x")
              for case, cost in least.items())]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--bundle", action="store_true")
    parser.add_argument("compilers", nargs="*", default=["g++", "clang++-14", "clang++-19"])
    options = parser.parse_args()
    cases = BUNDLE_CASES if options.bundle else CASES

    print("| compiler | " + " | ".join(case.name for case in cases) + " |")
    print("|---" * (len(cases) + 1) + "|")
    for compiler in options.compilers:
        command = [compiler, "-std=c++20", "-O2", "-g", *(f"-I{folder}" for folder in FOLDERS),
                   *shlex.split(os.environ.get("CXXFLAGS", "-march=native"))]
        print(f"| `{compiler}` | " + " | ".join(cells(command, cases, options.rounds)) + " |", flush=True)


if __name__ == "__main__":
    main()
