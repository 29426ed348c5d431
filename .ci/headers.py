#!/usr/bin/env python3
"""Compiles each of the library's headers alone, with strict warnings as errors.

usage: headers.py JOBS

A few headers are precompiled. Each header starts from the largest of those that it includes anyway,
so it sees no more than it would by itself.
"""

import functools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from passed import ROOT, files_read_by, has_passed, key_of, output_of, passes

INCLUDE = ROOT / "include"
PRECOMPILED = [INCLUDE / "sinter" / name for name in (
    "core/dtype.hpp", "expr/term.hpp", "simd/pack.hpp", "ops/arithmetic.hpp", "ops/all.hpp", "rules/prelude.hpp",
    "runtime/graph/arena.hpp")]
COMPILER = [os.environ.get("CXX", "g++"), "-std=c++20", f"-I{INCLUDE}",
            *(f"-isystem{folder}" for folder in output_of("mpicc", "--showme:incdirs").split()),
            f"-isystem{ROOT}/build/conda/include/eigen3",
            "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Winvalid-pch", "-Werror"]


@functools.cache
def included_by(header: Path) -> frozenset[Path]:
    direct = [INCLUDE / name for name in re.findall(r"^#include <(sinter/.*)>", header.read_text(), re.M)]
    return frozenset(direct).union(*map(included_by, direct))


def source_with(headers: list[Path], path: Path) -> Path:
    path.write_text("".join(f"#include <{header.relative_to(INCLUDE)}>\n" for header in headers))
    return path


def main(jobs: int, folder: Path) -> int:
    headers = sorted(INCLUDE.rglob("*.hpp"))
    everything = source_with(headers, folder / "all.cpp")
    others = [file for file in files_read_by([*COMPILER, str(everything)])[1:] if INCLUDE not in file.parents]
    common = key_of([output_of(COMPILER[0], "--version"), *COMPILER], [Path(__file__).resolve(), *others])
    keys = {header: key_of([common], [header, *sorted(included_by(header))]) for header in headers}
    left = [header for header in headers if not has_passed(keys[header])]

    def scratch(header: Path, suffix: str) -> Path:
        return source_with([header], folder / f"{headers.index(header)}{suffix}")

    def start_of(header: Path) -> Path | None:
        return next((each for each in reversed(PRECOMPILED) if each in included_by(header)), None)

    def precompile(header: Path) -> Path:
        source = scratch(header, ".hpp")
        subprocess.run([*COMPILER, "-xc++-header", source, "-o", f"{source}.gch"], check=True)
        return source

    with ThreadPoolExecutor(jobs) as pool:
        wanted = [header for header in PRECOMPILED if header in map(start_of, left)]
        ready = dict(zip(wanted, pool.map(precompile, wanted)))

        def compiles(header: Path) -> bool:
            start = start_of(header)
            command = [*COMPILER, *(["-include", ready[start]] if start else []), "-fsyntax-only"]
            return passes(keys[header], lambda: subprocess.run([*command, scratch(header, ".cpp")]).returncode == 0)

        failures = list(pool.map(compiles, left)).count(False)
    print(f"headers: {len(headers) - failures} of {len(headers)} compile alone; {len(left)} were compiled now")
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        sys.exit(main(int(sys.argv[1]), Path(scratch_folder)))
